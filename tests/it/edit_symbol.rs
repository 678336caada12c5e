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
    assert_snapshot!(server.ok("edit_symbol", edit("A.x@6", "replace", "def y(s, v): (2")), @r"
    Replaced method A.x in a.py.
    a.py:5: new syntax error: cannot parse `def y(s, v): (2`
    @@ 4
         def x(s): 1
    -    @x.setter
    -    def x(s, v): 2
    +    def y(s, v): (2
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
