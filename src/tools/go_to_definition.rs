//! `find_symbol` with a place: the definition that a name means there.

use anyhow::{Result, bail};

use super::find_symbol::with_signature;
use super::{Answer, Call};
use crate::resolve::Symbol;
use crate::search::Scope;
use crate::search::calls::Calls;
use crate::search::references::{definition_of, hits_in};
use crate::search::symbols::{self, Name};
use crate::syntax::Definition;
use crate::text::{Lines, clip, echo};

/// False if the meaning is unknown, which the answer then says before the caller lists namesakes.
/// Without a line, the first use in the file counts.
pub fn answer(
    answer: &mut Answer,
    call: &Call,
    scope: &Scope,
    name: &Name,
    path: &str,
    line: Option<u32>,
) -> Result<bool> {
    let (mut calls, word) = (Calls::new(scope), echo(&name.bare, 200));
    let place = line.map_or(path.to_owned(), |line| format!("{path}:{line}"));
    let Some(file) = scope.snapshot.find(path) else {
        answer.push(format!("{path} is ignored, so what {word} means there is unknown. By name:"));
        return Ok(false);
    };
    let mut hits =
        hits_in(&mut calls.resolver, file, &name.bare, |it| line.is_none_or(|line| line == it));
    if hits.is_empty() && line.is_some() {
        // The `path:start-end` of an answer starts at a decorator, if the definition has one.
        let definitions = file.read().map(|it| it.definitions()).unwrap_or_default();
        let starts_there = |it: &Definition| it.name == name.bare && line == Some(it.start_line);
        if let Some(definition) = definitions.into_iter().find(starts_there) {
            answer.push(with_signature(&symbols::Symbol { file, definition }));
            return Ok(true);
        }
        bail!(
            "{word} is not on that line ({place}). Check the line with view_code, or leave it out."
        );
    }
    // Of several on one line, the one after the qualifier is meant.
    hits.sort_by_key(|it| {
        name.qualifier().is_some_and(|wanted| it.receiver.as_deref() != Some(wanted))
    });
    let Some(found) = hits.into_iter().find_map(|it| it.occurrence) else {
        answer.push(format!("No use of {word} in code was found at {place}. By name:"));
        return Ok(false);
    };
    let meaning =
        found.meanings.iter().rfind(|it| !it.symbols.is_empty()).or(found.meanings.first());
    let mut symbols = meaning.map(|it| it.symbols.clone()).unwrap_or_default();
    symbols.extend(found.defines.filter(|_| symbols.is_empty()));
    let Some(meaning) = meaning.filter(|it| symbols.is_empty() || it.is_ambiguous || it.is_open)
    else {
        show(answer, scope, &mut calls, &symbols);
        return Ok(true);
    };
    match (&symbols[..], meaning.module, &meaning.origin) {
        ([_, ..], ..) => {
            answer.push(format!("Unsure what {word} means at {place}. It may be:"));
            show(answer, scope, &mut calls, &symbols);
        }
        _ if meaning.is_open => {
            answer.push(format!("Unsure what {word} means at {place}, since its receiver or origin is unknown. By name:"));
            return Ok(false);
        }
        (_, Some(module), _) => {
            _ = answer.push(format!("{}:1 module {word}", scope.snapshot.file(module).path()))
        }
        (_, _, origin) => {
            if let Some(package) =
                origin.as_ref().and_then(|it| call.workspace.package_hint(path, it))
            {
                answer.note(format!("For its definition, give only name and workspace={package}."));
            }
            let origin =
                origin.as_ref().map_or(String::new(), |it| format!(", through {}", echo(it, 200)));
            answer.push(format!("At {place}, {word} comes from outside the workspace{origin}."));
        }
    }
    Ok(true)
}

fn show<'a>(answer: &mut Answer, scope: &Scope<'a>, calls: &mut Calls<'a>, symbols: &[Symbol]) {
    let mut rows: Vec<String> = Vec::new();
    for symbol in symbols {
        // A later assignment is no definition, but the first one is.
        let twins = calls.resolver.twins(symbol);
        let stored = calls
            .body_of(symbol)
            .or_else(|| twins.iter().find_map(|it| definition_of(scope.snapshot, it)));
        let row = stored.map(|it| with_signature(&it)).or_else(|| {
            let source = scope.snapshot.file(symbol.file()).read()?;
            let lines = Lines::new(&source.text);
            let line = lines.number_at(symbol.at() as usize);
            let kind = if symbol.home().has_members() { "property" } else { "local" };
            Some(format!(
                "{}:{line} {kind} {}\n  {}",
                source.file.path(),
                symbol.name(),
                clip(lines.get(line).trim(), 160)
            ))
        });
        rows.extend(row.filter(|it| !rows.contains(it)));
    }
    answer.extend(rows);
}
