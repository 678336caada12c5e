//! `replace_in_files`, and the bytes that it and `edit_symbol` must leave alone.

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::harness::{Project, files_below};

const TOOL: &str = "replace_in_files";

fn rename(expected_count: impl Into<Value>) -> Value {
    json!({"old_str": "total", "new_str": "sum", "expected_count": expected_count.into()})
}

#[test]
fn a_rename_is_previewed_and_applied_only_with_the_right_count() {
    let cart = "def total(a):\n    return subtotal(a) + total(a) + Total\n";
    let project = Project::new(&[
        ("cart.py", cart),
        ("docs/a.md", "Call cart.total().\n"),
        (".gitignore", "out\n"),
        ("out/a.py", "total"),
        ("a.bin", "total\0\0\0"),
    ]);
    let mut server = project.serve();
    assert_snapshot!(server.ok(TOOL, rename(Value::Null)), @r"
    Preview of 4 matches in 2 files, as the lines would read. To apply, repeat with expected_count=4.
    cart.py:1: def sum(a):
    cart.py:2: return subsum(a) + sum(a) + Total
    docs/a.md:1: Call cart.sum().
    [That includes 1 match inside longer words, such as subtotal. whole_word=true leaves those out.]
    ");
    assert!(server.error(TOOL, rename(3)).contains("found 4 matches in 2 files, not 3"));
    assert_eq!(project.text("cart.py"), cart);

    let mut words = rename(3);
    words["whole_word"] = true.into();
    assert_snapshot!(server.ok(TOOL, words.clone()), @r"
    Replaced 3 matches in 2 files.
    cart.py:1: def sum(a):
    cart.py:2: return subtotal(a) + sum(a) + Total
    docs/a.md:1: Call cart.sum().
    ");
    assert_eq!(project.text("cart.py"), "def sum(a):\n    return subtotal(a) + sum(a) + Total\n");
    assert_eq!(
        (project.text("out/a.py"), project.text("a.bin")),
        ("total".into(), "total\0\0\0".into())
    );
    assert!(server.error(TOOL, words).contains("found 0 matches"));
    let elsewhere = json!({"old_str": "sum", "new_str": "x", "file_pattern": "*.rs"});
    assert_snapshot!(server.ok(TOOL, elsewhere), @r"No match for sum because no file matches *.rs. Ignored files are found only by their path or folder.");
}

#[test]
fn patterns_and_group_references_mean_what_people_expect() {
    let project = Project::new(&[]);
    let mut server = project.serve();
    for (before, old, new, whole_word, count, after) in [
        (
            "f(a, b)",
            r"f\((\w), (?<y>\w)\)",
            r"g($2_x, \1, ${y}, \g<y>)",
            false,
            1,
            "g(b_x, a, b, b)",
        ),
        ("a", "(a)", r"$this->$1 $$1 \\1", false, 1, r"$this->a $1 \1"),
        ("a\r\nb\r\n", "^", "# ", false, 2, "# a\r\n# b\r\n"),
        ("a\r\nb\r\n", "a$", r"x\ny", false, 1, "x\r\ny\r\nb\r\n"),
        ("a\r\nb\r\n", r"a\nb", "c", false, 1, "c\r\n"),
        ("a\r\nb\r\n", r"\r\n", r"\n", false, 2, "a\nb\n"),
        ("ab abc éab", "ab|abc", "x", true, 2, "x x éab"),
        ("s.f t.f t.fg", r"(?<!s)\.f", ".h", true, 1, "s.f t.h t.fg"),
    ] {
        project.write("a.txt", before);
        let edit = json!({"old_str": old, "new_str": new, "regex": true, "whole_word": whole_word, "expected_count": count});
        server.ok(TOOL, edit);
        assert_eq!(project.text("a.txt"), after, "{old}");
    }
    let error = server.error(TOOL, json!({"old_str": "(s)", "new_str": "$2", "regex": true}));
    assert!(error.contains("no such group"), "{error}");
    let error = server.error(TOOL, json!({"old_str": "(", "new_str": "", "regex": true}));
    assert!(error.contains("regex=false"), "{error}");
    server.error(TOOL, json!({"old_str": "", "new_str": "x"}));
    server.ok(TOOL, json!({"old_str": "s.f", "new_str": r"$1\n", "expected_count": 1}));
    assert_eq!(project.text("a.txt"), r"$1\n t.h t.fg");
}

#[test]
fn one_file_that_cannot_change_keeps_all_as_they_were() {
    let project = Project::new(&[("a.txt", "total"), ("m.txt", "total"), ("z.txt", "total")]);
    let mut server = project.serve();
    project.write("n.txt", b"caf\xe9 au lait, total");
    let error =
        server.error(TOOL, json!({"old_str": "total", "new_str": "合计", "expected_count": 4}));
    assert!(error.contains("n.txt"), "{error}");

    let mut permissions = project.path("m.txt").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(project.path("m.txt"), permissions).unwrap();
    assert!(
        server.ok(TOOL, rename(Value::Null)).contains("1 read-only file among them, such as m.txt")
    );
    assert!(server.error(TOOL, rename(4)).contains("m.txt: it is read-only"));
    let files = files_below(&project.root);
    assert_eq!(files.len(), 4);
    assert!(files.iter().all(|file| std::fs::read(file).unwrap().ends_with(b"total")));
}

#[test]
fn what_is_skipped_cut_or_broken_is_said() {
    let project = Project::new(&[("big.txt", &"total ".repeat(500)), ("a.py", "total = 1\n")]);
    (0..100).for_each(|number| project.write(&format!("f{number}.txt"), "total\ntotal\n"));
    let mut server = project.serve_with(&[("MOATLESS_MAX_FILE_SIZE", "2000")]);
    let answer =
        server.ok(TOOL, json!({"old_str": "total", "new_str": "(", "expected_count": 201}));
    for part in
        ["a.py:1: new syntax error", "unreadable: big.txt", "and 1 more in", "91 more files"]
    {
        assert!(answer.contains(part), "{part} is not in\n{answer}");
    }
    assert_eq!(project.text("f99.txt"), "(\n(\n");
}

#[cfg(unix)]
#[test]
fn a_linked_file_is_changed_once() {
    let project = Project::new(&[("a.txt", "total")]);
    std::fs::hard_link(project.path("a.txt"), project.path("hard.txt")).unwrap();
    project.link("soft.txt", "a.txt");
    project.serve().ok(TOOL, json!({"old_str": "total", "new_str": "totals", "expected_count": 2}));
    assert_eq!(["a.txt", "hard.txt", "soft.txt"].map(|path| project.text(path)), ["totals"; 3]);
}

#[test]
fn no_byte_outside_an_edit_changes_in_any_encoding() {
    type Encode = fn(&str) -> Vec<u8>;
    fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
        format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect()
    }
    let encodings: [(&str, Encode); 6] = [
        ("naïve 🦀", |text| text.into()),
        ("naïve 🦀", |text| format!("\u{feff}{text}").into()),
        ("naïve 🦀", |text| utf16(text, u16::to_le_bytes)),
        ("naïve 🦀", |text| utf16(text, u16::to_be_bytes)),
        ("déjà vu à la crème", |text| encoding_rs::WINDOWS_1252.encode(text).0.into()),
        ("この関数は、表に入っているデータをすべて返します。", |text| {
            encoding_rs::SHIFT_JIS.encode(text).0.into()
        }),
    ];
    let (project, mut random) = (Project::new(&[]), fastrand::Rng::with_seed(6));
    let mut server = project.serve();
    for round in 0..60 {
        let (phrase, encode) = encodings[round % encodings.len()];
        let mut functions: Vec<String> = (0..random.usize(2..6))
            .map(|number| {
                let [a, b, c] = [(); 3].map(|()| random.choice(["\n", "\r\n"]).unwrap());
                format!("# {phrase} \t{a}def f{number}():{b}    return old('{phrase}', older){c}")
            })
            .collect();
        project.write("a.py", encode(&functions.concat()));

        let at = random.usize(..functions.len());
        let code = format!("def f{at}():\n    return old(1, '{phrase}', older)");
        let edit = json!({"file_path": "a.py", "span_id": format!("f{at}"), "action": "replace", "code": code});
        server.ok("edit_symbol", edit);
        functions[at] = functions[at].replace("old(", "old(1, ");
        assert_eq!(project.bytes("a.py"), encode(&functions.concat()), "round {round}");

        let count = functions.len();
        let edit = json!({"old_str": "old", "new_str": "fresh", "whole_word": true, "regex": random.bool(), "expected_count": count});
        server.ok(TOOL, edit);
        functions.iter_mut().for_each(|function| *function = function.replace("old(", "fresh("));
        assert_eq!(project.bytes("a.py"), encode(&functions.concat()), "round {round}");

        let at = random.usize(..functions.len());
        server.ok(
            "edit_symbol",
            json!({"file_path": "a.py", "span_id": format!("f{at}"), "action": "delete"}),
        );
        functions.remove(at);
        assert_eq!(project.bytes("a.py"), encode(&functions.concat()), "round {round}");
    }
}

#[test]
fn a_dollar_is_part_of_a_word_only_in_javascript() {
    let project =
        Project::new(&[("a.ts", "f(el, $el, el$, `${el}`);\n"), ("b.sh", "el=1; echo $el\n")]);
    let rename =
        json!({"old_str": "el", "new_str": "node", "whole_word": true, "expected_count": 4});
    project.serve().ok("replace_in_files", rename);
    assert_eq!(project.text("a.ts"), "f(node, $el, el$, `${node}`);\n");
    assert_eq!(project.text("b.sh"), "node=1; echo $node\n");
}

#[test]
fn a_preview_shows_each_context_before_it_repeats_one() {
    let project = Project::new(&[]);
    let usual = |number: usize| format!("sum_{number} = cart.total({number})\n");
    for file in 0..100 {
        project.write(&format!("{file:02}.py"), (0..5).map(usual).collect::<String>());
    }
    let odd = ["sum_1 = bill.total(1)\n", "log('the total')\n", "other = cart.total(1) * rate\n"];
    project.write("99.py", (0..300).map(usual).collect::<String>() + &odd.concat());
    let preview = project.serve().ok(TOOL, rename(Value::Null));
    for line in
        ["301: sum_1 = bill.sum(1)", "302: log('the sum')", "303: other = cart.sum(1) * rate"]
    {
        assert!(preview.contains(&format!("\n99.py:{line}\n")), "{line} is not in\n{preview}");
    }
}

#[test]
fn a_long_line_is_previewed_in_pieces_and_replaced_whole() {
    let project = Project::new(&[("a.txt", &("{total:1},".repeat(20_000) + "{my.total}"))]);
    let mut server = project.serve();
    let preview = server.ok(TOOL, rename(Value::Null));
    assert!(preview.contains("{my.sum}") && !preview.contains("total"), "{preview}");
    server.ok(TOOL, rename(20_001));
    assert!(project.text("a.txt") == "{sum:1},".repeat(20_000) + "{my.sum}");
}
