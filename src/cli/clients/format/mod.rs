//! Edits a configuration file as data, and keeps its text wherever the data stays the same.

mod json;
mod toml;
mod yaml;

use std::ops::Range;

use anyhow::{Result, ensure};
use serde_json::{Map, Value};
use similar::{Algorithm, DiffTag};

pub use json::JsonDialect;

pub type Table = Map<String, Value>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Json(JsonDialect),
    Toml,
    Yaml,
}

const BOM: &str = "\u{feff}";

impl Format {
    /// The settings in `text`. An empty file has none.
    pub fn parse(self, text: &str) -> Result<Table> {
        let text = plain(text);
        let value = match self {
            Self::Json(dialect) => json::parse(&text, dialect)?,
            Self::Toml => toml::parse(&text)?,
            Self::Yaml => yaml::parse(&text)?,
        };
        match value {
            Value::Null => Ok(Table::new()),
            Value::Object(table) => Ok(table),
            _ => anyhow::bail!("its top level is not a set of keys and values"),
        }
    }

    /// `text`, changed as little as possible so that it holds `new`.
    pub fn rewrite(self, text: &str, new: &Table) -> Result<String> {
        let (old, before) = (self.parse(text)?, plain(text));
        let after = match self {
            Self::Json(_) => json::patch(&before, &old, new)?,
            Self::Toml => toml::patch(&before, &old, new)?,
            Self::Yaml => yaml::patch(&before, &old, new)?,
        };
        let rewritten = self.restore(text, &before, &after);
        // Anchors, repeated keys and the like can make a local edit mean something else.
        ensure!(
            self.parse(&rewritten).is_ok_and(|found| found == *new),
            "its layout cannot be edited safely"
        );
        Ok(rewritten)
    }

    /// Gives `after` back what `plain` and the patch took from `original`: the byte order mark,
    /// each line's ending, and comment lines that went with a removed key.
    fn restore(self, original: &str, before: &str, after: &str) -> String {
        let body = original.strip_prefix(BOM).unwrap_or(original);
        let mut out = original[..original.len() - body.len()].to_owned();
        let crlf: Vec<bool> =
            body.split_inclusive('\n').map(|line| line.ends_with("\r\n")).collect();
        let usual_crlf = crlf.first() == Some(&true);
        let old: Vec<&str> = before.split_terminator('\n').collect();
        let new: Vec<&str> = after.split_terminator('\n').collect();
        let mut push = |line: &str, crlf: bool| {
            out.push_str(line);
            out.push_str(if crlf { "\r\n" } else { "\n" });
        };
        let marker = if matches!(self, Self::Json(_)) { "//" } else { "#" };
        let count = |lines: &[&str], line: &str| {
            lines.iter().filter(|other| other.trim() == line.trim()).count()
        };
        let is_lost_comment = |line: &str| {
            line.trim_start().starts_with(marker) && count(&new, line) < count(&old, line)
        };

        for op in similar::capture_diff_slices(Algorithm::Myers, &old, &new) {
            let (tag, old_range, new_range) = op.as_tag_tuple();
            for at in old_range.clone() {
                // A blank line stays with the comment below it.
                let mut rest = old[at..old_range.end].iter().filter(|line| !line.trim().is_empty());
                if tag == DiffTag::Equal || rest.next().is_some_and(|line| is_lost_comment(line)) {
                    let ended = at + 1 < old.len() || body.ends_with('\n');
                    push(old[at], if ended { crlf[at] } else { usual_crlf });
                }
            }
            if tag != DiffTag::Equal {
                let replaced_crlf = crlf.get(old_range.start).filter(|_| tag == DiffTag::Replace);
                for line in &new[new_range] {
                    push(line, usual_crlf || replaced_crlf == Some(&true));
                }
            }
        }
        if !body.is_empty() && !body.ends_with('\n') {
            out.truncate(out.trim_end_matches(['\r', '\n']).len());
        }
        out
    }
}

/// What the parsers are given: no byte order mark, and an LF after every line.
fn plain(text: &str) -> String {
    let lines = text.strip_prefix(BOM).unwrap_or(text).lines();
    lines.flat_map(|line| [line, "\n"]).collect()
}

/// The one run of `old` to replace, and the items to put there, to get `new`.
fn splice<'a>(old: &[Value], new: &'a [Value]) -> (Range<usize>, &'a [Value]) {
    let same = |(a, b): &(&Value, &Value)| a == b;
    let start = old.iter().zip(new).take_while(same).count();
    let tails = old[start..].iter().rev().zip(new[start..].iter().rev());
    let tail = tails.take_while(same).count();
    (start..old.len() - tail, &new[start..new.len() - tail])
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn random_table(rng: &mut fastrand::Rng, depth: usize) -> Table {
        const WORDS: [&str; 8] = ["a", "no", "x: y", "# z", "it's", "\"q\"", "C:\\é", "[1, {"];
        let mut table = Table::new();
        for key in ["one", "two", "three"] {
            let value = match rng.usize(..5) {
                0 => json!(WORDS[rng.usize(..8)]),
                1 => (0..rng.usize(..4)).map(|_| WORDS[rng.usize(..8)]).collect(),
                2 => json!(rng.u8(..)),
                3 if depth > 0 => Value::Object(random_table(rng, depth - 1)),
                _ => continue,
            };
            table.insert(key.into(), value);
        }
        table.insert("kept".into(), json!(true));
        table
    }

    #[test]
    fn any_series_of_edits_keeps_the_comment_mark_and_line_endings() {
        let mut rng = fastrand::Rng::with_seed(7);
        for (format, start) in [
            (Format::Json(JsonDialect::Comments), "\u{feff}// note\r\n{\r\n}\r\n"),
            (Format::Toml, "\u{feff}# note\r\n"),
            (Format::Yaml, "\u{feff}# note\r\n"),
        ] {
            let mut text = start.to_owned();
            for _ in 0..200 {
                let table = random_table(&mut rng, 2);
                text = format
                    .rewrite(&text, &table)
                    .unwrap_or_else(|error| panic!("{error}: {table:?} into\n{text}"));
                assert!(text.starts_with(BOM) && text.matches(" note").count() == 1, "{text}");
                assert_eq!(text.matches('\n').count(), text.matches("\r\n").count());
                assert_eq!(format.rewrite(&text, &table).unwrap(), text);
            }
        }
    }
}
