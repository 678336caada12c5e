//! C#.

mod conditions;
mod lexis;
#[cfg(test)]
mod tests;

use crate::syntax::Language;
use crate::syntax::check::{Check, slips};
use crate::syntax::spec::{Comments, Conventions, Files, MethodsElsewhere, Recovery, Spec};

pub(super) static SPEC: Spec = Spec {
    name: "C#",
    family: Language::CSharp,
    files: Files { suffixes: &["cs", "csx"], names: &[], interpreters: &[], claims: None },
    grammar: || tree_sitter_c_sharp::LANGUAGE.into(),
    queries: &[include_str!("definitions.scm")],
    extract: conditions::find,
    lexis: &lexis::LEXIS,
    check: &Check {
        has_directives: true,
        rules: &[slips::try_without_catch_or_finally],
        suspicions: &[slips::dangling_operator, slips::missing_semicolon],
        ..Check::BRACKETS
    },
    comments: Comments::SLASHES,
    recovery: Recovery {
        opening: "",
        block_end: None,
        has_directives: true,
        has_multiline_quotes: false,
    },
    conventions: Conventions {
        modules_hold_methods: false,
        methods_elsewhere: MethodsElsewhere::Nowhere,
        has_type_above_name: false,
        has_tagged_types: false,
        declares_package: false,
    },
};
