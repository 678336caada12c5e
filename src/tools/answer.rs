//! The text of an answer, kept within the byte budget, and never cut without saying so.

use crate::text::{clip, echo};

/// Room kept for the notes at the end.
const NOTES_BYTES: usize = 600;

pub struct Answer {
    body: String,
    notes: Vec<String>,
    cut: Option<String>,
    limit: usize,
    is_full: bool,
}

impl Answer {
    pub fn new(limit: usize) -> Self {
        Self { body: String::new(), notes: Vec::new(), cut: None, limit, is_full: false }
    }

    /// Adds one or more lines, all or none. After the first refusal nothing more is added.
    pub fn push(&mut self, lines: impl AsRef<str>) -> bool {
        let lines = lines.as_ref();
        let fits = !self.is_full && lines.len() < self.room();
        self.is_full = !fits;
        if fits {
            self.body.extend([lines, "\n"]);
        } else if self.body.is_empty() {
            // Lines that alone are over the budget are clipped, so that the answer shows something.
            self.body = format!("{}\n", clip(lines, self.room().saturating_sub(4)));
            return true;
        }
        fits
    }

    /// Pushes items until one does not fit, and returns how many did.
    pub fn extend(&mut self, items: impl IntoIterator<Item = impl AsRef<str>>) -> usize {
        items.into_iter().take_while(|item| self.push(item)).count()
    }

    /// Adds text as it is. The caller keeps it within [`Self::room`].
    pub fn push_verbatim(&mut self, text: &str) {
        self.body.push_str(text);
    }

    pub fn room(&self) -> usize {
        (self.limit - NOTES_BYTES.min(self.limit / 3)).saturating_sub(self.body.len())
    }

    pub fn is_full(&self) -> bool {
        self.is_full
    }

    /// A one-line remark in brackets after the body.
    pub fn note(&mut self, note: impl Into<String>) {
        self.notes.push(note.into());
    }

    /// A note that comes before the others, and so is the last to lack room.
    pub fn note_first(&mut self, note: String) {
        self.notes.insert(0, note);
    }

    /// The last line: what was left out, and how to get it.
    pub fn cut(&mut self, advice: impl Into<String>) {
        self.cut = Some(advice.into());
    }

    pub fn finish(mut self) -> String {
        if self.is_full && self.cut.is_none() {
            self.cut("Cut at the size limit. Ask for less at a time.");
        }
        let has_notes = self.cut.is_some() || !self.notes.is_empty();
        if has_notes && !self.body.is_empty() && !self.body.ends_with('\n') {
            self.body.push('\n');
        }
        let bracketed = |note: &str, room: usize| match room.checked_sub("[…]\n".len()) {
            Some(room) if room > 0 => format!("[{}]\n", echo(note, room)),
            _ => String::new(),
        };
        let last = self
            .cut
            .map(|cut| bracketed(&cut, self.limit.saturating_sub(self.body.len())))
            .unwrap_or_default();
        for note in &self.notes {
            let room = self.limit.saturating_sub(self.body.len() + last.len());
            self.body.push_str(&bracketed(note, room));
        }
        // Some clients end a string at a NUL, which a text file may hold far from its start.
        (self.body + &last).replace('\0', " ")
    }
}
