//! Cargo's workspaces.

use std::path::Path;

use toml_edit::DocumentMut;

use crate::fs::{is_within, relative_to};
use crate::runner::{Tree, manifest};
use crate::text::members::is_listed;

pub struct Manifest(pub DocumentMut);

impl Manifest {
    pub fn read(tree: Tree, folder: &str) -> Self {
        Self(manifest::toml(&tree.path(folder).join("Cargo.toml")))
    }

    /// Without `--workspace`, Cargo would take the root's own package alone. A workspace that names
    /// its default members is left to do so, since the others often do not build here.
    pub fn needs_workspace_flag(&self) -> bool {
        self.0.contains_key("package")
            && self.0.get("workspace").is_some_and(|it| it.get("default-members").is_none())
    }
}

/// Whether a command for all of the workspace in `outer` takes in the package in `inner`.
pub fn covers(tree: Tree, outer: &str, inner: &str) -> bool {
    let (Manifest(top), inner_path) = (Manifest::read(tree, outer), relative_to(inner, outer));
    let (Some(workspace), Some(inner_path)) = (top.get("workspace"), inner_path) else {
        return false;
    };
    let list = |key| manifest::strings(workspace.get(key));
    if workspace.get("default-members").is_some() {
        return is_listed(inner_path, list("default-members"));
    }
    // A dependency by path is a member without being listed.
    let is_dependency = || {
        let tables = [top.as_item(), workspace].into_iter().flat_map(|owner| {
            ["dependencies", "dev-dependencies", "build-dependencies"].map(|key| owner.get(key))
        });
        let entries = tables.flatten().filter_map(|it| it.as_table_like()).flat_map(|it| it.iter());
        is_listed(inner_path, entries.filter_map(|(_, entry)| entry.get("path")?.as_str()))
    };
    !list("exclude").any(|excluded| is_within(inner_path, excluded.trim_end_matches('/')))
        && (is_listed(inner_path, list("members")) || is_dependency())
}

/// The folder that the compiler's paths start from, which may lie above our workspace.
pub fn workspace_root(package: &Path) -> &Path {
    let mut folders = package.ancestors().map(|it| (it, manifest::toml(&it.join("Cargo.toml"))));
    let Some((folder, top)) = folders.find(|(_, it)| it.contains_key("workspace")) else {
        return package;
    };
    let mut excluded = manifest::strings(top["workspace"].get("exclude"));
    if excluded.any(|it| package.starts_with(folder.join(it))) { package } else { folder }
}
