//! Cuts a definition out of its file, with the others that must stay beside it.

use anyhow::{Context, Result, ensure};

use crate::refactor::{Action, OpenFile, Planner, SymbolEdit};
use crate::syntax::{self, Definition, Kind, Language};
use crate::text::{Lines, clip};

/// Each cut parses the file again.
const MOST_PIECES: usize = 100;

/// A definition that has left its file. Its lines end with LF.
#[derive(Clone)]
pub(super) struct Piece {
    pub definition: Definition,
    /// Empty if the comment above it stayed.
    pub comment: String,
    pub code: String,
    /// How many blank lines stood above it.
    gap: usize,
}

impl Piece {
    pub fn first_line(&self) -> &str {
        self.code.lines().next().unwrap_or_default()
    }
}

pub(super) fn joined(pieces: &[Piece]) -> String {
    let text = |it: &Piece| ["\n".repeat(it.gap).as_str(), &it.comment, &it.code].concat();
    pieces.iter().map(text).collect::<String>().trim_start_matches('\n').to_owned()
}

/// Cuts `target` alone, or `with_namesakes`: its overloads, merged declarations and `impl` blocks,
/// since one import brings in all that have the name. The pieces are in the file's order.
pub(super) fn cut(
    planner: &mut Planner,
    file: &OpenFile,
    language: Language,
    target: &Definition,
    with_namesakes: bool,
) -> Result<Vec<Piece>> {
    let all = syntax::definitions(language, file.document.text());
    let is_namesake = |it: &&Definition| {
        it.name == target.name && it.scope == target.scope && it.parent == target.parent
    };
    let going: Vec<&Definition> = match with_namesakes && target.kind != Kind::Impl {
        true => all.iter().filter(is_namesake).collect(),
        false => vec![target],
    };
    let name = clip(&target.name, 100);
    ensure!(
        going.len() <= MOST_PIECES,
        "{name} has over {MOST_PIECES} definitions. Nothing was changed. Use move_file."
    );
    let mut pieces = Vec::new();
    // From the last to the first, so that the offsets of the others hold.
    for definition in going.into_iter().rev() {
        let before = planner.open(&file.place.relative)?;
        let deletion = SymbolEdit { action: Action::Delete, code: "" };
        let definition = deletion.plan(planner, &before, |all| {
            let same = all.iter().find(|it| it.name_bytes == definition.name_bytes);
            same.with_context(|| {
                format!(
                    "{name} cannot be moved by name here. Nothing was changed. Use string_replace."
                )
            })
        })?;
        let after = planner.open(&file.place.relative)?;
        let piece = own_lines(before.document.text(), definition, after.document.text());
        pieces.push(piece.with_context(|| {
            format!("{name} is not a top-level definition with lines of its own. Nothing was changed. Use insert_after and delete.")
        })?);
    }
    pieces.reverse();
    Ok(pieces)
}

/// The definition's lines in `text`, with its comment if `rest` lacks that too.
fn own_lines(text: &str, definition: Definition, rest: &str) -> Option<Piece> {
    let lines = Lines::new(text);
    let own = lines.range(definition.start_line, definition.end_line);
    let solid = |text: &str| text.bytes().filter(|byte| !byte.is_ascii_whitespace()).count();
    let code = text[own].trim_start_matches('\u{feff}');
    // What left the file must be exactly the code and some lines above it.
    let mut missing = solid(text).checked_sub(solid(rest) + solid(code))?;
    let mut first = definition.start_line;
    while missing > 0 && first > 1 {
        first -= 1;
        missing = missing.checked_sub(solid(lines.get(first).trim_start_matches('\u{feff}')))?;
    }
    let comment =
        text[lines.range(first, definition.start_line - 1)].trim_start_matches('\u{feff}');
    let is_top_level = !code.starts_with([' ', '\t'])
        && (definition.parent.is_none() || definition.kind != Kind::Method);
    (is_top_level && missing == 0).then(|| Piece {
        definition,
        comment: comment.replace("\r\n", "\n"),
        code: code.replace("\r\n", "\n").trim_end().to_owned() + "\n",
        gap: (1..first).rev().take_while(|it| lines.get(*it).trim().is_empty()).count(),
    })
}
