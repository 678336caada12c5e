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

#[test]
fn the_type_of_a_parameter_without_a_name_is_no_shorthand() {
    let go = "package a\ntype «Span|Part» int\ntype R interface { Set(int, «Span|Part») }\n";
    check(json!({"name": "Span", "new_name": "Part"}), &[("a.go", go)]);
    let python = "class «Span|Part»: ...\nHook = Callable[[«Span|Part»], None]\n";
    check(json!({"name": "Span", "new_name": "Part"}), &[("a.py", python)]);
}

#[test]
fn the_strings_that_python_reads_as_names_follow() {
    let sources = [
        "«old|new» = TypeVar('«old|new»')\nother = 'old'\n",
        "«old|new» = NewType('«old|new»', int)\n",
        "class A:\n    __slots__ = ('«old|new»',)\n    def __init__(self):\n        self.«old|new» = 1\n",
        "«old|new» = 'a'\nrule = ('{«old|new»}+' '{{old}}').format(**globals())\n",
    ];
    for source in sources {
        check(json!({"name": "old", "new_name": "new"}), &[("a.py", source)]);
    }
}

#[test]
fn a_key_of_a_literal_takes_the_member_of_its_expected_type_along() {
    check(
        json!({"name": "run", "file_path": "a.ts", "line": 3, "new_name": "go"}),
        &[(
            "a.ts",
            "interface Job { «run|go»(): void }\nconst job: Job = {\n  «run|go»() {},\n}\n",
        )],
    );
}

#[test]
fn what_the_project_adds_to_box_is_not_called_on_another_type_in_a_pointer() {
    let source = "trait Sink { fn «feed|pour»(&self); }\n\
        impl<S: Sink> Sink for Box<S> { fn «feed|pour»(&self) {} }\n\
        struct Cat;\nimpl Cat { fn feed(&self) {} }\nfn f(cat: std::sync::Arc<Cat>) { cat.feed() }\n";
    check(json!({"name": "Sink.feed", "new_name": "pour"}), &[("a.rs", source)]);
}

#[test]
fn a_shape_that_a_class_fits_and_a_hook_of_an_outside_base_are_asked_about() {
    let shapes = "class Box { «w|width» = 1; h = 2 }\n\
        function area(it: { «w|width»: number; h: number }) { return it.«w|width» * it.h }\narea(new Box())\n";
    check(json!({"name": "Box.w", "new_name": "width", "unsure": "rename"}), &[("a.ts", shapes)]);
    let project = Project::new(&[
        ("a.ts", &shapes.replace("«w|width»", "w")),
        (
            "a.py",
            "import json\nclass E(json.JSONEncoder):\n    def default(self, o):\n        return super().default(o)\n",
        ),
        (
            "b.py",
            "from collections.abc import MutableSet\nclass S(MutableSet):\n    def discard(self, x): ...\nS().discard(1)\n",
        ),
    ]);
    let mut server = project.serve();
    for (name, reason) in [
        ("Box.w", "\na.ts:2: function area"),
        ("E.default", "a base class from outside the project may call default"),
        ("S.discard", "its name is fixed"),
    ] {
        let refusal = server.error("rename_symbol", json!({"name": name, "new_name": "other"}));
        assert!(refusal.contains(reason), "{refusal}");
    }
}

#[test]
fn a_derive_names_a_macro_and_no_type() {
    let source = "#[derive(Debug)]\nstruct «Debug|Verbose»;\nconst FLAG: «Debug|Verbose» = «Debug|Verbose»;\n";
    check(json!({"name": "Debug", "new_name": "Verbose"}), &[("a.rs", source)]);
}

#[test]
fn a_private_field_is_not_inherited_and_an_override_joins_every_base() {
    let private = "class Base { private int «size|count»; int get() { return «size|count»; } }\n\
        class A { Base f(int size) { return new Base() { int get() { return size; } }; } }\n";
    check(json!({"name": "Base.size", "new_name": "count"}), &[("A.java", private)]);
    let bases = "interface Get { int «size|count»(); }\ninterface Put { int «size|count»(); }\n\
        interface Both extends Get, Put {}\nclass A implements Both { public int «size|count»() { return 0; } }\n";
    check(json!({"name": "Get.size", "new_name": "count"}), &[("A.java", bases)]);
}

#[test]
fn a_go_method_implements_an_interface_through_two_embeddings() {
    let source = "package a\ntype Node interface {\n\t«Add|Put»()\n\tKind()\n}\ntype Base struct{}\n\
        func (b *Base) «Add|Put»() {}\ntype Block struct{ Base }\ntype Text struct{ Block }\nfunc (t *Text) Kind() {}\n";
    check(json!({"name": "Node.Add", "new_name": "Put"}), &[("a.go", source)]);
}

#[test]
fn a_go_interface_that_only_outside_types_implement_is_asked_about() {
    let source =
        "package a\ntype Tester interface{ FailNow() }\nfunc f(t Tester) { t.FailNow() }\n";
    let project = Project::new(&[("a.go", source)]);
    let arguments = json!({"name": "FailNow", "new_name": "Stop"});
    let question = project.serve().error("rename_symbol", arguments);
    assert!(question.contains("no type in the project implements FailNow"), "{question}");
}

#[test]
fn methods_that_a_third_type_inherits_together_keep_one_name() {
    for name in ["Base.close", "Port.close"] {
        check(
            json!({"name": name, "new_name": "shut"}),
            &[
                ("Base.java", "class Base { public void «close|shut»() {} }\n"),
                ("Port.java", "interface Port { void «close|shut»(); }\n"),
                ("Tap.java", "interface Tap { void close(int turns); }\n"),
                ("Door.java", "abstract class Door extends Base implements Port, Tap {}\n"),
                (
                    "Lid.java",
                    "class Lid { void close() {} void f(Port p) { p.«close|shut»(); } }\n",
                ),
            ],
        );
    }
    check(
        json!({"name": "View.get", "new_name": "load"}),
        &[(
            "a.py",
            "class View:\n    def «get|load»(self): pass\n    def run(self): self.«get|load»()\nclass Cached:\n    def «get|load»(self): pass\nclass Page(Cached, View): pass\n",
        )],
    );
    let project = Project::new(&[(
        "Base.java",
        "class Base { public void run() {} }\nclass Job extends Base implements Runnable {}\n",
    )]);
    let refusal = project.serve().error("rename_symbol", json!({"name": "run", "new_name": "go"}));
    assert!(refusal.contains("run at Base.java:1 to match a type from outside"), "{refusal}");
}
