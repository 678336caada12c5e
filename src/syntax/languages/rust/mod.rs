//! Rust.

mod check;
mod lexis;
mod lower;
mod modules;
mod moving;
mod semantics;

use crate::syntax::editing::Editing;
use crate::syntax::extract::recover;
use crate::syntax::spec::{Comments, Conventions, Files, MethodsElsewhere, Recovery, Spec, Tests};
use crate::syntax::{Definition, Kind, Language, Testing};

pub(super) static SPEC: Spec = Spec {
    name: "Rust",
    family: Language::Rust,
    files: Files { suffixes: &["rs"], names: &[], interpreters: &["rust-script"], claims: None },
    grammar: Some(|| tree_sitter_rust::LANGUAGE.into()),
    queries: &[include_str!("definitions.scm")],
    extract: recover::find,
    lexis: &lexis::LEXIS,
    check: &check::CHECK,
    semantics: &semantics::SEMANTICS,
    comments: Comments { of_file: Some("//!"), ..Comments::SLASHES },
    recovery: Recovery { has_multiline_quotes: true, ..Recovery::PLAIN },
    tests: Tests {
        files: &["*_test", "*_tests", "test", "tests"],
        files_in_test_folders: &["*"],
        recognise: Some(recognise_test),
    },
    editing: Editing { moving: Some(&moving::MOVING), ..Editing::PLAIN },
    conventions: Conventions {
        methods_elsewhere: MethodsElsewhere::ImplBlocks,
        ..Conventions::PLAIN
    },
};

fn recognise_test(definition: &Definition, head: &str) -> Testing {
    let is_module =
        definition.kind == Kind::Module && matches!(&*definition.name, "tests" | "test");
    let is_support = is_module || head.contains("#[cfg(test)]") || head.contains("#[cfg(all(test,");
    Testing::by_mark(
        definition,
        head,
        &["test", "rstest", "test_case", "quickcheck", "wasm_bindgen_test"],
    )
    .or(if is_support { Testing::Support } else { Testing::No })
}
