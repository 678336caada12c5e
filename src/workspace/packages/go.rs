//! Go modules, at the versions in `go.mod`.

use std::path::{Path, PathBuf};

use super::{Ecosystem, Package, folder_in_variable, in_home, is_name, text_of};
use crate::fs::is_within;
use crate::text::pattern;

pub const GO: Ecosystem = Ecosystem { manifests: &["go.mod", "go.work"], sources: &["go"], find };

fn find(folders: &[PathBuf], given: &str) -> Vec<Package> {
    let works: Vec<_> = folders.iter().map(|it| (it, text_of(&it.join("go.work")))).collect();
    let mut found = Vec::new();
    for project in folders {
        let manifest = text_of(&project.join("go.mod"));
        let mut required = directives(&manifest, "require");
        // An import belongs to the longest module that it lies in.
        required.sort_by_key(|words| std::cmp::Reverse(words[0].len()));
        let exact = required.iter().find(|words| is_within(given, words[0]));
        let short = required.iter().filter(|words| exact.is_none() && is_called(words[0], given));
        for words in exact.into_iter().chain(short) {
            let [module, version] = words[..] else { continue };
            let around = works.iter().filter(|(folder, _)| project.starts_with(folder));
            let mut files =
                around.map(|(folder, text)| (*folder, text)).chain([(project, &manifest)]);
            let replacement = files.find_map(|(folder, text)| {
                Some((folder.as_path(), replacement(text, module, version)?))
            });
            found.extend(locate(project, module, version, replacement));
        }
    }
    found
}

/// Whether `name` is the end of the module's path, as `gin` or `yaml`, whatever its major version.
fn is_called(module: &str, name: &str) -> bool {
    let unversioned = pattern!(r"[/.]v\d+$").replace(module, "");
    [module, &unversioned].iter().any(|path| format!("/{path}").ends_with(&format!("/{name}")))
}

/// The words of each line of this kind, whether it stands alone or in a block.
fn directives<'a>(manifest: &'a str, kind: &str) -> Vec<Vec<&'a str>> {
    let (mut block, mut found) = (None, Vec::new());
    for line in manifest.lines() {
        let words = line.split("//").next().unwrap_or_default().split_whitespace();
        let words: Vec<&str> = words.map(|word| word.trim_matches('"')).collect();
        match (&words[..], block) {
            ([opened, "("], _) => block = Some(*opened),
            ([")"], _) => block = None,
            ([_, ..], Some(open)) if open == kind => found.push(words),
            ([first, _, ..], None) if *first == kind => found.push(words[1..].to_vec()),
            _ => {}
        }
    }
    found
}

/// What follows the `=>` of the `replace` that applies.
fn replacement<'a>(manifest: &'a str, module: &str, version: &str) -> Option<Vec<&'a str>> {
    let all = directives(manifest, "replace");
    [&[module, version, "=>"][..], &[module, "=>"]].into_iter().find_map(|start| {
        all.iter().find(|words| words.starts_with(start)).map(|it| it[start.len()..].to_vec())
    })
}

fn locate(
    project: &Path,
    module: &str,
    version: &str,
    replacement: Option<(&Path, Vec<&str>)>,
) -> Option<Package> {
    let (source, version) = match replacement.as_ref().map(|(folder, words)| (folder, &words[..])) {
        Some((folder, [local])) => {
            return Some(Package::new("Go", module, version, folder.join(local)));
        }
        Some((_, [other, version])) => (*other, *version),
        _ => (module, version),
    };
    if ![module, source, version].into_iter().all(is_name) {
        return None;
    }
    let vendor = project.join("vendor");
    if vendor.join(module).is_dir() {
        let package = Package::new("Go", module, version, vendor.join(module));
        return Some(Package { store: Some(vendor), ..package });
    }
    // The cache writes a capital as `!` and its small letter, for file systems that ignore case.
    let name = format!("{source}@{version}");
    let name = pattern!("[A-Z]").replace_all(&name, "!$0").to_lowercase();
    let cache = module_cache()?;
    Some(Package::new("Go", module, version, cache.join(name)).in_store(&cache))
}

/// As `go env GOMODCACHE` would say.
fn module_cache() -> Option<PathBuf> {
    let file = folder_in_variable("GOENV").or_else(|| Some(dirs::config_dir()?.join("go/env")));
    let written = file.map(|file| text_of(&file)).unwrap_or_default();
    let setting = |name: &str| {
        let value = written.lines().find_map(|it| it.strip_prefix(name)?.strip_prefix('='));
        folder_in_variable(name).or(value.map(PathBuf::from))
    };
    setting("GOMODCACHE").or_else(|| {
        let first = setting("GOPATH").and_then(|paths| std::env::split_paths(&paths).next());
        Some(first.or_else(|| in_home("go"))?.join("pkg/mod"))
    })
}
