//! `rename_symbol`.

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::harness::Project;

/// In each file, `«old|new»` is text that the rename changes. Then an undo must restore it.
#[track_caller]
fn check(arguments: Value, files: &[(&str, &str)]) {
    let mark = regex::Regex::new("«(.*?)\\|(.*?)»").unwrap();
    let project = Project::new(&[]);
    files.iter().for_each(|(path, text)| project.write(path, &*mark.replace_all(text, "$1")));
    let mut server = project.serve();
    for (tool, arguments, side) in
        [("rename_symbol", arguments, "$2"), ("undo_edit", json!({}), "$1")]
    {
        let answer = server.ok(tool, arguments);
        for (path, text) in files {
            assert_eq!(project.text(path), mark.replace_all(text, side), "{path} after {answer}");
        }
    }
}

#[test]
fn a_shorthand_is_written_out_on_the_side_that_changes() {
    check(
        json!({"name": "Item.cost", "new_name": "price"}),
        &[(
            "a.ts",
            "interface Item { «cost|price»: number }\nconst cost = 1\nconst a: Item = { «|price: »cost }\nfunction f({ «|price: »cost }: Item) { return cost }\n",
        )],
    );
    check(
        json!({"name": "load", "new_name": "fetchAll"}),
        &[(
            "a.js",
            "export function «load|fetchAll»() {}\nconst api = { load«|: fetchAll» }\napi.load()\n",
        )],
    );
    check(
        json!({"name": "Item.cost", "new_name": "price"}),
        &[(
            "a.rs",
            "struct Item { «cost|price»: u8 }\nfn f(cost: u8) {\n    let Item { «|price: »ref cost } = Item { «|price: »cost };\n}\n",
        )],
    );
}

#[test]
fn keyword_arguments_exports_and_format_strings_follow() {
    check(
        json!({"name": "Item.cost", "new_name": "price"}),
        &[(
            "a.py",
            "@dataclass\nclass Item:\n    «cost|price»: int\n\ndef f(cost):\n    return Item(«cost|price»=cost).«cost|price»\n",
        )],
    );
    check(
        json!({"name": "load", "new_name": "fetch"}),
        &[
            (
                "a.py",
                "\u{feff}__all__ = ['«load|fetch»']\r\n\r\ndef «load|fetch»(): ...  # load\r\n",
            ),
            ("b.py", "from a import «load|fetch» as get\nget()\n"),
        ],
    );
    check(
        json!({"name": "LIMIT", "new_name": "MOST"}),
        &[(
            "a.rs",
            "const «LIMIT|MOST»: u8 = 1;\nfn f() { println!(\"LIMIT {«LIMIT|MOST»}\"); }\n",
        )],
    );
}

#[test]
fn the_whole_family_is_renamed() {
    let java = "interface A { void «run|go»(); }\ninterface B { void «run|go»(); }\n\
        class Both implements A, B { public void «run|go»() {} }\n\
        class One implements B { public void «run|go»() {} }\nclass Other { void run() {} }\n";
    check(json!({"name": "A.run", "new_name": "go"}), &[("A.java", java)]);
    let go = "package a\ntype Job interface{ «Run|Start»() }\ntype Task struct{}\nfunc (Task) «Run|Start»() {}\n\
        type Race struct{}\nfunc (Race) Run(laps int) {}\n";
    check(json!({"name": "Task.Run", "new_name": "Start"}), &[("a.go", go)]);
    let go = "package a\ntype «Base|Core» struct{}\ntype Task struct{ *«Base|Core» }\nvar t = Task{«Base|Core»: nil}.«Base|Core»\n";
    check(json!({"name": "Base", "new_name": "Core"}), &[("a.go", go)]);
    check(
        json!({"name": "Pump", "new_name": "Valve"}),
        &[
            ("a.h", "class «Pump|Valve» {\n public:\n  «Pump|Valve»();\n  ~«Pump|Valve»();\n};\n"),
            (
                "a.cc",
                "#include \"a.h\"\n«Pump|Valve»::«Pump|Valve»() {}\n«Pump|Valve»::~«Pump|Valve»() {}\n",
            ),
        ],
    );
    check(
        json!({"name": "start", "new_name": "begin"}),
        &[
            ("a.h", "int «start|begin»(void);\n"),
            ("a.c", "#include \"a.h\"\nint «start|begin»(void) { return 0; }\n"),
        ],
    );
}

