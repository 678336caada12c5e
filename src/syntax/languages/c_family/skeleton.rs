//! Rewrites C or C++ as bare declarations: no bodies, parameters, initialisers or macros.

use std::ops::Range;

use super::brackets::{LITERAL, WORD};
use super::declarator::{
    self, Declarator, DeclaratorShape, Surroundings, is_operator, operator_end,
};
use super::lexer::SCOPE;
use super::source::{PairedTokens, Word, is_shouted};
use crate::syntax::rewritten::Rewritten;

/// Bounds the look-ahead for the body of an old-style function, or for the `{` of a type.
const MAX_HEAD_TOKENS: usize = 256;

pub(super) fn skeleton(source: PairedTokens) -> Rewritten {
    let mut writer =
        Writer { source, out: Rewritten::default(), blocks: Vec::new(), units: Vec::new() };
    let mut at = 0;
    loop {
        let limit = writer.limit();
        if writer.blocks.is_empty() && !writer.out.text().is_empty() {
            // A parse that is cut short resumes at the start of a line.
            writer.out.end_line();
        }
        at = match writer.blocks.last() {
            None if at >= limit => return writer.out,
            Some(_) if at >= limit => writer.close_block(),
            Some(Block { kind: BlockKind::Function, .. }) => writer.local_type(at),
            _ => writer.statement(at),
        };
    }
}

pub(super) struct Writer<'a> {
    pub source: PairedTokens<'a>,
    pub out: Rewritten,
    blocks: Vec<Block<'a>>,
    /// The current statement's tokens outside brackets, a group standing as its opener.
    units: Vec<usize>,
}

struct Block<'a> {
    kind: BlockKind<'a>,
    close: usize,
}

enum BlockKind<'a> {
    Namespace,
    Type { name: &'a str, is_typedef: bool },
    Function,
}

impl<'a> Writer<'a> {
    fn limit(&self) -> usize {
        self.blocks.last().map_or(self.source.tokens.len(), |block| block.close)
    }

    /// Writes the statement at `start`, or opens its block. Returns the token to go on from.
    fn statement(&mut self, start: usize) -> usize {
        if let Some(next) = self.skip_noise(start) {
            return next;
        }
        let end = self.gather(start);
        let source = &self.source;
        if source.kind(end) == b'{' && end < self.limit() {
            return self.open_block(start, end);
        }
        let keyword = self.units.iter().position(|unit| {
            source.is_cpp
                && matches!(source.word(*unit), "using" | "concept" | "namespace" | "friend")
        });
        if let Some(keyword) = keyword.map(|at| self.units[at]) {
            let is_alias = source.is_name(keyword + 1)
                && self.units.iter().any(|unit| source.kind(*unit) == b'=');
            if is_alias && matches!(source.word(keyword), "using" | "concept") {
                self.write("using ", start..start + 1);
                self.copy(keyword + 1);
                self.write("=int;", end - 1..end);
            }
        } else if let Some(open) = self.old_style_body(end) {
            return self.open_function(start, open);
        } else {
            self.declaration(start, end);
        }
        end.max(start + 1)
    }

    /// Steps over what precedes a declaration without belonging to it.
    fn skip_noise(&self, at: usize) -> Option<usize> {
        let source = &self.source;
        let word = source.word(at);
        if word.is_empty() {
            return (!matches!(source.kind(at), b'~' | b'[' | SCOPE)).then(|| source.next(at));
        }
        if source.is_cpp
            && matches!(word, "public" | "private" | "protected" | "signals" | "Q_SIGNALS")
        {
            return (at + 1..at + 3).find(|colon| source.kind(*colon) == b':');
        }
        if word == "extern" && source.kind(at + 1) == LITERAL && source.kind(at + 2) == b'{' {
            return Some(at + 3);
        }
        // A macro on a line of its own, without `;`.
        let is_call = source.kind(at + 1) == b'(';
        let next = if is_call { source.next(at + 1) } else { at + 1 };
        if source.breaks(next) == 0
            || !matches!(source.kind(next), WORD | b'~')
            || !source.is_name(at)
        {
            return None;
        }
        let has = |parts: &[&str]| parts.iter().any(|part| word.contains(part));
        let is_separate = if is_call {
            let is_attribute = word.starts_with("__") || has(&["DEPRECATE", "ATTR", "API"]);
            let is_return_type = source.class(next) == Some(Word::Plain)
                && source.kind(next + 1) == b'('
                && self.class_name() != Some(source.word(next));
            !is_attribute && !is_return_type && self.class_name() != Some(word)
        } else {
            has(&["BEGIN", "_END", "Q_OBJECT"]) && is_shouted(word)
                || matches!(source.word(next), "namespace" | "public" | "private" | "protected")
        };
        is_separate.then_some(next)
    }

