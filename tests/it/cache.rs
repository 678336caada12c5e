//! Whatever happens to the cache changes only speed.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use serde_json::json;

use crate::harness::{Project, Server, eventually, files_below};

const FILES: usize = 12;

/// With enough text that it is indexed in the background.
fn project() -> Project {
    let project = Project::new(&[]);
    (0..FILES).for_each(|number| project.write(&format!("m{number}.py"), source(number, "mango")));
    project
}

fn source(number: usize, fruit: &str) -> String {
    format!("def pick_{number}():\n    return '{fruit}'\n# {}\n", "=".repeat(50_000))
}

fn answers(server: &mut Server) -> String {
    server.wait_for_index();
    server.transcript(json!([
        ["grep", {"pattern": "mango"}],
        ["find_function", {"function_name": "pick_7"}],
        ["find_symbol", {"name": "pick"}],
        ["semantic_search", {"query": "pick a mango"}],
    ]))
}

/// The answers of a server that has no earlier index.
fn true_answers(project: &Project) -> String {
    let cache = tempfile::tempdir().unwrap();
    let text =
        answers(&mut project.serve_with(&[("MOATLESS_CACHE_DIR", cache.path().to_str().unwrap())]));
    assert!(text.contains("m7.py:1-2 function pick_7"), "{text}");
    text
}

/// Runs the `index` subcommand, and gives the files that it parsed.
fn index(project: &Project) -> BTreeSet<String> {
    let run = project.run(&["index", "--debug"]);
    assert_eq!(run.code, Some(0), "{run:?}");
    parsed(&run.stderr)
}

fn parsed(log: &str) -> BTreeSet<String> {
    log.lines().filter_map(|line| Some(line.split_once(" indexing ")?.1.to_owned())).collect()
}

fn segments(project: &Project) -> Vec<PathBuf> {
    let mut files = files_below(&project.cache());
    files.retain(|file| file.extension().is_some_and(|suffix| suffix == "seg"));
    assert!(!files.is_empty(), "nothing was stored");
    files
}

fn age(file: &Path, days: u64) {
    let then = SystemTime::now() - Duration::from_secs(days * 24 * 3600);
    File::options().write(true).open(file).unwrap().set_modified(then).unwrap();
}

const DAMAGES: [fn(&mut Vec<u8>); 6] = [
    |bytes| bytes.clear(),
    |bytes| bytes.truncate(20),
    |bytes| bytes.truncate(bytes.len() / 2),
    |bytes| bytes.iter_mut().skip(200).step_by(97).for_each(|byte| *byte ^= 1),
    |bytes| bytes.fill(0xff),
    // Another version, under a checksum that holds.
    |bytes| {
        bytes[16] ^= 0x40;
        let checksum = xxhash_rust::xxh3::xxh3_64(&bytes[16..]);
        bytes[8..16].copy_from_slice(&checksum.to_ne_bytes());
    },
];

fn damage(project: &Project, how: fn(&mut Vec<u8>)) {
    for segment in segments(project) {
        // A running server may have merged it away.
        let Ok(mut bytes) = fs::read(&segment) else { continue };
        how(&mut bytes);
        fs::write(segment, bytes).unwrap();
    }
}

#[test]
fn a_damaged_or_foreign_cache_is_rebuilt() {
    let project = project();
    let expected = true_answers(&project);
    index(&project);
    for how in DAMAGES {
        damage(&project, how);
        assert_eq!(index(&project).len(), FILES);
        assert_eq!(answers(&mut project.serve()), expected);
    }
}

#[cfg(unix)]
#[test]
fn a_cache_damaged_or_deleted_while_serving_changes_no_answer() {
    let project = project();
    let expected = true_answers(&project);
    for how in DAMAGES {
        index(&project);
        // Any write then changes the time, however coarse the clock.
        segments(&project).iter().for_each(|segment| age(segment, 1));
        let mut server = project.serve();
        assert_eq!(answers(&mut server), expected);
        damage(&project, how);
        assert_eq!(answers(&mut server), expected);
    }
    let mut server = project.serve();
    assert_eq!(answers(&mut server), expected);
    eventually("the cache is gone", || fs::remove_dir_all(project.cache()).is_ok());
    assert_eq!(answers(&mut server), expected);
    project.write("m1.py", source(1, "pear"));
    assert_eq!(answers(&mut server), true_answers(&project));
}

#[cfg(unix)]
#[test]
fn a_cache_that_cannot_be_written_is_done_without() {
    let project = project();
    let expected = true_answers(&project);
    assert_eq!(answers(&mut project.serve_on_full_disk(64)), expected);

    // Modes do not bind root, but a file in the folder's place does.
    let _ = fs::remove_dir_all(project.cache());
    fs::write(project.cache(), "").unwrap();
    assert_eq!(answers(&mut project.serve()), expected);
    assert!(project.run(&["index"]).error().contains("could not be stored"));
}

