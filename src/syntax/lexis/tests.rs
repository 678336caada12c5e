use super::{Context, Scan, TokenKind, lines_in_strings};
use crate::syntax::Language::{self, *};

/// `marked` has each string between ‹ and ›, each comment between « and », and text between ⟨ and ⟩.
#[track_caller]
fn check(language: Language, marked: &str) {
    for marked in [marked.to_owned(), marked.replace('\n', "\r\n")] {
        let text = marked.replace(['‹', '›', '«', '»', '⟨', '⟩'], "");
        let (scan, mut found) = (Scan::new(language, &text), text.clone());
        for passage in scan.passages().iter().rev() {
            let (open, close) = match passage.context {
                Context::String => ('‹', '›'),
                Context::Comment => ('«', '»'),
                Context::Text | Context::Code => ('⟨', '⟩'),
            };
            found.insert(passage.bytes.end, close);
            found.insert(passage.bytes.start, open);
        }
        assert_eq!(found, marked);
        assert_eq!(scan.unclosed(), [], "{marked}");
    }
}

#[test]
fn python_strings_hold_code_only_with_a_prefix() {
    check(Python, "a = ‹'#{b}'› «# it's»\n‹rb'\\''› if‹\"\"\"a\n\"b\" \"\"\"›");
    check(Python, r#"‹f"{{a}} {›b[‹"c"›]‹:#>{›width‹}x} \N{DASH} \{›d‹}"›"#);
    check(Python, "\u{feff}‹'a\\\nb'›");
}

#[test]
fn rust_tells_characters_from_lifetimes() {
    check(
        Rust,
        r##"fn f<'a>(b: &'a u8) { [‹'"'›, ‹'\''›, ‹b'{'›, ‹'é'›, ‹'\u{1F600}'›]; 'x: loop {} }"##,
    );
    check(Rust, r###"‹r#"a"b"#› «/* a /* b */ c */» ‹br"\"› r#type"###);
    check(Rust, "#![allow(a)]");
}

#[test]
fn javascript_tells_values_from_operators() {
    check(JavaScript, r#"a / b / c; x = ‹/[/"]\//g›; if (a) ‹/'/›.test(b); f(a) / 2; i++ / 2"#);
    check(JavaScript, "‹`a ${›{ b: ‹`${›c‹}`› }.b «/* } */»‹} d`›; return «/* a */» ‹/b/›");
    check(JavaScript, "a = <p b=‹\"\\\"› {...c}>⟨it's // here⟩ {d < e && <B />}</p>; f(a <b)");
    check(Tsx, "const f = <T,>(a: T) => <L<T> b={‹'>'›}>⟨(a)⟩</L>; type F = <T>(a: T) => ‹'b'›");
    check(TypeScript, "a = <T>b; c = d! / 2 + ‹'/'›");
}

#[test]
fn c_directives_and_raw_strings() {
    check(C, "#include ‹<a//b.h>›\n#error ⟨don't⟩\n«// a \\\nb»\nc = ‹'\"'› + 1'000'000;");
    check(Cpp, r#"‹R"x(a)" b)x"› ‹L'a'› ‹u8"b"›"#);
    check(CSharp, "#region⟨ it's⟩\n‹@\"a\\\"\"b\"› ‹$\"{{ {›a‹:#,0} {›(b ? c : d)‹}\"›");
    check(CSharp, r#"‹$$"""{a} "" {{›b‹}}"""›"#);
}

#[test]
fn jvm_and_swift_strings() {
    check(Java, "‹\"\"\"\n\\\"\"\" a\"\"\"› ‹'\"'›");
    check(Go, "‹`a\\`› ‹'`'›");
    check(Kotlin, r#"fun `it's`() = ‹"$›a‹ ${›b(‹"}"›)‹} $"› + ‹"""a\""""› + ‹$$"$a $$›b‹"›"#);
    check(Scala, r#"s‹"$›a‹ $$b"› ‹"$c"› 'symbol ‹'"'›; val d = <a>⟨it's⟩</a>; e <f"#);
    check(Swift, r###"‹"a \(›b(‹")"›)‹)"› ‹#"\(c) " \#(›d‹)"#›; e = ‹/"a/›; f(1, /) / 2"###);
}

#[test]
fn ruby_tells_literals_from_operators() {
    check(Ruby, "a = ‹%w[b [c] ']› + d % (e) + f /2\n$' + ‹?\"› + (g ? h : i); puts ‹/#{›j‹}'/i›");
    check(Ruby, "f(‹<<~A›, ‹<<-'B'›) «# c»\n‹  it's #{›d‹}\n  A›\n‹#{e}\n B›\nclass <<self; a <<b");
    check(Ruby, "«=begin\nit's\n=end»\ndef /(a) = b.reduce(:/)\n⟨__END__\nit's⟩");
}

#[test]
fn php_is_set_in_text() {
    check(
        Php,
        "⟨it's <?php⟩ #[A] ‹\"$›a‹->›b‹ {›$c[‹'d'›]‹}\"› «// e »⟨?> \" <?=⟩ f(‹<<<'A'\n$g\n A›);",
    );
    check(Php, "function a() { return ‹'<?xml'›; }");
}

#[test]
fn shell_quoting() {
    check(Bash, "«#!/bin/sh»\necho $# a#b ‹${#›c‹%)}› ‹\\'› ‹$'\\''› ‹'\\'› $((1<<d)) «# it's»");
    check(Bash, "cat ‹<<-A› ‹<<'B'›\n‹it's $›a‹\n\tA›\n‹$(b\nB›\ncat <<<c");
    check(Bash, r#"‹"$(›case $a in b) c ‹")"›;; esac‹) ${›d‹:-"}"} `›e‹`"›"#);
}

#[test]
fn words_follow_the_language() {
    let words = |language, text: &'static str| -> Vec<&str> {
        let scan = Scan::new(language, text);
        scan.tokens().filter(|it| it.kind == TokenKind::Word).map(|it| &text[it.bytes]).collect()
    };
    assert_eq!(
        words(Ruby, "save! valid? a!=b 1.5e3 größe"),
        ["save!", "valid?", "a", "b", "größe"]
    );
    assert_eq!(words(JavaScript, "name$ $a a?b:c!"), ["name$", "$a", "a", "b", "c"]);
    assert_eq!(words(Bash, "my-task $a-b"), ["my-task", "a", "b"]);
    assert_eq!(words(Kotlin, "fun `a (b`()"), ["fun", "`a (b`"]);

    let is_whole = |language: Language, text: &str| {
        let start = text.find("ship").unwrap();
        language.lexis().is_whole_word(text, start..start + 4)
    };
    assert!(is_whole(Rust, "ship!") && is_whole(Ruby, "ship!=a") && is_whole(Php, "“$ship”"));
    assert!(is_whole(Bash, "$ship-a") && is_whole(Bash, "--ship") && is_whole(Go, "a-ship"));
    assert!(!is_whole(Ruby, "ship!") && !is_whole(JavaScript, "ship$") && !is_whole(Go, "éship"));
    assert!(!is_whole(Bash, "a-ship") && !is_whole(Bash, "ship-a"));

    assert!(Ruby.lexis().is_name("valid?") && !Python.lexis().is_name("valid?"));
    assert!(["", "1a", "a b", "a.b"].iter().all(|word| !Java.lexis().is_name(word)));
    assert!(Php.lexis().is_keyword("CLASS") && !Java.lexis().is_keyword("CLASS"));
    assert!(Cpp.lexis().is_keyword("class") && !C.lexis().is_keyword("class"));
}

#[test]
fn lines_in_strings_leave_out_docstrings() {
    let python = "def f():\n    '''A\n    b'''\n    c = '''d\n    e'''\n    g(\n'''\n''',\n)\n";
    assert_eq!(lines_in_strings(Python, python), [4, 7]);
    assert_eq!(lines_in_strings(Ruby, "a = <<B\n#{c}\nd\nB\n'e'\n"), [1, 2, 3]);
}

/// Pieces that open and close things in one language or another.
pub(in crate::syntax) fn jumble(random: &mut fastrand::Rng) -> String {
    const PIECES: &str = "\" ' ` \"\"\" ''' \\ / // /* */ # #{ ${ $( $ $$ { } ( ) [ ] [[ ]] < > </ /> \
        << <<~A <<A <<<A A r f R e @ ? % %w ~s : ; ;; , = + . -- é 😀 \u{feff} 1 <?php ?> <# #> \
        =begin #if #else #endif #define case in esac if do end def try while return";
    let pieces: Vec<&str> = PIECES.split(' ').chain([" ", " ", "\n", "\n", "\r\n"]).collect();
    (0..random.usize(..24)).map(|_| pieces[random.usize(..pieces.len())]).collect()
}

#[test]
fn tokens_of_any_text_are_in_order_and_leave_only_blanks() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..3000 {
        let text = jumble(&mut random);
        for language in Language::ALL {
            let mut end = super::after_mark(&text);
            for token in Scan::new(language, &text).tokens() {
                let gap = text.get(end..token.bytes.start);
                assert!(gap.is_some_and(|gap| gap.trim().is_empty()), "{language:?} {text:?}");
                assert!(text.get(token.bytes.clone()).is_some_and(|it| !it.is_empty()), "{text:?}");
                end = token.bytes.end;
            }
            assert!(text[end..].trim().is_empty(), "{language:?} {text:?}");
        }
    }
}
