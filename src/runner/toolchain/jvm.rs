//! Maven's and Gradle's builds and wrappers.

use crate::fs::{ancestors, relative_to};
use crate::runner::Tree;
use crate::runner::invocation::Program;

pub const GRADLE_SETTINGS: [&str; 2] = ["settings.gradle", "settings.gradle.kts"];

pub fn maven(tree: Tree, folder: &str) -> Program {
    let wrapper = tree.find_upward(folder, if cfg!(windows) { "mvnw.cmd" } else { "mvnw" });
    wrapper.map_or(Program::OnPath("mvn"), Program::At)
}

pub fn gradle(tree: Tree, folder: &str) -> Program {
    let wrapper = tree.find_upward(folder, if cfg!(windows) { "gradlew.bat" } else { "gradlew" });
    wrapper.map_or(Program::OnPath("gradle"), Program::At)
}

/// The top of the Maven build that `module` is part of, which may be the module itself.
pub fn maven_top<'a>(tree: Tree, module: &'a str) -> &'a str {
    ancestors(module).skip(1).fold(module, |top, folder| {
        let (pom, path) = (tree.text(folder, "pom.xml"), relative_to(top, folder).unwrap_or(top));
        let mut listed = pom.split("<module>").skip(1).filter_map(|rest| rest.split('<').next());
        let is_it = |name: &str| {
            name.trim().trim_start_matches("./").trim_end_matches("pom.xml").trim_end_matches('/')
                == path
        };
        if listed.any(is_it) { folder } else { top }
    })
}

/// Whether the build in `outer` takes in the one in `inner`.
pub fn covers(tree: Tree, outer: &str, inner: &str) -> bool {
    let has_settings = |folder| GRADLE_SETTINGS.iter().any(|name| tree.has(folder, name));
    match tree.has(inner, "pom.xml") && tree.has(outer, "pom.xml") {
        true => maven_top(tree, inner) == maven_top(tree, outer),
        false => has_settings(outer) && !has_settings(inner),
    }
}
