use std::fmt::Write;
use std::path::{Path, PathBuf};

use super::extract::rules::Rules;
use super::*;

#[test]
fn every_query_compiles() {
    let failures: Vec<String> = (Language::ALL.into_iter())
        .filter(|language| !language.spec().queries.is_empty())
        .filter_map(|language| Some(format!("{language:?}: {}", Rules::compile(language).err()?)))
        .collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn fixtures_have_the_expected_definitions() {
    for language in Language::ALL {
        let mut settings = insta::Settings::clone_current();
        settings.set_snapshot_path(fixtures(language));
        settings.set_prepend_module_to_snapshot(false);
        settings.bind(|| {
            insta::assert_snapshot!("definitions", outline(language, &fixture(language)));
        });
    }
}

#[test]
fn a_name_range_spells_the_name_or_is_empty() {
    for language in Language::ALL {
        let text = fixture(language);
        for one in definitions(language, &text) {
            let written = text[one.name_bytes.clone()].replace(' ', "");
            let is_implied = matches!(&*one.name, "default" | "exports" | "Companion");
            assert!(
                written == one.name.replace(' ', "") || (is_implied && written.is_empty()),
                "{language:?}: {one:?}"
            );
        }
    }
}

#[test]
fn a_half_typed_line_hides_no_other_definition() {
    // Each sample has `early`, `broken` and `late`, with `HALF` standing for the unfinished line.
    let samples = [
        (
            Language::Python,
            "class A:\n    def early(self):\n        pass\n\n    def broken(self):\n        HALF\n\n    def late(self):\n        pass\n",
        ),
        (
            Language::Ruby,
            "class A\n  def early\n  end\n\n  def broken\n    HALF\n  end\n\n  def late\n  end\nend\n",
        ),
        (Language::Rust, &braced("impl A", "fn NAME()", "")),
        (Language::JavaScript, &braced("class A", "NAME()", "")),
        (Language::TypeScript, &braced("export class A", "NAME(): void", "")),
        (Language::Java, &braced("class A", "void NAME()", "")),
        (Language::Cpp, &braced("class A", "void NAME()", ";")),
        (Language::CSharp, &braced("class A", "void NAME()", "")),
        (Language::Php, &braced("<?php\nclass A", "function NAME()", "")),
        (Language::Kotlin, &braced("class A", "fun NAME()", "")),
        (Language::Swift, &braced("class A", "func NAME()", "")),
        (Language::Scala, &braced("class A", "def NAME(): Unit =", "")),
        (
            Language::Go,
            "func (A) early() {\n}\n\nfunc (A) broken() {\n\tHALF\n}\n\nfunc (A) late() {\n}\n",
        ),
        (
            Language::Bash,
            "A() {\n  early() {\n    :\n  }\n  broken() {\n    HALF\n  }\n  late() {\n    :\n  }\n}\n",
        ),
    ];
    let mut failures = String::new();
    for (language, sample) in samples {
        for half in ["x = ", "run(1,", "x = [1, (2", "if (x) {", "x = \"open", "x.", "x = 1 +* 2"] {
            let text = sample.replace("HALF", half);
            let names: Vec<String> =
                definitions(language, &text).iter().map(Definition::qualified_name).collect();
            if !["A.early", "A.broken", "A.late"]
                .iter()
                .all(|name| names.contains(&name.to_string()))
            {
                writeln!(failures, "{language:?} with `{half}`: {names:?}").unwrap();
            }
        }
    }
    assert!(failures.is_empty(), "{failures}");
}

#[test]
fn a_half_typed_head_hides_no_other_definition() {
    let samples = [
        (Language::Python, "def early():\n    pass\n\ndef broken(a,\n\ndef late():\n    pass\n"),
        (Language::C, "int early(void) {}\n\nint broken(int a,\n\nint late(void)\n{\n}\n"),
        (Language::C, "int early(void) {}\n\nstruct broken {\n\tint a;\n\nint late(void) {}\n"),
        (Language::C, "int early(void) {}\n\nint broken =\n\nint late(void) {}\n"),
        (
            Language::TypeScript,
            "function early() {}\n\nconst broken = (a: {\n\nfunction late() {}\n",
        ),
        (Language::Rust, "fn early() {}\n\nfn broken<T(a: \n\nfn late() {}\n"),
        (Language::Go, "func early() {}\n\nfunc broken(a int {\n\nfunc late() {}\n"),
    ];
    for (language, text) in samples {
        let names: Vec<String> =
            definitions(language, text).iter().map(Definition::qualified_name).collect();
        assert!(
            names.contains(&"early".into()) && names.contains(&"late".into()),
            "{text}{names:?}"
        );
    }
}

#[test]
fn an_error_turns_no_string_into_definitions() {
    let text = "def broken(:\n    pass\n\nSAMPLE = '''\ndef quoted():\n    pass\n'''\n";
    assert!(!outline(Language::Python, text).contains("quoted"));
}

#[test]
fn a_text_too_long_for_one_parse_is_read_in_parts() {
    // The comments earn the text more time than a slow machine needs.
    let (row, comment) = ("1, ".repeat(200), "-".repeat(1000));
    let text: String = (0..3000).map(|n| format!("var v{n} = [{row}]; //{comment}\n")).collect();
    let budget = budget::Budget::for_text(&text);
    assert!(parse::parse(Language::JavaScript, &text, &budget).unwrap().is_cut);
    let all = definitions(Language::JavaScript, &text);
    assert!(
        all.iter().map(|it| (it.start_line, it.end_line)).eq((1..=3000).map(|line| (line, line)))
    );
}

#[test]
fn a_class_too_long_for_one_parse_keeps_its_last_members() {
    let (row, comment) = ("1, ".repeat(200), "-".repeat(1000));
    let methods = (0..3000)
        .map(|n| format!("    int[] m{n}() {{ return new int[] {{{row}}}; }} //{comment}\n"));
    let text = format!("class Big {{\n{}}}\n", methods.collect::<String>());
    assert!(parse::parse(Language::Java, &text, &budget::Budget::for_text(&text)).unwrap().is_cut);
    let facts = FileFacts::of(&Code::plain(Language::Java, &text));
    let names: Vec<String> = facts.definitions.iter().map(Definition::qualified_name).collect();
    assert!(!facts.is_cut && names.len() == 3001, "{}", names.len());
    assert_eq!([&names[0], &names[1], &names[3000]], ["Big", "Big.m0", "Big.m2999"]);
}

#[test]
fn chunks_ignore_the_definitions_of_later_layers() {
    let titles = |path: &str, text: &str| -> Vec<String> {
        let facts = FileFacts::of_file(path, text);
        let chunks = chunks::chunks(&crate::text::Lines::new(text), &facts);
        let title = |chunk: chunks::Chunk| {
            let own =
                chunk.definition.map(|index| facts.definitions[index as usize].qualified_name());
            let title = chunk.title.map(|(scope, name)| format!("{scope}.{name}")).or(own);
            format!("{}-{} {}", chunk.start_line, chunk.end_line, title.unwrap_or_default())
        };
        chunks.into_iter().map(title).collect()
    };
    // A short variable has no chunk of its own, though it is now reported as a function.
    assert_eq!(titles("a.js", "let a = 1\nconst b = wrap(() => 1)\nlet c = 1\n"), ["1-3 "]);
    let header = "struct Square : Shape {\n  Square() {}\n  int area() { return 4; }\n};\n";
    assert_eq!(titles("a.h", header), titles("a.c", header));
}

#[test]
fn an_ambiguous_text_allocates_no_more_than_the_limit() {
    let before = memory::allocated();
    definitions(Language::Kotlin, &"<a".repeat(500_000));
    assert!(memory::allocated() - before < 300 << 20);
}

#[test]
fn line_endings_and_a_byte_order_mark_change_nothing() {
    for language in Language::ALL {
        let text = fixture(language);
        let expected = outline(language, &text);
        for variant in
            [text.replace('\n', "\r\n"), format!("\u{feff}{text}"), text.trim_end().to_owned()]
        {
            assert_eq!(outline(language, &variant), expected, "{language:?}");
        }
    }
}

#[test]
fn lines_that_end_with_cr_alone_hide_no_definition() {
    for language in Language::ALL {
        let names =
            |text: &str| Vec::from_iter(definitions(language, text).into_iter().map(|it| it.name));
        let text = fixture(language);
        assert_eq!(names(&text.replace('\n', "\r")), names(&text), "{language:?}");
    }
}

#[test]
fn mangled_fixtures_give_well_formed_definitions() {
    const SCRAPS: [&str; 16] = [
        "(",
        ")",
        "{",
        "}",
        "<",
        "\"",
        "'",
        "\n",
        "é",
        "/*",
        "#if 0\n",
        "#else\n",
        "@a(",
        "::",
        " operator",
        "\\",
    ];
    let rounds = std::env::var("MANGLE_ROUNDS").map_or(25, |rounds| rounds.parse().unwrap());
    let mut random = fastrand::Rng::with_seed(7);
    for language in Language::ALL {
        let original = fixture(language);
        for _ in 0..rounds {
            let mut text = original.clone();
            for _ in 0..random.usize(1..8) {
                let start = text.floor_char_boundary(random.usize(..=text.len()));
                let reach = if random.u8(..8) == 0 { text.len() } else { random.usize(..30) };
                text.replace_range(
                    start..text.floor_char_boundary(start + reach),
                    random.choice(SCRAPS).unwrap(),
                );
            }
            assert_well_formed(&text, &definitions(language, &text));
        }
    }
}

#[test]
fn deep_and_wide_texts_keep_the_definition_before_them() {
    let samples = [
        (Language::JavaScript, "function first() {}\n"),
        (Language::Python, "def first(): pass\n"),
        (Language::Cpp, "void first() {}\n"),
    ];
    for (language, start) in samples {
        for unit in ["+ 1\n", "(", "{", "a<", "class A {", "function f() {"] {
            let text = format!("{start}x = 1 {}", unit.repeat(5_000));
            let all = definitions(language, &text);
            assert_eq!(all[0].name, "first", "{language:?} {unit}");
            assert_well_formed(&text, &all);
        }
    }
}

#[test]
fn languages_are_told_by_name_shebang_and_content() {
    let cases = [
        ("a/b.spec.tsx", "", Some(Language::Tsx)),
        ("Rakefile", "", Some(Language::Ruby)),
        ("lib.rs/notes", "", None),
        ("run", "#!/usr/bin/env -S python3.12 -u\n", Some(Language::Python)),
        ("run", "#!/bin/sh\r\n", Some(Language::Bash)),
        ("run", "#!/usr/bin/perl\n", None),
        ("a.h", "/* A class of devices. */\nstruct class *c;\n", Some(Language::C)),
        ("a.h", "class EXPORT Pump {};\n", Some(Language::Cpp)),
        ("a.h", "struct Square : Shape {};\n", Some(Language::Cpp)),
        ("a.h", "struct Square { int area(); };\n", Some(Language::Cpp)),
        ("a.h", "struct Square { Square() {} };\n", Some(Language::Cpp)),
        (
            "a.h",
            "struct ops { unsigned int (*f)(int); LIST(a) b; u8 c[sizeof(d)] __aligned(4); int e : 1; };\n",
            Some(Language::C),
        ),
        ("a.js", "/**\n * @flow strict\n */\n", Some(Language::Flow)),
        ("a.js", "import a from '@flow/a';\n", Some(Language::JavaScript)),
        ("a.h", "#include <vector>\n", Some(Language::Cpp)),
        ("a.h", "struct Pump { std::string name; };\n", Some(Language::Cpp)),
    ];
    for (path, text, expected) in cases {
        assert_eq!(Language::detect(path, text), expected, "{path}: {text}");
    }
    for (index, language) in Language::ALL.into_iter().enumerate() {
        assert_eq!(language as usize, index);
    }
}

/// A type with three methods, the second holding `HALF`.
fn braced(head: &str, method: &str, end: &str) -> String {
    let [early, broken, late] =
        ["early", "broken", "late"].map(|name| method.replace("NAME", name));
    format!(
        "{head} {{\n  {early} {{\n  }}\n\n  {broken} {{\n    HALF\n  }}\n\n  {late} {{\n  }}\n}}{end}\n"
    )
}

fn assert_well_formed(text: &str, all: &[Definition]) {
    assert!(all.is_sorted_by_key(|one| one.bytes.start), "{text}");
    for (index, one) in all.iter().enumerate() {
        assert!(text.get(one.bytes.clone()).is_some() && !one.name.is_empty(), "{one:?} in {text}");
        assert!(text.get(one.name_bytes.clone()).is_some(), "{one:?} in {text}");
        let lines = [1, one.comment_line, one.start_line, one.name_line, one.end_line];
        assert!(lines.is_sorted(), "{one:?} in {text}");
        if let Some(parent) = one.parent.map(|parent| parent as usize) {
            assert!(parent < index && one.bytes.end <= all[parent].bytes.end, "{one:?} in {text}");
        }
    }
}

fn fixtures(language: Language) -> PathBuf {
    let languages = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/syntax/languages");
    languages.join(language.folder()).join("fixtures")
}

/// The text of the language's `fixtures/sample.*`.
pub(super) fn fixture(language: Language) -> String {
    let path = (std::fs::read_dir(fixtures(language)).unwrap())
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.file_stem().is_some_and(|stem| stem == "sample"))
        .find(|path| Language::from_path(&path.to_string_lossy()) == Some(language))
        .unwrap_or_else(|| panic!("{language:?} has no fixture"));
    std::fs::read_to_string(path).unwrap()
}

pub(super) fn outline(language: Language, text: &str) -> String {
    let all = definitions(language, text);
    let mut outline = String::new();
    for one in &all {
        let depth = std::iter::successors(one.parent, |index| all[*index as usize].parent).count();
        let (indent, kind, name) = ("  ".repeat(depth), one.kind.name(), one.qualified_name());
        write!(outline, "{indent}{}-{} {kind} {name}", one.start_line, one.end_line).unwrap();
        if one.is_declaration {
            outline.push_str(", declared");
        }
        if one.name_line != one.start_line {
            write!(outline, ", named on {}", one.name_line).unwrap();
        }
        if one.comment_line != one.start_line {
            write!(outline, ", comment from {}", one.comment_line).unwrap();
        }
        outline.push('\n');
    }
    outline
}
