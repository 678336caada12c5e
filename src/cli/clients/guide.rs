//! A marked block in AGENTS.md or its like, since subagents never see a server's `instructions`.

use std::ops::Range;
use std::path::Path;

use anyhow::{Result, bail};

use super::file;

const START: &str = "<!-- moatless:start -->";
const END: &str = "<!-- moatless:end -->";
const GUIDE: &str = include_str!("guide.md");

/// Adds the block or renews it, and says whether the file changed.
pub fn add(path: &Path) -> Result<bool> {
    let before = file::read(path)?;
    let eol = line_ending(&before);
    let block = [START].into_iter().chain(GUIDE.lines()).chain([END]).collect::<Vec<_>>().join(eol);
    let after = match find_block(&before, path)? {
        Some(old) => [&before[..old.start], &block, &before[old.end..]].concat(),
        None if before.is_empty() => block + eol,
        // The file keeps its way of ending, so that `remove` can give back the very bytes.
        None if before.ends_with('\n') => format!("{before}{eol}{block}{eol}"),
        None => format!("{before}{eol}{eol}{block}"),
    };
    if after != before {
        file::replace(path, &before, &after)?;
    }
    Ok(after != before)
}

/// Says whether there was a block. A file that held nothing else goes with it.
pub fn remove(path: &Path) -> Result<bool> {
    // A file that cannot be read as text was never given one.
    let before = file::read(path).unwrap_or_default();
    let Some(block) = find_block(&before, path)? else { return Ok(false) };
    let (head, tail, eol) = (&before[..block.start], &before[block.end..], line_ending(&before));
    let after = match head.strip_suffix(&eol.repeat(2)) {
        Some(head) => [head, tail].concat(),
        None => [head, tail.strip_prefix(eol).unwrap_or(tail)].concat(),
    };
    match after.is_empty() && !path.is_symlink() {
        true => std::fs::remove_file(path)?,
        false => file::replace(path, &before, &after)?,
    }
    Ok(true)
}

fn find_block(text: &str, path: &Path) -> Result<Option<Range<usize>>> {
    let places = |mark| text.match_indices(mark).map(|(at, _)| at).collect::<Vec<_>>();
    match (&places(START)[..], &places(END)[..]) {
        ([], []) => Ok(None),
        (&[start], &[end]) if start < end => Ok(Some(start..end + END.len())),
        _ => bail!(
            "{} should have one {START} and then one {END}. Mend or delete those lines.",
            path.display()
        ),
    }
}

fn line_ending(text: &str) -> &'static str {
    if text.contains("\r\n") { "\r\n" } else { "\n" }
}
