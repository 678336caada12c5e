//! Moves of files and definitions, and the imports that follow them.

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::harness::{Project, Server};
use crate::runners::serve_with_cargo;

fn move_file(from: &str, to: &str) -> Value {
    json!(["move_file", {"file_path": from, "new_path": to, "dry_run": true}])
}

fn move_definition(from: &str, name: &str, to: &str) -> Value {
    json!(["edit_symbol", {"file_path": from, "span_id": name, "action": "move", "to_file": to, "dry_run": true}])
}

#[test]
fn python_imports_keep_their_style_and_their_local_names() {
    let project = Project::new(&[
        ("shop/__init__.py", "from . import rate, tax\n"),
        ("shop/rate.py", "RATE = 2\n"),
        ("shop/tax.py", "from .rate import RATE\n"),
        ("shop/money/__init__.py", ""),
        (
            "run.py",
            "import shop.tax\n\n\ndef run():\n    from shop.tax import RATE\n    return shop.tax.RATE\n",
        ),
        ("setup.cfg", "entry = shop.tax:main\n"),
    ]);
    assert_snapshot!(project.transcript(json!([
        move_file("shop/tax.py", "shop/money/vat.py"),
        move_file("shop", "store"),
    ])));
}

#[test]
fn typescript_specifiers_keep_their_alias_and_suffix() {
    let project = Project::new(&[
        ("tsconfig.json", r#"{"compilerOptions": {"paths": {"@/*": ["./src/*"]}}}"#),
        ("src/tax/index.ts", "import '../a.css'\nexport { rate } from '../rate.js'\n"),
        ("src/a.css", ""),
        ("src/rate.ts", "export const rate = 2\n"),
        ("src/bill.ts", "import { rate } from \"@/tax\"\nconst later = () => import('./tax')\n"),
    ]);
    assert_snapshot!(project.transcript(json!([
        move_file("src/tax", "src/money/tax"),
        move_file("src/tax/index.ts", "src/vat.ts"),
        move_file("src/a.css", "src/styles/"),
    ])));
}

#[test]
fn packages_modules_and_includes_follow_their_files() {
    let project = Project::new(&[
        ("go.mod", "module example.com/shop\n"),
        ("tax/tax.go", "package tax\n"),
        ("main.go", "package main\n\nimport (\n\t\"example.com/shop/tax\"\n)\n"),
        ("java/shop/Tax.java", "package shop;\n\npublic class Tax { Rate rate; }\n"),
        ("java/shop/Rate.java", "package shop;\n\nclass Rate { Tax tax; }\n"),
        ("java/app/App.kt", "package app\n\nimport shop.Tax\n\nval tax: shop.Tax = Tax()\n"),
        ("src/lib.rs", "mod money;\nmod till;\n\npub use till::Till;\n"),
        ("src/money.rs", "use crate::{till, till::Till};\n"),
        ("src/till.rs", "use super::money;\n\npub struct Till;\n"),
        ("include/shop/cart.h", "#include \"item.h\"\n"),
        ("include/shop/item.h", ""),
        ("cart.c", "#include <shop/cart.h>\n"),
        ("lib/a.rb", "require_relative 'b'\n"),
        ("lib/b.rb", ""),
    ]);
    assert_snapshot!(project.transcript(json!([
        move_file("tax", "internal/tax"),
        move_file("java/shop/Tax.java", "java/shop/money/"),
        move_file("src/till.rs", "src/desk.rs"),
        move_file("src/till.rs", "src/money/till.rs"),
        move_file("include/shop/cart.h", "include/shop/web/cart.h"),
        move_file("lib/b.rb", "lib/c/b.rb"),
    ])));
}

#[test]
fn a_python_definition_takes_what_it_needs_and_never_makes_a_circle() {
    let shapes = "import math\nimport os\n\nUNIT = 1\n\n\n# Of a circle.\ndef area(r):\n    return math.pi * r * UNIT\n\n\n\
        def side():\n    return UNIT\n\n\ndef edge():\n    return side() + len(os.sep)\n";
    let project = Project::new(&[
        ("a.py", shapes),
        ("b.py", "from a import (\n    area as size,\n    side,\n)\n"),
        ("c.py", "\"\"\"Doc.\"\"\"\n\nmath = 1\n"),
    ]);
    assert_snapshot!(project.transcript(json!([
        move_definition("a.py", "area", "shapes.py"),
        move_definition("a.py", "side", "shapes.py"),
        move_definition("a.py", "area", "c.py"),
        move_definition("a.py", "edge", "c.py"),
        move_definition("a.py", "area", "shapes.ts"),
    ])));
}

#[test]
fn other_definitions_move_with_their_imports() {
    let project = Project::new(&[
        (
            "a.ts",
            "import fs, { read } from 'fs'\n\ninterface Row {}\n\nexport function load(): Row {\n  return read()\n}\n\nexport const disk = fs\n",
        ),
        ("b.ts", "import { disk, load } from './a'\n"),
        ("index.ts", "export * from './a'\n"),
        (
            "a.go",
            "package a\n\nimport (\n\t\"fmt\"\n\t\"os\"\n)\n\nfunc Say() { fmt.Println() }\n\nvar out = os.Stdout\n",
        ),
        ("a.rs", "fn grind() {}\n"),
        ("b.rs", "use crate::a::grind;\n"),
    ]);
    assert_snapshot!(project.transcript(json!([
        move_definition("a.ts", "load", "io/load.ts"),
        move_definition("a.go", "Say", "say.go"),
        move_definition("a.go", "Say", "b/say.go"),
        move_definition("a.rs", "grind", "c.rs"),
    ])));
}

#[test]
fn a_move_keeps_line_endings_and_is_undone_whole() {
    let files = [
        (
            "a.py",
            "\u{feff}import math\r\n\r\n\r\ndef area(r):\r\n    return math.pi\r\n\r\n\r\nb = 1\r\n",
        ),
        ("user.py", "from a import area, b\r\n"),
    ];
    let project = Project::new(&files);
    let mut server = project.serve();
    server.ok(
        "edit_symbol",
        json!({"file_path": "a.py", "span_id": "area", "action": "move", "to_file": "c.py"}),
    );
    server.ok("move_file", json!({"file_path": "c.py", "new_path": "d.py"}));
    assert_eq!(
        project.text("d.py"),
        "import math\r\n\r\n\r\ndef area(r):\r\n    return math.pi\r\n"
    );
    assert_eq!(project.text("user.py"), "from d import area\r\nfrom a import b\r\n");
    server.ok("undo_edit", json!({"steps": 2}));
    assert!(files.iter().all(|(path, text)| project.text(path) == *text));
    assert!(!project.path("c.py").exists() && !project.path("d.py").exists());
}

#[test]
fn a_lone_export_and_a_member_named_globals_are_no_obstacle() {
    let project = Project::new(&[
        ("a.ts", "export class Till {}\n"),
        ("a.py", "def fill(env):\n    env.globals.clear()\n"),
    ]);
    let mut server = project.serve();
    for (from, name, to) in [("a.ts", "Till", "b.ts"), ("a.py", "fill", "b.py")] {
        let before = project.text(from);
        let arguments =
            json!({"file_path": from, "span_id": name, "action": "move", "to_file": to});
        server.ok("edit_symbol", arguments);
        assert_eq!(project.text(to), before);
    }
}

/// Moves each of `names` in turn, and gives the last answer.
#[track_caller]
fn move_all(server: &mut Server, from: &str, names: &[&str], to: &str) -> String {
    let answers = names.iter().map(|name| {
        let arguments =
            json!({"file_path": from, "span_id": name, "action": "move", "to_file": to});
        server.ok("edit_symbol", arguments)
    });
    answers.fold(String::new(), |_, answer| answer)
}

#[test]
fn imports_of_one_module_share_a_statement() {
    let project = Project::new(&[
        (
            "a.py",
            "from os import getcwd, sep\n\n\ndef b():\n    return sep\n\n\ndef a():\n    return getcwd()\n\n\nc = a, b\n",
        ),
        ("user.py", "from a import a, b, c\n"),
        ("a.ts", "export const b = 1\nexport const a = 2\n"),
        ("new.ts", "export const c = 3\nexport const z = 4\n"),
        ("user.ts", "import { a, b } from './a'\nimport {\n  c,\n  z,\n} from './new'\n"),
        (
            "a.go",
            "package a\n\nimport (\n\t\"fmt\"\n\t\"os\"\n)\n\nfunc Say() { fmt.Println(os.Args) }\n",
        ),
        ("b.go", "package a\n\nimport (\n\t\"io\"\n\n\t\"example.com/x\"\n)\n"),
    ]);
    let mut server = project.serve();
    move_all(&mut server, "a.py", &["b", "a"], "new.py");
    move_all(&mut server, "a.ts", &["b", "a"], "new.ts");
    move_all(&mut server, "a.go", &["Say"], "b.go");
    assert_eq!(project.text("a.py"), "from new import a, b\n\n\nc = a, b\n");
    assert!(project.text("new.py").starts_with("from os import getcwd, sep\n\n\ndef b"));
    assert_eq!(project.text("user.py"), "from new import a, b\nfrom a import c\n");
    assert_eq!(project.text("user.ts"), "import {\n  a,\n  b,\n  c,\n  z,\n} from './new'\n");
    assert_eq!(project.text("a.go"), "package a\n");
    let group = "import (\n\t\"fmt\"\n\t\"io\"\n\t\"os\"\n\n\t\"example.com/x\"\n)\n";
    assert!(project.text("b.go").contains(group), "{}", project.text("b.go"));
}

#[test]
fn a_local_name_or_a_key_brings_no_import_and_overloads_stay_together() {
    let overloads = "function pad(path: string): string\nfunction pad(path: number): string\n\
        function pad(path: unknown) {\n  return f({ size: path })\n}\n";
    let source = format!(
        "import path from 'path'\nimport {{ f }} from './f.js'\n\nconst size = path\n\n{overloads}\npad(size)\n"
    );
    let project = Project::new(&[("a.ts", &source), ("f.ts", "export const f = String\n")]);
    move_all(&mut project.serve(), "a.ts", &["pad@6"], "pad.ts");
    let exported = overloads.replace("function", "export function");
    assert_eq!(project.text("pad.ts"), format!("import {{ f }} from './f.js'\n\n{exported}"));
    assert!(
        project
            .text("a.ts")
            .starts_with("import path from 'path'\nimport { pad } from './pad.js'\n")
    );
}

#[test]
fn a_circle_through_a_third_file_and_a_reassigned_variable_are_refused() {
    let project = Project::new(&[
        ("a.py", "def f():\n    pass\n\n\ng = f\n"),
        ("b.py", "from a import g\n"),
        ("c.py", "from b import g\n"),
        (
            "d.py",
            "n = 0\n\n\ndef get():\n    return n\n\n\ndef bump():\n    global n\n    n += 1\n",
        ),
        ("a.ts", "export let n = 0\nexport function bump() {\n  n++\n}\n"),
    ]);
    let mut server = project.serve();
    for (from, name, to, reason) in [
        ("a.py", "f", "c.py", "c.py would import itself through b.py, a.py"),
        ("d.py", "get", "e.py", "assigns through `global`"),
        ("a.ts", "n", "b.ts", "a.ts assigns to n"),
    ] {
        let refusal = server.error("edit_symbol", move_definition(from, name, to)[1].clone());
        assert!(refusal.contains(reason), "{refusal}");
    }
}

#[test]
fn a_rust_item_takes_its_imports_and_the_crate_still_compiles() {
    let till = "\
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use super::LIMIT;

struct Coin(u8);

/// Holds coins.
#[derive(Default)]
pub(crate) struct Drawer {
    coins: BTreeMap<u8, Coin>,
}

impl Drawer {
    fn show(&self) -> String {
        let mut text = String::new();
        for coin in self.coins.values() {
            write!(text, \"{}{LIMIT}{}\", coin.0, super::unit()).ok();
        }
        text
    }
}

pub fn open() -> (String, BTreeSet<u8>) {
    (Drawer::default().show(), BTreeSet::new())
}
";
    let project = Project::new(&[
        ("Cargo.toml", "[package]\nname = 'shop'\nedition = '2021'"),
        (
            "src/lib.rs",
            "mod desk;\npub mod till;\n\npub use desk::count;\n\nconst LIMIT: u8 = 1;\n\nfn unit() -> u8 {\n    1\n}\n",
        ),
        ("src/till.rs", till),
        (
            "src/desk.rs",
            "use crate::till::{Drawer, open};\n\npub fn count() -> usize {\n    let _: Drawer = crate::till::Drawer::default();\n    open().1.len()\n}\n",
        ),
    ]);
    let mut server = serve_with_cargo(&project);
    move_all(&mut server, "src/till.rs", &["Drawer"], "src/drawer.rs");
    let answer = move_all(&mut server, "src/till.rs", &["open"], "src/till/open.rs");
    assert!(answer.contains("src/till.rs passes open on"), "{answer}");
    let files = ["lib", "desk", "till", "till/open", "drawer"].map(|it| format!("src/{it}.rs"));
    assert_snapshot!(files.map(|it| format!("// {it}\n{}", project.text(&it))).join("\n"));
    let checked = server.ok("run_checks", json!({}));
    assert!(checked.starts_with("cargo check: no findings"), "{checked}");
}

#[test]
fn a_definition_goes_before_the_code_that_needs_it_as_the_file_loads() {
    let main = "def main():\n    return rate()\n\n\n";
    let (rate, start) = ("def rate():\n    return 2\n", "if __name__ == '__main__':\n    main()\n");
    let project = Project::new(&[
        ("a.py", rate),
        ("run.py", &format!("from a import rate\n\n\n{main}{start}")),
        ("lib.py", "from run import rate\n\n\ndef later():\n    return rate()\n"),
    ]);
    let mut server = project.serve();
    move_all(&mut server, "a.py", &["rate"], "run.py");
    assert_eq!(project.text("run.py"), format!("{main}{rate}\n\n{start}"));
    move_all(&mut server, "run.py", &["rate"], "lib.py");
    assert!(project.text("lib.py").ends_with(rate));
}

#[test]
fn a_python_module_passes_a_name_on_in_the_form_that_type_checkers_accept() {
    let project =
        Project::new(&[("a.py", "def f():\n    pass\n"), ("user.py", "import a\n\na.f()\n")]);
    move_all(&mut project.serve(), "a.py", &["f"], "b.py");
    assert_eq!(project.text("a.py"), "from b import f as f\n");
}

#[test]
fn a_definition_moved_in_a_src_layout_is_imported_by_its_package() {
    let project = Project::new(&[
        ("src/shop/__init__.py", ""),
        ("src/shop/cart.py", "def tax(): pass\n\n\ndef total(): return tax()\n"),
    ]);
    let (from, to) = ("src/shop/cart.py", "src/shop/rates.py");
    let edit = json!({"file_path": from, "span_id": "tax", "action": "move", "to_file": to});
    project.serve().ok("edit_symbol", edit);
    assert!(project.text(from).starts_with("from shop.rates import tax"), "{}", project.text(from));
}
