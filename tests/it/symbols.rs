//! `find_class`, `find_function`, `find_symbol` and `view_code` on a file.

use insta::assert_snapshot;
use serde_json::json;

use crate::harness::Project;

const GARDEN: &str = r#"DEPTH_LIMIT = 3
NOTE = """
class Shed:
    def water(self): ...
"""


@dataclass
class Bed:
    width: int

    class Row:
        def water(self):
            return "row"

    @cached(
        size=2,
    )
    async def water(self, litres):
        def spill():
            pass
        return "bed"
"#;

#[test]
fn definitions_are_found_by_any_trailing_part_of_their_name() {
    let project =
        Project::new(&[("farm/garden.py", GARDEN), ("a/tests/test_it.py", "def water(): pass\n")]);
    assert_snapshot!(project.transcript(json!([
        ["find_function", {"function_name": "water"}],
        ["find_function", {"function_name": "Bed.water"}],
        ["find_function", {"function_name": "garden::Bed::Row::water()"}],
        ["find_function", {"function_name": "def spill"}],
        ["find_class", {"class_name": "farm.Bed"}],
        ["find_class", {"class_name": "Shed"}],
        ["find_class", {"class_name": "water"}],
        ["find_function", {"function_name": "watre"}],
        ["find_function", {"function_name": "water", "file_pattern": "*.rs"}],
        ["find_symbol", {"name": "DEPTH"}],
        ["find_symbol", {"name": "dl"}],
        ["find_symbol", {"name": "widht", "kind": "field"}],
        ["find_symbol", {"name": "water", "max_results": 1}],
    ])));
}

#[test]
fn shortened_words_find_a_name() {
    let source = "class TrajectoryRecorder: pass\nclass TrajectoryPlayer: pass\ndef get_user_configuration(): pass\n";
    let project = Project::new(&[("a.py", source)]);
    let mut server = project.serve();
    let expected = [
        ("TrajRecorder", "a.py:1-1 class TrajectoryRecorder"),
        ("TrajPlay", "a.py:2-2 class TrajectoryPlayer"),
        ("getUserConf", "a.py:3-3 function get_user_configuration"),
    ];
    for (name, wanted) in expected {
        let answer = server.ok("find_symbol", json!({"name": name}));
        assert_eq!(answer.lines().skip(1).collect::<Vec<_>>(), [wanted], "{name}");
    }
}

#[test]
fn a_doc_comment_follows_the_header_or_is_pointed_to() {
    let long = format!("{}fn long() {{}}\n", "/// More.\n".repeat(30));
    let project = Project::new(&[
        ("a.rs", "/// Adds up.\n#[inline]\nfn sum() {}\n"),
        ("b.go", "package b\n\n// Walk visits all.\nfunc Walk() {}\n"),
        ("c.rs", &long),
    ]);
    let mut server = project.serve();
    let expected = [
        ("a.rs", "sum", "a.rs:2-3 function sum\n1\t/// Adds up.\n2\t#[inline]\n"),
        ("b.go", "Walk", "b.go:4-4 function Walk\n3\t// Walk visits all.\n4\tfunc"),
        (
            "c.rs",
            "long",
            "6\t/// More.\n[For its comment: view_code start_line=1 end_line=30]\n31\tfn",
        ),
    ];
    for (path, name, part) in expected {
        let viewed = server.ok("view_code", json!({"file_path": path, "span_ids": [name]}));
        let found = server.ok("find_function", json!({"function_name": name}));
        assert!(viewed.contains(part) && found.contains(part), "{viewed}{found}");
    }
}

