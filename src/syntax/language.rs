//! What can be asked of any language, and which one a file is in.

use super::lexis::Lexis;
use super::spec::Claim;
use super::{Conventions, Language};

impl Language {
    pub fn name(self) -> &'static str {
        self.spec().name
    }

    /// Its suffixes, each with a dot, and then its whole file names. The manual lists them.
    pub fn file_names(self) -> impl Iterator<Item = String> {
        let files = &self.spec().files;
        let suffixes = files.suffixes.iter().map(|suffix| format!(".{suffix}"));
        suffixes.chain(files.names.iter().map(|name| (*name).to_owned()))
    }

    /// The language that a file's name suggests.
    pub fn from_path(path: &str) -> Option<Self> {
        let name = file_name(path);
        let suffix = name.rsplit_once('.').map_or("", |(_, suffix)| suffix);
        // The exact case comes first, since `.C` is C++.
        (Self::from_suffix(suffix))
            .or_else(|| Self::ALL.into_iter().find(|it| it.spec().files.names.contains(&name)))
            .or_else(|| {
                let has_capital = suffix.bytes().any(|byte| byte.is_ascii_uppercase());
                has_capital.then(|| Self::from_suffix(&suffix.to_ascii_lowercase()))?
            })
    }

    pub(super) fn from_suffix(suffix: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|language| language.spec().files.suffixes.contains(&suffix))
    }

    /// The language of a notebook's kernel: `python3`, `R`, `C++17`.
    pub(super) fn from_name(name: &str) -> Option<Self> {
        let name = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
        Self::ALL.into_iter().find(|language| language.name().eq_ignore_ascii_case(name))
    }

    /// Like `from_path`, but also reads a `#!` line and tells apart languages that share a suffix.
    pub fn detect(path: &str, text: &str) -> Option<Self> {
        Self::detect_with_chunking(path, text).map(|(language, _)| language)
    }

    /// A file's language, and the one whose definitions its chunks follow.
    pub(super) fn detect_with_chunking(path: &str, text: &str) -> Option<(Self, Self)> {
        let named = Self::from_path(path).or_else(|| Self::from_shebang(text))?;
        let claimed = Self::ALL.into_iter().find_map(|language| {
            Some(match (language.spec().files.claims?)(path, text)? {
                Claim::Whole => (language, language),
                Claim::ButNotChunks => (language, named),
            })
        });
        claimed.or(Some((named, named)))
    }

    /// One language for all that can use each other's names.
    pub fn family(self) -> Self {
        self.spec().family
    }

    pub fn conventions(self) -> &'static Conventions {
        &self.spec().conventions
    }

    pub fn lexis(self) -> &'static Lexis {
        self.spec().lexis
    }

    pub fn line_comment(self) -> &'static str {
        self.spec().comments.line
    }

    pub fn semantics(self) -> &'static super::program::Semantics {
        self.spec().semantics
    }

    pub(super) fn grammar(self) -> Option<tree_sitter::Language> {
        super::memory::start_counting();
        self.spec().grammar.map(|grammar| grammar())
    }

    fn from_shebang(text: &str) -> Option<Self> {
        let line = text.strip_prefix("#!")?.lines().next()?;
        let program = line
            .split_whitespace()
            .map(file_name)
            .find(|word| *word != "env" && !word.starts_with('-') && !word.contains('='))?
            .trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
        Self::ALL.into_iter().find(|language| language.spec().files.interpreters.contains(&program))
    }
}

fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}
