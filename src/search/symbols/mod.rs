//! Looking definitions up by name.

mod enclosing;
mod gaps;
mod name;

pub use enclosing::Enclosing;
pub use gaps::foreign_files;
pub use name::Name;

use super::Scope;
use crate::index::grams::Requirement;
use crate::index::{File, LARGEST_PARSED};
use crate::syntax::{Definition, Kind, Language, container_name};
use crate::text::{matching, words};
use crate::work::parallel;

/// Files too large to parse are read to see whether they hold a name, unless together they exceed this.
const MOST_BYTES_FOR_A_NOTE: u64 = 64 << 20;

#[derive(Clone)]
pub struct Symbol<'a> {
    pub file: File<'a>,
    pub definition: Definition,
}

impl Symbol<'_> {
    /// Tells it from every other definition in the snapshot.
    pub fn key(&self) -> (u32, usize) {
        (self.file.id, self.definition.name_bytes.start)
    }
}

#[derive(Default)]
pub struct SymbolMatches<'a> {
    /// Source before tests, bodies before prototypes, then by path and line.
    pub symbols: Vec<Symbol<'a>>,
    /// Very large files that may hold the name but were not parsed, as smaller ones define it.
    pub unparsed: Vec<File<'a>>,
    /// Files that hold the name, and whose parse a limit ended early.
    pub cut: Vec<File<'a>>,
    pub timed_out: bool,
}

/// How well a name fits what was asked for, best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    Exact,
    OtherCase,
    Prefix,
    Initials,
    /// Each word is cut short, as in `TrajRecorder` for `TrajectoryRecorder`.
    Shortened,
    Typo(usize),
    Part,
}

/// Every definition of `name` of a `wanted` kind. It needs no index: files without facts are
/// searched for the word, and only those that hold it are parsed.
pub fn exact<'a>(
    scope: &Scope<'a>,
    name: &Name,
    wanted: &(dyn Fn(Kind) -> bool + Sync),
) -> SymbolMatches<'a> {
    let snapshot = scope.snapshot;
    let mut definers: Vec<File> = name.spellings().flat_map(|it| snapshot.definers(it)).collect();
    definers.sort_by_key(|file| file.id);
    definers.dedup_by_key(|file| file.id);
    let mut found = SymbolMatches::default();
    for file in definers.into_iter().filter(|file| scope.includes(file)) {
        let all = file.facts().into_iter().flat_map(|facts| facts.definitions());
        let meant = all.filter(|it| wanted(it.kind) && name.matches_in(it, file.path()));
        found.symbols.extend(meant.map(|it| Symbol { file, definition: it.into_owned() }));
    }

    let parse = |files: &[File<'a>], found: &mut SymbolMatches<'a>| {
        let (symbols, searched) = parallel::filter_map_until(
            files,
            || scope.must_stop(),
            |&file| {
                let source = file.read()?;
                matching::whole_words(&source.readable(), &name.bare).next()?;
                let (mut meant, is_cut) = source.definitions_and_whether_cut();
                meant.retain(|it| wanted(it.kind) && name.matches_in(it, file.path()));
                Some((file, meant, is_cut))
            },
        );
        for (file, meant, is_cut) in symbols {
            found.cut.extend(Some(file).filter(|_| is_cut && meant.is_empty()));
            found.symbols.extend(meant.into_iter().map(|definition| Symbol { file, definition }));
        }
        found.timed_out |= searched < files.len();
    };
    // A script may have no suffix to tell its language by.
    let may_be_code = |file: &File| {
        (file.may_hold_code() || !crate::fs::file_name(file.path()).contains('.'))
            && scope.includes(file)
    };
    let (mut large, small): (Vec<File>, Vec<File>) = snapshot
        .unindexed()
        .filter(may_be_code)
        .partition(|file| file.size() > LARGEST_PARSED as u64);
    parse(&small, &mut found);
    let is_dear = large.iter().map(|file| file.size()).sum::<u64>() > MOST_BYTES_FOR_A_NOTE;
    let requirement = Requirement::literal(&name.bare);
    let may_hold = |file: &File| file.facts().is_some_and(|facts| facts.may_meet(&requirement));
    large.extend(snapshot.unparsed().filter(may_hold).filter(may_be_code));
    if found.symbols.is_empty() {
        parse(&large, &mut found);
        found.cut.extend(gaps::cut_files(scope, name));
    } else if is_dear {
        found.unparsed = large;
    } else {
        let holding = |file: &File<'a>| gaps::holds(file, name).then_some(*file);
        found.unparsed = parallel::filter_map_until(&large, || scope.must_stop(), holding).0;
    }
    found.unparsed.sort_by_key(|file| file.id);
    found.symbols.sort_by_key(order);
    found
}

