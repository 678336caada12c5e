//! The order of the modules in `src/lib.rs`, and what each may know.

use std::fs;
use std::path::Path;

use regex::Regex;

use crate::harness::files_below;

/// The top-level modules in the order of their declaration, each with its code but not its tests.
fn modules() -> Vec<(String, String)> {
    let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let lib = fs::read_to_string(src.join("lib.rs")).unwrap();
    let names = lib.lines().filter_map(|line| line.strip_prefix("pub mod ")?.strip_suffix(';'));
    let text_of = |name: &str| {
        let mut files = files_below(&src.join(name));
        files.retain(|file| file.extension().is_some_and(|it| it == "rs"));
        files.retain(|file| !file.parent().unwrap().ends_with("fixtures"));
        files.retain(|file| !file.ends_with("tests.rs"));
        assert!(!files.is_empty(), "{name} has no folder");
        let texts = files.iter().map(|file| fs::read_to_string(file).unwrap());
        texts.map(|it| it.split("#[cfg(test)]\nmod tests {").next().unwrap().to_owned()).collect()
    };
    let modules: Vec<_> = names.map(|name| (name.to_owned(), text_of(name))).collect();
    assert!(modules.len() > 1);
    modules
}

#[test]
fn a_module_imports_only_those_before_it() {
    let modules = modules();
    for (at, (name, text)) in modules.iter().enumerate() {
        for (later, _) in &modules[at + 1..] {
            let import = Regex::new(&format!(r"\bcrate::(\{{[^;]*)?\b{later}\b")).unwrap();
            assert!(!import.is_match(text), "{name} imports {later}");
        }
    }
}

#[test]
fn only_mcp_knows_the_protocol_library() {
    assert_eq!(users_of("rmcp::"), ["mcp"]);
}

#[test]
fn only_syntax_names_a_language_or_sees_a_tree() {
    assert_eq!(users_of(r"\bLanguage::[A-Z]([a-z]|\b)|\btree_sitter"), ["syntax"]);
}

#[test]
fn only_git_runs_git() {
    assert_eq!(users_of(r#"(Command::new|which\w*)\("git"\)"#), ["git"]);
}

#[test]
fn the_layers_that_only_compute_do_no_io() {
    let users = users_of(r"\bstd::(fs|net|process::Command)\b");
    for module in ["text", "syntax", "resolve"] {
        assert!(!users.iter().any(|it| it == module), "{module}");
    }
}

/// The modules whose code matches a pattern.
fn users_of(pattern: &str) -> Vec<String> {
    let pattern = Regex::new(pattern).unwrap();
    modules().into_iter().filter(|(_, text)| pattern.is_match(text)).map(|(name, _)| name).collect()
}
