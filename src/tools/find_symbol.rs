use anyhow::{Result, ensure};

use super::{
    Answer, Call, Choice, Effect, FilePath, FilePattern, Tool, arguments, choice_argument,
    go_to_definition, render,
};
use crate::search::symbols::{self, Likeness, Name, Symbol};
use crate::syntax::Kind;
use crate::text::{Lines, count};

pub struct FindSymbol;

impl Choice for Kind {
    const ALL: &[Self] = &Self::ALL;

    fn name(self) -> &'static str {
        self.name()
    }
}

choice_argument!(Kind);

arguments! {
    pub struct Arguments {
        /// May be qualified: Class.member
        name: String,
        /// Default any
        kind: Option<Kind>,
        file_pattern: FilePattern,
        /// Default 20
        max_results: Option<usize> => least(1),
        /// With line: go to the definition that the name means there
        file_path: Option<FilePath>,
        /// A line that uses the name
        line: Option<u32> => least(1),
    }
}

const DEFAULT_RESULTS: usize = 20;

impl Tool for FindSymbol {
    const NAME: &str = "find_symbol";
    const DESCRIPTION: &str = "Find any definition, constants, fields, macros and modules too, by exact name, prefix, initials or a misspelling.";
    const EFFECT: Effect = Effect::ReadOnly;

    type Arguments = Arguments;

    fn call(call: &Call, args: Arguments) -> Result<Answer> {
        let given = &args.name;
        let (name, most) = (Name::parse(given)?, args.max_results.unwrap_or(DEFAULT_RESULTS));
        let wanted = |kind: Kind| match args.kind {
            None => kind != Kind::Impl,
            // Callers say "class" and "function" for whatever their language calls them.
            Some(Kind::Class) => kind.is_type(),
            Some(Kind::Function) => kind.is_callable(),
            Some(asked) => kind == asked,
        };
        let file = args.file_path.as_deref().map(|path| call.workspace.read(path)).transpose()?;
        let path = file.as_ref().map(|it| &*it.place.relative);
        ensure!(
            path.is_some() || args.line.is_none(),
            "line needs file_path. Give both, or neither."
        );
        call.wait_for_index();
        call.search(&args.file_pattern, |scope| {
            let mut answer = call.answer();
            if let Some(path) = path
                && go_to_definition::answer(&mut answer, call, scope, &name, path, args.line)?
            {
                return Ok(answer);
            }
            let exact = symbols::exact(scope, &name, &wanted);
            let (mut alike, indexed) =
                symbols::similar(scope, &name, &wanted, most + exact.symbols.len());
            let listed = alike.len();
            alike.retain(|(likeness, it)| {
                *likeness != Likeness::Exact || !name.matches_in(&it.definition, it.file.path())
            });
            let total = exact.symbols.len() + indexed - (listed - alike.len());
            if total == 0 {
                answer.push(format!(
                    "No definition like {given} {}. Try semantic_search or grep.",
                    render::searched(call, scope)
                ));
            }
            let mut shown = answer.extend(exact.symbols.iter().take(most).map(with_signature));
            if shown < most && !alike.is_empty() {
                answer.push(if shown == 0 {
                    "No exact match. Similar names:"
                } else {
                    "Similar names:"
                });
                let entries =
                    alike.iter().map(|(_, it)| render::located(it.file.path(), &it.definition));
                shown += answer.extend(entries.take(most - shown));
            }
            if exact.symbols.is_empty() {
                render::note_package(&mut answer, call, scope, &name);
            }
            super::find_definition::note_gaps(&mut answer, scope, &name, &exact);
            render::note_index(&mut answer, scope);
            render::note_code_passed_over(&mut answer, call, scope);
            if scope.must_stop() {
                render::note_timeout(&mut answer, call);
            } else if shown < total {
                let all = count(total, "match");
                answer.cut(format!(
                    "Showing {shown} of {all}. Set kind or file_pattern, or raise max_results."
                ));
            }
            Ok(answer)
        })
    }
}

pub(super) fn with_signature(Symbol { file, definition }: &Symbol) -> String {
    let located = render::located(file.path(), definition);
    let Some(source) = file.read() else { return located };
    source.verify();
    format!(
        "{located}\n  {}",
        render::signature(&Lines::new(&source.readable()), definition, file.language())
    )
}