/// The indexed definitions whose names are like `name`, best first, and how many there are in all.
pub fn similar<'a>(
    scope: &Scope<'a>,
    name: &Name,
    wanted: &(dyn Fn(Kind) -> bool + Sync),
    most: usize,
) -> (Vec<(Likeness, Symbol<'a>)>, usize) {
    let asked = name.bare.to_ascii_lowercase();
    let files: Vec<File> = scope.files().collect();
    let (found, _) = parallel::filter_map_until(
        &files,
        || scope.must_stop(),
        |&file| {
            let definitions =
                file.facts()?.definitions().zip(0..).filter(|(it, _)| wanted(it.kind));
            let alike = definitions.filter_map(|(it, index)| {
                let likeness = likeness(&name.bare, &asked, it.name)?;
                let is_elsewhere = !name.qualifies(it.scope, file.path());
                Some((
                    is_elsewhere,
                    likeness,
                    file.role_by_path(),
                    it.name.len(),
                    it.is_declaration,
                    file.id,
                    index,
                ))
            });
            Some(alike.collect::<Vec<_>>()).filter(|alike| !alike.is_empty())
        },
    );
    let mut found: Vec<_> = found.into_iter().flatten().collect();
    if found.iter().any(|(is_elsewhere, ..)| !is_elsewhere) {
        found.retain(|(is_elsewhere, ..)| !is_elsewhere);
    }
    found.sort_unstable();
    let best = found.iter().take(most).filter_map(|&(_, likeness, .., id, index)| {
        let file = scope.snapshot.file(id);
        let definition = file.facts()?.definitions().nth(index)?.into_owned();
        Some((likeness, Symbol { file, definition }))
    });
    (best.collect(), found.len())
}

/// The innermost definition around `line` that is worth naming.
pub fn enclosing(definitions: &[Definition], line: u32) -> Option<&Definition> {
    let started = definitions.partition_point(|it| it.start_line <= line);
    let outwards =
        std::iter::successors(started.checked_sub(1), |&at| Some(definitions[at].parent? as usize));
    outwards.map(|at| &definitions[at]).find(|it| {
        let is_block = it.kind.is_callable() || it.kind.is_type() || it.end_line > it.start_line;
        it.contains_line(line) && is_block && !matches!(it.kind, Kind::Field | Kind::Variant)
    })
}

/// Says that the file at `path` does not define `name`, and what it has instead.
pub fn explain_miss(name: &Name, definitions: &[Definition], path: &str) -> String {
    let lower = name.bare.to_ascii_lowercase();
    let alike = definitions
        .iter()
        .filter_map(|it| Some((likeness(&name.bare, &lower, &it.name)?, it.qualified_name())));
    let mut alike: Vec<(Likeness, String)> = alike.collect();
    alike.sort();
    alike.dedup();
    let near: Vec<String> = alike.into_iter().take(5).map(|(_, name)| name).collect();
    let advice = match near[..] {
        _ if definitions.is_empty()
            && Language::from_path(path).is_none()
            && container_name(path).is_none() =>
        {
            "It has no code in a language that is parsed; use grep and line numbers.".into()
        }
        _ if definitions.is_empty() => "It has no definitions; use line numbers.".into(),
        [] => "view_code without span_ids lists what it has.".into(),
        _ => format!("Near names: {}.", near.join(", ")),
    };
    format!("{path} does not define {}. {advice}", crate::text::clip(name.written(), 100))
}

/// `lower` is `asked` in lower case.
fn likeness(asked: &str, lower: &str, name: &str) -> Option<Likeness> {
    let starts_alike = |name: &[u8]| {
        name.get(..lower.len()).is_some_and(|it| it.eq_ignore_ascii_case(lower.as_bytes()))
    };
    if starts_alike(name.as_bytes()) {
        return Some(match name.len() == asked.len() {
            true if name == asked => Likeness::Exact,
            true => Likeness::OtherCase,
            false => Likeness::Prefix,
        });
    }
    let first = name.trim_start_matches('_').bytes().next()?.to_ascii_lowercase();
    if lower.len() >= 2 && lower.as_bytes()[0] == first {
        let initials = words::parts(name).filter_map(|part| part.chars().next());
        if initials.map(|initial| initial.to_ascii_lowercase()).eq(lower.chars()) {
            return Some(Likeness::Initials);
        }
        if is_shortened(asked, name) {
            return Some(Likeness::Shortened);
        }
    }
    let allowed = match lower.len() {
        ..4 => return None,
        4..8 => 1,
        8..100 => 2,
        _ => 0,
    };
    // Counting the letters that one has and the other lacks rules out most names cheaply.
    let letters = |text: &str| text.bytes().fold(0_u32, |set, byte| set | 1 << (byte & 31));
    let (own, other) = (letters(lower), letters(name));
    if name.len().abs_diff(lower.len()) <= allowed
        && (own ^ other).count_ones() as usize <= 2 * allowed
    {
        let distance = strsim::osa_distance(lower, &name.to_ascii_lowercase());
        if distance <= allowed {
            return Some(Likeness::Typo(distance));
        }
    }
    let is_part =
        own & !other == 0 && (1..name.len()).any(|at| starts_alike(&name.as_bytes()[at..]));
    is_part.then_some(Likeness::Part)
}

/// Whether the words of `asked` start the first words of `name`, in order.
fn is_shortened(asked: &str, name: &str) -> bool {
    let (mut own, mut count) = (words::parts(name), 0);
    let fits = words::parts(asked).all(|short| {
        count += 1;
        let start = own.next().and_then(|word| word.get(..short.len()));
        start.is_some_and(|start| start.eq_ignore_ascii_case(short))
    });
    fits && count > 1
}

fn order(symbol: &Symbol) -> impl Ord + use<> {
    let Symbol { file, definition } = symbol;
    (
        definition.is_declaration,
        file.role_by_path(),
        file.id,
        definition.start_line,
        definition.bytes.start,
    )
}
