//! Python's distributions, by their own names or by the modules that they install.

mod environments;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;
use serde_json::Value;

use super::{Ecosystem, Package, entries, is_name, name_of, text_of};
use crate::fs::{is_within, parent};
use crate::text::pattern;

pub const PYTHON: Ecosystem = Ecosystem {
    manifests: &["pyproject.toml", "setup.py", "setup.cfg", "requirements.txt", "Pipfile"],
    sources: &["py", "pyi", "ipynb"],
    find,
};

/// An installed distribution, known by its `.dist-info` or `.egg-info`.
struct Distribution {
    metadata: PathBuf,
    name: String,
    version: String,
}

fn find(folders: &[PathBuf], given: &str) -> Vec<Package> {
    if given.contains('/') {
        return Vec::new();
    }
    environments::sites(folders).iter().filter_map(|site| find_in(site, given)).collect()
}

fn find_in(site: &Path, given: &str) -> Option<Package> {
    let all: Vec<Distribution> = entries(site).into_iter().filter_map(Distribution::at).collect();
    let import = given.replace('.', "/");
    let provides =
        |it: &&Distribution| it.parts().iter().any(|part| is_within(&import, module(part)));
    let named = all.iter().find(|it| normalized(&it.name) == normalized(given));
    let package = match named.or_else(|| all.iter().find(provides)) {
        Some(distribution) => distribution.package(site),
        None => {
            let top = given.split('.').next()?;
            let paths = entries(site).into_iter().flat_map(|file| search_paths(&file));
            let mut folders = [site.to_owned()].into_iter().chain(paths);
            folders.find_map(|it| Some(of_parts(top, "", &it, vec![part_in(&it, top)?])))?
        }
    };
    Some(Package { store: Some(site.to_owned()), ..package })
}

impl Distribution {
    fn at(metadata: PathBuf) -> Option<Self> {
        let file_name = name_of(&metadata);
        let stem = [".dist-info", ".egg-info"].iter().find_map(|it| file_name.strip_suffix(it))?;
        let parts = pattern!(r"^(.+?)(?:-(\d[^-]*).*)?$").captures(stem)?;
        let version = parts.get(2).map_or("", |it| it.as_str()).to_owned();
        Some(Self { name: parts[1].to_owned(), version, metadata })
    }

    fn package(&self, site: &Path) -> Package {
        let (name, version) = (&self.name, &self.version);
        let mut homes = self.editable_homes(site);
        let project = homes.last().cloned();
        homes.insert(0, site.to_owned());
        let parts_in = |home: &Path| -> Vec<String> {
            self.parts().iter().filter_map(|it| part_in(home, module(it))).collect()
        };
        match homes.iter().map(|home| (home, parts_in(home))).find(|(_, parts)| !parts.is_empty()) {
            Some((home, parts)) => of_parts(name, version, home, parts),
            None => {
                Package::new("Python", name, version, project.unwrap_or_else(|| site.join(name)))
            }
        }
    }

    /// Its top packages and modules. Of a namespace such as `google`, only its own folders count.
    fn parts(&self) -> Vec<String> {
        let record = text_of(&self.metadata.join("RECORD"));
        let files = record.lines().filter_map(|line| line.split(',').next());
        let is_own = |file: &&str| is_name(file) && !file.starts_with("__editable__");
        let sources: BTreeSet<&str> = files.filter(|it| module(it) != *it).filter(is_own).collect();
        let markers = sources.iter().filter(|file| module(file).ends_with("/__init__"));
        let packages: BTreeSet<&str> = markers.map(|file| parent(file)).collect();
        let top_of = |file: &&str| {
            let mut folders = file.match_indices('/').map(|(at, _)| &file[..at]);
            folders.find(|folder| packages.contains(folder)).unwrap_or(file).to_owned()
        };
        let mut parts: BTreeSet<String> = sources.iter().map(top_of).collect();
        if parts.is_empty() {
            let listed = text_of(&self.metadata.join("top_level.txt"));
            parts.extend(listed.lines().filter(|it| is_name(it)).map(str::to_owned));
            parts.insert(normalized(&self.name));
        }
        parts.into_iter().collect()
    }

    /// Where an editable install has its modules. The project's own folder comes last.
    fn editable_homes(&self, site: &Path) -> Vec<PathBuf> {
        let record = text_of(&self.metadata.join("RECORD"));
        let files = record.lines().filter_map(|line| line.split(',').next());
        let mut homes: Vec<PathBuf> =
            files.filter(|it| is_name(it)).flat_map(|it| search_paths(&site.join(it))).collect();
        let origin: Value = serde_json::from_str(&text_of(&self.metadata.join("direct_url.json")))
            .unwrap_or_default();
        let url = origin["url"].as_str().filter(|_| origin["dir_info"]["editable"] == true);
        let scheme = if cfg!(windows) { "file:///" } else { "file://" };
        if let Some(path) = url.and_then(|url| url.strip_prefix(scheme)) {
            let project = PathBuf::from(&*percent_decode_str(path).decode_utf8_lossy());
            homes.extend([project.join("src"), project]);
        }
        homes
    }
}

/// A lone folder is the package's root. Other parts are picked out of the folder that holds them.
fn of_parts(name: &str, version: &str, home: &Path, parts: Vec<String>) -> Package {
    match &parts[..] {
        [only] if home.join(only).is_dir() => {
            Package::new("Python", name, version, home.join(only))
        }
        _ => Package { parts, ..Package::new("Python", name, version, home.to_owned()) },
    }
}

/// The folder or file in `home` that holds a module.
fn part_in(home: &Path, module: &str) -> Option<String> {
    let parts = ["", ".py", ".pyi"].map(|suffix| format!("{module}{suffix}"));
    parts.into_iter().find(|part| home.join(part).exists())
}

/// The folders that a `.pth` file adds to the search path. Its `import` lines are never run.
fn search_paths(file: &Path) -> Vec<PathBuf> {
    let text = if name_of(file).ends_with(".pth") { text_of(file) } else { String::new() };
    let lines = text.lines().map(str::trim);
    let paths =
        lines.filter(|it| !(it.is_empty() || it.starts_with('#') || it.starts_with("import")));
    paths.map(|path| file.with_file_name("").join(path)).collect()
}

fn module(path: &str) -> &str {
    [".py", ".pyi"].iter().find_map(|suffix| path.strip_suffix(suffix)).unwrap_or(path)
}

fn normalized(name: &str) -> String {
    name.replace(['-', '.'], "_").to_lowercase()
}
