//! Where Node and TypeScript find a module: by a relative path, by `paths` and `baseUrl` in a
//! tsconfig, by `imports` in a package.json, or as another package of the workspace.

use std::sync::Arc;

use serde_json::Value;

use crate::syntax::program::paths::{ancestors, file_name, join, nearest, parent};
use crate::syntax::program::{Located, Project};
use crate::text::members::is_listed;

const SUFFIXES: [&str; 11] =
    [".ts", ".tsx", ".js", ".jsx", ".mts", ".cts", ".mjs", ".cjs", ".d.ts", ".vue", ".svelte"];
/// An import of the compiled file means its source.
const COMPILED: [&str; 7] = [".d.ts", ".d.mts", ".d.cts", ".js", ".jsx", ".mjs", ".cjs"];
const OUTPUT_FOLDERS: [&str; 7] = ["dist", "build", "lib", "out", "esm", "cjs", "types"];
const CONFIGS: [&str; 3] = ["tsconfig.json", "tsconfig.app.json", "jsconfig.json"];
const BUNDLERS: [&str; 5] = ["rollup", "rolldown", "tsdown", "tsup", "vite"];
const DEPENDENCIES: [&str; 2] = ["dependencies", "devDependencies"];
const MOST_EXTENDS: usize = 8;

pub(super) fn locate(project: &dyn Project, from: &str, specifier: &str) -> Located {
    // A bundler's query, as in `./icon.svg?raw`.
    let specifier = specifier.split('?').next().unwrap_or_default();
    let found = |file: Option<String>| file.map_or(Located::Unknown, Located::File);
    if specifier.starts_with('.') {
        return found(file_or_folder(project, &join(parent(from), specifier)));
    }
    let (by_config, is_mapped) = by_config(project, from, specifier);
    if by_config.is_some() {
        return found(by_config);
    }
    if specifier.starts_with('#') {
        let package =
            ancestors(from).find_map(|it| Some((it, json(project, &join(it, "package.json"))?)));
        return found(
            package.and_then(|(folder, it)| mapped(project, folder, it.get("imports")?, specifier)),
        );
    }
    let end = specifier.match_indices('/').nth(usize::from(specifier.starts_with('@')));
    let (name, rest) = specifier.split_at(end.map_or(specifier.len(), |(at, _)| at));
    match &packages_named(project, from, name)[..] {
        [manifest] => found(in_package(project, manifest, rest)),
        // No package can have such a name, so it is an alias that only a bundler knows.
        [] if is_mapped
            || name.starts_with(['~', '$', '/'])
            || name.starts_with("@/")
            || name.is_empty() =>
        {
            Located::Unknown
        }
        [] => Located::Outside,
        _ => Located::Unknown,
    }
}

/// The manifests that a package's name may mean in `from`. A fixture or a stub can share the name
/// of a real package, so among namesakes the one that the package manager would link is taken.
fn packages_named(project: &dyn Project, from: &str, name: &str) -> Vec<String> {
    let mut all = project.files_named("package.json");
    all.retain(|it| json(project, it).is_some_and(|it| it["name"] == name));
    if all.len() < 2 {
        return all;
    }
    let linked = ancestors(from).find_map(|folder| {
        let package = json(project, &join(folder, "package.json")).unwrap_or_default();
        let version = DEPENDENCIES.iter().find_map(|kind| package[kind][name].as_str());
        let path = version.and_then(|it| it.strip_prefix("link:").or(it.strip_prefix("file:")));
        let path = if package["name"] == name { Some(".") } else { path };
        let members = members(project, folder, &package);
        let is_linked = |manifest: &&String| match path {
            Some(path) => parent(manifest) == join(folder, path),
            None => is_listed(parent(manifest), members.iter().map(String::as_str)),
        };
        Some(all.iter().filter(is_linked).cloned().collect::<Vec<_>>()).filter(|it| !it.is_empty())
    });
    nearest(linked.unwrap_or(all), from)
}

