//! Rust's tests sit among its sources, so whole packages run: a file's own, and all that depend on it.

use std::collections::BTreeMap;

use crate::fs::{ancestors, file_name, is_within, parent};
use crate::runner::Tree;
use crate::runner::toolchain::cargo::Manifest;
use crate::syntax::is_test_file;

/// By folder.
pub struct Packages<'a>(BTreeMap<&'a str, Manifest>);

impl<'a> Packages<'a> {
    pub fn read(tree: Tree<'a>) -> Self {
        let manifests = tree.files.iter().filter(|file| file_name(file) == "Cargo.toml");
        Self(manifests.map(|file| (parent(file), Manifest::read(tree, parent(file)))).collect())
    }

    /// A test file, or the folders of packages.
    pub fn tests_of(&self, tree: Tree, file: &'a str) -> Vec<&'a str> {
        if is_test_file(file) && tree.path(file).is_file() {
            return vec![file];
        }
        let own = ancestors(file).find_map(|folder| self.0.get_key_value(folder));
        let (mut reached, mut next): (Vec<&str>, _) =
            (own.map(|it| *it.0).into_iter().collect(), 0);
        while let Some(&folder) = reached.get(next) {
            next += 1;
            let package = self.0[folder].0.get("package");
            let Some(name) = package.and_then(|it| it.get("name")?.as_str()) else { continue };
            for (user, manifest) in &self.0 {
                // A fuzzer or an example with a workspace of its own is not built by the project's tests.
                let stands_apart = manifest.0.contains_key("workspace") && !is_within(folder, user);
                if !stands_apart && !reached.contains(user) && depends_on(manifest, name) {
                    reached.push(user);
                }
            }
        }
        reached
    }
}

fn depends_on(manifest: &Manifest, name: &str) -> bool {
    let lists = ["dependencies", "dev-dependencies"].into_iter();
    let mut entries =
        lists.filter_map(|list| manifest.0.get(list)?.as_table_like()).flat_map(|it| it.iter());
    entries.any(|(key, entry)| {
        entry.get("package").and_then(|it| it.as_str()).unwrap_or(key) == name
            && entry.get("path").or(entry.get("workspace")).is_some()
    })
}
