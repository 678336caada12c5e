//! Which tests `run_tests` chooses for a change.

use serde_json::json;

use crate::harness::Project;

type Case<'a> = (&'a str, Option<(&'a str, &'a str)>, &'a str);

/// Each case is a file, a text in it and what that becomes (`None` deletes the file), and the
/// tests that are then chosen.
#[track_caller]
fn check(files: &[(&str, &str)], cases: &[Case]) {
    let project = Project::new(files);
    project.commit();
    let mut server = project.serve();
    for (path, edit, expected) in cases {
        let original = project.text(path);
        match edit {
            Some((old, new)) => project.write(path, original.replacen(old, new, 1)),
            None => std::fs::remove_file(project.path(path)).unwrap(),
        }
        let answer = server.ok("run_tests", json!({"changed": true, "detect_only": true}));
        let chosen =
            answer.lines().filter_map(|it| it.strip_prefix("[Chosen for ")?.split_once(": "));
        let chosen: Vec<&str> = chosen.map(|(_, tests)| tests.trim_end_matches(']')).collect();
        assert_eq!(chosen.join(", "), *expected, "{path}\n{answer}");
        project.write(path, original);
    }
}

const ONE_TO_TWO: Option<(&str, &str)> = Some(("1", "2"));

#[test]
fn python() {
    let files = [
        ("pytest.ini", ""),
        ("src/shop/__init__.py", "from .cart import Cart\nfrom .money import fee as charge\n"),
        (
            "src/shop/cart.py",
            "from . import money\nclass Cart:\n    def __len__(self):\n        return money.tax()\n",
        ),
        ("src/shop/money.py", "def tax():\n    return 1\ndef fee():\n    return 3\n"),
        ("src/shop/mail.py", "def send():\n    return 1\n"),
        ("src/shop/db.py", "def connect():\n    return 1\n"),
        ("src/shop/unused.py", "def idle():\n    return 1\n"),
        ("t/db/conftest.py", "from shop.db import connect\ndef db():\n    return connect()\n"),
        ("t/db/test_d.py", "def test_d(db): pass\n"),
        ("t/test_a.py", "import shop\ndef test_a():\n    assert len(shop.Cart())\n"),
        ("t/test_b.py", "from shop import charge\ndef test_b():\n    charge()\n"),
        ("t/test_c.py", "def test_c():\n    patch('shop.mail.send')\n"),
        ("t/test_mail.py", ""),
    ];
    check(
        &files,
        &[
            ("src/shop/money.py", ONE_TO_TWO, "t/test_a.py"),
            ("src/shop/money.py", Some(("3", "4")), "t/test_b.py"),
            ("src/shop/money.py", Some(("def fee", "def gone")), "t/test_a.py, t/test_b.py"),
            ("src/shop/cart.py", None, "t/test_a.py, t/test_b.py"),
            ("src/shop/mail.py", ONE_TO_TWO, "t/test_c.py, t/test_mail.py"),
            ("src/shop/db.py", ONE_TO_TWO, "t/db/test_d.py"),
            ("src/shop/unused.py", ONE_TO_TWO, ""),
            ("t/test_a.py", None, ""),
        ],
    );
}

#[test]
fn typescript_through_an_index_an_alias_and_a_workspace_package() {
    let files = [
        ("package.json", r#"{"workspaces": ["lib"], "scripts": {"test": "vitest"}}"#),
        ("tsconfig.json", r#"{"compilerOptions": {"paths": {"@other": ["./lib/other.ts"]}}}"#),
        ("lib/package.json", r#"{"name": "@shop/lib", "main": "index.ts"}"#),
        ("lib/index.ts", "export * from './sum';\nexport { other } from './other';\n"),
        ("lib/sum.ts", "import rates from './rates.json';\nexport function sum() { return 1 }\n"),
        ("lib/other.ts", "export const other = () => 1;\n"),
        ("lib/rates.json", "[1]"),
        ("a.test.ts", "import { sum } from '@shop/lib';\nit('a', () => sum());\n"),
        ("b.test.ts", "import { other } from './lib';\nit('b', () => other());\n"),
        ("c.test.ts", "import { other } from '@other';\n"),
    ];
    check(
        &files,
        &[
            ("lib/sum.ts", ONE_TO_TWO, "a.test.ts"),
            ("lib/rates.json", ONE_TO_TWO, "a.test.ts"),
            ("lib/other.ts", ONE_TO_TWO, "b.test.ts, c.test.ts"),
        ],
    );
}

#[test]
fn go_java_and_rust() {
    let files = [
        ("go.mod", "module example.com/m\n"),
        ("calc/div.go", "package calc\nfunc div() int { return 1 }\n"),
        ("calc/half.go", "package calc\nfunc Half() int { return div() }\nfunc Other() {}\n"),
        ("calc/a_test.go", "package calc\n"),
        (
            "app/a_test.go",
            "package app\nimport \"example.com/m/calc\"\nfunc TestA(t *T) { calc.Half() }\n",
        ),
        ("web/a_test.go", "package web\nfunc TestA(t *T) {}\n"),
        ("pom.xml", ""),
        ("src/main/java/s/Tax.java", "package s;\nclass Tax { static int of() { return 1; } }\n"),
        (
            "src/main/java/s/Cart.java",
            "package s;\nclass Cart { int total() { return Tax.of(); } }\n",
        ),
        (
            "src/test/java/s/ATest.java",
            "package s;\nclass ATest { @Test void a() { new Cart(); } }\n",
        ),
        ("src/test/java/s/BTest.java", "package s;\nclass BTest { @Test void b() {} }\n"),
        ("core/Cargo.toml", "[package]\nname = 'core'"),
        ("core/src/lib.rs", "const A: u8 = 1;"),
        ("mid/Cargo.toml", "[package]\nname = 'mid'\n[dependencies]\ncore.path = '../core'"),
        (
            "cli/Cargo.toml",
            "[package]\nname = 'cli'\n[dependencies]\nm = { package = 'mid', path = '../mid' }",
        ),
    ];
    check(
        &files,
        &[
            ("calc/div.go", ONE_TO_TWO, "app/a_test.go, calc/a_test.go"),
            ("src/main/java/s/Tax.java", ONE_TO_TWO, "src/test/java/s/ATest.java"),
            ("core/src/lib.rs", ONE_TO_TWO, "cli, core, mid"),
        ],
    );
}

#[test]
fn a_case_file_that_is_loaded_by_its_path_leads_to_the_tests_above_it() {
    let files = [
        ("package.json", r#"{"scripts": {"test": "vitest"}}"#),
        ("src/sum.ts", "export function sum() { return 1 }\n"),
        (
            "test/fixtures/sum/a.ts",
            "import { sum } from '../../../src/sum'\nexport const a = sum()\n",
        ),
        ("test/cases.test.ts", "it('cases', () => Promise.all(files.map((it) => import(it))))\n"),
        ("test/api/other.test.ts", "it('other', () => {})\n"),
    ];
    check(&files, &[("src/sum.ts", ONE_TO_TWO, "test/cases.test.ts")]);
}
