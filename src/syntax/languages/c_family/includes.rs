//! `#include` lines, and the files that they mean. A specifier keeps its `<`, if it has one.

use crate::syntax::program::paths::{file_name, join, nearest, parent};
use crate::syntax::program::{Import, Located, Project};

pub(super) fn includes(text: &str) -> Vec<Import> {
    let include = |hash: usize| {
        let is_first = text[..hash]
            .bytes()
            .rev()
            .find(|it| !matches!(it, b' ' | b'\t'))
            .is_none_or(|it| it == b'\n');
        let rest = text[hash + 1..]
            .trim_start_matches([' ', '\t'])
            .strip_prefix("include")
            .filter(|_| is_first)?;
        let rest = rest.trim_start_matches([' ', '\t']);
        let path = rest.strip_prefix(['"', '<'])?;
        let length =
            path.find(['"', '>', '\n']).filter(|length| !path[*length..].starts_with('\n'))?;
        let start = (text.len() - path.len()) as u32;
        let specifier = if rest.starts_with('<') { &rest[..=length] } else { &path[..length] };
        Some(Import {
            specifier: specifier.into(),
            bytes: start..start + length as u32,
            names: Vec::new(),
        })
    };
    memchr::memchr_iter(b'#', text.as_bytes()).filter_map(include).collect()
}

/// The build's search path is not known, so any file whose path ends that way may be meant.
pub(super) fn locate(project: &dyn Project, from: &str, specifier: &str) -> Located {
    let (path, is_system) = (specifier.trim_start_matches('<'), specifier.starts_with('<'));
    let direct = [join(parent(from), path), join("include", path), join("", path)];
    if let Some(file) = direct.into_iter().skip(is_system.into()).find(|it| project.is_file(it)) {
        return Located::File(file);
    }
    let mut files = project.files_named(file_name(path));
    files.retain(|it| {
        it.strip_suffix(path).is_some_and(|folder| folder.ends_with('/')) && it != from
    });
    // `<time.h>` is the system's, unless the project has it in a folder that is made for includes.
    if is_system && !path.contains('/') {
        files.retain(|it| file_name(parent(it)) == "include");
    }
    let mut files = nearest(files, from);
    match files.len() {
        0 => Located::Outside,
        1 => Located::File(files.remove(0)),
        _ => Located::OneOf(files),
    }
}
