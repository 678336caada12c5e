//! Code that release 7b5c84a parsed and embedded is not embedded again.

use std::fs;
use std::path::PathBuf;

use serde_json::Value;
use xxhash_rust::xxh3::xxh3_64;

use super::mock::{Api, Mock};
use super::{status, wait_for_state};
use crate::harness::{Project, Server, eventually, files_below, fixture, packed_tree};

/// Puts the release's store where it kept the project's. A remote model moves to `url`.
fn restore(project: &Project, style: &str, url: Option<&str>) -> PathBuf {
    let hash = xxh3_64(project.root.as_os_str().as_encoded_bytes());
    let folder = project.cache().join(format!("vectors/ws-{hash:016x}"));
    fs::create_dir_all(&folder).unwrap();
    let source = fixture("release").join(style);
    let mut manifest: Value =
        serde_json::from_slice(&fs::read(source.join("manifest.json")).unwrap()).unwrap();
    let model = &mut manifest["builds"][0]["model"];
    model["url"] = url.into();
    let identity = format!("{}\n{}", url.unwrap_or_default(), model["name"].as_str().unwrap());
    let (provider, hash) = (model["provider"].as_str().unwrap(), xxh3_64(identity.as_bytes()));
    let vectors = folder.join(format!("{provider}-{hash:016x}.vectors"));
    let stored = files_below(&source).into_iter().find(|path| !path.ends_with("manifest.json"));
    fs::copy(stored.unwrap(), &vectors).unwrap();
    fs::write(folder.join("manifest.json"), manifest.to_string()).unwrap();
    vectors
}

/// The status once the server has tried to give every chunk a vector.
fn settled(server: &mut Server) -> String {
    let mut answer = String::new();
    eventually("the vectors are up to date", || {
        answer = status(server);
        !answer.starts_with("state: building")
    });
    answer
}

#[test]
fn a_remote_model_is_sent_no_code_again() {
    let (project, mock) = (Project::new(&[]), Mock::start(Api::LlamaCpp));
    project.unpack("release/parsed.txt");
    restore(&project, "code", Some(&mock.url));
    let mut server = project.serve_with(&[("MOATLESS_EMBEDDING_URL", &mock.url)]);
    server.wait_for_index();
    let answer = wait_for_state(&mut server, "ready");
    let sent = mock.take_embedded();
    assert!(sent.is_empty(), "embedded again:\n\n{}", sent.join("\n\n"));
    assert!(mock.with(|state| state.requests.is_empty()));
    let files = packed_tree("release/parsed.txt").len();
    assert!(answer.contains(&format!(" chunks in {files} files")), "{answer}");

    // These may be cut otherwise once their language is parsed, but the store still serves them.
    project.unpack("release/unparsed.txt");
    let others = packed_tree("release/unparsed.txt");
    let answer = wait_for_state(&mut server, "ready");
    assert!(answer.contains(&format!(" chunks in {} files", files + others.len())), "{answer}");
    for text in mock.take_embedded() {
        assert!(others.iter().any(|(path, _)| text.starts_with(path)), "{text}");
    }
}

/// No model is at hand, so a passage whose words have changed fails the update.
#[test]
fn a_local_model_is_given_no_code_again() {
    let project = Project::new(&[]);
    let vectors = restore(&project, "words", None);
    let before = fs::read(&vectors).unwrap();
    let variables = [("MOATLESS_EMBEDDING_MODEL", "some/toy"), ("HF_HUB_OFFLINE", "1")];
    let mut server = project.serve_with(&variables);
    server.wait_for_index();
    for (at, (path, text)) in packed_tree("release/parsed.txt").iter().enumerate() {
        project.write(path, text);
        let answer = settled(&mut server);
        let is_whole = answer.contains(&format!(" chunks in {} file", at + 1));
        assert!(answer.starts_with("state: ready") && is_whole, "{path} changed:\n{answer}");
    }
    assert!(fs::read(&vectors).unwrap() == before);
}
