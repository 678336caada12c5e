use anyhow::{Context, Result, bail, ensure};

use super::{
    Answer, Call, Choice, Content, DryRun, Effect, FilePath, Tool, arguments, choices, render,
};
use crate::refactor::{self, Planner, SymbolEdit, Verb};
use crate::search::symbols::{self, Name};
use crate::syntax::Definition;
use crate::syntax::documents::Outline;
use crate::text::{clip, count};

pub struct EditSymbol;

arguments! {
    pub struct Arguments {
        file_path: FilePath,
        /// The definition, such as Cart.total
        span_id: String,
        /// The edit
        action: Action,
        /// The new source, unless deleting or moving
        code: Option<Content>,
        /// The file to move it to
        to_file: Option<String>,
        dry_run: DryRun,
    }
}

choices! {
    pub enum Action {
        Replace = "replace",
        InsertBefore = "insert_before",
        InsertAfter = "insert_after",
        Delete = "delete",
        Move = "move",
    }
}

const LISTED_CANDIDATES: usize = 20;

impl Tool for EditSymbol {
    const NAME: &str = "edit_symbol";
    const DESCRIPTION: &str = "Replace, delete or insert beside a whole definition, decorators included. Fits the indentation. move takes it to to_file and mends imports.";
    const EFFECT: Effect = Effect::Edits;

    type Arguments = Arguments;

    fn call(call: &Call, args: Arguments) -> Result<Answer> {
        let code = args.code.as_deref().unwrap_or_default();
        ensure!(
            matches!(args.action, Action::Delete | Action::Move) || !code.trim().is_empty(),
            "{} needs code. Nothing was changed. To remove a definition, use action=delete.",
            args.action.name()
        );
        let is_move = args.action == Action::Move;
        ensure!(
            is_move || args.to_file.is_none(),
            "to_file is only for action=move. Nothing was changed."
        );
        ensure!(
            !is_move || code.trim().is_empty(),
            "move takes no code. Nothing was changed. Move it, then replace it."
        );
        if is_move {
            call.wait_for_index();
        }
        call.edit(args.dry_run, |planner| plan(call, planner, &args, code))
    }
}

fn plan(call: &Call, planner: &mut Planner, args: &Arguments, code: &str) -> Result<()> {
    let (action, verb, place) = match args.action {
        Action::Move => return plan_move(call, planner, args),
        Action::Replace => (refactor::Action::Replace, Verb::Replace, ""),
        Action::Delete => (refactor::Action::Delete, Verb::Delete, ""),
        Action::InsertBefore => (refactor::Action::InsertBefore, Verb::Insert, "code before "),
        Action::InsertAfter => (refactor::Action::InsertAfter, Verb::Insert, "code after "),
    };
    let file = planner.open(&args.file_path)?;
    let path = &file.place.relative;
    ensure!(
        Outline::of(path, file.document.text()).is_none(),
        "{path} is a document, whose parts are no definitions. Nothing was changed. Use string_replace."
    );
    let target =
        SymbolEdit { action, code }.plan(planner, &file, |all| choose(&args.span_id, all, path))?;
    let title = render::title(&target);
    planner.describe(verb, format!("{place}{title} in {path}"));
    planner.explain_no_change(format!("{path} is unchanged: the code is the same as {title}."));
    Ok(())
}

fn plan_move(call: &Call, planner: &mut Planner, args: &Arguments) -> Result<()> {
    let to_file = args.to_file.as_deref().context("move needs to_file. Nothing was changed.")?;
    let (file, snapshot) = (planner.open(&args.file_path)?, call.workspace.snapshot());
    let path = &file.place.relative;
    let (target, to) = refactor::move_definition(planner, &snapshot, &file, to_file, |all| {
        choose(&args.span_id, all, path)
    })?;
    planner.describe(Verb::Move, format!("{} from {path} to {to}", render::title(&target)));
    Ok(())
}

fn choose<'a>(id: &str, definitions: &'a [Definition], path: &str) -> Result<&'a Definition> {
    let name = Name::parse(id)?;
    match name.select(definitions, path)[..] {
        [] => bail!(symbols::explain_miss(&name, definitions, path)),
        [only] => Ok(only),
        ref several => {
            let id = |it: &Definition| format!("{}@{}", it.qualified_name(), it.name_line);
            let (number, shown) = (count(several.len(), "definition"), clip(name.written(), 100));
            ensure!(
                several.iter().any(|it| id(it) != id(several[0])),
                "{shown} names {number} on one line of {path}. Nothing was changed. Use string_replace."
            );
            let listed = several.iter().take(LISTED_CANDIDATES);
            let listed: Vec<String> =
                listed.map(|it| format!("{}: {}", render::located(path, it), id(it))).collect();
            let more =
                if several.len() > listed.len() { "\n[view_code lists the rest.]" } else { "" };
            bail!(
                "{shown} names {number}. Nothing was changed. Give one of these ids as span_id:\n{}{more}",
                listed.join("\n")
            )
        }
    }
}
