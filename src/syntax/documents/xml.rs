//! Whether XML is well formed.

use roxmltree::{Document, Error, ParsingOptions};

use crate::syntax::check::{Fault, with_room_for};
use crate::text::Lines;

pub(super) fn fault(text: &str) -> Option<Fault> {
    // A document that declares entities may expand without bound.
    if text.contains("<!ENTITY") {
        return None;
    }
    let parse = || {
        Document::parse_with_options(
            text,
            ParsingOptions { allow_dtd: true, ..ParsingOptions::default() },
        )
        .err()
    };
    let error = with_room_for(text, parse)??;
    let line = match error {
        // Another file may declare these.
        Error::UnknownEntityReference(..) if text.contains("<!DOCTYPE") => return None,
        Error::UnknownNamespace(..) => return None,
        Error::NodesLimitReached
        | Error::AttributesLimitReached
        | Error::NamespacesLimitReached => return None,
        Error::UnclosedRootNode | Error::UnexpectedEndOfStream => u32::MAX,
        _ => error.pos().row,
    };
    let message = error.to_string().replace(&format!(" at {}", error.pos()), "");
    Some(Fault::at(Lines::new(text).range(line, line).start, message))
}