    /// Collects units up to a body's `{`, or past the `;`, and returns where that is.
    fn gather(&mut self, start: usize) -> usize {
        self.units.clear();
        let limit = self.limit();
        let source = &mut self.source;
        let (mut in_initialiser, mut has_group, mut in_member_list) = (false, false, false);
        let mut at = start;
        while at < limit {
            match source.kind(at) {
                b';' => return at + 1,
                b'}' => break,
                // A blank line ends a half-typed declaration, or a macro.
                WORD if at > start
                    && source.breaks(at) > 1
                    && !matches!(source.kind(at - 1), b',' | b'>' | b'*') =>
                {
                    break;
                }
                WORD if is_operator(source, at) => {
                    self.units.push(at);
                    at = operator_end(source, at).min(limit);
                    continue;
                }
                b'{' if in_initialiser
                    || (in_member_list && matches!(source.kind(at - 1), WORD | b'>')) => {}
                b'{' => break,
                b'=' => in_initialiser = true,
                b',' => in_initialiser = false,
                b'(' => {
                    has_group |= !self
                        .units
                        .iter()
                        .take(8)
                        .any(|unit| source.class(*unit) == Some(Word::Tag))
                }
                b':' => in_member_list = has_group,
                b'<' if source.is_cpp => source.pair_angle(at),
                _ => {}
            }
            self.units.push(at);
            at = source.next(at);
        }
        at.min(limit)
    }

    fn open_block(&mut self, start: usize, open: usize) -> usize {
        let source = &self.source;
        let close = source.last(open);
        if let Some(at) =
            self.units.iter().position(|unit| source.is_cpp && source.word(*unit) == "namespace")
        {
            let first = self.units[at] + 1;
            let length = (first..open)
                .take_while(|index| {
                    source.kind(*index) == SCOPE
                        || (source.kind(*index) == WORD
                            && (*index == first || source.kind(index - 1) == SCOPE))
                })
                .count();
            self.write("namespace ", start..start + 1);
            self.copy_name(first..first + length);
            self.write("{", open..open + 1);
            self.blocks.push(Block { kind: BlockKind::Namespace, close });
            return open + 1;
        }
        match self.type_head() {
            Some((tag, name)) => self.open_type(start, tag, name, open),
            None => self.open_function(start, open),
        }
    }

    /// The keyword and name in `struct EXPORT Name<T> final : Base`, if the units are such a head.
    fn type_head(&self) -> Option<(usize, Range<usize>)> {
        let source = &self.source;
        let at = self.units.iter().position(|unit| source.class(*unit) == Some(Word::Tag))?;
        let tag = self.units[at];
        let mut name = tag..tag;
        for &unit in self.units[at + 1..].iter().take_while(|unit| source.kind(**unit) != b':') {
            match source.kind(unit) {
                WORD if source.kind(unit + 1) == b'(' => {
                    if source.class(unit) != Some(Word::Attribute)
                        && (!name.is_empty() && source.kind(source.next(unit + 1)) != WORD
                            || source.class(unit) == Some(Word::Plain))
                    {
                        return None;
                    }
                }
                WORD if source.kind(unit - 1) == SCOPE && !name.is_empty() => name.end = unit + 1,
                WORD if source.is_name(unit) && !is_operator(source, unit) => {
                    if name.is_empty()
                        || !source.word(unit).starts_with("__")
                        || source.word(name.start).starts_with("__")
                    {
                        name = unit..unit + 1;
                    }
                }
                WORD if !is_operator(source, unit) => {}
                b'(' if source.kind(unit - 1) == WORD => {}
                b'<' | b'[' | SCOPE => {}
                _ => return None,
            }
        }
        Some((tag, name))
    }

    fn open_type(&mut self, start: usize, tag: usize, name: Range<usize>, open: usize) -> usize {
        let is_typedef = self.has_word("typedef");
        if is_typedef {
            self.write("typedef ", start..start + 1);
        }
        let first = if is_typedef { tag } else { start };
        let keyword = self.source.word(tag);
        self.write(keyword, first..first + 1);
        self.out.pad(' ');
        self.copy_name(name.clone());
        self.write("{", open..open + 1);
        let close = self.source.last(open);
        let name = if name.is_empty() { "" } else { self.source.word(name.end - 1) };
        self.blocks.push(Block { kind: BlockKind::Type { name, is_typedef }, close });
        if keyword != "enum" {
            return open + 1;
        }
        let inside: Vec<usize> = self.source.inside(open).collect();
        let mut first = open + 1;
        for end in inside.into_iter().chain([close]) {
            if end == close || self.source.kind(end) == b',' {
                if first < end && self.source.is_name(first) && self.source.kind(first + 1) != b'('
                {
                    self.write(self.source.word(first), first..end);
                    self.out.pad(',');
                }
                first = end + 1;
            }
        }
        close
    }