/// The patterns for the packages of the npm, Yarn or pnpm workspace whose top is `folder`.
fn members(project: &dyn Project, folder: &str, package: &Value) -> Vec<String> {
    let pnpm = project.manifest(&join(folder, "pnpm-workspace.yaml"), |text| {
        let documents = yaml_rust2::YamlLoader::load_from_str(text).ok()?;
        Some(documents.first()?["packages"].as_vec()?.iter().filter_map(|it| it.as_str()).collect())
    });
    let listed = &package["workspaces"];
    let patterns = strings(pnpm.as_deref().or(listed.get("packages")).unwrap_or(listed));
    let from_root = |pattern: &str| match pattern.strip_prefix('!') {
        Some(excluded) => format!("!{}", join(folder, excluded)),
        None => join(folder, pattern),
    };
    patterns.into_iter().map(from_root).collect()
}

fn json(project: &dyn Project, path: &str) -> Option<Arc<Value>> {
    project
        .manifest(path, |text| jsonc_parser::parse_to_serde_value(text, &Default::default()).ok())
}

fn file(project: &dyn Project, path: &str) -> Option<String> {
    let stem = COMPILED.iter().find_map(|suffix| path.strip_suffix(suffix));
    let sources = stem
        .into_iter()
        .flat_map(|stem| [".ts", ".tsx", ".mts", ".cts"].map(|it| format!("{stem}{it}")));
    let completed = SUFFIXES.iter().map(|suffix| format!("{}{suffix}", stem.unwrap_or(path)));
    sources.chain([path.to_owned()]).chain(completed).find(|it| project.is_file(it))
}

fn file_or_folder(project: &dyn Project, path: &str) -> Option<String> {
    file(project, path).or_else(|| file(project, &join(path, "index"))).or_else(|| {
        let manifest = join(path, "package.json");
        project.is_file(&manifest).then(|| in_package(project, &manifest, ""))?
    })
}

/// Also tells whether a pattern of `paths` matched.
fn by_config(project: &dyn Project, from: &str, specifier: &str) -> (Option<String>, bool) {
    let has_config = |folder: &&str| CONFIGS.iter().any(|it| project.is_file(&join(folder, it)));
    let Some(folder) = ancestors(from).find(has_config) else { return (None, false) };
    let mut configs: Vec<(String, Arc<Value>)> = Vec::new();
    let mut pending: Vec<String> = CONFIGS.iter().rev().map(|it| join(folder, it)).collect();
    while let Some(path) = pending.pop().filter(|_| configs.len() < MOST_EXTENDS) {
        let Some(config) = json(project, &path).or_else(|| json(project, &format!("{path}.json")))
        else {
            continue;
        };
        pending.extend(strings(&config["extends"]).into_iter().map(|it| join(parent(&path), it)));
        configs.push((parent(&path).to_owned(), config));
    }
    let option = |name: &str| {
        configs.iter().find_map(|(folder, it)| Some((folder, it["compilerOptions"].get(name)?)))
    };
    let base = option("baseUrl").and_then(|(folder, it)| Some(join(folder, it.as_str()?)));
    let mut is_mapped = false;
    if let Some((folder, paths)) = option("paths")
        && let Some((targets, star)) = best_match(paths, specifier)
    {
        is_mapped = star != specifier;
        let base = base.as_ref().unwrap_or(folder);
        let mut targets = strings(targets).into_iter().map(|it| join(base, &it.replace('*', star)));
        if let Some(found) = targets.find_map(|it| file_or_folder(project, &it)) {
            return (Some(found), true);
        }
    }
    (base.and_then(|base| file_or_folder(project, &join(&base, specifier))), is_mapped)
}

