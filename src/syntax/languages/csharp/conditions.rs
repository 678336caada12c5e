//! C#'s grammar reads only the first branch of an `#if`, so a file with other branches is parsed
//! once more without its directives.

use std::ops::Range;

use crate::syntax::Code;
use crate::syntax::budget::Budget;
use crate::syntax::extract::{Extracted, RawDefinition, recover};

pub(super) fn find(code: &Code, budget: &Budget) -> Extracted {
    let mut extracted = recover::find(code, budget);
    let (flat, skipped) = without_conditions(code.text());
    if !skipped.is_empty() {
        // A definition that reaches out of its branch is another spelling of one already found.
        let is_skipped = |one: &RawDefinition| {
            let next = skipped.partition_point(|branch| branch.start <= one.bytes.start);
            next > 0 && one.bytes.end <= skipped[next - 1].end
        };
        let others = recover::find_masked(code, &flat, budget);
        extracted.found.retain(|one| !is_skipped(one));
        extracted.found.extend(others.found.into_iter().filter(is_skipped));
        extracted.is_cut |= others.is_cut;
    }
    extracted
}

/// The text with conditions blanked out, and the ranges from an `#else` or `#elif` to its `#endif`.
fn without_conditions(text: &str) -> (String, Vec<Range<usize>>) {
    let (mut flat, mut skipped) = (String::with_capacity(text.len()), Vec::new());
    // The depth and start of the outermost skipped branch.
    let (mut depth, mut open) = (0_usize, None);
    for line in text.split_inclusive('\n') {
        let directive =
            line.trim_ascii_start().strip_prefix('#').unwrap_or_default().trim_ascii_start();
        if directive.starts_with("if") {
            depth += 1;
        } else if directive.starts_with("el") {
            open.get_or_insert((depth, flat.len()));
        } else if directive.starts_with("endif") {
            skipped
                .extend(open.take_if(|(own, _)| *own == depth).map(|(_, start)| start..flat.len()));
            depth = depth.saturating_sub(1);
        } else {
            flat.push_str(line);
            continue;
        }
        flat.extend(line.bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }));
    }
    (flat, skipped)
}
