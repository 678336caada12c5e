//! Code inside Vue, Svelte, HTML and notebooks, as the tools show and edit it.

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::harness::Project;

const TALLY: &str = r#"<template>
  <button @click="bump(1)">{{ count }}</button>
</template>

<script setup lang="ts">
let count = 0
function bump(by: number): void {
  count += by
}
</script>
"#;

fn notebook() -> String {
    let output = json!([{"output_type": "stream", "text": ["seen = set()\n", "walrus\n"]}]);
    let cells = json!([
        {"cell_type": "markdown", "source": ["Drops the empty rows."]},
        {"cell_type": "code", "outputs": output, "source": [
            "%matplotlib inline\n", "seen = set()\n", "def scrub(rows):\n", "\treturn rows[\"name\"]",
        ]},
    ]);
    serde_json::to_string_pretty(&json!({"cells": cells, "metadata": {"title": "Tidy"}})).unwrap()
}

#[test]
fn components_and_pages_have_symbols_and_syntax_errors() {
    let project = Project::new(&[
        ("Tally.vue", TALLY),
        ("Dial.svelte", "<script>\n  function spin() {}\n</script>\n<b on:click={spin}>{1}</b>\n"),
        ("page.html", "<p>Hello</p>\n<script>\nclass Menu {}\n</script>\n"),
    ]);
    assert_snapshot!(project.transcript(json!([
        ["find_function", {"function_name": "bump"}],
        ["find_function", {"function_name": "spin"}],
        ["find_class", {"class_name": "Menu"}],
        ["grep", {"pattern": "count"}],
        ["string_replace", {"file_path": "Tally.vue", "old_str": "{{ count }}", "new_str": "{{ count + }}"}],
        ["string_replace", {"file_path": "page.html", "old_str": "{}", "new_str": "{ {{ members }} }"}],
    ])));
}

#[test]
fn a_notebook_shows_its_cells_and_keeps_its_outputs_out() {
    let project = Project::new(&[("tidy.ipynb", &notebook())]);
    assert_snapshot!(project.transcript(json!([
        ["view_code", {"file_path": "tidy.ipynb"}],
        ["view_code", {"file_path": "tidy.ipynb", "start_line": 12, "end_line": 15}],
        ["find_function", {"function_name": "scrub"}],
        ["semantic_search", {"query": "scrub rows"}],
        ["semantic_search", {"query": "walrus"}],
        ["find_references", {"name": "rows"}],
        ["grep", {"pattern": "walrus|\\[\"name\"\\]|Tidy"}],
    ])));
}

#[test]
fn an_edit_takes_a_notebooks_json_or_else_its_cells_text() {
    let project = Project::new(&[("a.ipynb", &notebook())]);
    let mut server = project.serve();
    let edit =
        |old: &str, new: &str| json!({"file_path": "a.ipynb", "old_str": old, "new_str": new});
    server.ok("string_replace", edit("seen = set()", "seen = {\"a\"}\nmore = 1"));
    server.ok("string_replace", edit("(rows):\n\treturn", "(rows):\n\tyield"));
    server.ok("string_replace", edit("\"Tidy\"", "\"Neat\""));
    let broken = server.error("string_replace", edit("\"Neat\"", "Neat"));
    assert!(broken.contains("JSON invalid"), "{broken}");
    let near = server.error("string_replace", edit("def  scrub(rows)", "x"));
    assert!(near.contains("a.ipynb:24-24\ndef scrub(rows):"), "{near}");
    let mut expected: Value = serde_json::from_str(&notebook()).unwrap();
    expected["metadata"]["title"] = json!("Neat");
    expected["cells"][1]["source"] = json!([
        "%matplotlib inline\n",
        "seen = {\"a\"}\n",
        "more = 1\n",
        "def scrub(rows):\n",
        "\tyield rows[\"name\"]",
    ]);
    assert_eq!(project.text("a.ipynb"), serde_json::to_string_pretty(&expected).unwrap());
}

#[test]
fn the_last_statement_of_a_script_ends_where_its_code_does() {
    for rest in ["\n", "\n// Kept.\n", ""] {
        let page = |value: &str| {
            format!("<script setup lang=\"ts\">\nconst shown = {value}{rest}</script>\n")
        };
        let project = Project::new(&[("Card.vue", &page("computed<boolean>(() => true)"))]);
        let arguments = json!({
            "file_path": "Card.vue", "span_id": "shown", "action": "replace", "code": "const shown = 1",
        });
        project.serve().ok("edit_symbol", arguments);
        assert_eq!(project.text("Card.vue"), page("1"));
    }
}

#[test]
fn valid_markup_and_cells_are_never_called_errors() {
    let project = Project::new(&[]);
    let mut server = project.serve();
    for (path, content) in [
        ("a.vue", "<template><p w-[10px] :[key]=\"a\" /></template>"),
        ("a.vue", "<template><p @click=\"async function (event) { a(event) }\" /></template>"),
        ("a.ipynb", &cells("python", &["%timeit max(a,\n            b)"])),
        ("b.ipynb", &cells("python", &["pip install numpy", "cd ../data", "files = !ls"])),
        ("c.ipynb", &cells("R", &["filter(rows,\n!is.na(cost))"])),
    ] {
        let answer = server.ok("write_file", json!({"file_path": path, "content": content}));
        assert!(!answer.contains("syntax error"), "{content}: {answer}");
    }
}

#[test]
fn the_only_definition_of_a_script_can_be_deleted() {
    let project = Project::new(&[("a.vue", "<script setup>\nconst a = 1\n</script>\n")]);
    let arguments = json!({"file_path": "a.vue", "span_id": "a", "action": "delete"});
    project.serve().ok("edit_symbol", arguments);
    assert_eq!(project.text("a.vue"), "<script setup>\n</script>\n");
}

fn cells(kernel: &str, sources: &[&str]) -> String {
    let cell = |source: &&str| json!({"cell_type": "code", "source": Vec::from_iter(source.split_inclusive('\n'))});
    let cells = Vec::from_iter(sources.iter().map(cell));
    let notebook = json!({"cells": cells, "metadata": {"language_info": {"name": kernel}}});
    serde_json::to_string_pretty(&notebook).unwrap()
}

#[test]
fn a_definition_that_fills_a_cell_is_deleted_from_that_cell_alone() {
    let sources = ["def a():\n    pass\n\n", "def b():\n    pass", "\ndef c():\n    pass"];
    let project = Project::new(&[]);
    let mut server = project.serve();
    for (index, name) in ["a", "b", "c"].into_iter().enumerate() {
        project.write("a.ipynb", cells("python", &sources));
        server.ok(
            "edit_symbol",
            json!({"file_path": "a.ipynb", "span_id": name, "action": "delete"}),
        );
        let after: Value = serde_json::from_str(&project.text("a.ipynb")).unwrap();
        for (at, source) in sources.into_iter().enumerate() {
            let lines = after["cells"][at]["source"].as_array().unwrap();
            let text: String = lines.iter().map(|line| line.as_str().unwrap()).collect();
            assert_eq!(text, if at == index { "" } else { source }, "{name}");
        }
    }
}
