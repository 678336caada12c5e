//! Tokens with their brackets paired, and what can be told of a word without a preprocessor.

use super::brackets::{Token, WORD, closer_of, missing_closers};
use super::lexer::SCOPE;

/// Bounds the search for the `>` of a `<`, which may be a comparison.
const MAX_TEMPLATE_TOKENS: usize = 512;

pub(super) struct PairedTokens<'a> {
    pub text: &'a str,
    pub tokens: Vec<Token>,
    pub is_cpp: bool,
    /// For each token, the last of the group that it opens, or else itself.
    lasts: Vec<u32>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Word {
    /// Says nothing of the type or the name: `static`, `const`.
    Qualifier,
    /// Names a type: `int`, or `typeof` with its group.
    Primitive,
    /// `struct` and its like.
    Tag,
    /// Takes a group that holds no parameters: `__attribute__`, `noexcept`.
    Attribute,
    /// Spelled as macros are: `EXPORT`, `__init`.
    MacroLike,
    Plain,
}

impl<'a> PairedTokens<'a> {
    pub fn new(text: &'a str, mut tokens: Vec<Token>, is_cpp: bool) -> Self {
        let (mut lasts, is_closed) = pair(&tokens);
        if !is_closed {
            tokens = close_brackets(text, &tokens);
            lasts = pair(&tokens).0;
        }
        Self { text, tokens, is_cpp, lasts }
    }

    /// Zero past the end.
    pub fn kind(&self, index: usize) -> u8 {
        self.tokens.get(index).map_or(0, |token| token.kind)
    }

    /// Empty unless the token is a word.
    pub fn word(&self, index: usize) -> &'a str {
        match self.tokens.get(index) {
            Some(token) if token.kind == WORD => {
                &self.text[token.start as usize..token.end as usize]
            }
            _ => "",
        }
    }

    pub fn breaks(&self, index: usize) -> u8 {
        self.tokens.get(index).map_or(0, |token| token.breaks)
    }

    pub fn last(&self, index: usize) -> usize {
        self.lasts.get(index).map_or(index, |last| *last as usize)
    }

    /// The token after this one, or after the group that it opens.
    pub fn next(&self, index: usize) -> usize {
        self.last(index) + 1
    }

    /// The tokens directly inside the group that `open` opens.
    pub fn inside(&self, open: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(open + 1), |index| Some(self.next(*index)))
            .take_while(move |index| *index < self.last(open))
    }

    /// Makes `<` open a group if it starts template arguments.
    pub fn pair_angle(&mut self, open: usize) {
        let mut depth = 0;
        let mut index = open;
        for _ in 0..MAX_TEMPLATE_TOKENS {
            match self.kind(index) {
                b'<' if self.kind(index - 1) == WORD
                    && !matches!(self.kind(index + 1), b'<' | b'=') =>
                {
                    depth += 1
                }
                b'>' if depth == 1 => return self.lasts[open] = index as u32,
                b'>' => depth -= 1,
                0 | b';' | b'}' | b')' => return,
                _ => {}
            }
            if depth == 0 {
                return;
            }
            index = self.next(index);
        }
    }

    pub fn class(&self, index: usize) -> Option<Word> {
        Some(match self.word(index) {
            "" => return None,
            "static" | "const" | "inline" | "extern" | "typedef" | "volatile" | "register"
            | "restrict" | "constexpr" | "thread_local" | "_Thread_local" | "_Noreturn"
            | "__inline" | "__inline__" | "__restrict" | "__extension__" => Word::Qualifier,
            "virtual" | "explicit" | "friend" | "mutable" | "typename" | "consteval"
            | "constinit" | "override" | "final" | "export"
                if self.is_cpp =>
            {
                Word::Qualifier
            }
            "void" | "char" | "short" | "int" | "long" | "float" | "double" | "signed"
            | "unsigned" | "auto" | "typeof" | "__typeof" | "__typeof__" | "decltype"
            | "_Atomic" => Word::Primitive,
            "struct" | "union" | "enum" => Word::Tag,
            "class" if self.is_cpp => Word::Tag,
            "__attribute__" | "__attribute" | "__declspec" | "alignas" | "_Alignas" | "asm"
            | "__asm" | "__asm__" | "_Pragma" | "static_assert" | "_Static_assert" => {
                Word::Attribute
            }
            "noexcept" | "throw" | "template" | "requires" | "try" | "catch" if self.is_cpp => {
                Word::Attribute
            }
            word if word.starts_with("__") || is_shouted(word) => Word::MacroLike,
            _ => Word::Plain,
        })
    }

    pub fn is_name(&self, index: usize) -> bool {
        matches!(self.class(index), Some(Word::Plain | Word::MacroLike))
    }

    /// Whether a group reads as `(void)` or `(T name)` rather than as a macro's arguments.
    pub fn has_parameters(&self, open: usize) -> bool {
        self.last(open) == open + 1
            || self.inside(open).any(|index| {
                self.class(index) == Some(Word::Primitive)
                    || (self.kind(index) == WORD
                        && matches!(self.kind(index + 1), WORD | b'*' | b'&' | SCOPE))
            })
    }
}

pub(super) fn is_shouted(word: &str) -> bool {
    word.len() > 1 && !word.bytes().any(|byte| byte.is_ascii_lowercase() || !byte.is_ascii())
}

/// Each token's last, and whether every bracket was closed. A stray closer is ignored.
fn pair(tokens: &[Token]) -> (Vec<u32>, bool) {
    let mut lasts: Vec<u32> = (0..tokens.len() as u32).collect();
    let mut open: Vec<(usize, u8)> = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        if let Some(closer) = closer_of(token.kind) {
            open.push((index, closer));
        } else if let Some((opener, _)) = open.pop_if(|(_, closer)| *closer == token.kind) {
            lasts[opener] = index as u32;
        }
    }
    (lasts, open.is_empty())
}

fn close_brackets(text: &str, tokens: &[Token]) -> Vec<Token> {
    let mut closed = Vec::with_capacity(tokens.len());
    let mut copied = 0;
    for closer in missing_closers(text, tokens) {
        closed.extend_from_slice(&tokens[copied..closer.index]);
        copied = closer.index;
        let end = tokens[copied - 1].end;
        // The `;` keeps what was half typed apart from the next declaration.
        closed.extend([closer.kind, b';'].map(|kind| Token { start: end, end, kind, breaks: 0 }));
    }
    closed.extend_from_slice(&tokens[copied..]);
    closed
}
