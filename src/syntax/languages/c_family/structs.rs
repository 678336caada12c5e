//! Finds a struct that only C++ allows: one with a base type, a function or a default value.

use super::brackets::{Token, WORD};
use super::lexer;

pub fn has_cpp_struct(text: &str) -> bool {
    if !text.contains("struct") {
        return false;
    }
    let (tokens, _) = lexer::lex(text);
    let header = Header { text, tokens };
    // For each open bracket, the name of the struct whose body it starts.
    let mut open: Vec<Option<&str>> = Vec::new();
    for at in 0..header.tokens.len() {
        let name = (at >= 2 && header.word(at - 2) == "struct").then(|| header.word(at - 1));
        let is_cpp = match (header.kind(at), open.last()) {
            (b':', _) if name.is_some_and(|name| !name.is_empty()) => header.kind(at + 1) == WORD,
            (b'=', Some(Some(_))) => true,
            (b'(', Some(Some(owner))) => header.is_function(at, owner),
            _ => false,
        };
        match header.kind(at) {
            _ if is_cpp => return true,
            b'{' => open.push(name),
            b'(' | b'[' => open.push(None),
            b'}' | b')' | b']' => drop(open.pop()),
            _ => {}
        }
    }
    false
}

struct Header<'a> {
    text: &'a str,
    tokens: Vec<Token>,
}

impl Header<'_> {
    fn kind(&self, at: usize) -> u8 {
        self.tokens.get(at).map_or(0, |token| token.kind)
    }

    fn word(&self, at: usize) -> &str {
        let token = self.tokens.get(at).filter(|token| token.kind == WORD);
        token.and_then(|it| self.text.get(it.start as usize..it.end as usize)).unwrap_or_default()
    }

    /// Whether the `(` at `open` starts a member function's parameters. In C it would belong to a
    /// function pointer, a macro or an attribute.
    fn is_function(&self, open: usize, owner: &str) -> bool {
        const MAX_PARAMETER_TOKENS: usize = 200;
        let name = self.word(open - 1);
        let Some(close) = (open..open + MAX_PARAMETER_TOKENS).find(|at| self.kind(*at) == b')')
        else {
            return false;
        };
        let has_type = matches!(self.kind(open - 2), WORD | b'*' | b'&' | b'>' | b'~');
        let is_declared = self.kind(close + 1) == b';'
            && (name == owner || (has_type && name.contains(char::is_lowercase)))
            && !name.starts_with('_')
            && self.kind(open + 1) != b'*';
        let has_body = self.kind(close + 1) == b'{'
            && (has_type || name == owner)
            && !matches!(self.word(open - 2), "struct" | "union" | "enum");
        is_declared
            || has_body
            || matches!(self.word(close + 1), "noexcept" | "override")
            || (self.word(close + 1) == "const" && matches!(self.kind(close + 2), b';' | b'{'))
            || (name == owner && self.kind(close + 1) == b':')
    }
}
