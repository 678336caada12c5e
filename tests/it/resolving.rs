//! Each language's rules of resolution, from the fixtures in `tests/fixtures/resolve` and from any
//! `fixtures/uses.txt` in a language's folder.
//!
//! A mark after a word says what it must bind to: `«a»` defines the label `a`, `«>a»` is a sure use
//! of it or a definition in its family, `«?a»` is an unsure use, and `«>a,b»` uses two. Every other
//! line with the word must be neither sure nor unsure.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use regex::Regex;
use serde_json::json;

use crate::harness::{Project, files_below, fixture, packed_tree};

#[derive(Default)]
struct Label {
    /// The name, path and line of the definition.
    defined: Option<(String, String, usize)>,
    sure: BTreeSet<String>,
    unsure: BTreeSet<String>,
}

#[test]
fn every_use_binds_as_its_fixture_says() {
    let only = std::env::var("FIXTURE").unwrap_or_default();
    let mut files =
        files_below(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src/syntax/languages"));
    files.retain(|it| it.ends_with("fixtures/uses.txt"));
    files.extend(files_below(&fixture("resolve")));
    let names = files.iter().map(|it| it.to_str().unwrap());
    let faults: Vec<String> = names.filter(|it| it.contains(&only)).flat_map(faults_of).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

fn faults_of(name: &str) -> Vec<String> {
    let (project, mark) =
        (Project::new(&[]), Regex::new(r"((?:[A-Z]\w+-)?[#\w]+[$!?=]?)«([>?]?)([^»]+)»").unwrap());
    let mut labels: BTreeMap<String, Label> = BTreeMap::new();
    for (path, text) in packed_tree(name) {
        for (index, line) in text.lines().enumerate() {
            for [word, sort, names] in mark.captures_iter(line).map(|it| it.extract().1) {
                for label in names.split(',') {
                    let label = labels.entry(label.to_owned()).or_default();
                    let places = if sort == "?" { &mut label.unsure } else { &mut label.sure };
                    places.insert(format!("{path}:{}", index + 1));
                    if sort.is_empty() {
                        label.defined = Some((word.to_owned(), path.clone(), index + 1));
                    }
                }
            }
        }
        project.write(&path, mark.replace_all(&text, "$1").as_bytes());
    }
    assert!(!labels.is_empty(), "{name} marks nothing");
    let mut server = project.serve();
    server.wait_for_index();
    let check = |(label, expected): (String, Label)| {
        let (word, path, line) =
            expected.defined.unwrap_or_else(|| panic!("{name} does not define {label}"));
        let arguments = json!({"name": word, "file_path": path, "line": line, "uses_only": true});
        let answer = server.ok("find_references", arguments);
        let (sure, unsure) = answer.split_once("\nUnsure, since").unwrap_or((&answer, ""));
        let places = |part: &str| -> BTreeSet<String> {
            part.lines().filter_map(|it| Some(it.split_once(": [")?.0.to_owned())).collect()
        };
        let wrong: Vec<String> =
            [(places(sure), &expected.sure), (places(unsure), &expected.unsure)]
                .iter()
                .flat_map(|(given, expected)| given.symmetric_difference(expected).cloned())
                .collect();
        (!wrong.is_empty()).then(|| format!("{name}, {label}: wrong at {wrong:?}\n{answer}\n"))
    };
    labels.into_iter().filter_map(check).collect()
}
