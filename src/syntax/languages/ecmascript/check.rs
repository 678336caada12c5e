//! JavaScript and TypeScript are judged by Oxc's parser.

use oxc_allocator::Allocator;
use oxc_parser::{ParseOptions, Parser};
use oxc_span::SourceType;

use crate::syntax::Language;
use crate::syntax::check::{Check, Fault};
use crate::syntax::lexis::{Scan, TokenKind};

/// A few hundred megabytes, and several times what two megabytes of ordinary source need.
const MOST_REREAD: usize = 3_000_000;

pub const JAVASCRIPT: Check = Check { parser: Some(javascript), guesses: true, ..Check::BRACKETS };
pub const TYPESCRIPT: Check = Check { parser: Some(typescript), ..JAVASCRIPT };
pub const TSX: Check =
    Check { parser: Some(|_, text| parse(text, SourceType::tsx())), ..JAVASCRIPT };

/// Any JavaScript file may hold JSX.
fn javascript(_path: &str, text: &str) -> Option<Vec<Fault>> {
    parse(text, SourceType::jsx())
}

fn typescript(path: &str, text: &str) -> Option<Vec<Fault>> {
    let declares = SourceType::from_path(path).is_ok_and(SourceType::is_typescript_definition);
    parse(text, SourceType::ts().with_typescript_definition(declares))
}

/// A file is valid if it is so as a module or as a script. Oxc cannot read Flow's types.
fn parse(text: &str, language: SourceType) -> Option<Vec<Fault>> {
    if rereading(text, language) > MOST_REREAD {
        return None;
    }
    let faults = |language| {
        let allocator = Allocator::default();
        let options =
            ParseOptions { allow_return_outside_function: true, ..ParseOptions::default() };
        let parsed = Parser::new(&allocator, text, language).with_options(options).parse();
        let faults = parsed.diagnostics.errors().map(|error| {
            let label = error.labels.iter().find(|label| label.primary()).or(error.labels.first());
            Fault::at(label.map_or(0, |label| label.offset() as usize), &error.message)
        });
        (!parsed.is_flow_language).then(|| faults.collect::<Vec<_>>())
    };
    let as_module = faults(language.with_module(true))?;
    if as_module.is_empty() {
        return Some(as_module);
    }
    faults(language.with_unambiguous(true))
        .filter(|it| it.len() < as_module.len())
        .or(Some(as_module))
}

/// The most tokens that the parser may read again. It tries each `(` as an arrow function's and
/// each `<` as a list of types, and keeps the memory of every try.
fn rereading(text: &str, dialect: SourceType) -> usize {
    let language = if dialect.is_jsx() { Language::Tsx } else { Language::TypeScript };
    let (mut total, mut depth, mut outer, mut floor) = (0, 0_usize, Vec::new(), 0);
    for token in Scan::new(language, text).tokens() {
        match (token.kind, text.as_bytes()[token.bytes.start]) {
            (TokenKind::Open, bracket) => {
                outer.push((depth, floor));
                depth += usize::from(bracket == b'(');
                floor = depth;
            }
            (TokenKind::Close, _) => (depth, floor) = outer.pop().unwrap_or_default(),
            (TokenKind::Punctuation, b'<') => depth += 1,
            (TokenKind::Punctuation, b'>') => depth = floor.max(depth.saturating_sub(1)),
            (TokenKind::Punctuation, b';') => depth = floor,
            _ => {}
        }
        total += depth;
    }
    total
}
