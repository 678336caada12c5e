//! HCL.

mod lexis;
mod lower;
mod modules;
mod names;
mod semantics;

use crate::syntax::Language;
use crate::syntax::check::{Check, slips};
use crate::syntax::editing::Editing;
use crate::syntax::spec::{Comments, Conventions, Files, Recovery, Spec, Tests};

pub(super) static SPEC: Spec = Spec {
    name: "HCL",
    family: Language::Hcl,
    files: Files { suffixes: &["tf", "hcl", "tofu"], names: &[], interpreters: &[], claims: None },
    grammar: Some(|| tree_sitter_hcl::LANGUAGE.into()),
    queries: &[include_str!("definitions.scm")],
    extract: names::find,
    semantics: &semantics::SEMANTICS,
    lexis: &lexis::LEXIS,
    check: &Check { suspicions: &[slips::dangling_operator], ..Check::BRACKETS },
    comments: Comments { other_line: Some("//"), block: Some(("/*", "*/")), ..Comments::HASH },
    recovery: Recovery::PLAIN,
    tests: Tests { files: &["*.tftest"], files_in_test_folders: &[], recognise: None },
    editing: Editing::PLAIN,
    conventions: Conventions { holds_settings: true, ..Conventions::PLAIN },
};
