//! The checkers, and the files that belong to each.

use std::fmt;

use anyhow::{Result, bail};

use crate::fs::file_name;
use crate::runner::framework::Ecosystem;

/// Compilers and type checkers come before linters, since their findings matter more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Checker {
    Cargo,
    Tsc,
    Mypy,
    Pyright,
    Ty,
    GoVet,
    Maven,
    Gradle,
    Clippy,
    Eslint,
    Biome,
    Ruff,
}

const PYTHON_SETTINGS: [&str; 7] = [
    "pyproject.toml",
    "setup.cfg",
    "tox.ini",
    "Pipfile",
    "requirements.txt",
    "requirements-dev.txt",
    ".pre-commit-config.yaml",
];

impl Checker {
    pub const ALL: [Self; 12] = [
        Self::Cargo,
        Self::Tsc,
        Self::Mypy,
        Self::Pyright,
        Self::Ty,
        Self::GoVet,
        Self::Maven,
        Self::Gradle,
        Self::Clippy,
        Self::Eslint,
        Self::Biome,
        Self::Ruff,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Cargo => "cargo",
            Self::Tsc => "tsc",
            Self::Mypy => "mypy",
            Self::Pyright => "pyright",
            Self::Ty => "ty",
            Self::GoVet => "go",
            Self::Maven => "maven",
            Self::Gradle => "gradle",
            Self::Clippy => "clippy",
            Self::Eslint => "eslint",
            Self::Biome => "biome",
            Self::Ruff => "ruff",
        }
    }

    /// Also takes the command, as in `cargo check` or `go vet`.
    pub fn from_name(name: &str) -> Result<Self> {
        let lower = name.trim().to_lowercase().replace(['-', '_'], " ");
        let wanted = match lower.trim_end_matches(" check").trim_end_matches(" lint") {
            "cargo clippy" => "clippy",
            "go vet" | "govet" | "vet" => "go",
            "typescript" | "vue tsc" => "tsc",
            "basedpyright" => "pyright",
            "mvn" => "maven",
            "gradlew" => "gradle",
            other => other,
        };
        match Self::ALL.into_iter().find(|known| known.name() == wanted) {
            Some(checker) => Ok(checker),
            None => bail!(
                "unknown checker {name:?}. Use one of {}, or leave it out to run the project's own.",
                Self::ALL.map(Self::name).join(", ")
            ),
        }
    }

    pub(super) fn ecosystem(self) -> Ecosystem {
        match self {
            Self::Cargo | Self::Clippy => Ecosystem::Rust,
            Self::Tsc | Self::Eslint | Self::Biome => Ecosystem::JavaScript,
            Self::Mypy | Self::Pyright | Self::Ty | Self::Ruff => Ecosystem::Python,
            Self::GoVet => Ecosystem::Go,
            Self::Maven | Self::Gradle => Ecosystem::Jvm,
        }
    }

    /// Whether a file's findings depend on that file alone.
    pub(super) fn judges_files_alone(self) -> bool {
        matches!(self, Self::Eslint | Self::Biome | Self::Ruff)
    }

    /// Whether it reads this source file, going by the name.
    pub fn reads(self, path: &str) -> bool {
        match (self, path.rsplit_once('.').map_or("", |(_, suffix)| suffix)) {
            (Self::Biome, "json" | "jsonc" | "css") | (Self::Ruff | Self::Ty, "ipynb") => true,
            (_, "pyi") => self.ecosystem() == Ecosystem::Python,
            _ => Ecosystem::of(path) == Some(self.ecosystem()),
        }
    }

    /// Whether it would be a surprise if the project left this file out.
    pub fn must_read(self, path: &str) -> bool {
        self != Self::Tsc
            || (path.rsplit('.').next().is_some_and(|it| it.contains("ts"))
                && !path.contains(".config."))
    }

    /// Whether a file of this name is enough to show that the project uses the checker.
    pub(super) fn is_own_file(self, name: &str) -> bool {
        match self {
            Self::Cargo | Self::Clippy => name == "Cargo.toml",
            Self::Tsc => name == "tsconfig.json",
            Self::Mypy => matches!(name, "mypy.ini" | ".mypy.ini"),
            Self::Pyright => name == "pyrightconfig.json",
            Self::Ty => name == "ty.toml",
            Self::GoVet => name == "go.mod",
            Self::Maven => name == "pom.xml",
            Self::Gradle => {
                matches!(name.trim_end_matches(".kts"), "build.gradle" | "settings.gradle")
            }
            Self::Eslint => name.starts_with("eslint.config.") || name.starts_with(".eslintrc"),
            Self::Biome => matches!(name, "biome.json" | "biome.jsonc"),
            Self::Ruff => matches!(name, "ruff.toml" | ".ruff.toml"),
        }
    }

    /// Whether a file of this name, which other tools share, may configure or declare the checker.
    pub(super) fn is_shared_file(self, name: &str) -> bool {
        match self {
            Self::Eslint | Self::Biome => name == "package.json",
            _ => self.ecosystem() == Ecosystem::Python && PYTHON_SETTINGS.contains(&name),
        }
    }

    pub(super) fn is_configured_by(self, path: &str) -> bool {
        self.is_own_file(file_name(path)) || self.is_shared_file(file_name(path))
    }

    /// The exit statuses by which it says that it found something. Any other but 0 is a crash.
    pub(super) fn codes_for_findings(self) -> &'static [i32] {
        match self {
            Self::Cargo | Self::Clippy => &[101],
            Self::Tsc | Self::Mypy | Self::GoVet => &[1, 2],
            _ => &[1],
        }
    }
}

impl fmt::Display for Checker {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Cargo => "cargo check",
            Self::GoVet => "go vet",
            other => other.name(),
        })
    }
}