#[test]
fn view_code_shows_exactly_what_was_asked_for() {
    let project = Project::new(&[("garden.py", GARDEN)]);
    assert_snapshot!(project.transcript(json!([
        ["view_code", {"file_path": "garden.py"}],
        ["view_code", {"file_path": "garden.py", "span_ids": ["Row.water", "Bed.width", "Bed.drain"]}],
        ["view_code", {"file_path": "garden.py", "span_ids": ["Bad"]}],
        ["view_code", {"file_path": "garden.py", "end_line": 2}],
        ["view_code", {"file_path": "garden.py", "start_line": 9}],
        ["view_code", {"file_path": "garden.py", "start_line": 21, "end_line": 500}],
        ["view_code", {"file_path": "garden.py", "start_line": 5, "end_line": 4}],
        ["view_code", {"file_path": "garden.py", "start_line": 23}],
    ])));
}

#[test]
fn every_language_has_types_and_qualified_methods() {
    let files = [
        (
            "a.rs",
            "enum Lamp<T> { On(T) }\nimpl<T> Default for Lamp<T> {\n    #[inline]\n    fn dim() {}\n}\n",
        ),
        ("b.go", "package b\ntype Lamp[T any] struct{}\nfunc (l *Lamp[T]) dim() {\n}\n"),
        (
            "c.java",
            "interface Lamp {\n  @Deprecated\n  default void dim() {\n    if (on) {\n    }\n  }\n}\n",
        ),
        ("d.ts", "export default abstract class Lamp<T> {\n  static dim = async (x: T) => x;\n}\n"),
        ("e.jsx", "class Lamp extends View {\n  dim() { return <i/>; }\n}\n"),
        (
            "f.h",
            "class API Lamp {};\ntemplate <class T>\nconst T& Lamp::dim() const { return t; }\n",
        ),
        ("g.cs", "namespace Home;\nrecord struct Lamp(int W) {\n  int dim() => W;\n}\n"),
        ("h.rb", "class Home::Lamp\n  def self.dim\n  end\nend\n"),
        ("i.php", "<?php\nenum Lamp {\n  public function dim() {}\n}\n"),
        ("j.kt", "object Lamp {\n  fun dim() = 1\n}\n"),
        ("k.swift", "actor Lamp {}\nextension Lamp {\n  func dim() {}\n}\n"),
        ("l.scala", "trait Lamp:\n  def dim(): Int = 1\n"),
        ("m.c", "typedef union { int w; } Lamp;\nstatic void (*dim(Lamp *l))(int)\n{\n}\n"),
        ("n", "#!/bin/bash\nfunction dim {\n  :\n}\n"),
        ("o.js", "// class Lamp {}\nconst dim = level => level / 2;\nnew Lamp().dim();\n"),
    ];
    assert_snapshot!(Project::new(&files).transcript(json!([
        ["find_class", {"class_name": "Lamp"}],
        ["find_function", {"function_name": "Lamp.dim"}],
        ["find_function", {"function_name": "dim", "file_pattern": "{m.c,n,o.js}"}],
        ["find_function", {"function_name": "level"}],
        ["view_code", {"file_path": "c.java", "span_ids": ["dim"]}],
    ])));
}

#[test]
fn overloads_and_methods_in_other_files_are_all_shown() {
    let project = Project::new(&[
        (
            "Pen.java",
            "class Pen {\n  Pen() {}\n  void draw(int x) {}\n  void draw(String s) {}\n}\n",
        ),
        ("ink/ink.go", "package ink\ntype Ink struct{ hue int }\n"),
        ("ink/dry.go", "package ink\nfunc (i Ink) Dry() {}\n"),
    ]);
    assert_snapshot!(project.transcript(json!([
        ["find_function", {"function_name": "Pen#draw"}],
        ["view_code", {"file_path": "Pen.java", "span_ids": ["draw"]}],
        ["find_class", {"class_name": "Ink"}],
    ])));
}

