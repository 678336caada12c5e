//! Choosing checkers and reading their output. `tests/it/checkers.rs` runs the real ones.

use super::*;
use crate::runner::tests::{Files, with_tree};

/// A line for each command, and one for each set-up that is left out.
fn chosen(files: Files, scope: CheckScope) -> Vec<String> {
    with_tree(files, |tree| {
        let Selection { checks, left_out } = tree.checks(scope, None).unwrap();
        let run = checks
            .iter()
            .map(|it| format!("{}$ {}", it.command.folder, it.command.line(tree.root)));
        run.chain(left_out.iter().map(|it| format!("not {it}"))).collect()
    })
}

#[test]
fn a_tsconfig_of_references_is_checked_through_them() {
    let root = r#"{"files": [], /* Vite's */ "references": [{"path": "./tsconfig.app.json"}, {"path": "lib"},]}"#;
    let files = [
        ("tsconfig.json", root),
        ("tsconfig.app.json", r#"{"references": [{"path": "."}]}"#),
        ("lib/tsconfig.json", "{}"),
        ("demo/tsconfig.json", "{}"),
        ("demo/package.json", "{}"),
    ];
    let expected =
        ["$ tsc --noEmit --project tsconfig.app.json", "lib$ tsc --noEmit", "not tsc in demo/"];
    assert_eq!(chosen(&files, CheckScope::All), expected);
}

#[test]
fn a_change_is_linted_alone_and_compiled_with_its_users() {
    let files = [
        (
            "pyproject.toml",
            "[dependency-groups]\ndev = ['ruff>=0.5', 'mypy-extensions', 'pretty']\n[tool.mypy]\nfiles = ['a.py']",
        ),
        ("a.py", ""),
        ("-b.py", ""),
        ("rs/Cargo.toml", "[package]\n[workspace]\nmembers = ['crates/*']"),
        ("rs/crates/one/Cargo.toml", "[package]"),
        ("rs/fuzz/Cargo.toml", "[package]\n[workspace]"),
    ];
    assert_eq!(
        chosen(&files, CheckScope::Changed(&["-b.py", "gone.py"])),
        ["$ mypy", "$ ruff check ./-b.py"]
    );
    assert_eq!(chosen(&files, CheckScope::Path("a.py")), ["$ mypy a.py", "$ ruff check a.py"]);
    assert_eq!(
        chosen(&files, CheckScope::Changed(&["rs/crates/one/src/lib.rs"])),
        [
            "rs$ cargo check --workspace --all-targets --keep-going --offline",
            "not cargo check in rs/fuzz/"
        ]
    );
}

#[test]
fn eslint_gets_the_scripts_folders_and_never_its_fixes() {
    let package =
        r#"{"scripts": {"lint": "eslint --fix --max-warnings 0 src --ext .ts && prettier -w ."}}"#;
    let files = [("package.json", package), (".eslintrc.json", "{}"), ("src/a.ts", "")];
    assert_eq!(chosen(&files, CheckScope::All), ["$ eslint --ext .ts src"]);
}

#[test]
fn kotlin_gives_only_a_severitys_initial() {
    let log = b"w: file:///w/A.kt:3:5 Unused\ne: file:///w/A.kt:4:1 Unresolved\nBUILD FAILED\n";
    let findings = findings::read(Checker::Gradle, log, b"").findings;
    let read: Vec<_> = findings.iter().map(|it| (it.path.as_str(), it.line, it.severity)).collect();
    assert_eq!(read, [("/w/A.kt", 3, Severity::Warning), ("/w/A.kt", 4, Severity::Error)]);
}

#[test]
fn damaged_output_never_panics_or_leaks_an_escape() {
    let samples = [
        "a.ts(1,14): error TS2322: No.\n  More.\n/w/a.ts\n",
        "a.py:3:12: error: No  [return-value]\na.py:3: note: Why\nFound 1 error in 1 file (checked 1 source file)\n",
        "::error title=lint/x,file=a.ts,line=1,endLine=1::No%0Amore\n",
        r#"[{"filePath":"a.js","filename":"a.py","location":{"row":1},"message":"\u001b[1mNo","messages":[{"line":1,"message":"\u001b[1mNo"}]}]"#,
        r#"{"reason":"compiler-message","message":{"level":"error","message":"\u001b[1mNo","spans":[{"is_primary":true,"line_start":2}]}}"#,
    ];
    let noise: [&[u8]; 6] =
        [b"\xff", "é".as_bytes(), b"99999999999999999999", b"\n", b"\x1b[", b"0"];
    let mut random = fastrand::Rng::with_seed(13);
    for _ in 0..100 {
        let mut bytes = samples[random.usize(..samples.len())].as_bytes().to_vec();
        let start = random.usize(..bytes.len());
        bytes.splice(start..start + 1, noise[random.usize(..noise.len())].iter().copied());
        for checker in Checker::ALL {
            let findings = findings::read(checker, &bytes, &bytes).findings;
            assert!(findings.iter().all(|it| it.line > 0 && !it.message.contains('\x1b')));
        }
    }
}