/// `rest` is empty, or a path that starts with `/`.
fn in_package(project: &dyn Project, manifest: &str, rest: &str) -> Option<String> {
    let (folder, package) = (parent(manifest), json(project, manifest)?);
    let exports = &package["exports"];
    let has_paths = exports.as_object().is_some_and(|it| it.keys().any(|it| it.starts_with('.')));
    let mut entries = Vec::new();
    if has_paths && let Some(found) = mapped(project, folder, exports, &format!(".{rest}")) {
        return Some(found);
    } else if rest.is_empty() {
        entries.extend(if has_paths { Vec::new() } else { strings(exports) });
        entries.extend(
            ["source", "module", "main", "types"].iter().flat_map(|it| strings(&package[it])),
        );
    }
    let declared = entries.into_iter().find_map(|it| source_of(project, folder, it));
    let usual = [
        format!("src{rest}"),
        format!("src{rest}/index"),
        format!(".{rest}"),
        format!(".{rest}/index"),
    ];
    declared.or_else(|| usual.iter().find_map(|it| file(project, &join(folder, it))))
}

fn mapped(project: &dyn Project, folder: &str, map: &Value, key: &str) -> Option<String> {
    let (targets, star) = best_match(map, key)?;
    strings(targets).into_iter().find_map(|it| source_of(project, folder, &it.replace('*', star)))
}

/// The source of a file that a package names, which is often one that its build writes.
fn source_of(project: &dyn Project, folder: &str, entry: &str) -> Option<String> {
    let entry = join("", entry);
    let parts: Vec<&str> = entry.split('/').collect();
    let built = parts.iter().take_while(|it| OUTPUT_FOLDERS.contains(it)).count();
    let sources = (1..=built).map(|skipped| format!("src/{}", parts[skipped..].join("/")));
    let found = sources.chain([entry.clone()]).find_map(|it| file(project, &join(folder, &it)));
    found.or_else(|| bundled(project, folder, &entry).filter(|_| built > 0))
}

/// The one input of the package's bundler that has the name of a built file.
fn bundled(project: &dyn Project, folder: &str, built: &str) -> Option<String> {
    fn stem(path: &str) -> &str {
        file_name(path).split('.').next().unwrap_or_default()
    }
    let quoted_sources = |text: &str| {
        let quoted = text.split(['"', '\'', '`']).map(|it| it.trim_start_matches("./"));
        Some(quoted.filter(|it| it.starts_with("src/")).collect())
    };
    let names = BUNDLERS
        .iter()
        .flat_map(|it| ["js", "mjs", "ts", "mts"].map(|suffix| format!("{it}.config.{suffix}")));
    let configs: Vec<_> =
        names.filter_map(|it| project.manifest(&join(folder, &it), quoted_sources)).collect();
    let mut inputs: Vec<&str> =
        configs.iter().flat_map(|it| strings(it)).filter(|it| stem(it) == stem(built)).collect();
    inputs.sort_unstable();
    inputs.dedup();
    let [input] = inputs[..] else { return None };
    file(project, &join(folder, input))
}

/// The entry whose pattern matches with the longest prefix, and what its `*` stands for.
fn best_match<'a, 'k>(map: &'a Value, key: &'k str) -> Option<(&'a Value, &'k str)> {
    let matches =
        map.as_object()?.iter().filter_map(|(pattern, targets)| match pattern.split_once('*') {
            Some((before, after)) => {
                Some((before.len(), targets, key.strip_prefix(before)?.strip_suffix(after)?))
            }
            None => (pattern == key).then_some((usize::MAX, targets, "")),
        });
    matches.max_by_key(|(length, ..)| *length).map(|(_, targets, star)| (targets, star))
}

/// Every string in a value, whatever conditions it stands under.
fn strings(value: &Value) -> Vec<&str> {
    match value {
        Value::String(text) => vec![text],
        Value::Array(items) => items.iter().flat_map(strings).collect(),
        Value::Object(items) => items.values().flat_map(strings).collect(),
        _ => Vec::new(),
    }
}
