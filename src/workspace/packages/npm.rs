//! Packages in `node_modules`, as npm, pnpm, Yarn and Bun lay them out.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::{Ecosystem, Package, folder_in_variable, text_of};

pub const NPM: Ecosystem = Ecosystem {
    manifests: &["package.json"],
    sources: &["js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts", "vue", "svelte", "html"],
    find,
};

/// pnpm and Bun keep the dependencies of dependencies out of the project's sight.
const PLACES: [&str; 3] = ["", ".pnpm/node_modules", ".bun/node_modules"];

fn find(folders: &[PathBuf], import: &str) -> Vec<Package> {
    let parts = if import.starts_with('@') { 2 } else { 1 };
    let name = import.split('/').take(parts).collect::<Vec<_>>().join("/");
    let types = format!("@types/{}", name.trim_start_matches('@').replace('/', "__"));
    let mut found = Vec::new();
    for name in [name, types] {
        for place in PLACES {
            let copies = folders.iter().map(|it| it.join("node_modules").join(place).join(&name));
            found.extend(copies.filter_map(|folder| installed(&name, folder, folders)));
        }
    }
    found
}

fn installed(name: &str, folder: PathBuf, projects: &[PathBuf]) -> Option<Package> {
    let real = dunce::canonicalize(&folder).ok().filter(|real| real.is_dir())?;
    // A project's `node_modules` counts only where it is written, not where a link may take it.
    let own = projects.iter().map(|project| project.join("node_modules"));
    let store = own.chain(shared_stores()).find(|store| real.starts_with(store));
    Some(Package { store, ..Package::new("npm", name, &version(&real), folder) })
}

fn version(folder: &Path) -> String {
    let manifest: Value =
        serde_json::from_str(&text_of(&folder.join("package.json"))).unwrap_or_default();
    manifest["version"].as_str().unwrap_or_default().to_owned()
}

/// Where pnpm's links lead when its virtual store is global.
fn shared_stores() -> impl Iterator<Item = PathBuf> {
    let homes = [folder_in_variable("PNPM_HOME"), dirs::data_local_dir().map(|it| it.join("pnpm"))];
    let homes = homes.into_iter().chain([super::in_home("Library/pnpm")]).flatten();
    homes.filter_map(|home| dunce::canonicalize(home.join("store")).ok())
}
