//! Where a definition must go in a file whose code may need it as the file loads.

use std::collections::BTreeSet;

use anyhow::{Result, bail};

use super::needs::Ends;
use crate::refactor::fallout::head_end;
use crate::syntax::moving::{ImportList, Linking};
use crate::syntax::{self, Definition};
use crate::text::{Lines, clip};

/// The end of the line after which `code` must go in `text`, or `None` if the file's end will do.
pub(super) fn earlier_place(ends: &Ends, text: &str, code: &str) -> Result<Option<usize>> {
    let lists = ImportList::of(ends.language, text).zip(ImportList::of(ends.language, code));
    let is_ready =
        ends.pieces.iter().all(|it| ends.exists_before_loading(&it.definition, it.first_line()));
    let Some((there, moved)) = lists.filter(|_| ends.linking().is_by_name() && !is_ready) else {
        return Ok(None);
    };
    let (words, all) = (there.used_words(), syntax::definitions(ends.language, text));
    let top: Vec<&Definition> = all.iter().filter(|it| it.parent.is_none()).collect();
    // The name, and each definition that leads to it through any number of others.
    let mut leading = BTreeSet::from([ends.name]);
    while let Some(next) = top.iter().find(|definition| {
        let first = words.partition_point(|it| it.0 < definition.bytes.start);
        let mut own = words[first..].iter().take_while(|it| it.0 < definition.bytes.end);
        !leading.contains(&*definition.name) && own.any(|it| leading.contains(it.1))
    }) {
        leading.insert(&next.name);
    }
    let waits = |at: usize| {
        all.iter().any(|it| {
            // Python works out the defaults and annotations of a function as it meets them.
            let body = match ends.linking() {
                Linking::Imports => head_end(text, it),
                _ => it.name_bytes.end,
            };
            it.name_bytes.start == at
                || (it.kind.is_callable() && (body..it.bytes.end).contains(&at))
        })
    };
    let Some(&(first_use, _)) = words.iter().find(|it| leading.contains(it.1) && !waits(it.0))
    else {
        return Ok(None);
    };
    let is_unindented = |start: usize| !text[..start].ends_with([' ', '\t']);
    let imports = there.taken.iter().map(|it| &it.statement);
    let earlier = top.iter().map(|it| &it.bytes).chain(imports);
    let earlier = earlier.filter(|it| it.end <= first_use && is_unindented(it.start));
    let (lines, needed) = (Lines::new(text), moved.used_names());
    let line = earlier.map(|it| lines.number_at(it.end.saturating_sub(1))).max();
    let place = line.map_or(0, |line| lines.range(line, line).start + lines.get(line).len());
    let later_imports = there.taken.iter().filter(|it| it.statement.end > place && !it.is_nested);
    let later = top.iter().filter(|it| it.bytes.end > place).map(|it| &*it.name);
    if let Some(other) =
        later.chain(later_imports.map(|it| &*it.local)).find(|it| needed.contains(it))
    {
        bail!(
            "{} may need {} as it loads, before it has {}. Nothing was changed. Use insert_before and delete.",
            ends.to,
            clip(ends.name, 100),
            clip(other, 100)
        );
    }
    Ok(Some(place))
}
