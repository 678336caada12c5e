//! The one glob dialect: gitignore's, plus `{a,b}`.

use anyhow::{Result, anyhow, ensure};
use globset::{GlobBuilder, GlobSet, GlobSetBuilder};

use super::{Access, Root, composed, is_within};
use crate::text::clip;

const LONGEST: usize = 1000;
const MOST_BRACES: usize = 32;

pub struct Glob {
    given: String,
    set: GlobSet,
    /// The existing file or folder that the pattern spells.
    spelled: Option<String>,
    /// The existing folder that it starts with.
    base: Option<String>,
    is_negated: bool,
}

impl Glob {
    pub fn new(root: &Root, pattern: &str) -> Result<Self> {
        ensure!(
            pattern.len() <= LONGEST && pattern.matches('{').count() <= MOST_BRACES,
            "the glob is over the limit of {LONGEST} bytes and {MOST_BRACES} brace lists. Shorten it."
        );
        let given = pattern.to_owned();
        let existing = |path: &str| {
            let place = root.resolve(path, Access::Read).ok()?;
            place.absolute.exists().then_some(place.relative)
        };
        let (pattern, is_negated) = match pattern.strip_prefix('!') {
            Some(rest) if existing(pattern).is_none() => (rest, true),
            _ => (pattern, false),
        };
        let spelled = existing(pattern);
        let (mut set, mut base) = (GlobSetBuilder::new(), None);
        if spelled.is_none() || !(Self::is_pattern(pattern) || pattern.contains("..")) {
            // The longest existing folder at the start is taken literally, brackets and all.
            let folders = pattern.rmatch_indices('/').filter(|(at, _)| at + 1 < pattern.len());
            let mut splits = folders.map(|(at, _)| (&pattern[..at], &pattern[at + 1..]));
            let (start, rest) =
                match splits.find_map(|(folder, rest)| Some((existing(folder)?, rest))) {
                    Some((folder, rest)) if folder.is_empty() => (folder, rest),
                    Some((folder, rest)) => (globset::escape(base.insert(folder)) + "/", rest),
                    None if is_anchored(pattern) => (String::new(), pattern),
                    None => ("**/".to_owned(), pattern),
                };
            ensure!(
                !rest.split('/').any(|part| part == ".."),
                "the glob {pattern} leaves the workspace. Give one relative to its root."
            );
            // Web frameworks put brackets in names, as in `**/[id]/*.tsx`.
            let with_plain_brackets = rest.replace('[', "\\[").replace(']', "\\]");
            let has_brackets = rest.contains('[') && !rest.contains('\\');
            for rest in [rest].into_iter().chain(has_brackets.then_some(&*with_plain_brackets)) {
                let name = rest.trim_end_matches('/');
                if name.len() == rest.len() {
                    set.add(compile(&format!("{start}{name}"))?);
                }
                set.add(compile(&format!("{start}{name}/**"))?);
            }
        }
        let set = set.build().map_err(|_| anyhow!("the glob is too complex. Simplify it."))?;
        Ok(Self { given, set, spelled, base, is_negated })
    }

    pub fn given(&self) -> &str {
        &self.given
    }

    /// Whether `text` has a character that is special in a glob.
    pub fn is_pattern(text: &str) -> bool {
        text.contains(['*', '?', '[', '{', '\\'])
    }

    pub fn matches(&self, path: &str) -> bool {
        let is_spelled = self.spelled.as_ref().is_some_and(|spelled| is_within(path, spelled));
        (is_spelled || self.set.is_match(&*composed(path))) != self.is_negated
    }

    pub fn is_negated(&self) -> bool {
        self.is_negated
    }

    /// The file or folder that the pattern asks for by name, even if walks skip it.
    pub fn named(&self) -> Option<&str> {
        self.spelled.as_deref().or(self.base.as_deref()).filter(|_| !self.is_negated)
    }

    /// The likely reason why `pattern` matches no file, as a sentence.
    pub fn advice(root: &Root, pattern: &str) -> String {
        let (folders, _) = pattern.rsplit_once('/').unwrap_or_default();
        if let Some(name) = folders.split('/').find(|name| root.policy.is_forbidden(name)) {
            format!("{name} is a forbidden folder.{}", super::package::advice(pattern))
        } else if pattern.contains([',', '|']) && !pattern.contains('{') {
            "Write a choice as {a,b}.".into()
        } else if pattern.contains('\\') {
            "Put / between folders.".into()
        } else if is_anchored(pattern) && !pattern.starts_with("**") {
            "A pattern with a / starts at the root; **/ before it means any depth.".into()
        } else {
            "Ignored files are found only by their path or folder.".into()
        }
    }
}

/// As in git, a `/` before the end ties a pattern to the root. One inside `{a/b,c}` does not.
fn is_anchored(pattern: &str) -> bool {
    let mut depth = 0;
    pattern.trim_end_matches('/').chars().any(|character| {
        depth += i32::from(character == '{') - i32::from(character == '}');
        character == '/' && depth <= 0
    })
}

fn compile(pattern: &str) -> Result<globset::Glob> {
    let pattern = &*composed(pattern);
    let mut builder = GlobBuilder::new(pattern);
    builder.literal_separator(true).backslash_escape(true).empty_alternates(true);
    builder.build().map_err(|error| {
        let shown = clip(pattern.trim_start_matches("**/"), 200);
        anyhow!(
            "{shown} is not a valid glob: {}. Try one like *.py or src/**/*.{{ts,tsx}}.",
            error.kind()
        )
    })
}
