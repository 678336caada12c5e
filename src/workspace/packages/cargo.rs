//! Crates, at the versions in `Cargo.lock`.

use std::path::{Path, PathBuf};

use toml_edit::{DocumentMut, Item, Table};

use super::{Ecosystem, Package, entries, folder_in_variable, in_home, is_name, text_of};

pub const CARGO: Ecosystem = Ecosystem { manifests: &["Cargo.toml"], sources: &["rs"], find };

/// How far below a git checkout's top a crate is looked for.
const MEMBER_DEPTH: usize = 3;

fn find(folders: &[PathBuf], given: &str) -> Vec<Package> {
    // A crate's name in code may differ from its package's in `-` and `_`, as `md5` from `md-5`.
    let plain = |name: &str| name.replace(['-', '_'], "");
    let manifests = folders.iter().map(|folder| toml(&folder.join("Cargo.toml")));
    let renamed = manifests.into_iter().find_map(|it| renamed_from(&it, given));
    let (exact, mut found) = (renamed.as_deref().unwrap_or(given), Vec::new());
    for project in folders {
        let lock = toml(&project.join("Cargo.lock"));
        let all = lock.get("package").and_then(Item::as_array_of_tables);
        let all: Vec<&Table> = all.into_iter().flatten().collect();
        let members = all.iter().filter(|it| !it.contains_key("source"));
        let direct = members.filter_map(|it| it.get("dependencies")?.as_array()).flatten();
        let direct: Vec<&str> = direct.filter_map(|it| it.as_str()).collect();
        let mut locked: Vec<&Table> = all
            .iter()
            .rev()
            .copied()
            .filter(|it| plain(field(it, "name")) == plain(exact))
            .collect();
        // The lock file adds a version to a dependency's name only where there are several.
        locked.sort_by_key(|it| {
            let wanted = [field(it, "name"), field(it, "version")];
            let is_direct = direct.iter().any(|entry| entry.split(' ').take(2).eq(wanted));
            (wanted[0].replace('-', "_") != exact.replace('-', "_"), !is_direct)
        });
        found.extend(locked.into_iter().filter_map(|it| locate(it, project, folders)));
    }
    found
}

/// The package behind `name = { package = "..." }`.
fn renamed_from(manifest: &Table, name: &str) -> Option<String> {
    let platforms = manifest.get("target").and_then(Item::as_table).into_iter().flatten();
    let scopes = platforms.map(|(_, it)| it).chain(manifest.get("workspace"));
    let scopes = scopes.filter_map(Item::as_table).chain([manifest]);
    let kinds = ["dependencies", "dev-dependencies", "build-dependencies"];
    let lists = scopes.flat_map(|scope| kinds.map(|kind| scope.get(kind)?.as_table_like()));
    lists.flatten().flat_map(|list| list.iter()).find_map(|(key, value)| {
        let package = value.get("package")?.as_str()?;
        (key.replace('-', "_") == name.replace('-', "_")).then(|| package.to_owned())
    })
}

fn locate(locked: &Table, project: &Path, folders: &[PathBuf]) -> Option<Package> {
    let [name, version, source] = ["name", "version", "source"].map(|key| field(locked, key));
    let versioned = format!("{name}-{version}");
    if !is_name(&versioned) || versioned.contains('/') {
        return None;
    }
    let at = |folder: PathBuf| Package::new("Cargo", name, version, folder);
    let says = |folder: &Path, key: &str, wanted: &str| {
        let manifest = toml(&folder.join("Cargo.toml"));
        manifest.get("package").and_then(|it| it.get(key)?.as_str()) == Some(wanted)
    };
    if source.is_empty() {
        return folders.iter().find(|folder| says(folder, "name", name)).cloned().map(at);
    }
    for vendor in vendor_folders(project) {
        let mut copies = [&versioned, name].into_iter().map(|it| vendor.join(it));
        if let Some(copy) = copies.find(|copy| says(copy, "version", version)) {
            return Some(Package { store: Some(project.join("vendor")), ..at(copy) });
        }
    }
    let home = folder_in_variable("CARGO_HOME").or_else(|| in_home(".cargo"))?;
    let commit = source.strip_prefix("git+").and_then(|url| url.rsplit_once('#'));
    let store = home.join(if commit.is_some() { "git/checkouts" } else { "registry/src" });
    let copy = match commit {
        None => entries(&store).into_iter().map(|it| it.join(&versioned)).find(|it| it.is_dir()),
        Some((_, commit)) => {
            let mut level: Vec<PathBuf> =
                entries(&store).iter().flat_map(|it| entries(it)).collect();
            level.retain(|checkout| commit.starts_with(super::name_of(checkout)));
            (0..=MEMBER_DEPTH).find_map(|_| {
                let member = level.iter().find(|it| says(it, "name", name)).cloned();
                level = level.iter().flat_map(|it| entries(it)).collect();
                member
            })
        }
    };
    Some(at(copy.unwrap_or_else(|| store.join(&versioned))).in_store(&store))
}

fn vendor_folders(project: &Path) -> Vec<PathBuf> {
    let config = toml(&project.join(".cargo/config.toml"));
    let sources = config.get("source").and_then(Item::as_table).into_iter().flatten();
    let named = sources.filter_map(|(_, source)| source.get("directory")?.as_str());
    named.chain(["vendor"]).map(|folder| project.join(folder)).collect()
}

fn field<'a>(table: &'a Table, key: &str) -> &'a str {
    table.get(key).and_then(Item::as_str).unwrap_or_default()
}

fn toml(path: &Path) -> DocumentMut {
    text_of(path).parse().unwrap_or_default()
}
