//! Rust is judged by rust-analyzer's parser.

use ra_ap_parser::{Edition, LexedStr, StrStep, TopEntryPoint};

use crate::syntax::check::{Check, Fault};

pub const CHECK: Check = Check { parser: Some(parse), ..Check::BRACKETS };

/// A file does not say which edition it is in, and one that is read by `include!` may hold just an
/// expression.
fn parse(_path: &str, text: &str) -> Option<Vec<Fault>> {
    let found = faults(text, Edition::Edition2024, TopEntryPoint::SourceFile);
    let other_readings = [
        (Edition::Edition2021, TopEntryPoint::SourceFile),
        (Edition::Edition2015, TopEntryPoint::SourceFile),
        (Edition::Edition2024, TopEntryPoint::Expr),
    ];
    let is_valid = found.is_empty()
        || other_readings
            .into_iter()
            .any(|(edition, entry)| faults(text, edition, entry).is_empty());
    Some(if is_valid { Vec::new() } else { found })
}

fn faults(text: &str, edition: Edition, entry: TopEntryPoint) -> Vec<Fault> {
    let code = text.trim_start_matches('\u{feff}');
    let (mark, lexed) = (text.len() - code.len(), LexedStr::new(edition, code));
    let mut faults: Vec<_> = lexed
        .errors()
        .map(|(token, message)| Fault::at(mark + lexed.text_start(token), message))
        .collect();
    lexed.intersperse_trivia(&entry.parse(&lexed.to_input(edition)), &mut |step| match step {
        StrStep::Error { msg, pos } => faults.push(Fault::at(mark + pos, in_symbols(msg))),
        // What follows an expression is wrapped in this node, with no message.
        StrStep::Enter { kind: ra_ap_parser::SyntaxKind::ERROR }
            if matches!(entry, TopEntryPoint::Expr) =>
        {
            faults.push(Fault::at(0, "more than an expression"))
        }
        _ => {}
    });
    faults
}

/// The parser names tokens as in `expected R_CURLY`.
fn in_symbols(message: &str) -> String {
    const NAMES: [(&str, &str); 12] = [
        ("SEMICOLON", "`;`"),
        ("COLON", "`:`"),
        ("COMMA", "`,`"),
        ("L_PAREN", "`(`"),
        ("R_PAREN", "`)`"),
        ("L_BRACK", "`[`"),
        ("R_BRACK", "`]`"),
        ("L_CURLY", "`{`"),
        ("R_CURLY", "`}`"),
        ("R_ANGLE", "`>`"),
        ("FAT_ARROW", "`=>`"),
        ("EQ", "`=`"),
    ];
    let symbol = |word| NAMES.iter().find(|(name, _)| *name == word).map_or(word, |it| it.1);
    message.split(' ').map(symbol).collect::<Vec<_>>().join(" ")
}
