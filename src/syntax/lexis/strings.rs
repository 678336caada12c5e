//! Which lines of a piece of code are the contents of a string.

use super::{Scan, Token, TokenKind};
use crate::syntax::Language;
use crate::text::Lines;

/// The lines, counted from 0, that start inside a string, where indentation is part of the value.
/// Docstrings are not among them: they are indented with their code.
pub fn lines_in_strings(language: Language, code: &str) -> Vec<usize> {
    let (scan, lines) = (Scan::new(language, code), Lines::new(code));
    let tokens: Vec<Token> = scan.tokens().filter(|it| it.kind != TokenKind::Comment).collect();
    let (mut starts, mut depth) = (scan.heredoc_starts.clone(), 0_usize);
    for (index, Token { kind, bytes }) in tokens.iter().enumerate() {
        match kind {
            TokenKind::Open => depth += 1,
            TokenKind::Close => depth = depth.saturating_sub(1),
            TokenKind::String
                if scan.lexis.has_docstrings
                    && depth == 0
                    && has_own_lines(code, &tokens, index) => {}
            TokenKind::String => {
                let breaks = memchr::memchr_iter(b'\n', code[bytes.clone()].as_bytes());
                starts.extend(breaks.map(|at| bytes.start + at + 1));
            }
            _ => {}
        }
    }
    starts.sort_unstable();
    starts.retain(|start| *start < code.len());
    starts.into_iter().map(|start| lines.number_at(start) as usize - 1).collect()
}

fn has_own_lines(code: &str, tokens: &[Token], index: usize) -> bool {
    let are_apart = |pair: &[Token]| {
        code[pair[0].bytes.end..pair[1].bytes.start].contains('\n')
            && &code[pair[0].bytes.clone()] != "\\"
    };
    tokens[index.saturating_sub(1)..tokens.len().min(index + 2)].windows(2).all(are_apart)
}