#[test]
fn lines_are_right_in_any_encoding_and_around_broken_code() {
    let source =
        "# año\x0c\r\ndef torn(:\r\n    x = = 1\r\n\r\ndef añadir():\r\n    return 'sí'\r\n";
    let project = Project::new(&[("marked.py", &format!("\u{feff}{source}"))]);
    project.write("west.py", encoding_rs::WINDOWS_1252.encode(source).0);
    let wide = [0xfeff].into_iter().chain(source.encode_utf16()).flat_map(u16::to_be_bytes);
    project.write("wide.py", wide.collect::<Vec<u8>>());
    let mut server = project.serve();
    for path in ["marked.py", "west.py", "wide.py"] {
        let expected =
            format!("{path}:5-6 function añadir\n5\tdef añadir():\n6\t    return 'sí'\n");
        assert_eq!(
            server.ok("find_function", json!({"function_name": "añadir", "file_pattern": path})),
            expected
        );
        let viewed = server.ok("view_code", json!({"file_path": path, "span_ids": ["añadir"]}));
        assert_eq!(viewed.replace("[Read as windows-1252, which is a guess.]\n", ""), expected);
    }
}

#[test]
fn very_deep_and_very_large_files_still_give_their_definitions() {
    let deep =
        format!("x = {}{}\ndef after_deep(): pass\n", "[".repeat(20_000), "]".repeat(20_000));
    let large =
        format!("{}def after_large(): pass\n", format!("# {}\n", "=".repeat(997)).repeat(1100));
    let project = Project::new(&[("deep.py", &deep), ("large.py", &large)]);
    let mut server = project.serve();
    server.wait_for_index();
    for (name, place) in [("after_deep", "deep.py:2-2"), ("after_large", "large.py:1101-1101")] {
        assert!(server.ok("find_function", json!({"function_name": name})).starts_with(place));
    }
}

#[test]
fn files_from_old_systems_are_parsed_or_explained() {
    let project =
        Project::new(&[("DOS.PY", "def f(): pass\n"), ("mac.py", "# a\rdef f(): pass\r")]);
    let mut server = project.serve();
    let view = |path| json!({"file_path": path, "span_ids": ["f"]});
    assert!(server.ok("view_code", view("DOS.PY")).starts_with("DOS.PY:1-1 function f"));
    assert!(server.error("view_code", view("mac.py")).contains("only CR between its lines"));
}

#[test]
fn names_are_found_as_their_users_write_them() {
    let project = Project::new(&[
        ("args.go", "package cli\nfunc Exact() {}\nfunc (c *Command) Exact() {}\n"),
        ("utils.rb", "module Web\n  module Utils\n    def escape(s); end\n  end\nend\n"),
        ("map.h", "template <class K,\n          class V>\nclass Map {};\n"),
    ]);
    let mut server = project.serve();
    assert_snapshot!(server.transcript(json!([
        ["find_function", {"function_name": "cli.Exact"}],
        ["find_class", {"class_name": "Web::Utils"}],
        ["find_class", {"class_name": "Map"}],
    ])));
    let other_type = server.ok("find_function", json!({"function_name": "Flag.Exact"}));
    assert!(other_type.starts_with("No function named"), "{other_type}");
}

#[test]
fn a_miss_names_the_files_whose_language_is_not_parsed() {
    let project = Project::new(&[("Kiln.hs", "fire :: Int\n"), ("notes.md", "fire and ash\n")]);
    let mut server = project.serve();
    let answer = server.ok("find_function", json!({"function_name": "fire"}));
    assert!(answer.contains("The name is in Kiln.hs, whose language is not parsed"), "{answer}");
    assert!(!server.ok("find_symbol", json!({"name": "ash"})).contains("not parsed"));
}

#[test]
fn a_miss_names_the_files_whose_parse_was_cut() {
    let macros: String = (0..200_001).map(|n| format!("#define M{n}\n")).collect();
    let project = Project::new(&[("many.h", &macros)]);
    let answer = project.serve().ok("find_symbol", json!({"name": "M200000"}));
    assert!(answer.contains("Partial: the name is in many.h"), "{answer}");
}
