//! The reasons to refuse a rename.

use anyhow::{Result, bail, ensure};
use foldhash::HashSet;

use super::{MOST_LISTED, row};
use crate::fs;
use crate::index::Snapshot;
use crate::resolve::{Resolver, Symbol};
use crate::search::Scope;
use crate::search::references::{Hit, Query, Target, definition_of, hits_in};
use crate::search::symbols::{self, Name};
use crate::syntax::program::{BareMembers, Traits};
use crate::text::{Lines, echo};

pub(super) fn one_definition(query: &Query, target: &Target) -> Result<()> {
    let given = echo(query.name.written(), 200);
    let place = query.file.map_or(String::new(), |path| format!(" in {path}"));
    ensure!(
        target.is_defined() && !target.is_widened,
        "no {given} is defined{place}. Look for it with find_symbol. For a local variable, give file_path and line."
    );
    ensure!(
        !target.symbols.is_empty(),
        "the uses of {given} cannot be bound in its language. Use replace_in_files with whole_word."
    );
    if target.distinct > 1 {
        let title = |it: &symbols::Symbol| {
            let definition = &it.definition;
            format!(
                "{}:{} {} {}",
                it.file.path(),
                definition.name_line,
                definition.kind.name(),
                definition.qualified_name()
            )
        };
        let rows: Vec<String> = target.definitions.iter().take(MOST_LISTED).map(title).collect();
        bail!(
            "{} definitions are named {given}. Give the file_path and line of one:\n{}",
            target.distinct,
            rows.join("\n")
        );
    }
    Ok(())
}

pub(super) fn spelling(target: &Target, new: &str) -> Result<()> {
    let shown = echo(new, 80);
    ensure!(new != target.word, "new_name is the name that it has. Give another.");
    // A sigil or a setter's `=` says what sort of thing a name is, so it must stay.
    let marks = |name: &'_ str| {
        let start = name.find(|it: char| it.is_alphanumeric() || "_$".contains(it)).unwrap_or(0);
        (name[..start].to_owned(), name.ends_with('='))
    };
    let (sigil, is_setter) = marks(&target.word);
    ensure!(
        marks(new) == (sigil.clone(), is_setter),
        "{shown} is not the same sort of name as {}. Give a bare name with the same marks around it.",
        target.word
    );
    let plain = new[sigil.len()..].trim_end_matches('=');
    for language in target.languages() {
        let (lexis, language) = (language.lexis(), language.name());
        ensure!(
            lexis.is_name(plain),
            "{shown} is not a name in {language}. Give the bare new name, without its owner."
        );
        ensure!(!lexis.is_keyword(new), "{shown} is a keyword in {language}. Choose another name.");
    }
    Ok(())
}

/// Refuses a name that something outside the project dictates. Gives the doubts that remain.
pub(super) fn free_to_rename(resolver: &mut Resolver, target: &Target) -> Result<Vec<String>> {
    let (word, snapshot, mut doubt) = (&target.word, resolver.snapshot(), None);
    for symbol in &target.symbols {
        let above = resolver.overridden(symbol);
        ensure!(
            !(above.is_foreign
                || symbol.has_special_name()
                || (symbol.is_constructor() && !symbol.has(Traits::NAMED_BY_TYPE))),
            "{word} at {} must match the language or a type from outside the project, so its name is fixed.",
            place(snapshot, symbol)
        );
        ensure!(
            !symbol.is_module_file(),
            "{word} at {} is a module with a file of its own. Rename it with move_file.",
            place(snapshot, symbol)
        );
        doubt = doubt.or(above.may_be_foreign.then_some(symbol));
    }
    let doubt = doubt.map(|symbol| {
        let place = place(snapshot, symbol);
        format!("Code outside the project may expect the name {word} of the type at {place}. run_checks or run_tests would show it.")
    });
    let skipped = snapshot
        .passed_over()
        .find(|it| it.may_hold_code())
        .map(|it| format!("{} could not be read, so it was not checked.", it.path()));
    Ok(doubt.into_iter().chain(skipped).collect())
}

pub(super) fn no_clash<'a>(
    scope: &Scope<'a>,
    resolver: &mut Resolver<'a>,
    target: &mut Target<'a>,
    renamed: &[&Hit<'a>],
    new: &str,
) -> Result<()> {
    let snapshot = scope.snapshot;
    let clash = |other: &str| {
        anyhow::anyhow!(
            "{new} would clash with the one at {other}. Choose another name, or rename that one first."
        )
    };
    let (mut files, home) =
        (HashSet::default(), target.symbols.first().map(|it| snapshot.file(it.file()).path()));
    for hit in renamed {
        let Some((word, excerpt)) = hit.occurrence.as_ref().zip(hit.excerpt.as_ref()) else {
            continue;
        };
        let Some(rules) = hit.file.language().map(|it| it.semantics()) else { continue };
        if rules.hides(new)
            && !rules.hides(&target.word)
            && home.map(fs::parent) != Some(fs::parent(hit.file.path()))
        {
            bail!("{new} would be private to its package, but another uses it:\n{}", row(hit));
        }
        // A shorthand is written out, so the other side's names do not matter.
        if !word.is_shorthand()
            && let Some(other) = resolver.meaning_instead(excerpt, word.at, new).symbols.first()
        {
            return Err(clash(&place(snapshot, other)));
        }
        let is_top =
            target.symbols.iter().any(|it| !it.home().is_local() && !it.home().has_members());
        let is_seen_bare = is_top
            || rules.bare_members == BareMembers::Everywhere
            || word.defines.as_ref().is_some_and(|it| it.home().is_local());
        // The renamed thing would hide what the file now means by the new name, such as a builtin.
        if word.receiver.is_none() && is_seen_bare && files.insert(hit.file.id) {
            let is_free = |it: &Hit| {
                it.occurrence.as_ref().is_some_and(|it| {
                    it.receiver.is_none()
                        && !it.is_label
                        && it.defines.is_none()
                        && it.meanings.iter().all(|it| it.symbols.is_empty())
                })
            };
            if let Some(other) =
                hits_in(resolver, hit.file, new, |_| true).into_iter().find(is_free)
            {
                return Err(clash(&format!("{}:{}", other.file.path(), other.line)));
            }
        }
    }
    // A subtype's member of the new name would begin to override it.
    if target.symbols.iter().any(|it| it.home().has_members()) {
        for other in symbols::exact(scope, &Name::bare(new), &|_| true).symbols {
            let Some(symbol) =
                resolver.symbol_at(other.file, other.definition.name_bytes.start as u32)
            else {
                continue;
            };
            let inherited =
                resolver.owner_of(&symbol).map(|it| resolver.members_of(&it, &target.word));
            if inherited.into_iter().flatten().any(|it| target.includes(resolver, &it)) {
                return Err(clash(&place(snapshot, &symbol)));
            }
        }
    }
    Ok(())
}

pub(super) fn place(snapshot: &Snapshot, symbol: &Symbol) -> String {
    let file = snapshot.file(symbol.file());
    let line = definition_of(snapshot, symbol).map(|it| it.definition.name_line);
    let line =
        line.or_else(|| Some(Lines::new(&file.read()?.text).number_at(symbol.at() as usize)));
    format!("{}:{}", file.path(), line.unwrap_or(1))
}
