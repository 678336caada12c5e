mod layout;

use anyhow::{Context, Result, bail, ensure};

use super::{
    Answer, Call, Choice, Content, DryRun, Effect, FilePath, Tool, arguments, choices, render,
};
use crate::refactor::Verb;
use crate::search::symbols::{self, Name};
use crate::syntax::{self, Definition, Language};
use crate::text::{clip, count, matching};
use layout::Site;

pub struct EditSymbol;

arguments! {
    pub struct Arguments {
        file_path: FilePath,
        /// The definition, such as Cart.total
        span_id: String,
        /// The edit
        action: Action,
        /// The new source, unless deleting
        code: Option<Content>,
        dry_run: DryRun,
    }
}

choices! {
    pub enum Action {
        Replace = "replace",
        InsertBefore = "insert_before",
        InsertAfter = "insert_after",
        Delete = "delete",
    }
}

const LISTED_CANDIDATES: usize = 20;

impl Tool for EditSymbol {
    const NAME: &str = "edit_symbol";
    const DESCRIPTION: &str = "Replace, delete or insert beside a whole definition, decorators included. Fits the indentation.";
    const EFFECT: Effect = Effect::Edits;

    type Arguments = Arguments;

    fn call(call: &Call, args: Arguments) -> Result<Answer> {
        let (action, code) = (args.action, args.code.as_deref().unwrap_or_default());
        ensure!(
            action == Action::Delete || !code.trim().is_empty(),
            "{} needs code. Nothing was changed. To remove a definition, use action=delete.",
            action.name()
        );
        call.edit(args.dry_run, |planner| {
            let file = planner.open(&args.file_path)?;
            planner.check_size(&file.place, code.len())?;
            let (path, text) = (&file.place.relative.clone(), file.document.text());
            let language = Language::detect(path, text).with_context(|| {
                format!("{path} is in no language whose definitions are known. Use string_replace.")
            })?;
            let definitions = syntax::definitions(language, text);
            let target = choose(&args.span_id, &definitions, path)?;
            let site = Site::new(text, language, target);
            if matches!(action, Action::Replace | Action::Delete) {
                site.ensure_separable(&definitions)?;
            }
            let (edit, verb, place) = match action {
                Action::Replace => (site.replace(code), Verb::Replace, ""),
                Action::Delete => (site.delete(), Verb::Delete, ""),
                Action::InsertBefore => (site.insert_before(code)?, Verb::Insert, "code before "),
                Action::InsertAfter => (site.insert_after(code)?, Verb::Insert, "code after "),
            };
            planner.splice(&file, &[matching::splice(text, edit.range, &edit.text)])?;
            let title = render::title(target);
            planner.describe(verb, format!("{place}{title} in {path}"));
            planner.explain_no_change(format!(
                "{path} is unchanged: the code is the same as {title}."
            ));
            edit.remark.into_iter().for_each(|remark| planner.remark(remark));
            let is_same = |it: &Definition| it.name == target.name && it.scope == target.scope;
            let after = planner.open(path)?.document;
            if action == Action::Replace
                && !syntax::definitions(language, after.text()).iter().any(is_same)
            {
                let name = clip(&target.name, 200);
                planner.remark(format!(
                    "The new code does not define {name}. Its uses were not changed."
                ));
            }
            Ok(())
        })
    }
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