#[test]
fn a_kill_at_any_moment_loses_no_file_and_spoils_no_index() {
    let (project, rng) = (project(), &mut fastrand::Rng::with_seed(5));
    for round in 0..FILES {
        let mut server = project.serve();
        if round % 3 == 0 {
            answers(&mut server);
        }
        let (path, after) = (format!("m{round}.py"), source(round, "mango pie"));
        server.begin("write_file", json!({"file_path": path, "content": after}));
        std::thread::sleep(Duration::from_micros(1 << rng.u32(8..18)));
        drop(server);
        assert!([source(round, "mango"), after].contains(&project.text(&path)));
    }
    assert_eq!(answers(&mut project.serve()), true_answers(&project));
}

#[test]
fn a_restart_or_a_checkout_parses_only_what_changed() {
    let project = project();
    project.commit();
    assert_eq!(index(&project).len(), FILES);
    assert_eq!(index(&project).len(), 0);

    project.git(&["checkout", "-b", "side"]);
    project.write("m1.py", source(1, "melon"));
    project.write("m2.py", source(2, "mango"));
    project.commit();
    assert_eq!(Vec::from_iter(index(&project)), ["m1.py"]);

    let mut server = project.serve_with(&[("RUST_LOG", "debug")]);
    answers(&mut server);
    project.git(&["checkout", "main"]);
    assert_eq!(answers(&mut server), true_answers(&project));
    assert!(parsed(&server.close().1).iter().all(|path| path == "m1.py"));
}

#[test]
fn two_servers_share_a_cache_and_see_each_others_edits() {
    let project = project();
    index(&project);
    let mut servers = [(); 2].map(|()| project.serve_with(&[("RUST_LOG", "debug")]));
    for number in 0..2 {
        answers(&mut servers[1 - number]);
        let edit =
            json!({"file_path": format!("m{number}.py"), "old_str": "mango", "new_str": "pear"});
        servers[number].ok("string_replace", edit);
        assert_eq!(answers(&mut servers[1 - number]), true_answers(&project));
    }
    for server in servers {
        assert!(parsed(&server.close().1).iter().all(|path| ["m0.py", "m1.py"].contains(&&**path)));
    }
    assert_eq!(answers(&mut project.serve()), true_answers(&project));
}

#[test]
fn servers_that_start_together_on_an_empty_cache_agree() {
    let project = project();
    let expected = true_answers(&project);
    for mut server in [(); 3].map(|()| project.serve()) {
        assert_eq!(answers(&mut server), expected);
    }
}

#[test]
fn indexes_unused_for_a_month_go_and_vectors_stay() {
    let project = Project::new(&[
        ("a.py", "a = 1\n"),
        ("../old/b.py", "b = 1\n"),
        ("../recent/c.py", "c = 1\n"),
    ]);
    let index_of = |name: &str, days: u64| {
        let before = files_below(&project.cache());
        project.run(&["index", "--workspace", &format!("../{name}")]).ok();
        let mut files = files_below(&project.cache());
        files.retain(|file| !before.contains(file));
        files.iter().for_each(|file| age(file, days));
        files
    };
    let (recent, old) = (index_of("recent", 20), index_of("old", 40));
    let vectors =
        ["vectors/old-0/lock", "vectors/old-0/a.seg"].map(|name| project.cache().join(name));
    for file in &vectors {
        project.write(file.to_str().unwrap(), "dear");
        age(file, 400);
    }
    let _server = project.serve();
    eventually("the old index is gone", || old.iter().all(|file| !file.exists()));
    assert!(!old.is_empty() && recent.iter().chain(&vectors).all(|file| file.exists()));
}

#[test]
fn the_indexes_of_folders_that_have_gone_go_and_the_rest_stay_within_the_limit() {
    let project = Project::new(&[("a.py", "a = 1\n")]);
    let indexes = || {
        let folders = fs::read_dir(project.cache().join("index")).unwrap().flatten();
        let names = folders.map(|it| it.file_name().into_string().unwrap());
        names.map(|name| name.split('-').next().unwrap().to_owned()).collect::<BTreeSet<_>>()
    };
    let mut bytes = 0;
    for (name, days) in [("gone", 0), ("older", 2), ("newer", 1)] {
        project.write(
            &format!("../{name}/m.py"),
            (0..2000).map(|n| format!("v{n} = 1\n")).collect::<String>(),
        );
        let before = files_below(&project.cache());
        project.run(&["index", "--workspace", &format!("../{name}")]).ok();
        let mut files = files_below(&project.cache());
        files.retain(|file| !before.contains(file));
        files.iter().for_each(|file| age(file, days));
        bytes = files.iter().map(|file| file.metadata().unwrap().len()).sum();
    }
    assert!(project.run(&["doctor"]).stdout.contains("of which indexes take"));
    fs::remove_dir_all(project.path("../gone")).unwrap();
    let _server = project.serve_with(&[("MOATLESS_MAX_CACHE_SIZE", &(bytes * 3 / 2).to_string())]);
    eventually("two indexes are gone", || indexes().iter().eq(["newer", "ws"]));
}

#[test]
fn a_cache_inside_the_workspace_is_not_searched_and_nothing_else_is_written() {
    let project = Project::new(&[("a.py", "a = 1\n")]);
    index(&project);
    assert_eq!(files_below(&project.root).len(), 1);
    project.run(&["index", "--cache-dir", "store"]).ok();
    let mut server = project.serve_with(&[("MOATLESS_CACHE_DIR", "store")]);
    assert_eq!(server.ok("find_files", json!({"pattern": "*"})), "a.py\n");
}
