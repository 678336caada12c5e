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
