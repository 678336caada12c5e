//! Which parts of a file an excerpt leaves out. What remains parses as the whole would, in a
//! fraction of the time, and the outline stands in for the rest.

use std::ops::Range;

use super::Program;
use crate::syntax::rewritten::Rewritten;
use crate::syntax::{Definition, Kind};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Focus {
    /// In order.
    left_out: Vec<Range<usize>>,
}

impl Focus {
    /// Keeps the definitions that hold one of the sorted `offsets`.
    pub fn on(text: &str, definitions: &[Definition], outline: &Program, offsets: &[u32]) -> Self {
        let (mut left_out, mut settled) = (Vec::new(), 0);
        for definition in definitions {
            let Range { start, end } = definition.bytes;
            if start < settled {
                continue;
            }
            let next = offsets.partition_point(|offset| (*offset as usize) < start);
            let is_wanted = offsets.get(next).is_some_and(|offset| (*offset as usize) < end);
            let is_in_outline = definition.kind == Kind::Impl
                || !outline.bindings_at(definition.name_bytes.start as u32).is_empty();
            let holds_members =
                definition.kind.is_type() || matches!(definition.kind, Kind::Impl | Kind::Module);
            if !is_wanted && is_in_outline && is_statement(text, definition) {
                left_out.push(start..end);
                settled = end;
            } else if !holds_members {
                settled = end;
            }
        }
        Self { left_out }
    }

    pub(super) fn apply(&self, text: &str) -> Rewritten {
        let (mut kept, mut copied) = (Rewritten::default(), 0);
        for gap in self.left_out.iter().chain([&(text.len()..text.len())]) {
            kept.push(text.get(copied..gap.start).unwrap_or_default(), copied..gap.start);
            copied = gap.end;
        }
        kept
    }
}

/// Anything else is part of a list or an expression, which would break without it.
fn is_statement(text: &str, definition: &Definition) -> bool {
    let (Some(before), Some(after)) =
        (text.get(..definition.bytes.start), text.get(definition.bytes.end..))
    else {
        return false;
    };
    let before = before.trim_end_matches([' ', '\t']);
    (before.is_empty() || before.ends_with('\n'))
        && !before.trim_ascii_end().ends_with([',', '=', '(', '['])
        && after.starts_with(['\r', '\n'])
        && definition.kind != Kind::Variant
}
