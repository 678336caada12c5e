//! The local embedder: a toy model without a network, and the real one where it can be downloaded.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use moatless_mcp::embed::{Download, Embedder, EmbedderOptions, Selection};
use serde_json::json;

use super::hub::{Fault, Files, Hub, toy_model};
use super::store::project_of_format_1;
use super::{FILES, assert_finds, assert_has, build, search, status, wait_for_state};
use crate::harness::{Project, Server, files_below};

fn model_folder(project: &Project, files: Files) -> String {
    let folder = project.home().join("model");
    for (name, bytes) in files {
        fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
        fs::write(folder.join(name), bytes).unwrap();
    }
    folder.to_str().unwrap().to_owned()
}

fn open(folder: &str) -> Arc<dyn Embedder> {
    let options = EmbedderOptions { model: Some(folder.to_owned()), ..EmbedderOptions::default() };
    let selection = Selection::new(options).unwrap();
    selection.open(&selection.model(None, None), None, Download::Never).unwrap()
}

#[test]
fn a_named_model_is_downloaded_once_and_only_for_a_build() {
    let (project, hub) = (Project::new(&FILES), Hub::start(toy_model()));
    let home = project.home().join("hf");
    let variables = [
        ("MOATLESS_EMBEDDING_MODEL", "some/toy"),
        ("HF_ENDPOINT", &hub.url),
        ("HF_HOME", home.to_str().unwrap()),
    ];
    let mut server = project.serve_with(&variables);
    status(&mut server);
    search(&mut server, "my car");
    assert!(hub.requests.lock().is_empty());

    let answer = server.ok("build_vector_index", json!({"model": "other/model"}));
    assert_has(&answer, "model: some/toy (local; no code leaves this machine)");
    assert_has(&answer, "Ignored model");
    assert!(home.join("hub/models--some--toy/snapshots/abc123/onnx/model.onnx").is_file());
    assert_finds(&mut server, "my car", "garage.py");

    hub.requests.lock().clear();
    project.serve_with(&variables).ok("build_vector_index", json!({"force_rebuild": true}));
    fs::remove_dir_all(&home).unwrap();
    let answer = search(&mut project.serve_with(&variables), "moor vessel");
    assert_has(&answer, "build_vector_index downloads it");
    assert!(hub.requests.lock().is_empty());
}

#[test]
fn a_download_is_tried_again_and_resumes_even_in_another_process() {
    use Fault::{Cut, Status};
    let faults = &[Cut(40), Status(503), Cut(30), Status(403), Status(403)];
    let (project, hub) = (Project::new(&FILES), Hub::with_faults(toy_model(), faults));
    let variables = [("MOATLESS_EMBEDDING_MODEL", "some/toy"), ("HF_ENDPOINT", &hub.url)];
    assert_has(&project.serve_with(&variables).error("build_vector_index", json!({})), "403");
    let mut server = project.serve_with(&variables);
    build(&mut server);
    assert_finds(&mut server, "my car", "garage.py");
    let requests = hub.requests.lock();
    let downloads = requests.iter().filter(|it| it.starts_with("GET") && it.contains(".onnx "));
    let ranges: Vec<&str> = downloads.flat_map(|it| it.rsplit(' ').next()).collect();
    assert_eq!(ranges, ["", "40-", "40-", "70-", "", "70-"]);
}

#[test]
fn a_default_model_with_the_wrong_checksum_is_not_kept() {
    let (project, hub) = (Project::new(&FILES), Hub::start(toy_model()));
    let mut server = project.serve_with(&[("HF_ENDPOINT", &hub.url)]);
    assert_has(&server.error("build_vector_index", json!({})), "does not match its checksum");
    assert!(files_below(&project.home()).is_empty());
}

#[test]
fn a_folder_holds_a_model_or_is_refused_with_the_reason() {
    let project = Project::new(&FILES);
    let serve =
        |files| project.serve_with(&[("MOATLESS_EMBEDDING_MODEL", &model_folder(&project, files))]);
    let refusal = |files| serve(files).error("build_vector_index", json!({}));
    assert_has(&refusal(toy_model()[..1].to_vec()), "must hold tokenizer.json and model.onnx");
    assert_has(&refusal(vec![("onnx/model.onnx", b"junk".into())]), "cannot load");
    let mut server = serve(toy_model());
    build(&mut server);
    assert_finds(&mut server, "my ship", "port.py");
}

#[test]
fn a_model_is_pooled_and_prompted_as_its_own_files_say() {
    let project = Project::new(&[]);
    let embed = |files| open(&model_folder(&project, files)).embed_query("car car").unwrap();
    let axes = |vector: Vec<f32>| vector.iter().map(|x| *x > 0.0).collect::<Vec<_>>();
    assert_eq!(axes(embed(toy_model())), [true, true, false]);
    let prompts = br#"{"prompts": {"query": "ship "}}"#.into();
    assert_eq!(axes(embed(vec![("config_sentence_transformers.json", prompts)])), [true; 3]);
    let pooling = br#"{"pooling_mode_cls_token": true}"#.into();
    assert_eq!(embed(vec![("1_Pooling/config.json", pooling)]), [1.0, 0.0, 0.0]);
}

fn model_cache() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("huggingface")
}

/// With this machine's way to the hub, and a model cache that outlasts the test.
fn serve_online(project: &Project) -> Server {
    let is_needed = |name: &str| {
        ["HF_ENDPOINT", "SSL_CERT_FILE", "SSL_CERT_DIR"].contains(&name)
            || name.to_lowercase().ends_with("_proxy")
    };
    let mut command = project.command();
    command.envs(std::env::vars_os().filter(|(name, _)| name.to_str().is_some_and(is_needed)));
    command.env("HF_HOME", model_cache());
    Server::start(command)
}

#[test]
#[ignore = "downloads the model"]
fn the_real_model_answers_from_old_vectors_and_new_ones() {
    let project = project_of_format_1();
    let mut server = serve_online(&project);
    assert_has(&build(&mut server), "embedded by this build: 0 chunks");
    assert_finds(&mut server, "give my dog its dinner", "kennel.py:1-2");
    assert_finds(&mut server, "where are boats docked", "port.py");

    project.write("bank.py", "def refund(customer, cash):\n    customer.wallet.credit(cash)\n");
    wait_for_state(&mut server, "ready");
    assert_finds(&mut server, "how is a shopper reimbursed", "bank.py");
}

#[test]
#[ignore = "downloads the model"]
fn the_real_model_gives_the_vectors_that_onnx_runtime_gives() {
    build(&mut serve_online(&Project::new(&FILES)));
    let files = files_below(&model_cache());
    let tokenizer = files.iter().find(|path| path.ends_with("tokenizer.json")).unwrap();
    let embedder = open(tokenizer.parent().unwrap().to_str().unwrap());
    let reference = include_str!("../../fixtures/vectors/onnxruntime.json");
    let reference: BTreeMap<String, Vec<f32>> = serde_json::from_str(reference).unwrap();
    assert!(!reference.is_empty());
    for (text, thousandths) in reference {
        let ours = embedder.embed_documents(&[&text], &|| false).unwrap().concat();
        let cosine: f32 = ours.iter().zip(&thousandths).map(|(a, b)| a * b / 1000.0).sum();
        assert!(cosine > 0.99, "{cosine} for {text:?}");
    }
}
