//! The reference pages say what the binary does.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::harness::{Project, files_below};

const REGENERATE: &str = "UPDATE_DOCS=1 cargo test --release --locked tool_reference";

fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

#[test]
fn the_tool_reference_is_current() {
    let listed = Project::new(&[]).serve().request("tools/list", json!({}));
    let tools = listed["result"]["tools"].as_array().unwrap();
    let (page, path) = (reference(tools), in_repository("docs/tools.md"));
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(&path, &page).unwrap();
    }
    let is_current = fs::read_to_string(path).is_ok_and(|text| text.replace('\r', "") == page);
    assert!(is_current, "docs/tools.md is out of date. Run: {REGENERATE}");
}

#[test]
fn every_subcommand_flag_and_variable_is_documented() {
    let page = fs::read_to_string(in_repository("docs/configuration.md")).unwrap();
    let project = Project::new(&[]);
    let mut text = project.run(&["--help"]).ok();
    let listed = text.lines().skip_while(|line| *line != "Commands:").skip(1);
    let names = listed.take_while(|line| !line.is_empty()).filter(|line| !line.starts_with("   "));
    let names: Vec<String> =
        names.flat_map(|line| line.split_whitespace().next()).map(Into::into).collect();
    assert!(names.len() > 5, "{text}");
    for name in names.iter().filter(|name| *name != "help") {
        assert!(page.contains(&format!("| `{name}")), "{name}");
        text += &project.run(&[name, "--help"]).ok();
    }
    let flags = regex::Regex::new(r"--[a-z-]+").unwrap();
    let variables = regex::Regex::new(r"MOATLESS_[A-Z_]+").unwrap();
    let source: String =
        files_below(&in_repository("src/cli")).iter().flat_map(fs::read_to_string).collect();
    for found in flags.find_iter(&text).chain(variables.find_iter(&source)) {
        assert!(page.contains(found.as_str()), "{}", found.as_str());
    }
}

fn reference(tools: &[Value]) -> String {
    let name = |tool: &Value| tool["name"].as_str().unwrap().to_owned();
    let links: Vec<String> = tools.iter().map(name).map(|it| format!("[{it}](#{it})")).collect();
    let mut page = format!(
        "<!-- Generated from the tools' own descriptions by: {REGENERATE} -->\n\n# Tools\n\n{}\n\n\
         Bold arguments are required. For an optional one, `null` and `\"\"` mean absent. Numbers, booleans and arrays\n\
         may also be sent as text. An answer is one block of text, and a failure starts with `Error:`.\n\n\
         Other tools' names for an argument work too: `path`, `glob`, `old_string`, `new_string`, `replace_all`, `offset`,\n\
         `limit`, and any name in camel case. A path may end in `:line` or `:start-end`. An unknown argument is ignored with\n\
         a note, unless it may change what an edit means (a switch that is on, a number, a list, a `mode` or a place): then\n\
         nothing is edited.\n",
        links.join(" · ")
    );
    for tool in tools {
        page += &format!("\n## {}\n\n{}\n", name(tool), escaped(&tool["description"]));
        if tool["annotations"]["destructiveHint"] == true {
            page += "\nNot offered with `--read-only`.\n";
        }
        let schema = &tool["inputSchema"];
        let properties = schema["properties"].as_object().unwrap();
        if !properties.is_empty() {
            page += "\n| Argument | Type | Meaning |\n|---|---|---|\n";
        }
        for (name, property) in properties {
            let is_required =
                schema["required"].as_array().is_some_and(|it| it.contains(&json!(name)));
            let bold = if is_required { "**" } else { "" };
            let (kind, meaning) = (escaped(&property["type"]), escaped(&property["description"]));
            page += &format!("| {bold}`{name}`{bold} | {kind} | {meaning} |\n");
        }
    }
    page
}

fn escaped(text: &Value) -> String {
    let special = regex::Regex::new(r"[\\*|<`$]").unwrap();
    special.replace_all(text.as_str().unwrap(), r"\$0").into_owned()
}
