//! Tells the errors that an edit brought in from those that only moved with their lines.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use similar::{DiffOp, DiffTag, TextDiff};

use super::SyntaxError;

const PATIENCE: Duration = Duration::from_secs(1);

/// Where a line is, in terms that hold both before and after the edit.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Spot {
    /// A line that did not change, by its index after the edit.
    Kept(usize),
    /// Anywhere in a stretch that changed, by its step of the diff.
    Changed(usize),
    /// The last line, where a parser reports what was never finished.
    End,
}

/// `old` and `new` hold the errors of each way of looking, which are compared apart.
pub(super) fn brought_in(
    before: &str,
    old: &[Vec<SyntaxError>; 3],
    after: &str,
    new: [Vec<SyntaxError>; 3],
) -> Vec<SyntaxError> {
    let [old_lines, new_lines] =
        [before, after].map(|text| Vec::from_iter(text.trim_end().lines().map(str::trim_end)));
    let diff = TextDiff::configure().timeout(PATIENCE).diff_slices(&old_lines, &new_lines);
    let steps = diff.ops();
    let mut errors = Vec::new();
    for (old, new) in old.iter().zip(new) {
        let mut known: HashMap<_, usize> = HashMap::new();
        for error in old {
            let (step, spot) = locate(steps, error.line, DiffOp::old_range);
            *known.entry(identity(spot, error)).or_default() += 1;
            if error.line as usize >= old_lines.len() && step < steps.len() {
                *known.entry(identity(Spot::End, error)).or_default() += 1;
            }
        }
        // One slip makes a parser stumble many times, so each change gives its first error only.
        let mut reported = HashSet::new();
        for error in new {
            let (step, spot) = locate(steps, error.line, DiffOp::new_range);
            let end = (error.line as usize >= new_lines.len()).then_some(Spot::End);
            let is_known = [spot].into_iter().chain(end).any(|spot| {
                let count = known.get_mut(&identity(spot, &error)).filter(|count| **count > 0);
                count.map(|count| *count -= 1).is_some()
            });
            let change = if matches!(spot, Spot::Kept(_)) { step.saturating_sub(1) } else { step };
            if !is_known && reported.insert(change) {
                errors.push(error);
            }
        }
    }
    errors.sort_by_key(|error| error.line);
    errors.dedup_by_key(|error| error.line);
    errors
}

/// On a line that did not change, an edit elsewhere may still change how an error reads.
fn identity(spot: Spot, error: &SyntaxError) -> (Spot, String) {
    (spot, if matches!(spot, Spot::Kept(_)) { String::new() } else { error.message.clone() })
}

/// The step of the diff that holds a line of one side, and the line's spot.
fn locate(
    steps: &[DiffOp],
    line: u32,
    side: fn(&DiffOp) -> std::ops::Range<usize>,
) -> (usize, Spot) {
    let index = line as usize - 1;
    let position = steps.partition_point(|step| side(step).end <= index);
    let spot = match steps.get(position) {
        Some(step) if step.tag() == DiffTag::Equal => {
            Spot::Kept(step.new_range().start + index - side(step).start)
        }
        _ => Spot::Changed(position),
    };
    (position, spot)
}
