//! Mends the imports of a moved file or folder and in it, and lists what still mentions it.

use std::collections::BTreeMap;

use anyhow::Result;

use super::{candidates, splice_code};
use crate::fs;
use crate::index::{File, Snapshot};
use crate::refactor::Planner;
use crate::resolve::Resolver;
use crate::syntax::Code;
use crate::syntax::moving::{Mends, Relocation};
use crate::text::matching::whole_words;
use crate::text::{Lines, count, echo};

const MOST_MENTIONS: usize = 200;
const LINE_BYTES: usize = 120;

/// `snapshot` is the workspace before the move.
pub fn mend_imports(
    planner: &mut Planner,
    snapshot: &Snapshot,
    from: &str,
    to: &str,
) -> Result<()> {
    let moved: Vec<File> =
        snapshot.find(from).map_or_else(|| snapshot.within(from).collect(), |file| vec![file]);
    if moved.is_empty() {
        planner.remark(format!("{from} is ignored by walks, so no import was looked for."));
        return Ok(());
    }
    let mut resolver = Resolver::new(snapshot);
    let mut imports: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
    for (file, import) in resolver.importers(&moved) {
        imports.entry(file.path()).or_default().push(import.import.bytes.start as usize);
    }
    let relocation = Relocation {
        before: resolver.project(),
        from,
        to,
        moved: moved.iter().map(|it| it.path()).collect(),
    };
    let mut files = affected(snapshot, &moved, from, to);
    files.extend(imports.keys().filter_map(|path| Some((*path, snapshot.find(path)?))));

    let spellings = spellings(from, moved[0].path() != from);
    let (mut mended, mut mentions) = (0, Vec::new());
    for (path, file) in files {
        let Some(source) = file.read() else { continue };
        let (text, new_path) = (&*source.text, relocation.new_path(path));
        let (lines, code) = (Lines::new(text), Code::of(path, text));
        let mends =
            code.as_ref().and_then(|it| Mends::of(it.language, path, it.text(), &relocation));
        let row = |line: u32, what: &str| {
            format!("{new_path}:{line}: {what}: {}", echo(lines.get(line).trim(), LINE_BYTES))
        };
        // The lines that are dealt with, and so are no mere mentions.
        let mut done: Vec<u32> = Vec::new();
        match code.as_ref().zip(mends) {
            Some((code, Mends { splices, left })) => {
                let line_at = |offset: usize| lines.number_at(code.to_file(offset..offset).start);
                for (offset, why) in left {
                    planner.report(format!(
                        "{new_path}:{}: not mended: {}",
                        line_at(offset),
                        echo(&why, 200)
                    ));
                    done.push(line_at(offset));
                }
                done.extend(
                    splices.iter().flat_map(|it| line_at(it.range.start)..=line_at(it.range.end)),
                );
                if !splices.is_empty() {
                    let open = planner.open(path)?;
                    anyhow::ensure!(
                        open.document.text() == text,
                        "{path} changed meanwhile. Nothing was changed. Try again."
                    );
                    splice_code(planner, &open, code, splices)?;
                    mended += 1;
                }
            }
            None => {
                done.extend(imports.get(path).into_iter().flatten().map(|at| lines.number_at(*at)));
                done.dedup();
                done.iter().for_each(|line| planner.report(row(*line, "import not mended")));
                if code.is_some()
                    && new_path != path
                    && fs::parent(from) != fs::parent(to)
                    && path == from
                {
                    planner.remark(format!(
                        "Imports are not mended in the language of {to}. Check those in it."
                    ));
                }
            }
        }
        let found = spellings.iter().flat_map(|word| whole_words(text, word)).take(MOST_MENTIONS);
        let mut found: Vec<u32> =
            found.map(|at| lines.number_at(at)).filter(|it| !done.contains(it)).collect();
        found.sort_unstable();
        found.dedup();
        mentions.extend(
            found
                .into_iter()
                .take(MOST_MENTIONS - mentions.len())
                .map(|line| row(line, "mention left")),
        );
    }
    mentions.into_iter().for_each(|mention| planner.report(mention));
    if mended > 0 {
        planner.remark(format!("Imports are mended in {}.", count(mended, "file")));
    }
    if !snapshot.is_ready() {
        planner.remark("The index is still being built, so an import that does not spell the name may be missed.");
    }
    Ok(())
}

/// The files whose imports the move may touch, or that may mention it.
fn affected<'a>(
    snapshot: &'a Snapshot,
    moved: &[File<'a>],
    from: &str,
    to: &str,
) -> BTreeMap<&'a str, File<'a>> {
    let mut files = candidates(snapshot, stem(fs::file_name(from)));
    let mut languages = moved.iter().filter_map(|file| file.language());
    let by_folder = languages.find(|it| it.editing().moving.is_some_and(|it| it.names_folders));
    let is_akin =
        |file: &File| file.language().map(|it| it.family()) == by_folder.map(|it| it.family());
    if by_folder.is_some() {
        files.extend(
            candidates(snapshot, fs::file_name(fs::parent(from))).into_iter().filter(is_akin),
        );
        // The file that declares a module is in its folder or above it.
        let folders =
            std::iter::successors(Some(fs::parent(to)), |it| Some(fs::parent(it))).take(3);
        files.extend(
            folders
                .flat_map(|folder| {
                    snapshot.within(folder).filter(move |it| fs::parent(it.path()) == folder)
                })
                .filter(is_akin),
        );
    }
    files.iter().chain(moved).map(|file| (file.path(), *file)).collect()
}

/// How text that is no import may name the old place: in a manifest, a script, a string or a link.
fn spellings(from: &str, is_folder: bool) -> Vec<String> {
    let (folder, name) = (fs::file_name(fs::parent(from)), fs::file_name(from));
    let mut spellings = Vec::new();
    if !folder.is_empty() {
        spellings.extend(["/", "."].map(|separator| [folder, separator, stem(name)].concat()));
    }
    let is_common = matches!(stem(name), "index" | "__init__" | "mod" | "main" | "README");
    if folder.is_empty() || !(is_folder || is_common) {
        spellings.push(if is_folder { format!("{name}/") } else { name.to_owned() });
    }
    spellings
}

fn stem(name: &str) -> &str {
    name.split('.').find(|part| !part.is_empty()).unwrap_or(name)
}
