//! `package:name/a.dart` is `lib/a.dart` beside the pubspec of that name. Other URIs are relative.

use serde_json::Value;

use crate::syntax::program::{Located, Project, paths};

pub(super) fn locate(project: &dyn Project, from: &str, specifier: &str) -> Located {
    if specifier.starts_with("dart:") {
        return Located::Outside;
    }
    let Some((package, inside)) =
        specifier.strip_prefix("package:").and_then(|it| it.split_once('/'))
    else {
        return paths::relative(project, from, specifier);
    };
    let mut pubspecs = project.files_named("pubspec.yaml");
    pubspecs
        .retain(|path| project.manifest(path, package_name).is_some_and(|name| *name == package));
    match paths::nearest(pubspecs, from).first() {
        Some(pubspec) => paths::relative(project, pubspec, &format!("lib/{inside}")),
        None => Located::Outside,
    }
}

fn package_name(pubspec: &str) -> Option<Value> {
    let value = pubspec.lines().find_map(|line| line.strip_prefix("name:"))?;
    Some(value.split_whitespace().next()?.trim_matches(['"', '\'']).into())
}
