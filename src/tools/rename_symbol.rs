use std::cell::Cell;
use std::ops::RangeInclusive;

use anyhow::Result;

use super::{
    Answer, Call, Choice, DryRun, Effect, FilePath, FilePattern, Tool, arguments, choice_argument,
};
use crate::fs::Glob;
use crate::refactor::{Rename, Unsure};
use crate::search::references::Query;
use crate::search::symbols::Name;
use crate::text::first_few;

pub struct RenameSymbol;

impl Choice for Unsure {
    const ALL: &[Self] = &[Self::Ask, Self::Skip, Self::Rename];

    fn name(self) -> &'static str {
        match self {
            Self::Ask => "ask",
            Self::Skip => "skip",
            Self::Rename => "rename",
        }
    }
}

choice_argument!(Unsure);

arguments! {
    pub struct Arguments {
        /// May be qualified: Class.member
        name: String,
        /// The bare new name
        new_name: String,
        /// The file that defines the one meant
        file_path: Option<FilePath>,
        /// A line there that defines or uses it
        line: Option<u32> => least(1),
        /// For uses that cannot be bound. Default ask: fail and list them
        unsure: Option<Unsure>,
        /// path:line or globs to leave alone
        exclude: Vec<String>,
        dry_run: DryRun,
    }
}

impl Tool for RenameSymbol {
    const NAME: &str = "rename_symbol";
    const DESCRIPTION: &str = "Rename one definition, its overrides and their sure uses. Refuses a clash. Strings and comments are listed, not changed.";
    const EFFECT: Effect = Effect::Edits;

    type Arguments = Arguments;

    fn call(call: &Call, args: Arguments) -> Result<Answer> {
        let name = Name::parse(&args.name)?;
        let file = args.file_path.as_deref().map(|path| call.workspace.read(path)).transpose()?;
        let excluded = args.exclude.iter().map(|given| Exclusion::new(call, given));
        let excluded = excluded.collect::<Result<Vec<_>>>()?;
        let rename = Rename {
            query: Query {
                name: &name,
                file: file.as_ref().map(|it| &*it.place.relative),
                line: args.line,
            },
            new_name: args.new_name.trim(),
            unsure: args.unsure.unwrap_or(Unsure::Ask),
            is_excluded: &|path, line| excluded.iter().filter(|it| it.take(path, line)).count() > 0,
        };
        call.wait_for_index();
        let mut answer = call.edit(args.dry_run, |planner| {
            call.search(&FilePattern::default(), |scope| rename.work_out(scope))?.plan(planner)
        })?;
        let idle: Vec<&str> =
            excluded.iter().filter(|it| !it.has_matched.get()).map(|it| it.glob.given()).collect();
        if !idle.is_empty() {
            answer.note(format!("exclude kept nothing in {}.", first_few(idle.into_iter(), 3)));
        }
        Ok(answer)
    }
}

/// One item of `exclude`.
struct Exclusion {
    glob: Glob,
    lines: RangeInclusive<u32>,
    has_matched: Cell<bool>,
}

impl Exclusion {
    fn new(call: &Call, given: &str) -> Result<Self> {
        let (pattern, lines) = match arguments::location(given.trim()) {
            Some((path, first, last)) => (path, first..=last.unwrap_or(first)),
            None => (given, 0..=u32::MAX),
        };
        Ok(Self { glob: call.workspace.glob(pattern)?, lines, has_matched: Cell::new(false) })
    }

    /// Whether it covers this line, which it then remembers.
    fn take(&self, path: &str, line: u32) -> bool {
        let is_covered = self.lines.contains(&line) && self.glob.matches(path);
        self.has_matched.set(self.has_matched.get() || is_covered);
        is_covered
    }
}
