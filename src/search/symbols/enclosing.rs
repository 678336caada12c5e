//! The definitions around a series of offsets, in one pass over a file's definitions.

use crate::syntax::Definition;

pub struct Enclosing<'a> {
    ahead: &'a [Definition],
    /// Outermost first.
    open: Vec<&'a Definition>,
}

impl<'a> Enclosing<'a> {
    pub fn new(definitions: &'a [Definition]) -> Self {
        Self { ahead: definitions, open: Vec::new() }
    }

    /// The definition whose name is at `offset`, and the innermost other definition around it.
    /// A field that is set inside a function leaves that function as the one around. Offsets must
    /// not go down.
    pub fn at(&mut self, offset: usize) -> (Option<&'a Definition>, Option<&'a Definition>) {
        while let Some((next, rest)) =
            self.ahead.split_first().filter(|(it, _)| it.bytes.start <= offset)
        {
            self.open.retain(|it| it.bytes.end > next.bytes.start);
            self.open.push(next);
            self.ahead = rest;
        }
        self.open.retain(|it| it.bytes.end > offset);
        let is_named = |it: &Definition| it.name_bytes.contains(&offset);
        let around = || self.open.iter().rev().copied().filter(|it| !is_named(it));
        let innermost = around().next();
        let function =
            around().take_while(|it| !it.kind.is_type()).find(|it| it.kind.is_callable());
        (self.open.iter().copied().rfind(|it| is_named(it)), function.or(innermost))
    }
}
