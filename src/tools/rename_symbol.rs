use anyhow::Result;

use super::{
    Answer, Call, Choice, DryRun, Effect, FilePath, FilePattern, Tool, arguments, choice_argument,
};
use crate::refactor::{Rename, Unsure};
use crate::search::references::Query;
use crate::search::symbols::Name;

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
        let exclusion = |given: &String| {
            let numbered = given
                .rsplit_once(':')
                .and_then(|(path, line)| Some((path, line.parse::<u32>().ok()?)));
            let (pattern, line) =
                numbered.map_or((&**given, None), |(path, line)| (path, Some(line)));
            Ok((call.workspace.glob(pattern)?, line))
        };
        let excluded = args.exclude.iter().map(exclusion).collect::<Result<Vec<_>>>()?;
        let rename = Rename {
            query: Query {
                name: &name,
                file: file.as_ref().map(|it| &*it.place.relative),
                line: args.line,
            },
            new_name: args.new_name.trim(),
            unsure: args.unsure.unwrap_or(Unsure::Ask),
            is_excluded: &|path, line| {
                excluded
                    .iter()
                    .any(|(glob, only)| glob.matches(path) && only.is_none_or(|it| it == line))
            },
        };
        call.wait_for_index();
        call.edit(args.dry_run, |planner| {
            call.search(&FilePattern::default(), |scope| rename.work_out(scope))?.plan(planner)
        })
    }
}
