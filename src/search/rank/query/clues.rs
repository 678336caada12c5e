//! What a query names outright: identifiers, paths, traceback frames and quoted messages.

use crate::fs::file_name;
use crate::search::symbols::Name;
use crate::syntax::Language;
use crate::text::words;

use super::lexicon::is_stop_word;

const MOST_MENTIONS: usize = 60;
const MOST_PLACES: usize = 40;
const MOST_PHRASES: usize = 24;
const SHORTEST_PHRASE: usize = 16;
const SHORTEST_OPTION: usize = 8;

/// A word that may be a definition's name.
pub struct Mention {
    pub name: Name,
    /// 1 if it is written as code, and less for an ordinary word.
    pub certainty: f32,
    /// 1 in the title or at the very start, and less further on.
    pub lead: f32,
}

/// A file or module, by the last parts of its path.
pub struct MentionedPath {
    /// Without a suffix if it was written as a module.
    pub parts: Vec<String>,
    pub is_module: bool,
    pub line: Option<u32>,
}

pub fn mentions(text: &str, lead_at: impl Fn(usize) -> f32, is_short: bool) -> Vec<Mention> {
    let mut found: Vec<Mention> = Vec::new();
    for (at, token) in tokens(text, "_.:#$") {
        let token = token.trim_matches(['.', ':', '#']);
        if (token.len() < 2 && token != text)
            || token.starts_with(char::is_numeric)
            || Language::from_path(token).is_some()
        {
            continue;
        }
        let (before, after) =
            (&text[..at], text[at..].split_once(token).map_or("", |(_, after)| after));
        let is_marked = after.starts_with(['(', '`'])
            || before.ends_with(['`', '.', '@'])
            || before.ends_with(", in ");
        let starts_sentence =
            before.trim_end_matches(' ').ends_with(['.', '\n']) || before.is_empty();
        let certainty = match token {
            // A report's exception is seldom defined where the fault lies.
            _ if !is_short
                && ["Error", "Exception", "Warning"].iter().any(|it| token.ends_with(it)) =>
            {
                continue;
            }
            _ if is_marked || words::parts(token).nth(1).is_some() || token == text => 1.0,
            _ if is_stop_word(&token.to_lowercase()) => continue,
            _ if token.starts_with(char::is_uppercase) && (is_short || !starts_sentence) => 0.8,
            _ if is_short || lead_at(at) == 1.0 => 0.3,
            _ => continue,
        };
        // `Cart.total` also names `Cart`.
        let owners = token
            .rmatch_indices(['.', ':', '#'])
            .map(|(end, _)| token[..end].trim_end_matches(':'));
        for (written, certainty) in
            std::iter::once((token, certainty)).chain(owners.take(1).map(|it| (it, 0.5)))
        {
            if let Some(known) = found.iter_mut().find(|known| known.name.written() == written) {
                known.certainty = known.certainty.max(certainty);
            } else if let Ok(name) = Name::parse(written)
                && found.len() < MOST_MENTIONS
            {
                found.push(Mention { name, certainty, lead: lead_at(at) });
            }
        }
    }
    found
}

/// The paths and modules in `text`. A traceback's frames come outermost first.
pub fn places(text: &str) -> Vec<MentionedPath> {
    let mut found = Vec::new();
    for (at, token) in tokens(text, "_./\\-:") {
        let path = token.replace("::", ".").replace('\\', "/");
        let path = path
            .split(':')
            .max_by_key(|piece| piece.len())
            .unwrap_or_default()
            .trim_end_matches('.');
        let split = |separator: char| {
            path.split(separator).filter(|it| !it.is_empty()).map(str::to_owned).collect()
        };
        if !file_name(path).contains('.') || path.starts_with(char::is_numeric) {
            continue;
        }
        let end = token.find(file_name(path)).map(|start| at + start + file_name(path).len());
        let after = end.map_or("", |end| &text[end..]);
        let number = ["\", line ", ":", "#L", "("].iter().find_map(|mark| after.strip_prefix(mark));
        let line =
            number.and_then(|rest| rest.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok());
        found.push(MentionedPath { parts: split('/'), is_module: false, line });
        if !path.contains('/') && Language::from_path(path).is_none() {
            found.push(MentionedPath { parts: split('.'), is_module: true, line: None });
        }
    }
    // The innermost frames say most. Python prints them last, and other runtimes first.
    if !text.contains("\", line ") && !text.contains(": in ") {
        found.reverse();
    }
    found.drain(..found.len().saturating_sub(10 * MOST_PLACES));
    found
}

/// Runs of words, in lower case, that the code may hold verbatim. A report gives only those of its
/// error messages and quotations. Options and keys with hyphens count too.
pub fn phrases(text: &str, is_short: bool) -> Vec<String> {
    let is_option = |(at, token): &(usize, &str)| {
        let is_marked =
            token.starts_with("--") || text[..*at].ends_with(['`', '"', '\'']) || is_short;
        is_marked
            && token.len() >= SHORTEST_OPTION
            && token.contains('-')
            && token.ends_with(char::is_alphabetic)
    };
    let mut found: Vec<String> =
        tokens(text, "-").filter(is_option).map(|(_, it)| it.to_ascii_lowercase()).collect();
    found.sort();
    found.dedup();
    found.truncate(MOST_PHRASES / 2);
    for line in text.lines() {
        let lower = line.to_ascii_lowercase();
        let message = ["error: ", "exception: ", "warning: ", "panicked at ", "fatal: "]
            .iter()
            .find_map(|mark| Some(lower.split_once(mark)?.1));
        let quoted = lower.split('"').skip(1).step_by(2);
        for passage in message.or(is_short.then_some(&lower)).into_iter().chain(quoted) {
            let words: Vec<&str> = passage.split_whitespace().collect();
            for run in words
                .windows(3)
                .filter(|run| run.iter().filter(|word| is_stop_word(word)).count() < 2)
            {
                let phrase = run.join(" ");
                if phrase.len() >= SHORTEST_PHRASE
                    && found.len() < MOST_PHRASES
                    && !found.contains(&phrase)
                {
                    found.push(phrase);
                }
            }
        }
    }
    found
}

/// Whether it can be part of a name in a sentence. Scripts without letter case are left out,
/// because many of them put no space between a name and the words around it.
pub fn is_cased_or_digit(character: char) -> bool {
    character.is_ascii_digit() || character.is_lowercase() || character.is_uppercase()
}

/// Runs of letters, digits and `joiners`, with their offsets.
fn tokens<'a>(text: &'a str, joiners: &'a str) -> impl Iterator<Item = (usize, &'a str)> {
    let pieces = text.split(|c: char| !(is_cased_or_digit(c) || joiners.contains(c)));
    let located = pieces.map(|piece| (piece.as_ptr().addr() - text.as_ptr().addr(), piece));
    located.filter(|(_, piece)| (1..=300).contains(&piece.len()))
}
