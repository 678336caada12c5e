//! What a word is in each language.

use std::ops::Range;

use super::Lexis;

/// What a word may hold beside letters, digits and `_`.
pub struct Words {
    /// Symbols that count as letters: JavaScript's `$`, R's `.`.
    pub letters: &'static str,
    /// `Get-Item` is one word. `$a-b` never is.
    pub has_hyphens: bool,
    /// Symbols that may end a word: Ruby's `?` and `!`.
    pub endings: &'static str,
    /// Quotes that make one name of whatever they hold.
    pub quotes: &'static str,
    pub keywords_ignore_case: bool,
}

impl Words {
    pub const PLAIN: Self = Self {
        letters: "",
        has_hyphens: false,
        endings: "",
        quotes: "",
        keywords_ignore_case: false,
    };

    pub(super) fn is_letter(&self, letter: char) -> bool {
        match letter.is_ascii() {
            true => is_word_byte(letter as u8) || self.letters.contains(letter),
            false => unicode_ident::is_xid_continue(letter),
        }
    }

    /// The end of the word that starts at `start`.
    pub(super) fn end(&self, text: &str, start: usize) -> usize {
        let (bytes, mut end) = (text.as_bytes(), start);
        loop {
            let is_plain = |byte: &&u8| byte.is_ascii_alphanumeric() || **byte == b'_';
            end += bytes[end..].iter().take_while(is_plain).count();
            match text[end..].chars().next() {
                Some(next) if self.is_letter(next) => end += next.len_utf8(),
                Some('-') if self.joins(&bytes[..start], &bytes[end..]) => end += 1,
                _ => return end + usize::from(self.starts_with_ending(&bytes[end..])),
            }
        }
    }

    /// The length of the quoted name that `rest` starts with.
    pub(super) fn quoted_length(&self, rest: &[u8]) -> Option<usize> {
        let (quote, rest) = rest.split_first()?;
        self.quotes.as_bytes().contains(quote).then_some(())?;
        memchr::memchr2(*quote, b'\n', rest).filter(|at| rest[*at] == *quote).map(|at| at + 2)
    }

    /// Whether `rest` starts with a hyphen that continues the word after `before`.
    fn joins(&self, before: &[u8], rest: &[u8]) -> bool {
        self.has_hyphens
            && matches!(rest, [b'-', next, ..] if next.is_ascii_alphabetic())
            && !before.ends_with(b"$")
            && !before.ends_with(b"${")
    }

    /// The `!` of `a!=b` is an operator's, and that of `a!==b` is the name's.
    fn starts_with_ending(&self, rest: &[u8]) -> bool {
        match rest {
            [_, b'=', b'=' | b'~' | b'>', ..] | [_] => self.endings.as_bytes().contains(&rest[0]),
            [] | [_, b'=', ..] => false,
            [first, ..] => self.endings.as_bytes().contains(first),
        }
    }
}

impl Lexis {
    /// Whether the language reserves `word`, so that nothing can be named so.
    pub fn is_keyword(&self, word: &str) -> bool {
        self.keywords.split_ascii_whitespace().any(|keyword| {
            keyword == word
                || (self.words.keywords_ignore_case && keyword.eq_ignore_ascii_case(word))
        })
    }

    /// Whether `word` is spelled as one name. It may still be a keyword.
    pub fn is_name(&self, word: &str) -> bool {
        let is_first = |letter: char| self.words.is_letter(letter) && !letter.is_numeric();
        self.words.quoted_length(word.as_bytes()) == Some(word.len())
            || (word.starts_with(is_first) && self.words.end(word, 0) == word.len())
    }

    /// Whether neither end of `bytes` cuts a word of `text`: in Ruby, `ship` is not all of `ship!`.
    pub fn is_whole_word(&self, text: &str, bytes: Range<usize>) -> bool {
        !self.cuts_word(text, bytes.start) && !self.cuts_word(text, bytes.end)
    }

    fn cuts_word(&self, text: &str, offset: usize) -> bool {
        /// Bounds the search for the `$` that keeps a hyphen out of a word.
        const LONGEST_VARIABLE: usize = 100;
        let (words, bytes) = (&self.words, text.as_bytes());
        let is_letter = |letter| words.is_letter(letter);
        let joins_at = |hyphen: usize| {
            let before = &bytes[hyphen.saturating_sub(LONGEST_VARIABLE)..hyphen];
            text[..hyphen].ends_with(is_letter)
                && words.joins(&before[..before.len() - last_word(before).len()], &bytes[hyphen..])
        };
        let (before, after) = text.split_at(offset);
        if before.ends_with(is_letter) {
            after.starts_with(is_letter)
                || words.starts_with_ending(after.as_bytes())
                || (after.starts_with('-') && joins_at(offset))
        } else {
            before.ends_with('-') && joins_at(offset - 1)
        }
    }
}

/// A letter, a digit, `_` or part of any character beyond ASCII.
pub fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

/// The word that `bytes` starts with, which may be empty.
pub fn first_word(bytes: &[u8]) -> &[u8] {
    &bytes[..bytes.iter().take_while(|byte| is_word_byte(**byte)).count()]
}

/// The word that `bytes` ends with, which may be empty.
pub fn last_word(bytes: &[u8]) -> &[u8] {
    &bytes[bytes.len() - bytes.iter().rev().take_while(|byte| is_word_byte(**byte)).count()..]
}

/// Whether `word` is in a list that has blanks between its words.
pub fn is_listed(word: impl AsRef<[u8]>, list: &str) -> bool {
    list.split_ascii_whitespace().any(|listed| listed.as_bytes() == word.as_ref())
}
