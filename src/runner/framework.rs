//! The test frameworks, and the files that belong to each.

use std::fmt;

use anyhow::{Result, bail};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Framework {
    Pytest,
    Unittest,
    Django,
    Cargo,
    Go,
    Jest,
    Vitest,
    Mocha,
    /// `node --test`.
    Node,
    /// `bun test`.
    Bun,
    /// A package's own `test` script, whatever it runs.
    Npm,
    Maven,
    Gradle,
}

/// Languages that share their test frameworks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ecosystem {
    Python,
    Rust,
    Go,
    JavaScript,
    Jvm,
}

impl Framework {
    pub const ALL: [Self; 13] = [
        Self::Pytest,
        Self::Unittest,
        Self::Django,
        Self::Cargo,
        Self::Go,
        Self::Jest,
        Self::Vitest,
        Self::Mocha,
        Self::Node,
        Self::Bun,
        Self::Npm,
        Self::Maven,
        Self::Gradle,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Pytest => "pytest",
            Self::Unittest => "unittest",
            Self::Django => "django",
            Self::Cargo => "cargo",
            Self::Go => "go",
            Self::Jest => "jest",
            Self::Vitest => "vitest",
            Self::Mocha => "mocha",
            Self::Node => "node",
            Self::Bun => "bun",
            Self::Npm => "npm",
            Self::Maven => "maven",
            Self::Gradle => "gradle",
        }
    }

    /// Also takes the command's name, as in `mvn` or `cargo test`.
    pub fn from_name(name: &str) -> Result<Self> {
        let lower = name.trim().to_lowercase();
        let wanted = match lower.trim_end_matches(" test") {
            "mvn" => "maven",
            "gradlew" => "gradle",
            "yarn" | "pnpm" => "npm",
            other => other,
        };
        match Self::ALL.into_iter().find(|known| known.name() == wanted) {
            Some(framework) => Ok(framework),
            None => bail!(
                "unknown framework {name:?}. Use one of {}, or leave it out to detect it.",
                Self::ALL.map(Self::name).join(", ")
            ),
        }
    }

    pub fn ecosystem(self) -> Ecosystem {
        match self {
            Self::Pytest | Self::Unittest | Self::Django => Ecosystem::Python,
            Self::Cargo => Ecosystem::Rust,
            Self::Go => Ecosystem::Go,
            Self::Jest | Self::Vitest | Self::Mocha | Self::Node | Self::Bun | Self::Npm => {
                Ecosystem::JavaScript
            }
            Self::Maven | Self::Gradle => Ecosystem::Jvm,
        }
    }
}

impl fmt::Display for Framework {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

impl Ecosystem {
    pub fn of(path: &str) -> Option<Self> {
        Some(match path.rsplit_once('.')?.1 {
            "py" => Self::Python,
            "rs" => Self::Rust,
            "go" => Self::Go,
            "js" | "jsx" | "mjs" | "cjs" | "ts" | "tsx" | "mts" | "cts" | "vue" | "svelte" => {
                Self::JavaScript
            }
            "java" | "kt" | "groovy" | "scala" => Self::Jvm,
            _ => return None,
        })
    }
}
