//! Workspace paths, for module rules.

use super::{Located, Project};

/// The file at a path from the folder of the file `from`.
pub fn relative(project: &dyn Project, from: &str, specifier: &str) -> Located {
    let path = join(parent(from), specifier);
    if project.is_file(&path) { Located::File(path) } else { Located::Unknown }
}

/// The nearest file whose path ends in one of `tails`, for a search path that no file states.
pub fn ending_in(project: &dyn Project, from: &str, tails: &[String]) -> Located {
    let ending = |tail: &String| {
        let mut files = project.files_named(file_name(tail));
        files.retain(|path| {
            path.strip_suffix(tail).is_some_and(|it| it.is_empty() || it.ends_with('/'))
        });
        files
    };
    match &mut nearest(tails.iter().flat_map(ending).collect(), from)[..] {
        [] => Located::Outside,
        [only] => Located::File(std::mem::take(only)),
        several => Located::OneOf(several.to_vec()),
    }
}

pub fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// The folders that hold `path`, from the nearest to the root.
pub fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(parent(path)), |it| (!it.is_empty()).then(|| parent(it)))
}

/// `relative` as seen from `folder`, without `.` and `..`. One that leaves the workspace keeps
/// its leading `..`, and so names no file.
pub fn join(folder: &str, relative: &str) -> String {
    let mut parts: Vec<&str> = Vec::new();
    for part in folder.split('/').chain(relative.split('/')) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

/// Those of `paths` that share the most leading folders with `from`.
pub fn nearest(mut paths: Vec<String>, from: &str) -> Vec<String> {
    let shared =
        |path: &str| path.split('/').zip(from.split('/')).take_while(|(a, b)| a == b).count();
    let most = paths.iter().map(|path| shared(path)).max();
    paths.retain(|path| Some(shared(path)) == most);
    paths
}
