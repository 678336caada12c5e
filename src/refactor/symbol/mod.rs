//! Edits of one whole definition.
//!
//! `delete`, `replace` and `insert` draft the edit from the tokens around the definition. `check`
//! then parses each draft's result, and the first that harms no other code is planned.

mod check;
mod delete;
mod insert;
mod piece;
mod replace;
mod site;
mod source;

use std::ops::Range;

use anyhow::{Context, Result, anyhow, bail};

use super::{OpenFile, Planner};
use crate::syntax::{self, Code, Definition, FileFacts};
use crate::text::matching::{Fitter, Unified};
use crate::text::{Splice, clip, without_lone_cr};
use check::{Check, Verdict};
use insert::Position;
use site::Site;
use source::Source;

const LISTED_ERRORS: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Replace,
    InsertBefore,
    InsertAfter,
    Delete,
}

pub struct SymbolEdit<'a> {
    pub action: Action,
    /// Unused for a deletion.
    pub code: &'a str,
}

/// One way to make an edit.
struct Draft {
    /// They ascend, and their text ends lines with LF.
    splices: Vec<Splice>,
    /// What they may replace: the definition, its comments, and whatever the code repeats.
    reach: Range<usize>,
    /// Whether it changes a list or a shared line, where the grammar has the last word.
    is_delicate: bool,
    remarks: Vec<String>,
}

impl Action {
    fn is_insertion(self) -> bool {
        matches!(self, Self::InsertBefore | Self::InsertAfter)
    }
}

impl SymbolEdit<'_> {
    /// Edits the definition that `choose` picks from those of the file, and gives it as it was.
    pub fn plan(
        &self,
        planner: &mut Planner,
        file: &OpenFile,
        choose: impl FnOnce(&[Definition]) -> Result<&Definition>,
    ) -> Result<Definition> {
        planner.check_size(&file.place, self.code.len())?;
        let (path, on_disk) = (&file.place.relative, file.document.text());
        let with_lf = without_lone_cr(on_disk);
        let (text, has_only_cr) = (with_lf.as_deref().unwrap_or(on_disk), with_lf.is_some());
        let code = Code::of(path, text).with_context(|| {
            format!("{path} is in no language whose definitions are known. Use string_replace.")
        })?;
        let in_file = FileFacts::of(&code).definitions;
        let target = choose(&in_file)?.clone();

        let unified = Unified::new(code.text());
        let in_code = |bytes: &Range<usize>| {
            unified.original_offset(bytes.start)..unified.original_offset(bytes.end)
        };
        let all = match unified.text == *text {
            true => in_file,
            false => syntax::definitions(code.language, &unified.text),
        };
        let is_target = |it: &&Definition| {
            it.name == target.name && code.to_file(in_code(&it.name_bytes)) == target.name_bytes
        };
        let cannot_place = || {
            anyhow!(
                "{} cannot be edited by name here. Nothing was changed. Use string_replace.",
                clip(&target.name, 100)
            )
        };
        let source = Source::new(code.language, &unified.text);
        let site = Site::new(&source, all.iter().find(is_target).ok_or_else(cannot_place)?, &all);
        let to_file = |draft: &Draft| -> Result<Vec<Splice>> {
            let mut fitter = Fitter::new(code.text());
            let fitted = draft.splices.iter().map(|it| fitter.splice(in_code(&it.range), &it.text));
            let mut splices = code
                .splices_in_file(&file.place.relative, fitted.collect())
                .ok_or_else(cannot_place)?;
            for splice in splices.iter_mut().filter(|_| has_only_cr) {
                splice.text = splice.text.replace('\n', "\r");
            }
            Ok(splices)
        };
        let Some(draft) = self.best_draft(&site, file, to_file)? else { return Ok(target) };
        planner.splice(file, &to_file(&draft)?)?;
        draft.remarks.into_iter().for_each(|remark| planner.remark(remark));
        Ok(target)
    }

    /// `None` if the code is what is there already.
    fn best_draft(
        &self,
        site: &Site,
        file: &OpenFile,
        to_file: impl Fn(&Draft) -> Result<Vec<Splice>>,
    ) -> Result<Option<Draft>> {
        let (path, source, code) = (&file.place.relative, site.source, piece::tidy(self.code));
        // `view_code` does not show a preface, so code that lacks it does not mean to drop it.
        let prefaces = source.language.editing().prefaces;
        let has_preface = code
            .lines()
            .filter_map(|it| it.trim().split_once('('))
            .any(|it| prefaces.contains(&it.0));
        let site = &match self.action == Action::Replace && !has_preface {
            true => *site,
            false => site.with_prefaces(),
        };
        let shown = source.lines.range(site.definition.start_line, site.definition.end_line);
        let drafts = match self.action {
            Action::Replace if source.text[shown].trim_end() == code => return Ok(None),
            Action::Replace => replace::drafts(site, &code)?,
            Action::InsertBefore => insert::drafts(site, Position::Before, &code)?,
            Action::InsertAfter => insert::drafts(site, Position::After, &code)?,
            Action::Delete => vec![delete::draft(site)?],
        };
        let (check, before) = (Check::new(site, self.action, &code), file.document.text());
        let is_broken = || !syntax::new_errors(path, "", before).is_empty();
        let (mut doubtful, mut refusal) = (None, None);
        for mut draft in drafts {
            let after = file.document.spliced(&to_file(&draft)?)?;
            let errors = syntax::new_errors(path, before, after.text());
            if !errors.is_empty() {
                let advice = match self.action {
                    Action::Delete => "Use string_replace.",
                    _ => "Correct the code, or use string_replace.",
                };
                let lines = errors.iter().take(LISTED_ERRORS);
                let lines = lines.map(|it| format!("\n{path}:{}: {}", it.line, it.message));
                refusal.get_or_insert(format!(
                    "the edit would bring in a syntax error. Nothing was changed. {advice} Lines count as after the edit.{}",
                    lines.collect::<String>()
                ));
                continue;
            }
            match check.judge(&mut draft, is_broken) {
                Ok(Verdict::Sound) => return Ok(Some(draft)),
                Ok(Verdict::Doubtful) => doubtful = doubtful.or(Some(draft)),
                Err(harm) => {
                    refusal.get_or_insert(format!(
                        "the edit would {harm}. Nothing was changed. Use string_replace."
                    ));
                }
            }
        }
        match doubtful {
            Some(draft) => Ok(Some(draft)),
            None => bail!(refusal.unwrap_or_default()),
        }
    }
}
