use serde_json::{Value, json};

use super::Notebook;
use crate::syntax::budget::Budget;
use crate::syntax::parse::parse;
use crate::syntax::{Code, FileFacts, Language};
use crate::text::Splice;

const VUE: &str = r#"<template>
  <!-- <b :a="hidden"> -->
  <Row :key="row.id" v-for="({ row }, at) in rows" @click="pick(row); at++" :id>
    <template #cell="{ cell }">a < b: {{ price(cell) }}<br></template>
  </Row>
  <p v-if="a &amp;&amp; b" title="price"><code v-pre>{{ raw ! }}</code></p>
</template>

<script setup lang="ts">
// Picks one.
function pick(row: Row): void {
}
const rows = []
</script>
<style>p { content: "{{ css }}" }</style>
"#;

const SVELTE: &str = r#"<script>
  function spin() {}
</script>
{#each rows as { id }, at (id)}
  <Dial.Face {id} on:click={() => spin(`${at}}`)} class="a {kind}" use:tip let:side {...rest}>{side}</Dial.Face>
{:else}
  {#await load() then value}{@const twice = value * 2}<p>It's {twice}{:catch error}{@html error}{/await}
{/each}
{#snippet label(text)}
  {#if a}{text}{:else if b}<hr>{/if}
{/snippet}
"#;

fn notebook() -> String {
    let code = |source: Value| json!({"cell_type": "code", "outputs": [{"text": ["noise"]}], "source": source});
    let cells = [
        json!({"cell_type": "markdown", "source": ["def prose(): pass"]}),
        code(json!(["%load_ext é\n", "# Cleans.\n", "def scrub(rows):\n", "\treturn \"😀\""])),
        code(json!(["%%bash\n", "def shell(): pass"])),
        code(json!("a = 1\nclass Tidy: pass\n")),
    ];
    serde_json::to_string_pretty(&json!({"cells": cells})).unwrap().replace('😀', "\\ud83d\\ude00")
}

fn outline(path: &str, text: &str) -> Vec<String> {
    let definitions = FileFacts::of_file(path, text).definitions;
    assert!(definitions.iter().all(|it| text[it.name_bytes.clone()] == it.name));
    definitions
        .iter()
        .map(|it| format!("{} {}-{} {}", it.comment_line, it.start_line, it.end_line, it.name))
        .collect()
}

/// The code without blanks, after checking that it parses and that its words map both ways.
fn script(path: &str, text: &str) -> String {
    let code = Code::of(path, text).unwrap();
    let tree = parse(code.language, code.text(), &Budget::for_text(text)).unwrap().tree;
    assert!(!tree.root_node().has_error(), "{}", code.text());
    for (at, _) in text.match_indices(char::is_alphabetic) {
        if let Some(inside) = code.from_file(at) {
            assert!(code.to_file(inside..inside + 1).contains(&at), "{at}");
        }
    }
    code.text().split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn a_vue_component_is_one_module() {
    assert_eq!(Code::of("A.vue", VUE).unwrap().language, Language::TypeScript);
    assert_eq!(outline("A.vue", VUE), ["10 11-12 pick", "13 13-13 rows"]);
    assert_eq!(outline("A.vue", &VUE.replace('\n', "\r\n")), outline("A.vue", VUE));
    assert_eq!(
        script("A.vue", VUE),
        "Row; for (const { row } of ( rows)) { let at; (row.id ); (($event) => {pick(row); at++ }); id; \
         (({ cell }) => { ( price(cell) ); }); } Row; (a && b ); \
         // Picks one. function pick(row: Row): void { } const rows = [] debugger;"
    );
}

#[test]
fn a_svelte_component_is_one_module() {
    assert_eq!(outline("A.svelte", SVELTE), ["2 2-2 spin", "9 9-11 label"]);
    assert_eq!(
        script("A.svelte", SVELTE),
        "function spin() {} debugger; for (const { id } of (rows )) { let at ; ((id) ); Dial.Face; id; \
         (() => spin(`${at}}`) ); (kind ); (tip ); (rest ); ((side) => { (side ); }); Dial.Face; } if (true) { \
         if (load() ) { const value = template.value; const twice = value * 2; (twice ); } if (true) { \
         const error = template.value; (error ); } } function label(text) { if (a) { (text ); } if ( b) { } }"
    );
}

#[test]
fn a_page_has_its_scripts_but_not_its_data() {
    let page = "<p onclick='go(1)'>function no() {}</p>\n<SCRIPT type=\"application/json\">{\"a\": 1}</SCRIPT>\n\
        <script src=a.js></script><script>\nfunction go(n) { return '<b>' }\n</script>";
    assert_eq!(outline("a.html", page), ["4 4-4 go"]);
    assert!(script("a.html", page).starts_with("((event) => {go(1) });"));
    assert!(Code::of("a.html", "<p>Only text.</p>").is_none());
    assert!(!Code::of("a.html", "<script>let a = {{ a }};</script>").unwrap().is_checkable());
}

#[test]
fn a_notebook_has_its_code_cells_at_the_files_lines() {
    let json = notebook();
    assert_eq!(outline("a.ipynb", &json), ["20 21-22 scrub", "48 48-48 a", "48 48-48 Tidy"]);
    assert!(
        script("a.ipynb", &json)
            .starts_with("#!%load_ext é # Cleans. def scrub(rows): return \"😀\"")
    );
    let notebook = Notebook::of("a.ipynb", &json).unwrap();
    let (readable, searchable) = (notebook.readable(), notebook.searchable());
    assert_eq!(readable.lines().count(), json.lines().count());
    assert_eq!(readable.lines().nth(21), Some("\treturn \"😀\""));
    assert!(!readable.contains("cell_type") && searchable.contains("cell_type"));
    assert!(!readable.contains("noise") && !searchable.contains("noise"));
}

#[test]
fn any_edit_of_a_cell_keeps_the_json_and_changes_only_that_text() {
    let mut random = fastrand::Rng::with_seed(3);
    let json = notebook();
    let cells = Notebook::of("a.ipynb", &json).unwrap().into_cells();
    let text = cells.text();
    let mut made = 0;
    for _ in 0..2000 {
        let start = text.floor_char_boundary(random.usize(..text.len()));
        let end = text.ceil_char_boundary(start + random.usize(1..20));
        let new = random.choice(["", "\"x\\", "\n", "a\nb\n", "\t\u{1}é"]).unwrap();
        let Some(splice) = cells.splice(&Splice { range: start..end, text: new.into() }) else {
            continue;
        };
        let mut edited = json.clone();
        edited.replace_range(splice.range, &splice.text);
        assert!(serde_json::from_str::<Value>(&edited).is_ok(), "{edited}");
        let after = Notebook::of("a.ipynb", &edited).unwrap().into_cells();
        assert_eq!(after.text(), [&text[..start], new, &text[end..]].concat());
        made += 1;
    }
    assert!(made > 500, "{made}");
}

#[test]
fn an_edit_of_embedded_code_reaches_the_file_only_if_it_stays_code() {
    let edited = |path: &str, file: &str, old: &str, new: &str| {
        let code = Code::of(path, file).unwrap();
        let start = code.text().find(old).unwrap();
        let splice = Splice { range: start..start + old.len(), text: new.into() };
        let mut file = file.to_owned();
        let splice = code.splices_in_file(path, vec![splice])?.remove(0);
        file.replace_range(splice.range, &splice.text);
        Some(file)
    };
    assert_eq!(
        edited("A.vue", VUE, "const rows", "let all"),
        Some(VUE.replace("const rows", "let all"))
    );
    assert_eq!(edited("A.vue", VUE, "const rows", "'</script>'"), None);
    let json = notebook();
    assert_eq!(
        edited("a.ipynb", &json, "rows)", "\"a\")"),
        Some(json.replace("rows)", "\\\"a\\\")"))
    );
    assert_eq!(edited("a.ipynb", &json, "\"\n\na = 1", "\""), None);
}

#[test]
fn mangled_containers_give_definitions_inside_the_file() {
    const SCRAPS: [&str; 12] =
        ["<", "</", ">", "\"", "'", "{", "}}", "é", "=", "\\", "{#each ", "<script>"];
    let mut random = fastrand::Rng::with_seed(5);
    for (path, original) in
        [("a.vue", VUE), ("a.svelte", SVELTE), ("a.html", VUE), ("a.ipynb", &notebook())]
    {
        for _ in 0..300 {
            let mut text = original.to_owned();
            for _ in 0..random.usize(1..5) {
                let start = text.floor_char_boundary(random.usize(..=text.len()));
                let reach = if random.u8(..8) == 0 { text.len() } else { random.usize(..9) };
                text.replace_range(
                    start..text.floor_char_boundary(start + reach),
                    random.choice(SCRAPS).unwrap(),
                );
            }
            for one in FileFacts::of_file(path, &text).definitions {
                assert!(text.get(one.bytes.clone()).is_some(), "{one:?} in {text}");
                assert!(
                    [one.comment_line, one.start_line, one.name_line, one.end_line].is_sorted(),
                    "{one:?} in {text}"
                );
            }
        }
    }
}
