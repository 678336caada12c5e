use crate::syntax::Language;
use crate::syntax::tests::outline;

#[test]
fn kotlin_bodies_on_one_line_keep_their_definitions() {
    let cases = [
        (
            "class D { companion object { fun mk() {} } }",
            "1-1 class D\n  1-1 object D.Companion\n    1-1 method D.Companion.mk\n",
        ),
        (
            "class G\n@Inject\nconstructor(a: Int) {\n  fun f() {}\n}\ninterface S { object X }\n",
            "1-5 class G\n  4-4 method G.f\n6-6 interface S\n  6-6 object S.X\n",
        ),
        ("enum class E { A, B }", "1-1 enum E\n  1-1 variant E.A\n  1-1 variant E.B\n"),
        ("class C { }", "1-1 class C\n"),
    ];
    for (text, expected) in cases {
        assert_eq!(outline(Language::Kotlin, text), expected, "{text}");
    }
}
