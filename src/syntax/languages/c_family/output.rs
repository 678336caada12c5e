//! How the skeleton's pieces are spelled.

use std::ops::Range;

use super::brackets::WORD;
use super::declarator::{Declarator, DeclaratorShape, is_operator};
use super::lexer::SCOPE;
use super::skeleton::Writer;

impl Writer<'_> {
    /// Any type will do, and a keyword leaves the parser nothing to guess. A destructor or a
    /// conversion has none, so `explicit` marks its start.
    pub fn write_type(&mut self, start: usize, declarator: &Declarator) {
        let source = &self.source;
        let is_conversion = |at| {
            is_operator(source, at)
                && matches!(source.kind(at + 1), WORD | SCOPE)
                && !matches!(source.word(at + 1), "new" | "delete" | "co_await")
        };
        let has_none = source.is_cpp
            && declarator.name.clone().any(|at| {
                is_conversion(at) || (source.kind(at) == b'~' && source.kind(at + 1) == WORD)
            });
        self.write(if has_none { "explicit " } else { "int " }, start..start + 1);
    }

    pub fn write_declarators(&mut self, declarators: &[Declarator], end: usize) {
        for (index, declarator) in declarators.iter().enumerate() {
            if index > 0 {
                self.out.pad(',');
            }
            self.write_declarator(declarator);
        }
        self.write(";", end - 1..end);
    }

    pub fn write_declarator(&mut self, Declarator { name, shape }: &Declarator) {
        if *shape == DeclaratorShape::Test {
            if self.source.is_cpp {
                self.copy(name.start);
                self.write("::", name.start..name.start + 1);
            }
            self.copy(name.end - 1);
        } else {
            self.copy_name(name.clone());
        }
        if *shape != DeclaratorShape::Value {
            self.out.pad('(');
            self.out.pad(')');
        }
    }

    /// Copies a name without its template arguments.
    pub fn copy_name(&mut self, name: Range<usize>) {
        let mut at = name.start;
        while at < name.end {
            if is_operator(&self.source, at) {
                let bytes = self.bytes(at..name.end);
                return self
                    .out
                    .push(self.source.text.get(bytes.clone()).unwrap_or_default(), bytes);
            }
            if self.source.kind(at) != b'<' {
                self.copy(at);
            }
            at = self.source.next(at);
        }
    }

    pub fn copy(&mut self, token: usize) {
        let bytes = self.bytes(token..token + 1);
        self.out.push(self.source.text.get(bytes.clone()).unwrap_or_default(), bytes);
    }

    /// Writes `text` in place of the `tokens`.
    pub fn write(&mut self, text: &str, tokens: Range<usize>) {
        self.out.push(text, self.bytes(tokens));
    }

    fn bytes(&self, tokens: Range<usize>) -> Range<usize> {
        let all = &self.source.tokens;
        all[tokens.start].start as usize..all[tokens.end - 1].end as usize
    }
}
