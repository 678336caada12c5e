//! What a file is for, by the conventions of its path and the marks in its header.

use crate::fs::{file_name, parent};
use crate::syntax::{Language, is_test_file, is_test_folder};
use crate::text::{self, words};

/// In the order in which answers list them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Role {
    Source,
    Example,
    Test,
    Docs,
    /// Configuration, data and translations.
    Config,
    Generated,
    Vendored,
}

const VENDORED_FOLDERS: &[&str] = &[
    "vendor",
    "vendored",
    "_vendor",
    "third_party",
    "third-party",
    "thirdparty",
    "3rdparty",
    "deps",
    "extern",
    "node_modules",
    "site-packages",
    "bower_components",
    "pods",
    ".yarn",
];
const GENERATED_FOLDERS: &[&str] = &["generated", "__generated__", "dist"];
const GENERATED_ENDINGS: &[&str] = &[
    ".min.js",
    ".min.css",
    ".map",
    ".lock",
    "-lock.json",
    "-lock.yaml",
    "go.sum",
    ".pb.go",
    ".pb.cc",
    ".pb.h",
    "_pb2.py",
    "_pb2_grpc.py",
    ".g.cs",
    ".designer.cs",
    ".generated.ts",
    ".bundle.js",
];
/// What tests use, although no runner looks for tests there.
const TEST_SUPPORT_FOLDERS: &[&str] = &["testing", "testdata", "__mocks__", "__snapshots__"];
const EXAMPLE_FOLDERS: &[&str] = &[
    "example",
    "examples",
    "_examples",
    "sample",
    "samples",
    "demo",
    "demos",
    "bench",
    "benches",
    "benchmark",
    "benchmarks",
    "doc",
    "docs",
    "documentation",
];
const DOCS_SUFFIXES: &[&str] =
    &["md", "mdx", "markdown", "rst", "txt", "adoc", "org", "tex", "rdoc", "pod"];
const DOCS_NAMES: &[&str] = &[
    "readme",
    "license",
    "copying",
    "changelog",
    "changes",
    "authors",
    "news",
    "notice",
    "maintainers",
];
const CONFIG_SUFFIXES: &[&str] = &[
    "json",
    "jsonc",
    "jsonl",
    "yaml",
    "yml",
    "toml",
    "ini",
    "cfg",
    "conf",
    "xml",
    "csv",
    "tsv",
    "po",
    "pot",
    "properties",
    "svg",
    "plist",
    "csproj",
    "sln",
    "gradle",
    "cmake",
    "mk",
    "bazel",
    "mod",
    "resx",
    "snap",
    "log",
    "dat",
    "in",
];

impl Role {
    pub fn of(path: &str) -> Self {
        let name = file_name(path);
        let lower = name.to_ascii_lowercase();
        let (stem, suffix) = lower.rsplit_once('.').unwrap_or((&lower, ""));
        // `com/example` is the package that the JVM's project templates start in.
        let folders = parent(path).to_ascii_lowercase().replace("com/example", "com");
        let lies_in = |names: &[&str]| folders.split('/').any(|folder| names.contains(&folder));
        let is_build_file = lower == "cmakelists.txt" || lower.starts_with("requirements");
        if lies_in(VENDORED_FOLDERS) || (matches!(suffix, "js" | "css") && has_version(stem)) {
            Self::Vendored
        } else if lies_in(GENERATED_FOLDERS) || GENERATED_ENDINGS.iter().any(|e| lower.ends_with(e))
        {
            Self::Generated
        } else if lies_in(TEST_SUPPORT_FOLDERS) || parent(path).split('/').any(is_test_folder) {
            Self::Test
        } else if (DOCS_SUFFIXES.contains(&suffix) && !is_build_file)
            || (Language::from_path(path).is_none() && DOCS_NAMES.contains(&stem))
        {
            Self::Docs
        } else if Language::from_path(path).is_none()
            && (is_build_file
                || stem.is_empty()
                || suffix.is_empty()
                || CONFIG_SUFFIXES.contains(&suffix))
        {
            Self::Config
        } else if is_test_file(path) || ["test", "tests", "conftest"].contains(&stem) {
            Self::Test
        } else if lies_in(EXAMPLE_FOLDERS) || stem.ends_with("_benchmark") {
            Self::Example
        } else {
            Self::Source
        }
    }
}

/// Whether the text says that a program wrote it, or has lines as long as a minifier's.
pub(super) fn looks_generated(text: &str, line_count: u32) -> bool {
    let head = text::head(text, 600).to_ascii_lowercase();
    let forbids_edits = head.contains("do not edit") || head.contains("do not modify");
    let is_about_itself = |line: &str| {
        let claims = ["this file is", "this file was", "this file has been"];
        let mut rest = claims.iter().filter_map(|claim| line.split_once(claim));
        rest.any(|(_, rest)| words::split(rest).take(3).any(|word| word.ends_with("generated")))
    };
    head.contains("@generated")
        || (head.contains("generated") && (forbids_edits || head.lines().any(is_about_itself)))
        || (text.len() > 5000 && text.len() / line_count.max(1) as usize > 500)
}

/// Whether a name ends in a version, as that of a copied library such as `chart-4.2.1` does.
fn has_version(stem: &str) -> bool {
    stem.rsplit_once('-')
        .is_some_and(|(_, last)| last.starts_with(char::is_numeric) && last.contains('.'))
}

#[cfg(test)]
mod tests {
    use super::Role::{self, *};

    #[test]
    fn a_header_tells_a_generated_file_from_its_generator() {
        let is_generated = |head| super::looks_generated(head, 1);
        assert!(is_generated("// Code generated by stringer. DO NOT EDIT."));
        assert!(is_generated("# This file was automatically generated from grammar.y"));
        assert!(!is_generated("# This file is the script by which tables are generated."));
    }

    #[test]
    fn paths_tell_roles() {
        let expected = [
            ("src/latest/contest.py", Source),
            ("web/App.vue", Source),
            ("src/main/java/com/example/App.java", Source),
            ("pkg/cart_test.go", Test),
            ("Shop.Tests/Cart.cs", Test),
            ("docs/guide.md", Docs),
            ("examples/hello.rs", Example),
            ("Cargo.toml", Config),
            ("CMakeLists.txt", Config),
            ("static/app.min.js", Generated),
            ("vendor/x/y.go", Vendored),
        ];
        for (path, role) in expected {
            assert_eq!(Role::of(path), role, "{path}");
        }
    }
}
