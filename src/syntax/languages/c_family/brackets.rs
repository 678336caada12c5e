//! Guesses from indentation where half-typed code leaves a bracket open.

/// A token as far as brackets care.
#[derive(Clone, Copy, Debug)]
pub(super) struct Token {
    pub start: u32,
    pub end: u32,
    /// The byte of a punctuation mark, or one of the constants below.
    pub kind: u8,
    /// Line breaks since the previous token: 0, 1, or 2 if a blank line lies between.
    pub breaks: u8,
}

pub(super) const WORD: u8 = b'w';
pub(super) const LITERAL: u8 = b'0';

/// A closing bracket that belongs before the token at `index`, or at the end.
pub(super) struct Closer {
    pub index: usize,
    pub kind: u8,
}

pub(super) fn closer_of(kind: u8) -> Option<u8> {
    match kind {
        b'(' => Some(b')'),
        b'[' => Some(b']'),
        b'{' => Some(b'}'),
        _ => None,
    }
}

/// The closers that `tokens` lack, in order. A bracket is taken to end before the first line that
/// is indented no further than its own, but only while brackets of its kind outnumber their closers.
pub(super) fn missing_closers(text: &str, tokens: &[Token]) -> Vec<Closer> {
    let mut surplus = [0_isize; 256];
    for token in tokens {
        match closer_of(token.kind) {
            Some(closer) => surplus[usize::from(closer)] += 1,
            None => surplus[usize::from(token.kind)] -= 1,
        }
    }
    let mut closers = Vec::new();
    let mut open: Vec<Open> = Vec::new();
    let mut indent = 0;
    for (index, token) in tokens.iter().enumerate() {
        let is_closer = matches!(token.kind, b')' | b']' | b'}');
        let is_label = tokens.get(index + 1).is_some_and(|next| next.kind == b':');
        if token.breaks > 0 && !is_label {
            indent = indent_at(text, token.start);
        }
        while let Some(last) = open.last().filter(|last| surplus[usize::from(last.closer)] > 0) {
            let starts_line = token.breaks > 0 && !is_label;
            let has_ended = if is_closer {
                token.kind != last.closer || (starts_line && Some(indent) < last.indent)
            } else {
                starts_line && Some(indent) <= last.indent
            };
            if !has_ended {
                break;
            }
            surplus[usize::from(last.closer)] -= 1;
            closers.push(Closer { index, kind: last.closer });
            open.pop();
        }
        if let Some(closer) = closer_of(token.kind) {
            let is_flat = token.kind == b'{' && opens_namespace(text, &tokens[..index]);
            open.push(Open { closer, indent: (!is_flat).then_some(indent) });
        } else if let Some(closed) = open.pop_if(|last| last.closer == token.kind) {
            // The body after parameters on several lines is indented from their first line.
            indent = closed.indent.map_or(indent, |outer| outer.min(indent));
        }
    }
    closers.extend(open.iter().rev().map(|last| Closer { index: tokens.len(), kind: last.closer }));
    closers
}

struct Open {
    closer: u8,
    /// None where the contents need not be indented.
    indent: Option<usize>,
}

fn indent_at(text: &str, offset: u32) -> usize {
    let before = text.as_bytes()[..offset as usize].iter().rev();
    before
        .map_while(|byte| match byte {
            b' ' => Some(1),
            b'\t' => Some(4),
            _ => None,
        })
        .sum()
}

fn opens_namespace(text: &str, before: &[Token]) -> bool {
    (before.iter().rev().take(8))
        .take_while(|token| !matches!(token.kind, b';' | b'{' | b'}' | b')'))
        .any(|token| {
            matches!(
                text.get(token.start as usize..token.end as usize),
                Some("namespace" | "extern")
            )
        })
}
