//! A root that is an installed package: never written, and walked whatever ignore rules say.

use std::borrow::Cow;
use std::path::PathBuf;

use super::{Root, is_within, names};

impl Root {
    pub fn is_package(&self) -> bool {
        self.package_parts().is_some()
    }

    /// A key for this root. Its path would not do, since several packages may lie in one folder.
    pub fn identity(&self) -> PathBuf {
        let first_part = self.package_parts().and_then(<[String]>::first);
        first_part.map_or_else(|| self.path().to_owned(), |part| self.path().join(part))
    }

    /// False for a path that belongs to another package in the same folder.
    pub(super) fn shows(&self, path: &str) -> bool {
        let parts = self.package_parts().unwrap_or_default();
        parts.is_empty() || parts.iter().any(|it| is_within(path, it) || is_within(it, path))
    }

    /// A caller cannot know whether paths in a package start with its folder's name, so both work.
    pub(super) fn respelled<'a>(&self, given: &'a str) -> Cow<'a, str> {
        let exists = |path: &str| self.shows(path) && self.locate(path).exists();
        let Some(parts) = self.package_parts().filter(|_| !exists(given)) else {
            return given.into();
        };
        let own_name = self.path().file_name().unwrap_or_default().to_string_lossy();
        let shorter = names::relative_to(given, &own_name).map(str::to_owned);
        let longer = parts.iter().map(|part| names::join(part, given));
        shorter.into_iter().chain(longer).find(|it| exists(it)).map_or(given.into(), Cow::Owned)
    }
}

/// For a path into an environment, a sentence that says how to read the package there. It starts
/// with a space, and is empty for any other path.
pub(super) fn advice(path: &str) -> String {
    if !["node_modules", "venv", "site-packages"].iter().any(|name| path.contains(name)) {
        return String::new();
    }
    let marks = ["node_modules/", "site-packages/"];
    let rest = marks.iter().find_map(|mark| Some(path.rsplit_once(mark)?.1)).unwrap_or_default();
    let name = rest.split('/').take(if rest.starts_with('@') { 2 } else { 1 });
    let name = name.collect::<Vec<_>>().join("/");
    let is_name = !name.is_empty() && !name.starts_with('.') && !super::Glob::is_pattern(&name);
    let name = if is_name { name.trim_end_matches(".py") } else { "NAME" };
    format!(" A dependency is read with workspace=package:{name}.")
}
