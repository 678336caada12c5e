use crate::syntax::Language;
use crate::syntax::tests::outline;

#[test]
fn javascript_functions_are_found_however_they_are_assigned() {
    let cases = [
        ("const p = (() => 1)", "1-1 function p\n"),
        ("const v = (() => 1)()", "1-1 variable v\n"),
        ("exports.a = exports.b = () => {}", "1-1 function a\n  1-1 function b\n"),
        ("F.a = F.b = F.c = () => {}", "1-1 method F.a\n  1-1 method F.b\n    1-1 method F.c\n"),
        (
            "F.prototype = {\n  m: function() {},\n  size: 1,\n  n() {},\n  o: () => 1\n}",
            "2-2 method F.m\n4-4 method F.n\n5-5 method F.o\n",
        ),
    ];
    for language in [Language::JavaScript, Language::TypeScript] {
        for (text, expected) in cases {
            assert_eq!(outline(language, text), expected, "{language:?}: {text}");
        }
    }
}

#[test]
fn wrapped_destructured_and_assigned_names_are_definitions() {
    let cases = [
        ("export const a = guard(async () => {})", "1-1 function a\n"),
        ("const a = memo(forwardRef(() => 1))", "1-1 function a\n"),
        ("const a = thunk('a/load', async () => {})", "1-1 function a\n"),
        ("exports.a = guard(async () => {})", "1-1 function a\n"),
        ("const a = rows.map(row => 1)", "1-1 variable a\n"),
        ("const a = computed(() => 1)", "1-1 variable a\n"),
        ("class A { b = debounce(() => 1) }", "1-1 class A\n  1-1 method A.b\n"),
        (
            "export const { a, b: c, d = e, f: { g }, ...h } = x",
            "1-1 variable a\n1-1 variable c\n1-1 variable d\n1-1 variable g\n1-1 variable h\n",
        ),
        ("export const [a, b = c] = x", "1-1 variable a\n1-1 variable b\n"),
        ("const { a } = require('a')", ""),
    ];
    for language in [Language::JavaScript, Language::TypeScript] {
        for (text, expected) in cases {
            assert_eq!(outline(language, text), expected, "{language:?}: {text}");
        }
    }
}

#[test]
fn an_assignment_to_this_is_a_field_of_the_type_that_this_means() {
    let text = "class A {\n  constructor() {\n    this.a = 1;\n    this.m = this.m.bind(this);\n    \
        on(() => { this.b = 1 });\n    on(function () { this.no = 1 });\n  }\n  m() { this.a = 2 }\n}\n\
        function B() { this.c = 1 }\nconst options = { m() { this.no = 1 } };\n";
    let outline = outline(Language::JavaScript, text);
    let fields: Vec<&str> =
        outline.lines().filter(|it| it.contains("field")).map(str::trim).collect();
    assert_eq!(fields, ["3-3 field A.a", "5-5 field A.b", "10-10 field B.c"]);
}

#[test]
fn call_signatures_without_semicolons_invent_no_methods() {
    let text = "interface F {\n  <A>(a: A): [A]\n\n  // Two.\n  <\n    A,\n  >(a: A): [A]\n}\n\
        class B {\n  m = () => {\n    if (x) {\n    }\n    return (1)\n  }\n}\n";
    assert_eq!(
        outline(Language::TypeScript, text),
        "1-8 interface F\n9-15 class B\n  10-14 method B.m\n"
    );
}
