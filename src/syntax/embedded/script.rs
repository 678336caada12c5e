//! Writes the code in a file of markup as one script, which remembers where its pieces came from.

use std::ops::Range;

use super::markup::Tag;
use super::{Embedded, Template};
use crate::syntax::Language;
use crate::syntax::rewritten::Rewritten;

/// Follows each script, so that the next code cannot continue its last statement. A lone `;` would
/// become part of that statement's span.
pub const END_OF_SCRIPT: &str = "debugger;";
/// Bounds the search for the element that an end tag closes.
const MAX_UNCLOSED: usize = 64;

pub struct Script<'a> {
    pub text: &'a str,
    pub template: Template,
    out: Rewritten,
    /// The suffix that a script's `lang` names.
    suffix: &'static str,
    /// Each open element or block, with what closes the scopes that it began.
    open: Vec<(&'a str, String)>,
}

impl<'a> Script<'a> {
    pub fn new(text: &'a str) -> Self {
        Self {
            text,
            template: Template::default(),
            out: Rewritten::default(),
            suffix: "js",
            open: Vec::new(),
        }
    }

    /// Takes a `<script>`, unless it holds data or another language.
    pub fn element(&mut self, tag: &Tag, contents: Range<usize>) {
        let kind = tag
            .attribute(self.text, "lang")
            .or(tag.attribute(self.text, "type"))
            .unwrap_or_default();
        match &*kind.rsplit('/').next().unwrap_or(kind).to_ascii_lowercase() {
            "ts" | "typescript" if self.suffix == "js" => self.suffix = "ts",
            "tsx" => self.suffix = "tsx",
            "" | "js" | "jsx" | "ts" | "typescript" | "module" | "javascript" | "ecmascript"
            | "babel" => {}
            _ => return,
        }
        if !self.text[contents.clone()].trim_ascii().is_empty() {
            self.out.push(&self.text[contents.clone()], contents);
            self.add(&format!("\n\n{END_OF_SCRIPT}\n"));
        }
    }

    /// Writes `form`, with the next of the file's `parts` in place of each `§`.
    pub fn write(&mut self, form: &str, parts: &[Range<usize>]) {
        let mut parts = parts.iter();
        for own in form.split('§') {
            self.add(own);
            if let Some(part) = parts.next() {
                self.copy(part.clone());
            }
        }
        self.add("\n");
    }

    pub fn stand_for(&mut self, text: &str, original: Range<usize>) {
        self.out.push(text, original);
    }

    /// Writes a use of an expression. The line break ends any comment in it.
    pub fn evaluate(&mut self, expression: Range<usize>) {
        if !self.text[expression.clone()].trim_ascii().is_empty() {
            self.write("(§\n);", &[expression]);
        }
    }

    /// Writes a use that no rename may take for sure, since the name is also an attribute's.
    pub fn mention(&mut self, name: Range<usize>) {
        if is_path(&self.text[name.clone()]) {
            self.write("§;", std::slice::from_ref(&name));
            self.template.shorthands.push(name);
        }
    }

    /// Writes a use of the component that a tag names, if it names one.
    pub fn component(&mut self, name: Range<usize>) {
        let written = &self.text[name.clone()];
        if is_path(written) && (written.starts_with(char::is_uppercase) || written.contains('.')) {
            self.write("§;", &[name]);
        }
    }

    /// Notes an open element or block, whose end will write `closer`.
    pub fn enter(&mut self, name: &'a str, closer: String) {
        self.open.push((name, closer));
    }

    /// Closes the innermost element or block of this name, and whatever is still open inside it.
    pub fn leave(&mut self, name: &str, at: usize) {
        let inside = self.open.iter().rev().take(MAX_UNCLOSED).position(|(open, _)| *open == name);
        if let Some(inside) = inside {
            self.close_down_to(self.open.len() - inside - 1, at);
        }
    }

    pub fn depth(&self) -> usize {
        self.open.len()
    }

    pub fn finish(mut self, is_checkable: bool) -> Option<Embedded> {
        self.close_down_to(0, self.text.len());
        let language =
            Language::from_suffix(self.suffix).filter(|_| !self.out.text().is_empty())?;
        Some(Embedded { language, code: self.out, is_checkable, template: self.template })
    }

    fn close_down_to(&mut self, depth: usize, at: usize) {
        for (_, closer) in self.open.split_off(depth).iter().rev().filter(|(_, it)| !it.is_empty())
        {
            self.out.push(closer, at..at);
            self.add("\n");
        }
    }

    /// Adds text that the file does not have.
    fn add(&mut self, text: &str) {
        let at = self.out.original_end();
        self.out.push(text, at..at);
    }

    /// Copies part of a tag or of the text, where entities may stand for operators and quotes.
    fn copy(&mut self, Range { mut start, end }: Range<usize>) {
        const ENTITIES: [(&str, &str); 5] =
            [("&amp;", "&"), ("&lt;", "<"), ("&gt;", ">"), ("&quot;", "\""), ("&#39;", "'")];
        let (first, text) = (start, self.text);
        for at in text[first..end].match_indices('&').map(|(at, _)| first + at) {
            if let Some((entity, meant)) =
                ENTITIES.iter().find(|(it, _)| text[at..end].starts_with(it))
            {
                self.out.push(&text[start..at], start..at);
                start = at + entity.len();
                self.out.push(meant, at..start);
            }
        }
        self.out.push(&text[start..end], start..end);
    }
}

/// `Row` or `Table.Row`.
pub fn is_path(text: &str) -> bool {
    let is_name = |part: &str| {
        part.starts_with(|c: char| !c.is_numeric())
            && part.chars().all(crate::syntax::names::is_word)
    };
    text.split('.').all(is_name)
}
