//! `edit_symbol`.

use insta::assert_snapshot;
use serde_json::json;

use crate::harness::Project;

/// Each case is an action, a span id, the code and the file afterwards, with LF and with CRLF.
#[track_caller]
fn check(path: &str, before: &str, cases: &[(&str, &str, &str, &str)]) {
    let project = Project::new(&[]);
    let mut server = project.serve();
    let mut wrong = Vec::new();
    for ending in ["\n", "\r\n"] {
        for (action, id, code, after) in cases {
            project.write(path, before.replace('\n', ending));
            let edit = json!({"file_path": path, "span_id": id, "action": action, "code": code});
            let answer = server.call("edit_symbol", edit).text;
            if project.text(path) != after.replace('\n', ending) || answer.contains("rror:") {
                wrong.push(format!(
                    "{action} {id} {code:?} gave {:?}\n{answer}",
                    project.text(path)
                ));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

/// A file's name and text, an action, a span id, the code, and the text afterwards.
/// Without that text the edit must be refused.
type Case<'a> = (&'a str, &'a str, &'a str, &'a str, &'a str, Option<&'a str>);

#[track_caller]
fn check_each(cases: &[Case]) {
    let project = Project::new(&[]);
    let (mut server, mut wrong) = (project.serve(), Vec::new());
    for (path, before, action, id, code, after) in cases {
        project.write(path, before);
        let edit = json!({"file_path": path, "span_id": id, "action": action, "code": code});
        let (reply, found) = (server.call("edit_symbol", edit), project.text(path));
        let is_refused = reply.is_error && reply.text.contains("string_replace");
        if found != after.unwrap_or(before) || is_refused != after.is_none() {
            wrong.push(format!(
                "{action} {id} {code:?} in {before:?} gave {found:?}\n{}",
                reply.text
            ));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn code_is_fitted_however_it_was_indented() {
    let after = "class A:\n    def f(self):\n        if x:\n\n            return 2\n";
    let spellings = [
        "def f(self):\n    if x:\n\n        return 2",
        "\n    def f(self):\n        if x:\n\n            return 2\n\n",
        "def f(self):\r\n        if x:\r\n\r\n            return 2",
        "\t\tdef f(self):\n\t\t\tif x:\n\n\t\t\t\treturn 2",
    ];
    let cases = spellings.map(|code| ("replace", "A.f", code, after));
    check("a.py", "class A:\n    def f(self):\n        return 1\n", &cases);

    let after = "class A {\n\t/**\n\t * New.\n\t */\n\tint f() {\n\t\treturn 2;\n\t}\n}\n";
    let spellings = [
        "/**\n * New.\n */\nint f() {\n  return 2;\n}",
        "/**\n\t * New.\n\t */\n\tint f() {\n\t\treturn 2;\n\t}",
    ];
    let cases = spellings.map(|code| ("replace", "f", code, after));
    check("A.java", "class A {\n\t// Old.\n\tint f() {\n\t\treturn 1;\n\t}\n}\n", &cases);
}

#[test]
fn strings_keep_their_value_and_docstrings_move() {
    let code = "def f(self):\n    '''One.\n\n    Two.\n    '''\n    return '''a\n  b\n'''";
    let after = "class A:\n    def f(self):\n        '''One.\n\n        Two.\n        '''\n        return '''a\n  b\n'''\n";
    check("a.py", "class A:\n    def f(self): pass\n", &[("replace", "f", code, after)]);
    let after = "class A {\n  async f() {\n    return `a\n  ${b}\n`;\n  }\n}\n";
    let code = "async f() {\n  return `a\n  ${b}\n`;\n}";
    check("a.ts", "class A {\n  f() {}\n}\n", &[("replace", "f", code, after)]);
    let after = "impl A {\n    fn f() {\n        g(r\"a\n  b\");\n    }\n}\n";
    let code = "fn f() {\n    g(r\"a\n  b\");\n}";
    check("a.rs", "impl A {\n    fn f() {}\n}\n", &[("replace", "f", code, after)]);
    let after =
        "<?php\nclass A {\n    public function f() {\n        return <<<T\n  a\nT;\n    }\n}\n";
    let code = "public function f() {\n    return <<<T\n  a\nT;\n}";
    check("a.php", "<?php\nclass A {\n    function f() {}\n}\n", &[("replace", "f", code, after)]);
    check("a.rb", "A = <<~T\n  a\nT\nB = 1\n", &[("delete", "A", "", "B = 1\n")]);
}

#[test]
fn a_comment_stays_with_its_definition() {
    check(
        "a.rs",
        "/// Adds.\n#[inline]\nfn a() {}\n\nfn b() {} // Why.\n",
        &[
            ("replace", "a", "fn c() {}", "/// Adds.\nfn c() {}\n\nfn b() {} // Why.\n"),
            ("replace", "a", "/// New.\nfn a() {}", "/// New.\nfn a() {}\n\nfn b() {} // Why.\n"),
            ("delete", "a", "", "fn b() {} // Why.\n"),
            ("delete", "b", "", "/// Adds.\n#[inline]\nfn a() {}\n"),
            (
                "insert_before",
                "a",
                "fn c() {}",
                "fn c() {}\n\n/// Adds.\n#[inline]\nfn a() {}\n\nfn b() {} // Why.\n",
            ),
            (
                "insert_before",
                "a",
                "#[test]",
                "/// Adds.\n#[test]\n#[inline]\nfn a() {}\n\nfn b() {} // Why.\n",
            ),
        ],
    );
    check(
        "a.py",
        "# Copyright Us\nA = 1  # One.\n",
        &[
            ("delete", "A", "", "# Copyright Us\n"),
            ("replace", "A", "A = 2", "# Copyright Us\nA = 2  # One.\n"),
            ("replace", "A", "A = 2  # Two.", "# Copyright Us\nA = 2  # Two.\n"),
        ],
    );
}

#[test]
fn blank_lines_follow_the_neighbours() {
    let (a, b) = ("    def a(s):\n        1\n", "    def b(s):\n        2\n");
    let (c, f) = ("def c(s):\n    3", "def f():\n    4");
    check(
        "a.py",
        &format!("class A:\n{a}\n{b}\n\n{f}"),
        &[
            ("delete", "a", "", &format!("class A:\n{b}\n\n{f}")),
            ("delete", "b", "", &format!("class A:\n{a}\n\n{f}")),
            ("delete", "A", "", f),
            ("insert_after", "f", c, &format!("class A:\n{a}\n{b}\n\n{f}\n\n\n{c}")),
            ("insert_before", "f", c, &format!("class A:\n{a}\n{b}\n\n{c}\n\n\n{f}")),
            (
                "insert_after",
                "b",
                c,
                &format!("class A:\n{a}\n{b}\n    def c(s):\n        3\n\n\n{f}"),
            ),
        ],
    );
    check("a.py", &format!("class A:\n{a}"), &[("delete", "a", "", "class A:\n    pass\n")]);
    check(
        "a.py",
        "X = 1\nY = 2\n",
        &[
            ("insert_after", "X", "Z = 3", "X = 1\nZ = 3\nY = 2\n"),
            ("insert_after", "X", f, &format!("X = 1\n\n\n{f}\n\n\nY = 2\n")),
        ],
    );
}

#[test]
fn commas_between_members_are_kept_right() {
    check(
        "a.rs",
        "enum E {\n    A,\n    B\n}\n",
        &[
            ("delete", "A", "", "enum E {\n    B\n}\n"),
            ("replace", "A", "C,", "enum E {\n    C,\n    B\n}\n"),
            ("replace", "A", "C", "enum E {\n    C,\n    B\n}\n"),
            ("insert_after", "B", "C", "enum E {\n    A,\n    B,\n    C\n}\n"),
            ("insert_before", "A", "C", "enum E {\n    C,\n    A,\n    B\n}\n"),
        ],
    );
}

#[test]
fn neighbours_on_one_line_are_kept() {
    check(
        "a.js",
        "const o = { a() {}, b() {} };\n",
        &[
            ("delete", "a", "", "const o = { b() {} };\n"),
            ("replace", "a", "a(x) {},", "const o = { a(x) {}, b() {} };\n"),
        ],
    );
}

#[test]
fn unclear_edits_are_refused_and_ids_settle_them() {
    let before = "a, b = 1, 2\nclass A:\n    @property\n    def x(s): 1\n    @x.setter\n    def x(s, v): 2\n";
    let project = Project::new(&[("a.py", before), ("a.txt", "x")]);
    let mut server = project.serve();
    let edit = |id, action, code| json!({"file_path": "a.py", "span_id": id, "action": action, "code": code});
    assert_snapshot!(server.error("edit_symbol", edit("x", "delete", "")), @r"
    Error: x names 2 definitions. Nothing was changed. Give one of these ids as span_id:
    a.py:3-4 method A.x: A.x@4
    a.py:5-6 method A.x: A.x@6
    ");
    assert!(server.error("edit_symbol", edit("a", "delete", "")).contains("shares its line"));
    assert!(server.error("edit_symbol", edit("A", "replace", " \n")).contains("needs code"));
    assert!(server.error("edit_symbol", edit("A.x@5", "delete", "")).contains("does not define"));
    let plain = json!({"file_path": "a.txt", "span_id": "x", "action": "delete"});
    assert!(server.error("edit_symbol", plain).contains("string_replace"));
    assert_eq!(project.text("a.py"), before);
    let broken = server.error("edit_symbol", edit("A.x@6", "replace", "def y(s, v): (2"));
    assert!(broken.contains("syntax error") && broken.contains("\na.py:5: "), "{broken}");
    assert_snapshot!(server.ok("edit_symbol", edit("A.x@6", "replace", "def y(s, v): 2")), @r"
    Replaced method A.x in a.py.
    @@ 4
         def x(s): 1
    -    @x.setter
    -    def x(s, v): 2
    +    def y(s, v): 2
    [@x.setter was part of the definition, and the new code lacks it.]
    ");
}

#[test]
fn a_definition_replaced_by_its_own_text_changes_no_byte() {
    let project = Project::new(&[]);
    let mut server = project.serve();
    let span =
        regex::Regex::new(r"(?m)^ *([0-9]+)-([0-9]+) (?:function|method|class) (\S+)$").unwrap();
    let (mut edits, samples) = (0, concat!(env!("CARGO_MANIFEST_DIR"), "/src/syntax/languages"));
    let files = crate::harness::files_below(samples.as_ref());
    for sample in files.iter().filter(|it| it.file_stem().is_some_and(|stem| stem == "sample")) {
        let (path, text) = (
            sample.file_name().unwrap().to_str().unwrap(),
            std::fs::read_to_string(sample).unwrap(),
        );
        project.write(path, &text);
        let lines: Vec<&str> = text.lines().collect();
        for found in span.captures_iter(&server.ok("view_code", json!({"file_path": path}))) {
            let (first, last): (usize, usize) =
                (found[1].parse().unwrap(), found[2].parse().unwrap());
            // Lines are the definition's whole text only if it has several.
            if first < last {
                let code = lines[first - 1..last].join("\n");
                let edit = json!({"file_path": path, "span_id": &found[3], "action": "replace", "code": code});
                edits += usize::from(!server.call("edit_symbol", edit).is_error);
                assert_eq!(project.text(path), text, "{}", &found[0]);
            }
        }
    }
    assert!(edits > 30, "{edits}");
}

#[test]
fn the_only_member_of_a_go_group_is_edited_inside_it() {
    for (keyword, old, new) in
        [("const", "A = 1", "A = 2"), ("var", "A = 1", "A = 2"), ("type", "A int", "A bool")]
    {
        let file = |members: &str| format!("package p\n\n{keyword} (\n{members})\n");
        let other = new.replace('A', "B");
        let (replaced, extended) =
            (file(&format!("\t{new}\n")), file(&format!("\t{old}\n\t{other}\n")));
        let extended =
            if keyword == "type" { extended.replace("\n\tB", "\n\n\tB") } else { extended };
        check(
            "a.go",
            &file(&format!("\t{old}\n")),
            &[
                ("replace", "A", new, &replaced),
                ("insert_after", "A", &other, &extended),
                ("delete", "A", "", &file("")),
            ],
        );
    }
}

#[test]
#[rustfmt::skip]
fn a_deletion_takes_all_that_belongs_to_the_definition() {
    check_each(&[
        ("a.js", "module.exports = function f() {\n  a()\n}\n\nb()\n", "delete", "f", "", Some("b()\n")),
        ("a.kt", "context(l: Log)\nfun a() {\n}\n\nfun b() {\n}\n", "delete", "a", "", Some("fun b() {\n}\n")),
        ("a.py", "class A:\n    def f(s):\n        1\n\n    # Later.\n", "delete", "f", "", Some("class A:\n    pass\n\n    # Later.\n")),
        ("a.py", "class A(\n    B,\n):\n    x = 1\ny = 2\n", "delete", "x", "", Some("class A(\n    B,\n):\n    pass\ny = 2\n")),
        ("a.py", "class A: x = 1\n", "delete", "x", "", Some("class A: pass\n")),
        ("a.c", "int a() {\r  return 1;\r}\r\r// B.\rint b() {}\r", "delete", "a", "", Some("// B.\rint b() {}\r")),
        ("a.js", "const a = 1, b = 2;\n", "delete", "a", "", Some("const b = 2;\n")),
        ("a.js", "const a = 1, b = 2;\n", "delete", "b", "", Some("const a = 1;\n")),
        ("a.rs", "enum E { A, B, C }\n", "delete", "B", "", Some("enum E { A, C }\n")),
        ("a.rs", "enum E {\n    A, // One.\n    B\n}\n", "delete", "B", "", Some("enum E {\n    A // One.\n}\n")),
        ("a.scala", "case class P(x: Int, y: Int)\n", "delete", "y", "", Some("case class P(x: Int)\n")),
        ("S.java", "enum S {\n  A(1),\n  B(2);\n\n  S(int n) {}\n}\n", "delete", "B", "", Some("enum S {\n  A(1),\n  ;\n\n  S(int n) {}\n}\n")),
    ]);
}

#[test]
#[rustfmt::skip]
fn a_deletion_leaves_what_belongs_to_the_file_or_to_others() {
    check_each(&[
        ("a.ts", "/// <reference types=\"node\" />\n// A.\nfunction a() {}\n", "delete", "a", "", Some("/// <reference types=\"node\" />\n")),
        ("a.ts", "// @ts-nocheck\nfunction a() {}\n", "insert_before", "a", "function z() {}", Some("// @ts-nocheck\nfunction z() {}\nfunction a() {}\n")),
        ("a.py", "T = \"\"\"\n# end\"\"\"\ndef f():\n    1\n", "delete", "f", "", Some("T = \"\"\"\n# end\"\"\"\n")),
        ("a.py", "X = 1,\ndef f():\n    1\n", "delete", "f", "", Some("X = 1,\n")),
        ("a.c", "static struct conf {\n  int port;\n} settings;\n", "delete", "settings", "", None),
        ("a.c", "typedef struct node {\n  int v;\n} node_t;\n", "delete", "node", "", None),
        ("a.c", "#ifdef W\nint put(long c)\n#else\nint put(int c)\n#endif\n{\n}\n", "delete", "put", "", None),
        ("a.c", "char *a, *b;\n", "delete", "a", "", None),
        ("a.go", "package a\n\nconst (\n\tA = iota\n\tB\n)\n", "delete", "A", "", None),
        ("a.go", "package a\n\nvar a, b = 1, 2\n", "delete", "a", "", None),
        ("a.py", "a = self.b = 1\n", "delete", "a", "", None),
        ("a.py", "a, *b = c\n", "delete", "a", "", None),
        ("a.js", "const a = 1,\n  b = 2;\n", "delete", "b", "", None),
        ("a.js", "later(function tick() {}, 5)\n", "delete", "tick", "", None),
        ("a.js", "if (old)\n  A.f = function () {}\nstart()\n", "delete", "f", "", None),
        ("a.sh", "if a; then\n  B=1\nfi\n", "delete", "B", "", None),
    ]);
}

#[test]
#[rustfmt::skip]
fn a_replacement_may_repeat_its_line_and_keeps_its_separator() {
    check_each(&[
        ("a.js", "module.exports = function f() {\n  a()\n}\n\nb()\n", "replace", "f", "module.exports = function f(x) {\n}", Some("module.exports = function f(x) {\n}\n\nb()\n")),
        ("a.js", "module.exports = function f() {\n  a()\n}\n\nb()\n", "replace", "f", "function f(x) {\n}", Some("module.exports = function f(x) {\n}\n\nb()\n")),
        ("a.h", "typedef struct n {\n  int a;\n} n_t;\n", "replace", "n", "typedef struct n {\n  int b;\n} n_t;", Some("typedef struct n {\n  int b;\n} n_t;\n")),
        ("a.js", "class A { f() {} }\n", "replace", "f", "f() { if (a) {} }", Some("class A { f() { if (a) {} } }\n")),
        ("a.py", "a, b = 1, 2\n", "replace", "a", "a, b = 3, 4", None),
        ("a.rs", "enum E {\n    A, // Old.\n    B,\n}\n", "replace", "A", "C // New.", Some("enum E {\n    C, // New.\n    B,\n}\n")),
        ("S.java", "enum S {\n  A(1),\n  B(2);\n\n  S(int n) {}\n}\n", "replace", "B", "C(3),", Some("enum S {\n  A(1),\n  C(3);\n\n  S(int n) {}\n}\n")),
        ("a.go", "package a\n\ntype (\n\tA int\n\tB int\n)\n", "replace", "B", "type B bool", Some("package a\n\ntype (\n\tA int\n\tB bool\n)\n")),
        ("a.go", "package a\n\ntype (\n\tA int\n\tB int\n)\n", "replace", "B", "func B() {}", None),
        ("a.kt", "context(l: Log)\nfun a() {\n}\n\nfun b() {\n}\n", "replace", "a", "fun a(n: Int) {\n}", Some("context(l: Log)\nfun a(n: Int) {\n}\n\nfun b() {\n}\n")),
        ("a.js", "const o = { a() {}, b() {} };\n", "replace", "a", "a() {} // Why.", None),
        ("a.c", "int a(void) {}\nint b(void) {}\n/* End. */\n", "replace", "a", "int a(void) {} /* Open", None),
        ("a.py", "class A:\n    def f(s):\n        0\n", "replace", "f", "def f(s):\n    return g(\n        1,\n    )", Some("class A:\n    def f(s):\n        return g(\n            1,\n        )\n")),
    ]);
}

#[test]
#[rustfmt::skip]
fn inserted_code_finds_its_place_in_or_beside_a_list() {
    check_each(&[
        ("S.java", "enum S {\n  A(1),\n  B(2);\n\n  S(int n) {}\n}\n", "insert_after", "B", "C(3)", Some("enum S {\n  A(1),\n  B(2),\n  C(3);\n\n  S(int n) {}\n}\n")),
        ("S.java", "enum S {\n  A(1),\n  B(2);\n\n  S(int n) {}\n}\n", "insert_after", "B", "int n;", Some("enum S {\n  A(1),\n  B(2);\n  int n;\n\n  S(int n) {}\n}\n")),
        ("S.java", "enum S { A, B }\n", "insert_after", "A", "C", Some("enum S { A, C, B }\n")),
        ("a.c", "enum {\n\tA,\t/* a */\n\tB\t/* b */\n};\n", "insert_after", "B", "C\t/* c */", Some("enum {\n\tA,\t/* a */\n\tB,\t/* b */\n\tC\t/* c */\n};\n")),
        ("a.rs", "struct P {\n    x: u8\n}\n", "insert_after", "x", "y: u8", Some("struct P {\n    x: u8,\n    y: u8\n}\n")),
        ("a.c", "int a, b;\n", "insert_after", "a", "long c;", Some("int a, b;\nlong c;\n")),
        ("a.go", "package a\n\ntype (\n\tA int\n\tB int\n)\n", "insert_after", "A", "func F() {}", Some("package a\n\ntype (\n\tA int\n\tB int\n)\n\nfunc F() {}\n")),
        ("a.go", "package a\n\nconst (\n\tA = iota\n\tB\n)\n", "insert_after", "B", "const C = 7", Some("package a\n\nconst (\n\tA = iota\n\tB\n\tC = 7\n)\n")),
        ("a.js", "module.exports = function f() {\n  a()\n}\n\nb()\n", "insert_before", "f", "const n = 1", Some("const n = 1\n\nmodule.exports = function f() {\n  a()\n}\n\nb()\n")),
        ("a.kt", "context(l: Log)\nfun a() {\n}\n\nfun b() {\n}\n", "insert_before", "a", "val n = 1", Some("val n = 1\n\ncontext(l: Log)\nfun a() {\n}\n\nfun b() {\n}\n")),
        ("a.py", "class A: x = 1\n", "insert_after", "x", "y = 2", None),
        ("a.py", "def a():\n    1\n\n\ndef b():\n    2\n", "insert_after", "a", "@cached", None),
    ]);
}

#[test]
fn deleting_a_sql_routine_leaves_the_statements_after_it() {
    let rest = "INSERT INTO t VALUES (1);\n";
    for routine in [
        "TRIGGER a AFTER UPDATE ON t FOR EACH ROW WHEN (OLD.b IS DISTINCT FROM NEW.b) EXECUTE FUNCTION c();",
        "TRIGGER a AFTER INSERT ON t REFERENCING NEW TABLE AS added EXECUTE FUNCTION c();",
        "FUNCTION a(b text) RETURNS int RETURN CAST(b AS int);",
        "FUNCTION a(b text) RETURNS bool RETURN b IS NULL;",
        "FUNCTION a(b INT64) AS (b + 1);",
        "PROCEDURE a() SELECT b AS c FROM t;",
        "PROCEDURE a IS\n  b INT := CASE WHEN c THEN 1 END;\nBEGIN\n  NULL;\nEND;",
    ] {
        check("a.sql", &format!("CREATE {routine}\n\n{rest}"), &[("delete", "a", "", rest)]);
    }
}

#[test]
fn a_list_may_have_its_commas_at_the_start_of_its_lines() {
    let table = |columns: &str| format!("CREATE TABLE t\n  ({columns}\n  , z int);\n");
    check(
        "a.sql",
        &table("a int\n  , b int"),
        &[
            ("delete", "a", "", &table("b int")),
            ("delete", "b", "", &table("a int")),
            ("insert_before", "b", ", c int", &table("a int\n  , c int\n  , b int")),
            ("insert_after", "b", ", c int", &table("a int\n  , b int\n  , c int")),
        ],
    );
}
