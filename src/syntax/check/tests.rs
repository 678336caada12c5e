use super::new_errors;
use crate::syntax::Language;
use crate::syntax::lexis::tests::jumble;

fn lines(path: &str, before: &str, after: &str) -> Vec<u32> {
    new_errors(path, before, after).iter().map(|error| error.line).collect()
}

#[test]
fn valid_code_has_no_error() {
    let samples = [
        ("a.tsx", "export const A = () => <a href=\"?a=1&b\">Salt & pepper</a>;\n"),
        (
            "a.ts",
            "export type * from './a';\ninterface B<out T> {}\nawait c<typeof import('./d')>();",
        ),
        ("a.d.ts", "export const a: number;\n"),
        ("a.js", "with (a) { var await = 010; }\nreturn;\n"),
        ("a.js", "// @flow\nfunction a(b: ?string): {| c: 1 |} {}\n"),
        ("a.py", "\u{feff}class Bin[T = int]:\r\n    a = t'{b!r}'\r\n"),
        ("a.rs", "\u{feff}unsafe extern \"C\" {\n    pub safe fn labs(n: i64) -> i64;\n}\n"),
        ("a.rs", "fn async(gen: u8) { try!(a); }\n"),
        ("a.rs", "[1, 2, 3]\n"),
        ("a.java", "import module java.base;\nclass A { A() { try (var b = c()) {} super(); } }\n"),
        ("a.kt", "context(out: Appendable)\nclass Pin { val x = suspend { 1 } }\n"),
        ("a.go", "package a\n\nvar label = new(\"kiwi\")\n"),
        ("a.swift", "func a() { done(.success(())); b.reduce(0, +) }\n"),
        (
            "a.h",
            "#ifdef __cplusplus\nextern \"C\" {\n#endif\nint a(void);\n#ifdef __cplusplus\n}\n#endif\n",
        ),
        (
            "a.c",
            "#if A\nif (a) {\n#elif B\nif (b) {\n#else\n#error no\n#endif\nva_arg(c, char *); }\n",
        ),
        ("a.c", "#if 0\nit's (\"prose\n#endif\n#define BEGIN {\n#define END }\n"),
        ("a.c", "#define EACH(a) for (;;) {\nvoid f() { EACH(b) } }\n"),
        (
            "a.rb",
            "def a = 1\ndef b=(c)\n  return if d\n  while e do f.end end\n  g(if: :end)\nend\n",
        ),
        (
            "a.sh",
            "case $a in\n  (b|c) echo $(d) done ] {;;\n  *) [[ $e =~ ([^)]*)\\( ]]\nesac\nf(){ :; }\n",
        ),
        ("tsconfig.json", "{\n  // why\n  \"a\": [1,],\n}\n"),
        ("log.json", "{\"a\": 1}\n{\"a\": 2}\n"),
        ("a.json", "\u{feff}{\"a\": 1e999}"),
        ("a.json", " \n"),
        ("a.yaml", "a: !Ref b\n---\nc: ${{ d }}\n"),
        ("a.yaml", "{{- if .Values.a }}\nb: {{ .Values.b | quote }}\n{{- end }}\n"),
        ("a.yml", "a:\n  b: [\n  c,\n  ]\n  d: \"e\n  f\"\n"),
        ("a.sh", "for a do b; done\n"),
        ("a.cc", "enum A {\n  B = 1\n}; C D(E F);\n"),
        ("a.toml", "[a]\nb = { c = 1 }\n"),
        ("a.xml", "<?xml version=\"1.0\"?>\n<!DOCTYPE a SYSTEM \"a.dtd\">\n<a>&b;</a>\n"),
        ("notes.txt", "("),
        ("a.sql", "BEGIN\n  #It's:\n  #  1) one\n  SELECT a, # it's\n  b; #2)\nEND;\n"),
        ("a.sql", "SELECT (a # b), (c #>> '{d}') FROM (e,\n  #f) JOIN (\n##g);\n"),
        ("a.sql", "\\echo it's (late\nCOPY a (b) FROM stdin;\nO'Hara :)\n\\.\nSELECT q'[it's]';\n"),
        ("a.sql", "SELECT CASE WHEN a THEN $$it's ($$ END;\n"),
        (
            "a.sql",
            "CREATE FUNCTION a() RETURNS int AS $$\n# it's\nreturn 1\n$$ LANGUAGE plpython3u;\n",
        ),
    ];
    for (path, text) in samples {
        assert_eq!(new_errors(path, "", text), [], "{path}: {text}");
    }
}

