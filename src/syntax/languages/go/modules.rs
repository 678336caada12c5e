//! Where Go finds a package: below the `go.mod` whose module path starts its import path.

use serde_json::Value;

use crate::syntax::program::paths::{join, nearest, parent};
use crate::syntax::program::{Located, Project};

pub(super) fn locate(project: &dyn Project, from: &str, specifier: &str) -> Located {
    let manifests = project.files_named("go.mod");
    let below = |manifest: &String| {
        let module = project.manifest(manifest, module_path)?;
        let rest = specifier.strip_prefix(module.as_str()?)?;
        (rest.is_empty() || rest.starts_with('/')).then(|| join(parent(manifest), rest))
    };
    let mut folders: Vec<String> = manifests.iter().filter_map(below).collect();
    if manifests.is_empty() {
        // The workspace is a folder inside a module, or older than modules.
        let is_standard = !specifier.split('/').next().is_some_and(|host| host.contains('.'));
        let tails = specifier.match_indices('/').map(|(at, _)| specifier[at + 1..].to_owned());
        folders.extend(tails.filter(|_| !is_standard).find(|it| project.is_folder(it)));
    }
    folders.retain(|it| it.is_empty() || project.is_folder(it));
    folders.dedup();
    match &nearest(folders, from)[..] {
        [folder] => Located::Folder(folder.clone()),
        [] => Located::Outside,
        _ => Located::Unknown,
    }
}

fn module_path(text: &str) -> Option<Value> {
    let rest = text.lines().find_map(|line| line.trim().strip_prefix("module"))?;
    Some(rest.split_whitespace().next()?.trim_matches('"').into())
}

/// A package is named after its path, as `yaml` is in `gopkg.in/yaml.v3` and `example.com/go-yaml/v2`.
pub(super) fn usual_name(path: &str) -> &str {
    let is_version = |part: &str| {
        part.strip_prefix('v').is_some_and(|it| it.parse::<u32>().is_ok_and(|it| it > 1))
    };
    let last = path.rsplit('/').find(|part| !is_version(part)).unwrap_or(path);
    last.trim_start_matches("go-").split(['.', '-']).next().unwrap_or(last)
}
