use super::*;

fn file(path: &str, before: &str, after: &str) -> FileChange {
    let mut file = FileChange {
        path: path.to_owned(),
        moved_from: None,
        before: Some(before.to_owned()),
        after: Some(after.to_owned()),
        remark: None,
        is_compared: true,
        definitions: Vec::new(),
        has_lost_definitions: false,
    };
    file.definitions = definitions::compare(&file);
    file
}

fn outline(path: &str, before: &str, after: &str) -> Vec<String> {
    let describe = |change: &DefinitionChange| {
        let name = change.definition.as_ref().map(|it| it.qualified_name()).unwrap_or_default();
        format!("{name} {:?} {:?}", change.nature, change.size())
    };
    file(path, before, after).definitions.iter().map(describe).collect()
}

#[test]
fn a_body_on_the_line_of_its_signature_is_no_part_of_it() {
    for (path, before) in [
        ("a.py", "def f(a): return 1\n"),
        ("a.rs", "fn f(a: u8) -> u8 { 1 }\n"),
        ("a.ts", "const f = (a: number): number => 1;\n"),
        ("a.kt", "fun f(a: Int): Int = 1\n"),
    ] {
        assert_eq!(outline(path, before, &before.replace('1', "2")), ["f Changed (1, 1)"]);
        assert_eq!(outline(path, before, &before.replace("(a", "(b")), ["f NewSignature (1, 1)"]);
    }
}

#[test]
fn a_new_overload_leaves_the_others_alone() {
    let before = "class A {\n  void f(int a) {\n    g();\n  }\n}\n";
    let after = before.replace("A {\n", "A {\n  void f() {\n    g();\n  }\n\n");
    assert_eq!(outline("A.java", before, &after), ["A.f Added (3, 0)"]);
}

#[test]
fn every_changed_line_is_shown_once() {
    let before = "import os\nclass A:\n    x = 1\n    @cache\n    def f(self):\n        def g():\n            pass\nB = 2\nprint(B)\n";
    let lines: Vec<&str> = before.lines().collect();
    for at in 0..lines.len() {
        let marked = |(number, line): (usize, &&str)| {
            format!("{line}{}\n", if number == at { "  # new" } else { "" })
        };
        let changed =
            file("a.py", before, &lines.iter().enumerate().map(marked).collect::<String>());
        let added = changed.definitions.iter().flat_map(|it| &it.diff).filter(|it| it.sign == '+');
        assert_eq!(added.map(|it| it.number as usize).collect::<Vec<_>>(), [at + 1]);
    }
}

#[test]
fn lines_are_traced_back_through_an_edit() {
    let (before, after) = ("a\nb\nc\nd\n", "new\na\nB\nc\nd\n");
    assert_eq!(lines_before(before, after, 1..=1), None);
    assert_eq!(lines_before(before, after, 1..=3), Some(1..=2));
    assert_eq!(lines_before(before, after, 4..=5), Some(3..=4));
}
