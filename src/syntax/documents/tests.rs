use super::Outline;

/// Each section as `first-last path`.
fn sections(path: &str, text: &str) -> Vec<String> {
    let list = |text: &str| -> Vec<String> {
        let outline = Outline::of(path, text).unwrap();
        let entries = outline.sections.iter().enumerate();
        entries
            .map(|(at, it)| format!("{}-{} {}", it.start_line, it.end_line, outline.path(at)))
            .collect()
    };
    let saved_on_windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    assert_eq!(list(&saved_on_windows), list(text));
    assert_eq!(list(text.trim_end()), list(text));
    list(text)
}

fn selected(path: &str, text: &str, id: &str) -> Vec<u32> {
    let outline = Outline::of(path, text).unwrap();
    outline.select(id).into_iter().map(|index| outline.sections[index].start_line).collect()
}

#[test]
fn markdown_is_divided_by_headings_outside_code_and_quotes() {
    let text = "---\ntitle: a\n---\n# Guide\n\n## Getting `started`\n```sh\n# no\n```\n> # no\n\nUse\n---\nb\n\n";
    assert_eq!(
        sections("a.md", text),
        ["4-14 Guide", "6-10 Guide > Getting started", "12-14 Guide > Use"]
    );
    for id in ["Getting started", "## Getting started", "#getting-started", "Guide.Getting started"]
    {
        assert_eq!(selected("a.md", text, id), [6], "{id}");
    }
    assert_eq!(selected("a.md", text, "started"), [0; 0]);
}

#[test]
fn yaml_is_divided_by_keys_and_items() {
    let text = "jobs:\n  test:\n    steps:\n    - run: |\n        é\n        # b\n    - uses: c\n\n  # d\n  lint: [\n    e\n  ]\nf:\n---\ng: {h: 1}\n";
    let expected = [
        "1-12 jobs",
        "2-7 jobs.test",
        "3-7 jobs.test.steps",
        "4-6 jobs.test.steps[0]",
        "4-6 jobs.test.steps[0].run",
        "7-7 jobs.test.steps[1]",
        "7-7 jobs.test.steps[1].uses",
        "10-12 jobs.lint",
        "13-13 f",
        "15-15 g",
        "15-15 g.h",
    ];
    assert_eq!(sections("a.yml", text), expected);
    assert_eq!(selected("a.yml", text, "steps.1"), [7]);
    let template = "{{- if a }}\nb:\n  c: {{ d }}-{{ e }}\n{{- end }}\n";
    assert_eq!(sections("a.yml", template)[1], "3-4 b.c");
}

#[test]
fn json_is_divided_by_keys_and_items() {
    let text = "{\n  // a\n  \"b.c\": [1, {\n    \"d\": 2\n  }],\n  \"d\": 3,\n}\n";
    assert_eq!(sections("a.json", text), ["3-5 b.c", "3-5 b.c[1]", "4-4 b.c[1].d", "6-6 d"]);
    assert_eq!(selected("a.json", text, "d"), [6]);
    assert_eq!(selected("a.json", text, "b.c[1].d"), [4]);
    assert_eq!(Outline::of("a.json", "{\n\"a\": ]").unwrap().broken_at, Some(2));
}

#[test]
fn toml_tables_are_found_wherever_they_are_written() {
    let text =
        "a.b = 1\n[tool.ruff]\nc = [\n  1,\n]\n\n[[bin]]\nd = { e = 1 }\n[tool.ruff.lint]\nf = 1\n";
    let expected = [
        "1-1 a.b",
        "2-5 tool.ruff",
        "3-5 tool.ruff.c",
        "7-8 bin[0]",
        "8-8 bin[0].d",
        "8-8 bin[0].d.e",
        "9-10 tool.ruff.lint",
        "10-10 tool.ruff.lint.f",
    ];
    assert_eq!(sections("a.toml", text), expected);
    assert_eq!(selected("a.toml", text, "tool.ruff"), [2, 9]);
    assert_eq!(selected("a.toml", text, "ruff@10"), [9]);
    assert_eq!(selected("a.toml", text, "bin"), [7]);
}

#[test]
fn sections_of_any_text_are_in_order() {
    const PIECES: [&str; 22] = [
        "a", "é", ": ", ":", "- ", "\n", "\n", "\r", "  ", "# ", "[", "]", "{", "}", "\"a\"", ",",
        " = ", "|", "---", "? ", "{{", "}}",
    ];
    let mut random = fastrand::Rng::with_seed(3);
    let jumbles = (0..3000)
        .map(|_| (0..random.usize(..16)).map(|_| PIECES[random.usize(..PIECES.len())]).collect());
    for text in jumbles.chain(["[", "- ", "> ", "a."].map(|unit| unit.repeat(20_000))) {
        for path in ["a.md", "a.yml", "a.json", "a.toml"] {
            let all = Outline::of(path, &text).unwrap().sections;
            assert!(all.is_sorted_by_key(|it| it.start_line), "{path}: {text:?}");
            assert!(all.iter().all(|it| it.start_line <= it.end_line), "{path}: {text:?}");
        }
    }
}
