//! The manual says what the binary does, and its links lead somewhere.

use std::fs;
use std::path::{Path, PathBuf};

use moatless_mcp::syntax::Language;
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use regex::Regex;
use serde_json::{Value, json};

use crate::harness::{Project, files_below};

const REGENERATE: &str = "UPDATE_DOCS=1 cargo test --release --locked manual::";

fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn read(path: impl AsRef<Path>) -> String {
    fs::read_to_string(in_repository("").join(path)).unwrap().replace('\r', "")
}

fn listed_tools() -> Vec<Value> {
    let listed = Project::new(&[]).serve().request("tools/list", json!({}));
    listed["result"]["tools"].as_array().unwrap().clone()
}

fn assert_current(path: &str, generated: &str) {
    if std::env::var_os("UPDATE_DOCS").is_some() && read(path) != generated {
        // Other tests read the page meanwhile, so it is replaced in one step.
        let temporary = in_repository(path).with_extension("tmp");
        fs::write(&temporary, generated).unwrap();
        fs::rename(temporary, in_repository(path)).unwrap();
    }
    assert!(read(path) == generated, "{path} is out of date. Run: {REGENERATE}");
}

#[test]
fn the_tool_reference_is_current() {
    assert_current("docs/tools.md", &reference(&listed_tools()));
}

#[test]
fn the_files_of_each_language_are_current() {
    let mut page = read("docs/languages.md");
    for language in Language::ALL {
        let row = format!("\n| {} | ", language.name());
        let start = page.find(&row).unwrap_or_else(|| panic!("no row starts{row}")) + row.len();
        let end = start + page[start..].find(" |").unwrap();
        let names: Vec<String> = language.file_names().map(|name| format!("`{name}`")).collect();
        page.replace_range(start..end, &names.join(" "));
    }
    assert_current("docs/languages.md", &page);
}

#[test]
fn the_readme_names_every_tool_and_page() {
    let readme = Page::read(&in_repository("README.md"));
    for tool in listed_tools() {
        assert!(readme.code.iter().any(|it| tool["name"] == **it), "{}", tool["name"]);
    }
    for page in pages_in_docs() {
        let link = format!("docs/{}", page.file_name().unwrap().to_str().unwrap());
        assert!(readme.links.contains(&link), "{link}");
    }
}

#[test]
fn the_architecture_lists_the_modules_in_their_order() {
    let names = |pattern: &str, path: &str| -> Vec<String> {
        let pattern = Regex::new(pattern).unwrap();
        pattern.captures_iter(&read(path)).map(|found| found[1].to_owned()).collect()
    };
    let declared = names(r"pub mod (\w+);", "src/lib.rs");
    assert!(!declared.is_empty());
    assert_eq!(names(r"(?m)^\| `([a-z]+)` \|", "docs/architecture.md"), declared);
}

#[test]
fn every_link_and_path_in_the_manual_exists() {
    // Examples name files of imaginary projects, so only this repository's own folders count.
    let modules = fs::read_dir(in_repository("src")).unwrap();
    let modules: Vec<String> =
        modules.map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
    let folders = format!(
        r"src/({})|tests/(it|clients|fixtures)|bench|examples|packaging|\.ci",
        modules.join("|")
    );
    let own_path = Regex::new(&format!(r"^({folders})(/[a-z0-9_.-]+)*$")).unwrap();
    let mut paths = pages_in_docs();
    paths.extend(["README.md", ".fuzz/README.md"].map(in_repository));
    paths.extend(files_in(&["bench", "packaging"]).into_iter().filter(|it| is_page(it)));
    let mut dead = Vec::new();
    for path in &paths {
        let page = Page::read(path);
        let links = page.links.iter().filter(|link| !link.contains("://") && !is_live(path, link));
        let named = page.code.iter().filter(|code| own_path.is_match(code));
        let missing = named.filter(|code| !in_repository(code).exists());
        dead.extend(links.chain(missing).map(|it| format!("{}: {it}", path.display())));
    }
    assert!(dead.is_empty(), "{}", dead.join("\n"));
}

#[test]
fn every_page_that_the_source_names_exists() {
    let page = Regex::new(r"\bdocs/[\w-]+\.md(#[\w-]+)?").unwrap();
    let mut files = files_in(&["src", "examples", "bench", "packaging", ".ci", ".github"]);
    // Tests and labelled queries name the pages of other projects.
    files.retain(|it| !it.ends_with("tests.rs") && it.extension().is_none_or(|it| it != "jsonl"));
    let mut checked = 0;
    for file in files {
        let text = String::from_utf8_lossy(&fs::read(&file).unwrap()).replace('\r', "");
        for found in page.find_iter(text.split("#[cfg(test)]\nmod tests {").next().unwrap()) {
            let link = found.as_str();
            assert!(is_live(&in_repository("README.md"), link), "{}: {link}", file.display());
            checked += 1;
        }
    }
    assert!(checked > 0);
}

#[test]
fn every_subcommand_flag_and_variable_is_documented() {
    let page = read("docs/configuration.md");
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
    let flags = Regex::new(r"--[a-z-]+").unwrap();
    let variables = Regex::new(r"MOATLESS_[A-Z_]+").unwrap();
    let source: String =
        files_below(&in_repository("src/cli")).iter().flat_map(fs::read_to_string).collect();
    for found in flags.find_iter(&text).chain(variables.find_iter(&source)) {
        assert!(page.contains(found.as_str()), "{}", found.as_str());
    }
}

fn pages_in_docs() -> Vec<PathBuf> {
    files_in(&["docs"]).into_iter().filter(|path| is_page(path)).collect()
}

fn files_in(folders: &[&str]) -> Vec<PathBuf> {
    folders.iter().flat_map(|folder| files_below(&in_repository(folder))).collect()
}

fn is_page(path: &Path) -> bool {
    path.extension().is_some_and(|suffix| suffix == "md")
}

/// Whether a relative link on the page `from` names a file that exists, and a heading in it.
fn is_live(from: &Path, link: &str) -> bool {
    let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
    let target = if file.is_empty() { from.to_owned() } else { from.parent().unwrap().join(file) };
    target.exists()
        && (anchor.is_empty() || Page::read(&target).anchors.iter().any(|it| it == anchor))
}

#[derive(Default)]
struct Page {
    links: Vec<String>,
    /// One for each heading, as GitHub makes them.
    anchors: Vec<String>,
    /// The spans in backticks.
    code: Vec<String>,
}

impl Page {
    fn read(path: &Path) -> Self {
        let (mut page, mut words) = (Self::default(), String::new());
        for event in Parser::new_ext(&read(path), Options::ENABLE_TABLES) {
            match event {
                Event::Start(Tag::Link { dest_url, .. }) => page.links.push(dest_url.to_string()),
                Event::Start(Tag::Heading { .. }) => words.clear(),
                Event::Text(text) => words.push_str(&text),
                Event::Code(code) => {
                    words.push_str(&code);
                    page.code.push(code.to_string());
                }
                Event::End(TagEnd::Heading(_)) => {
                    words.retain(|c| c.is_alphanumeric() || " -_".contains(c));
                    page.anchors.push(words.to_lowercase().replace(' ', "-"));
                }
                _ => {}
            }
        }
        page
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
    let special = Regex::new(r"[\\*|<`$]").unwrap();
    special.replace_all(text.as_str().unwrap(), r"\$0").into_owned()
}