#[test]
fn a_local_variable_is_renamed_by_its_line() {
    let go = "package a\nfunc f() {\n\t«n|count», err := g()\n\t«n|count», ok := h(«n|count»)\n\t{ n := 1; _ = n }\n}\n";
    check(json!({"name": "n", "new_name": "count", "file_path": "a.go:3"}), &[("a.go", go)]);
}

#[test]
fn a_java_class_takes_its_constructors_and_its_file() {
    let project = Project::new(&[
        (
            "shop/Cart.java",
            "package shop;\n/** A Cart. */\npublic class Cart {\n  public Cart() {}\n}\n",
        ),
        ("Main.java", "import shop.Cart;\nclass Main { Cart cart = new Cart(); }\n"),
    ]);
    assert_snapshot!(
        project.transcript(json!([["rename_symbol", {"name": "Cart", "new_name": "Basket"}]]))
    );
    assert!(project.text("shop/Basket.java").contains("public Basket() {}"));
}

#[test]
fn a_doubt_is_asked_about_and_the_answer_is_followed() {
    let text = "class Cart:\n    def total(self): ...\n\ndef f(a, b):\n    a.total()\n    a.total(1)\n    b.total()\n";
    let project = Project::new(&[("a.py", text)]);
    assert_snapshot!(project.transcript(json!([
        ["rename_symbol", {"name": "total", "new_name": "amount"}],
        ["rename_symbol", {"name": "total", "new_name": "amount", "unsure": "skip", "dry_run": true}],
        ["rename_symbol", {"name": "total", "new_name": "amount", "unsure": "rename", "exclude": ["a.py:7"]}],
    ])));
}

#[test]
fn what_would_break_is_refused() {
    let python = "class Cart:\n    def total(self): ...\n    def __len__(self): ...\n\nclass Big(Cart):\n    def size(self): ...\n\n\
        def tally(items):\n    return len(items)\n\ndef show(cart):\n    return tally(cart)\n\nclass Bill:\n    def total(self): ...\n";
    let files = [
        ("a.py", python),
        ("go.mod", "module m\n"),
        (
            "p/p.go",
            "package p\ntype T struct{}\nfunc (T) String() string { return \"\" }\nfunc Open() {}\n",
        ),
        ("m.go", "package main\nimport \"m/p\"\nfunc main() { p.Open() }\n"),
        ("src/lib.rs", "mod part;\nstruct S;\nimpl std::fmt::Display for S { fn fmt(&self) {} }\n"),
        ("src/part.rs", ""),
    ];
    let project = Project::new(&files);
    let rename = |name, new| json!(["rename_symbol", {"name": name, "new_name": new}]);
    assert_snapshot!(project.transcript(json!([
        rename("total", "sum"),
        rename("Cart.total", "size"),
        rename("Cart.total", "Cart.sum"),
        rename("Cart.total", "lambda"),
        rename("tally", "len"),
        rename("tally", "cart"),
        rename("__len__", "length"),
        rename("T.String", "Text"),
        rename("Open", "open"),
        rename("S.fmt", "show"),
        rename("part", "piece"),
        rename("missing", "found"),
    ])));
    files.iter().for_each(|(path, text)| assert_eq!(project.text(path), *text));
}

#[test]
fn only_a_name_that_its_own_language_reads_is_fixed() {
    check(
        json!({"name": "__state__", "new_name": "state"}),
        &[("a.js", "const «__state__|state» = 1\nuse(«__state__|state»)\n")],
    );
    let project = Project::new(&[
        ("a.php", "<?php\nclass A { function __toString() { return ''; } }\n"),
        ("a.lua", "local A = {}\nfunction A.__len() return 1 end\n"),
    ]);
    let mut server = project.serve();
    for name in ["__toString", "__len"] {
        let refusal = server.error("rename_symbol", json!({"name": name, "new_name": "other"}));
        assert!(refusal.contains("its name is fixed"), "{refusal}");
    }
}

#[test]
fn a_terraform_variable_is_not_hidden_from_its_callers_by_its_letter_case() {
    let project = Project::new(&[
        ("net/main.tf", "variable \"zone\" {}\n"),
        ("main.tf", "module \"net\" {\n  source = \"./net\"\n  zone = 1\n}\n"),
    ]);
    let question =
        project.serve().error("rename_symbol", json!({"name": "zone", "new_name": "area"}));
    assert!(question.contains("\nmain.tf:3"), "{question}");
}
