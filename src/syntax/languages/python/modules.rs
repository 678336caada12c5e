//! Where Python finds a module.

use crate::syntax::program::paths::{ancestors, file_name, join, parent};
use crate::syntax::program::{Located, Project};

const PACKAGE_FILES: [&str; 2] = ["__init__.py", "__init__.pyi"];
const MANIFESTS: [&str; 3] = ["pyproject.toml", "setup.py", "setup.cfg"];
/// Folders that build tools put on the path in place of the project's own.
const SOURCE_FOLDERS: [&str; 3] = ["", "src", "lib"];

pub(super) fn locate(project: &dyn Project, from: &str, specifier: &str) -> Located {
    // Without this, no name at all would be taken for the workspace's own folder.
    if specifier.is_empty() {
        return Located::Unknown;
    }
    let dotted = specifier.trim_start_matches('.');
    let (dots, path) = (specifier.len() - dotted.len(), dotted.replace('.', "/"));
    if dots > 0 {
        let package = ancestors(from).nth(dots - 1);
        return package.map_or(Located::Unknown, |it| module_at(project, &join(it, &path)));
    }
    let first = dotted.split('.').next().unwrap_or_default();
    // A package's own folder is not on the path, so its `json.py` does not hide the standard one.
    let own = ancestors(from).filter(|it| it.is_empty() || !is_package(project, it));
    let mut namespace = Located::Outside;
    for root in own.flat_map(source_roots) {
        match (module_at(project, &join(&root, first)), module_at(project, &join(&root, &path))) {
            (Located::File(_), found) | (_, found @ Located::File(_)) => return found,
            (_, Located::Folder(folder)) if namespace == Located::Outside => {
                namespace = namespace_package(project, folder);
            }
            _ => {}
        }
    }
    // Another project in the workspace, which is installed from there.
    let manifests = MANIFESTS.iter().flat_map(|name| project.files_named(name));
    let mut roots: Vec<String> = manifests.flat_map(|it| source_roots(parent(&it))).collect();
    roots.retain(|root| is_package(project, &join(root, first)) && !is_package(project, root));
    roots.sort();
    roots.dedup();
    match &roots[..] {
        [] => namespace,
        [root] => module_at(project, &join(root, &path)),
        _ => Located::Unknown,
    }
}

pub(super) fn submodule(project: &dyn Project, module: &str, name: &str) -> Located {
    match PACKAGE_FILES.contains(&file_name(module)) {
        true => module_at(project, &join(parent(module), name)),
        false if project.is_folder(module) => module_at(project, &join(module, name)),
        false => Located::Unknown,
    }
}

fn source_roots(folder: &str) -> [String; SOURCE_FOLDERS.len()] {
    SOURCE_FOLDERS.map(|it| join(folder, it))
}

fn is_package(project: &dyn Project, folder: &str) -> bool {
    PACKAGE_FILES.iter().any(|name| project.is_file(&join(folder, name)))
}

/// A folder without `__init__.py` loses to an installed package of its name, and most such folders
/// are no packages at all.
fn namespace_package(project: &dyn Project, folder: String) -> Located {
    let has_code = project.files_in(&folder).iter().any(|it| it.ends_with(".py"));
    if has_code { Located::Folder(folder) } else { Located::Unknown }
}

fn module_at(project: &dyn Project, path: &str) -> Located {
    let [package, stubs] = PACKAGE_FILES.map(|name| join(path, name));
    let files = [package, format!("{path}.py"), stubs, format!("{path}.pyi")];
    match files.into_iter().find(|it| project.is_file(it)) {
        Some(file) => Located::File(file),
        None if project.is_folder(path) => Located::Folder(path.to_owned()),
        None => Located::Unknown,
    }
}
