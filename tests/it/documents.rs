//! Outlines and parts of Markdown and data files, and the syntax errors that an edit is told of.

use insta::assert_snapshot;
use serde_json::json;

use crate::harness::Project;

const WORKFLOW: &str = "\
name: apple
jobs:
  lint:
    run: apple
  # Slow.
  test:
    steps:
      - run: kiwi
        shell: sh
";
const GUIDE: &str = "# Guide\n\n## Install\n\napple\n\n```sh\n# kiwi\n```\n\n## Use\n\nlime\n";
const MANIFEST: &str = "[package]\nname = \"apple\"\n\n[dependencies.kiwi]\nversion = \"1\"\n";

fn project() -> Project {
    Project::new(&[
        ("ci.yml", WORKFLOW),
        ("guide.md", GUIDE),
        ("Cargo.toml", MANIFEST),
        ("package.json", "{\n  \"scripts\": {\n    \"test\": \"apple\"\n  }\n}\n"),
        ("broken.json", "{\n  \"a\": ]\n"),
    ])
}

#[test]
fn a_document_is_viewed_by_heading_or_key_path() {
    assert_snapshot!(project().transcript(json!([
        ["view_code", {"file_path": "ci.yml"}],
        ["view_code", {"file_path": "ci.yml", "span_ids": ["jobs.test", "lint.run", "jobs.tests"]}],
        ["view_code", {"file_path": "guide.md", "span_ids": ["install"]}],
        ["view_code", {"file_path": "guide.md", "span_ids": ["kiwi"]}],
        ["view_code", {"file_path": "Cargo.toml", "span_ids": ["dependencies"]}],
        ["view_code", {"file_path": "package.json", "span_ids": ["scripts"]}],
        ["view_code", {"file_path": "broken.json", "span_ids": ["a"]}],
    ])));
}

#[test]
fn a_hit_names_its_part_though_parts_are_no_symbols() {
    assert_snapshot!(project().transcript(json!([
        ["grep", {"pattern": "apple|kiwi"}],
        ["find_symbol", {"name": "Install"}],
    ])));
}

#[test]
fn an_edit_is_told_only_of_the_errors_that_it_brings_in() {
    let project = project();
    let mut server = project.serve();
    let mut errors = |path: &str, content: &str| -> Vec<String> {
        let answer = server.ok("write_file", json!({"file_path": path, "content": content}));
        answer.lines().filter(|line| line.contains("syntax error")).map(str::to_owned).collect()
    };
    assert_eq!(errors("a.tsx", "export const A = () => <p>Salt & pepper</p>;\n"), [""; 0]);
    assert_eq!(errors("broken.json", "{\n  \"b\": 1,\n  \"a\": ]\n"), [""; 0]);
    assert_eq!(
        errors("package.json", "{\n  \"a\": 1,\n}\n"),
        ["package.json:3: new syntax error: key must be a string"]
    );
    assert_eq!(
        errors("a.c", "int f(void) {\n    if (g()) {\n        return 1;\n}\n"),
        ["a.c:2: new syntax error: `{` has no matching `}`"]
    );
}