    fn open_function(&mut self, start: usize, open: usize) -> usize {
        let close = self.source.last(open);
        let context = self.context(false, true);
        match declarator::find(&self.source, &self.units, context) {
            Some(found) if found.shape != DeclaratorShape::Value => {
                self.write_type(start, &found);
                self.write_declarator(&found);
                self.write("{", open..open + 1);
                self.blocks.push(Block { kind: BlockKind::Function, close });
                open + 1
            }
            _ => {
                // The braces are an initialiser, or belong to a macro.
                if self.source.kind(close + 1) == b';' {
                    self.declaration(start, close + 1);
                }
                close + 1
            }
        }
    }

    /// The `{` after `int f(a) int a;`, if the statement that ends at `end` begins like that.
    fn old_style_body(&self, end: usize) -> Option<usize> {
        let source = &self.source;
        let open = *self.units.iter().find(|unit| source.kind(**unit) == b'(')?;
        if source.is_cpp || source.kind(source.next(open)) != WORD || source.has_parameters(open) {
            return None;
        }
        let limit = self.limit().min(end + MAX_HEAD_TOKENS);
        (end..limit).find(|at| source.kind(*at) == b'{').filter(|at| source.kind(at - 1) == b';')
    }

    /// Opens the next type that a function's body defines.
    fn local_type(&mut self, from: usize) -> usize {
        let limit = self.limit();
        let source = &self.source;
        let tag = (from..limit).find(|&at| {
            let may_open = matches!(source.kind(at + 2), b'{' | b':')
                || (source.is_cpp && source.kind(at + 1) == WORD);
            may_open && source.class(at) == Some(Word::Tag)
        });
        let Some(tag) = tag else { return limit };
        let open = self.gather(tag);
        match self.type_head() {
            Some((_, name)) if self.source.kind(open) == b'{' && open < limit => {
                self.open_type(tag, tag, name, open)
            }
            _ => open.max(tag + 1),
        }
    }

    fn close_block(&mut self) -> usize {
        let Some(Block { kind, close }) = self.blocks.pop() else {
            return self.limit();
        };
        let BlockKind::Type { is_typedef, .. } = kind else {
            self.write("}", close..close + 1);
            return close + 1;
        };
        let end = self.gather(close + 1);
        // Without its `;`, what follows a type is the next declaration.
        let is_ended = self.source.kind(end - 1) == b';'
            && (self.source.breaks(close + 1) == 0 || self.units.len() < 3);
        let end = if is_ended { end } else { close + 1 };
        let context = Surroundings { is_typedef, ..self.context(true, false) };
        let declarators = if is_ended { self.declarators(context) } else { Vec::new() };
        self.write("}", close..if declarators.is_empty() { end } else { close + 1 });
        if declarators.is_empty() && is_typedef {
            self.out.pad('_');
        }
        self.write_declarators(&declarators, end);
        end
    }

    fn declaration(&mut self, start: usize, end: usize) {
        let context = self.context(false, false);
        let is_instantiation = self.source.is_cpp
            && self.units.iter().any(|unit| {
                self.source.word(*unit) == "template" && self.source.kind(unit + 1) != b'<'
            });
        let declarators = self.declarators(context);
        let Some(first) = declarators.first().filter(|_| !is_instantiation) else {
            return;
        };
        if context.is_typedef {
            self.write("typedef ", start..start + 1);
        } else if self.has_word("extern") {
            self.write("extern ", start..start + 1);
        }
        self.write_type(start, first);
        self.write_declarators(&declarators, end);
    }

    fn declarators(&self, mut context: Surroundings) -> Vec<Declarator> {
        let mut found = Vec::new();
        for units in self.units.split(|unit| self.source.kind(*unit) == b',') {
            let Some(declarator) = declarator::find(&self.source, units, context) else {
                break;
            };
            found.push(declarator);
            context.has_type = true;
        }
        found
    }

    fn context(&self, has_type: bool, has_body: bool) -> Surroundings<'a> {
        Surroundings {
            has_type,
            has_body,
            is_typedef: self.has_word("typedef"),
            class: self.class_name(),
        }
    }

    fn class_name(&self) -> Option<&'a str> {
        match self.blocks.last()?.kind {
            BlockKind::Type { name, .. } => Some(name),
            _ => None,
        }
    }

    fn has_word(&self, word: &str) -> bool {
        self.units.iter().any(|unit| self.source.word(*unit) == word)
    }
}
