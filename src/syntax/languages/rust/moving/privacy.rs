//! Opens the private items and members that a move takes out of their users' sight.

use std::collections::BTreeSet;

use super::items::{Item, Module};
use crate::syntax::lexis::TokenKind;
use crate::text::Splice;

/// The words of some code that is to see into a module.
#[derive(Default)]
pub struct Words {
    pub all: BTreeSet<String>,
    /// Those after `.` or `::`.
    pub members: BTreeSet<String>,
    /// Whether it names a field of a tuple.
    has_index: bool,
}

impl Words {
    pub fn add(&mut self, code: &Module) {
        let source = &code.source;
        for index in 0..source.tokens.len() {
            let is_member = matches!(source.before(index), "." | ":");
            match source.kind(index) {
                Some(TokenKind::Word) => {
                    self.all.insert(source.at(index).to_owned());
                    self.members.extend(is_member.then(|| source.at(index).to_owned()));
                }
                Some(TokenKind::Number) => {
                    self.has_index |=
                        source.before(index) == "." || source.at(index).starts_with('.');
                }
                _ => {}
            }
        }
    }
}

impl<'a> Module<'a> {
    /// Lets the module `viewer` see those of `items` that it cannot, and the types in their heads.
    pub fn opening(&self, mut items: Vec<Item<'a>>, viewer: &[String]) -> Vec<Splice> {
        if viewer.starts_with(&self.path) {
            return Vec::new();
        }
        let parent = &self.path[..self.path.len() - 1];
        let wider = if viewer == parent { "pub(super)" } else { "pub(crate)" };
        let (mut splices, mut seen) = (Vec::new(), BTreeSet::new());
        while let Some(item) = items.pop() {
            let text = match &*self.source.joined(item.visibility.clone()) {
                _ if !seen.insert(item.tokens.start) || item.keyword == "macro_rules" => continue,
                "pub" | "pub(crate)" => continue,
                "pub(super)" if viewer.starts_with(parent) => continue,
                "" => format!("{wider} "),
                _ => "pub(crate)".to_owned(),
            };
            splices.push(Splice { range: self.source.span(item.visibility.clone()), text });
            let has_public_body = matches!(item.keyword, "enum" | "trait");
            let end = item.body.filter(|_| !has_public_body).unwrap_or(item.tokens.end);
            let named = (item.visibility.end..end).flat_map(|it| self.named(self.source.at(it)));
            let is_type =
                |it: &&Item| matches!(it.keyword, "enum" | "struct" | "trait" | "type" | "union");
            items.extend(named.filter(is_type).cloned());
        }
        splices
    }

    /// The members of `owners` that code with these words may use.
    pub fn members_in(&self, owners: &[&Item], words: &Words) -> Vec<Item<'a>> {
        let used = owners.iter().flat_map(|owner| {
            let is_named = words.all.contains(owner.name);
            self.members(owner).into_iter().filter(move |it| match (it.keyword, it.name) {
                ("", "") => is_named || words.has_index,
                // A literal or a pattern names a field with no sign before it.
                ("", name) => {
                    words.members.contains(name) || (is_named && words.all.contains(name))
                }
                (_, name) => words.members.contains(name),
            })
        });
        used.collect()
    }
}
