//! The text that is embedded for a chunk. It holds no line number, so moving code costs nothing.

use foldhash::HashSet;

use crate::embed::{Model, Provider};
use crate::fs::stem;
use crate::index::Source;
use crate::syntax::Language;
use crate::syntax::chunks::ProseDetector;
use crate::text::{head, words};

/// Raise it whenever a chunk's text may differ from before.
pub const VERSION: u32 = 1;

/// The local model reads about this many words of a text.
const MOST_WORDS: usize = 90;
const MOST_CODE_BYTES: usize = 6000;

/// These say nothing about what code is for, and would use up the model's few words.
#[rustfmt::skip]
const KEYWORDS: &[&str] = &[
    "and", "async", "await", "bool", "boolean", "break", "case", "catch", "char", "class", "const",
    "continue", "def", "define", "do", "elif", "else", "end", "endif", "err", "false", "final",
    "fn", "for", "from", "fun", "func", "function", "goto", "if", "ifdef", "impl", "import", "in",
    "include", "int", "is", "let", "long", "mut", "new", "nil", "none", "not", "null", "ok", "or",
    "override", "private", "protected", "pub", "public", "return", "self", "sizeof", "static",
    "str", "string", "struct", "this", "true", "try", "type", "unsigned", "use", "val", "var",
    "void", "while",
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    /// For a small model that knows English: names and comments as plain words.
    Words,
    /// For a large model that has read code.
    Code,
}

impl Style {
    pub fn of(model: &Model) -> Self {
        if model.provider == Provider::Local { Self::Words } else { Self::Code }
    }
}

/// A text for each chunk, or `None` if the file has changed since it was indexed.
pub fn passages(source: &Source, style: Style) -> Option<Vec<String>> {
    let (facts, path) = (source.facts()?, source.file.path());
    let readable = source.readable();
    let passages = facts.chunks().iter().zip(facts.chunk_titles()).map(|(chunk, (scope, name))| {
        let text = readable.get(chunk.bytes.range()).unwrap_or_default();
        let text = head(text, MOST_CODE_BYTES);
        match style {
            Style::Code => {
                let dot = if scope.is_empty() { "" } else { "." };
                format!("{path} {scope}{dot}{name}\n{text}")
            }
            Style::Words => {
                let (stem, owner) = (stem(path), scope.rsplit('.').next().unwrap_or_default());
                let lowercase = |name| words::parts(name).map(str::to_lowercase);
                let owner = if lowercase(owner).eq(lowercase(stem)) { "" } else { owner };
                in_words([stem, owner, name], text, source.file.language())
            }
        }
    });
    Some(passages.collect())
}

/// The names, then the comments as sentences, then each word of the code that is still new.
fn in_words(names: [&str; 3], text: &str, language: Option<Language>) -> String {
    let mut passage = Passage::default();
    names.into_iter().flat_map(words::parts).for_each(|word| passage.push(word));
    passage.text.push(':');
    let (prose, code) = prose_and_code(text, language);
    for token in prose.iter().flat_map(|line| line.split_whitespace()) {
        let before = passage.words;
        if !is_markup(token) {
            words::parts(token).filter(|word| is_worded(word)).for_each(|word| passage.push(word));
        }
        if passage.words > before {
            passage.text.extend(token.chars().next_back().filter(|last| matches!(last, '.' | ',')));
        }
    }
    for word in code.into_iter().flat_map(words::parts) {
        if passage.words == MOST_WORDS {
            break;
        }
        let word = word.to_lowercase();
        let is_telling =
            word.len() > 1 && is_worded(&word) && KEYWORDS.binary_search(&&*word).is_err();
        if is_telling && !passage.seen.contains(&word) {
            passage.push(&word);
        }
    }
    passage.text
}

#[derive(Default)]
struct Passage {
    text: String,
    words: usize,
    seen: HashSet<String>,
}

impl Passage {
    fn push(&mut self, word: &str) {
        if self.words < MOST_WORDS {
            let word = word.to_lowercase();
            self.text.extend([if self.words == 0 { "" } else { " " }, &word]);
            self.words += 1;
            self.seen.insert(word);
        }
    }
}

/// Lines of comment and of code. Examples inside comments count as code, and a licence as neither.
fn prose_and_code(text: &str, language: Option<Language>) -> (Vec<&str>, Vec<&str>) {
    let (mut prose, mut code) = (Vec::new(), Vec::new());
    let mut detector = ProseDetector::new(language);
    let (mut in_example, mut in_licence) = (false, false);
    for line in text.lines() {
        if !detector.is_prose(line) {
            (in_example, in_licence) = (false, false);
            let comment = [" // ", " /* ", " # "].iter().filter_map(|mark| line.find(mark)).min();
            let (statement, comment) = line.split_at(comment.unwrap_or(line.len()));
            code.push(statement);
            prose.push(comment);
            continue;
        }
        let start = line.trim_start_matches(|c: char| !c.is_alphanumeric());
        in_licence |= language.is_some()
            && ["Copyright", "SPDX-", "Licensed "].iter().any(|word| start.starts_with(word));
        if line.contains("```") || line.contains("<pre>") != line.contains("</pre>") {
            in_example = !in_example;
        } else if in_example {
            code.push(line);
        } else if !in_licence {
            prose.push(line);
        }
        in_licence &= !line.contains("*/");
    }
    (prose, code)
}

/// `@param`, `:rtype:`, `</summary>` or a link.
fn is_markup(token: &str) -> bool {
    token.trim_start_matches('{').starts_with('@')
        || token.starts_with(":param")
        || (token.starts_with(':') && token.ends_with(':'))
        || (token.starts_with('<') && token.ends_with('>') && token.matches('<').count() == 1)
        || token.contains("://")
}

/// Of numbers, only what may be a status code means anything.
fn is_worded(word: &str) -> bool {
    !word.starts_with(|c: char| c.is_ascii_digit()) || word.len() == 3
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_come_first_and_code_adds_only_new_words() {
        let text = "/* Copyright Someone.\n * All rights reserved. */\n\
            /// Retries a 503, twice.\n/// ```\n/// demo()\n/// ```\n/// @see https://x.example\n\
            pub fn sendAgain(max_tries: u8) {\n    let tries = 10; // be patient\n}\n";
        assert_eq!(
            in_words(["http_client", "Client", "sendAgain"], text, Some(Language::Rust)),
            "http client client send again: retries a 503, twice. be patient demo max tries u8"
        );
    }

    #[test]
    fn keywords_are_sorted_for_their_search() {
        assert!(KEYWORDS.is_sorted());
    }
}
