//! The fields that a type gets only by assignments to `self` or `this`.

use foldhash::HashSet;

use super::RawDefinition;
use crate::syntax::{Definition, Kind};

/// Of the `assignments`, the first to each attribute that its type does not declare. One in the
/// constructor comes before any other. Each has its whole scope as its owner.
pub(super) fn fields(assignments: Vec<RawDefinition>, all: &[Definition]) -> Vec<RawDefinition> {
    let named: HashSet<usize> = all.iter().map(|it| it.name_bytes.start).collect();
    let mut placed: Vec<(bool, RawDefinition)> = (assignments.into_iter())
        .filter(|one| !named.contains(&one.name.offset))
        .filter_map(|mut one| {
            let (owner, is_in_constructor) = owner(&one, all)?;
            one.name.owner = owner;
            Some((!is_in_constructor, one))
        })
        .collect();
    placed.sort_by_key(|(is_later, one)| (*is_later, one.name.offset));
    let mut known: HashSet<(&str, &str)> = all.iter().map(|it| (&*it.scope, &*it.name)).collect();
    let first = placed.iter().map(|(_, one)| one);
    first.filter(|one| known.insert((&one.name.owner, &one.name.text))).cloned().collect()
}

/// The qualified name of the type that is assigned to, and whether its constructor does that.
fn owner(assignment: &RawDefinition, all: &[Definition]) -> Option<(String, bool)> {
    /// Bounds the cost of deep nesting.
    const MAX_DEPTH: usize = 32;
    let at = assignment.name.offset;
    let parent = |it: &Definition| all.get(it.parent? as usize);
    let last = all[..all.partition_point(|it| it.bytes.start <= at)].last();
    let outwards = std::iter::successors(last, |it| parent(it)).take(MAX_DEPTH);
    let mut functions = outwards.filter(|it| it.bytes.contains(&at) && it.kind.is_callable());
    let function = match assignment.receiver_end {
        // A definition's span may add a `;`.
        Some(end) => functions.find(|it| it.bytes.end == end || it.bytes.end == end + 1)?,
        None => functions.find(|it| it.kind == Kind::Method)?,
    };
    match function.kind {
        Kind::Method => {
            let is_of_type =
                parent(function).map_or(!function.scope.is_empty(), |it| it.kind.is_type());
            let is_constructor = matches!(&*function.name, "__init__" | "constructor");
            is_of_type.then(|| (function.scope.clone(), is_constructor))
        }
        // A function with a capital is a constructor.
        _ => {
            function.name.starts_with(char::is_uppercase).then(|| (function.qualified_name(), true))
        }
    }
}