#[test]
fn an_error_is_reported_on_its_line() {
    let samples = [
        ("a.py", "a = 1\n\ndef f(:\n    pass\n", 3),
        ("a.py", "def f():\n    a = 1\n  b = 2\n", 3),
        ("a.py", "a = 1\ntry:\n    pass\n", 3),
        ("a.tsx", "const a = 1;\nconst B = () => <p>{1 +}</p>;\n", 2),
        ("a.js", "function a() {\n  if (b) {\n    c();\n}\nfunction d() {\n}\n", 2),
        ("a.rs", "fn a() {\n    let b = 1\n    c();\n}\n", 2),
        ("a.java", "class A {\n  int a = 1\n}\n", 2),
        ("a.java", "class A {\n  int f() { return 1 +; }\n}\n", 2),
        ("a.java", "class A {\n  void f() {\n    try {\n    }\n    g();\n  }\n}\n", 3),
        (
            "a.java",
            "class A {\n  void f() {\n    if (a) {\n      b();\n  }\n  void g() {\n  }\n}\n",
            3,
        ),
        ("a.cs", "class A {\n  void F() {\n    b.C()\n    d();\n  }\n}\n", 3),
        ("a.php", "<?php\n$a = 1\n$b = 2;\n", 2),
        ("a.go", "package a\nvar b = \"c\nvar d = 1\n", 2),
        ("a.kt", "val a = 1\n/* b\n", 2),
        ("a.c", "int f(void) {\n    return (1;\n}\n", 2),
        ("a.c", "void f() {\n#ifdef A\n  b();\n#else\n  if (c) {\n#endif\n}\n", 5),
        ("a.c", "int a;\n#ifdef A\nint b;\n", 2),
        ("a.c", "int a;\n#define B(c) ((c) + 1\n", 2),
        ("a.rb", "class A\n  def b\n    if c\n      d\n  end\nend\n", 3),
        ("a.sh", "a() {\n  if b; then\n    c\n}\n", 2),
        ("a.json", "{\n  \"a\": 1\n  \"b\": 2\n}\n", 3),
        ("package.json", "{\n  \"a\": 1,\n}\n", 3),
        ("tsconfig.json", "{\n  // why\n  \"a\": [1\n}\n", 3),
        ("a.yml", "a: \"{{ b }}\"\nc: d: e\n", 2),
        ("a.yml", "a:\n  b: [c\n  d: e\n", 3),
        ("a.sh", "case a in\n  b c;;\n  d) e;;\nesac\n", 2),
        ("a.cs", "class A {}\n#if (B\n#endif\n", 2),
        ("a.toml", "a = 1\na = 2\n", 2),
        ("a.sql", "COPY a FROM stdin;\n(\n\\.\nSELECT (1;\n", 4),
        ("pom.xml", "<a>\n<b></a>\n", 2),
    ];
    let wrong: Vec<_> =
        (samples.iter().map(|(path, text, line)| (text, line, new_errors(path, "", text))))
            .filter(|(_, line, errors)| errors.first().map(|error| error.line) != Some(**line))
            .collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn errors_are_compared_by_place() {
    let (good, bad) = ("def a():\n    pass\n", "def a(:\n    pass\n");
    let rest = "b = 1\nc = 2\n";
    assert_eq!(lines("a.py", bad, &[rest, bad, rest].concat()), [0; 0]);
    assert_eq!(lines("a.py", &[bad, rest, good].concat(), &[good, rest, bad].concat()), [5]);
    // The parser stops at the older error, and the tokens show the new one.
    assert_eq!(lines("a.js", "a +;\nb();\n", "a +;\nb(;\n"), [2]);
    assert_eq!(lines("a.json", "{\n\"a\": 1\n", "{\n\"a\": 1,\n\"b\": 2\n"), [0; 0]);
    assert_eq!(lines("a.go", "func a( {\n}\n", "// b\nfunc c( {\n}\n"), [0; 0]);
}

#[test]
fn no_depth_overflows_the_stack() {
    let units = [
        "(",
        "[",
        "{",
        "({a:",
        "(a=",
        "!",
        "-",
        "&",
        "*",
        "a+",
        "a.",
        "a=",
        "a=>",
        "a?b:",
        "a<",
        "<a>",
        "`${",
        "|a|",
        "not ",
        "lambda:",
        "if(a);else ",
        "new ",
        "- ",
        "[)",
        "{)",
        "(]",
    ];
    for path in ["a.py", "a.rs", "a.js", "a.ts", "a.jsonc", "a.yaml", "a.toml", "a.xml", "a.c"] {
        for unit in units {
            // Brackets are parsed only to a depth of 2,000, and prefixes to any.
            let times = if ["!", "-", "&"].contains(&unit) { 10_000 } else { 1900 };

            let start = if path == "a.rs" { "const A: u8 = " } else { "" };
            let text = format!("{start}{}\n\"", unit.repeat(times));
            assert!(new_errors(path, "", &text).iter().all(|error| error.line <= 2));
        }
    }
}

#[test]
fn any_text_is_checked_and_keeps_its_errors_when_lines_are_added_above() {
    let mut random = fastrand::Rng::with_seed(2);
    let suffixes = Language::ALL.into_iter().filter_map(|it| it.spec().files.suffixes.first());
    for suffix in suffixes.chain(&["json", "yaml", "toml"]) {
        for _ in 0..150 {
            let (path, text) = (format!("a.{suffix}"), format!("\n{}", jumble(&mut random)));
            assert_eq!(new_errors(&path, &text, &format!("\n\n{text}")), [], "{path}: {text:?}");
        }
    }
}

#[test]
fn a_bracket_lost_inside_a_bash_condition_is_reported() {
    for condition in ["-n $(hg status)", "$mode =~ (vi|emacs)", "( -n $a || $(( 1 + 2 )) == 3 )"] {
        let script = format!("if [[ {condition} ]]; then\n  :\nfi\n");
        assert!(new_errors("a.sh", "", &script).is_empty(), "{script}");
        let damaged = script.replace(") ]]", " ]]");
        assert!(!new_errors("a.sh", &script, &damaged).is_empty(), "{damaged}");
    }
}
