//! The code that an edit's answer names as broken.

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::harness::Project;

const CART: &str = "\
import math


class Base:
    def save(self):
        pass


class Cart(Base):
    def __init__(self, owner):
        self.owner = owner

    def save(self):
        pass

    def total(self, rate, exact=False):
        return math.ceil(rate)


def new_cart() -> Cart:
    return Cart(None)
";

const TILL: &str = "\
from shop.cart import Cart, new_cart


def ring(unknown):
    cart = new_cart()
    cart.save()
    unknown.total(1)
    Cart.total(cart, 1)
    return cart.total(1) + cart.total(
        2,
        exact=True,
    )
";

/// The broken places that each call names. Each is a dry run.
fn broken(files: &[(&str, &str)], calls: &[(&str, Value)]) -> String {
    let project = Project::new(files);
    let mut server = project.serve();
    server.wait_for_index();
    let location = regex::Regex::new(r"^\S+:[0-9]+: ").unwrap();
    let mut text = String::new();
    for (tool, arguments) in calls {
        text += &format!("> {tool} {arguments}\n");
        let mut arguments = arguments.clone();
        arguments["dry_run"] = true.into();
        // A loaded machine may cut a search short, and the next finds what it has parsed cached.
        let mut answers = (0..20).map(|_| server.ok(tool, arguments.clone()));
        let answer = answers.find(|it| !it.contains("Not all code")).unwrap();
        text.extend(answer.lines().filter(|it| location.is_match(it)).map(|it| format!("{it}\n")));
    }
    text
}

fn replace(path: &str, old: &str, new: &str) -> Value {
    json!({"file_path": path, "old_str": old, "new_str": new})
}

fn delete(path: &str, id: &str) -> (&'static str, Value) {
    ("edit_symbol", json!({"file_path": path, "span_id": id, "action": "delete"}))
}

#[test]
fn sure_uses_of_what_is_lost_are_named() {
    let files = [
        ("shop/__init__.py", ""),
        ("shop/cart.py", CART),
        ("shop/till.py", TILL),
        ("Makefile", "run:\n\tpython shop/cart.py my-cart.py\n"),
    ];
    let edit = |old, new| replace("shop/cart.py", old, new);
    let calls = [
        delete("shop/cart.py", "new_cart"),
        delete("shop/cart.py", "Cart.total"),
        delete("shop/cart.py", "Cart.save"),
        ("string_replace", edit("import math\n", "")),
        ("string_replace", edit("rate, exact", "rate, tax, exact")),
        ("string_replace", edit("exact=False", "strict=False")),
        ("string_replace", edit("exact=False", "exact=False, **more")),
        ("string_replace", edit("self, owner", "self, owner, limit")),
        (
            "edit_files",
            json!({"edits": [edit("self, owner", "self, owner, limit"), edit("(None)", "(None, 1)")]}),
        ),
        (
            "string_replace",
            edit("def new_cart() -> Cart:\n    return Cart(None)", "from other import new_cart"),
        ),
        (
            "replace_in_files",
            json!({"old_str": "new_cart", "new_str": "make", "expected_count": 3}),
        ),
        ("delete_file", json!({"file_path": "shop/cart.py"})),
    ];
    let text = broken(&files, &calls);
    assert_snapshot!(text);
}

#[test]
fn typed_languages_have_overloads_prototypes_and_packages() {
    let files = [
        (
            "p/A.java",
            "package p;\nclass A {\n  A(int n) {}\n  void f(int a) {}\n  void f(int a, int b) {}\n}\n",
        ),
        (
            "p/B.java",
            "package p;\nclass B {\n  void g() {\n    A a = new A(1);\n    a.f(1);\n    a.f(1, 2);\n  }\n}\n",
        ),
        ("add.h", "int add(int a);\n"),
        ("add.c", "#include \"add.h\"\nint add(int a) { return a; }\n"),
        ("main.c", "#include \"add.h\"\nint main(void) { return add(1); }\n"),
        ("go.mod", "module m\n"),
        ("u/a.go", "package u\n\nfunc A() {}\n"),
        ("u/b.go", "package u\n\nfunc B() { A() }\n"),
        ("main.go", "package main\n\nimport \"m/u\"\n\nfunc main() { u.B() }\n"),
        ("tax.ts", "export function tax(n: number) {}\n"),
        ("bill.ts", "import { tax as levy } from './tax';\nlevy(1);\n"),
    ];
    let calls = [
        delete("p/A.java", "f@5"),
        ("string_replace", replace("p/A.java", "A(int n)", "A()")),
        delete("add.c", "add"),
        delete("add.h", "add"),
        ("delete_file", json!({"file_path": "u/a.go"})),
        ("delete_file", json!({"file_path": "u"})),
        ("string_replace", replace("tax.ts", "n: number", "n: number, rate: number")),
        ("delete_file", json!({"file_path": "tax.ts"})),
    ];
    let text = broken(&files, &calls);
    assert_snapshot!(text);
}

#[test]
fn a_parameter_that_must_now_be_named_breaks_calls_by_position() {
    let text = "def get(name, headers): ...\n\nget(1, 2)\nget(1, headers=2)\n";
    let project = Project::new(&[("a.py", text)]);
    let edit =
        json!({"file_path": "a.py", "old_str": "name, headers", "new_str": "name, *, headers"});
    let mut server = project.serve();
    server.wait_for_index();
    let answer = server.ok("string_replace", edit);
    assert!(
        answer.contains("a.py:3: passes by position") && !answer.contains("a.py:4:"),
        "{answer}"
    );
}
