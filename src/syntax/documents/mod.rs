//! Markdown and data files: their parts by heading or key path, and whether they parse.
//!
//! Their parts are no definitions. They are worked out when asked for, and never indexed.

mod json;
mod markdown;
mod outline;
#[cfg(test)]
mod tests;
mod toml;
mod xml;
mod yaml;

pub use outline::{Outline, Section};

use super::check::Fault;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Format {
    Markdown,
    Yaml,
    Json,
    /// JSON whose parts are shown in another way, or are of no use: a notebook, a value on each line.
    JsonWithoutOutline,
    Toml,
    Xml,
}

impl Format {
    pub fn of(path: &str) -> Option<Self> {
        let name = file_name(path);
        Some(match (name.as_str(), name.rsplit_once('.').map_or("", |(_, suffix)| suffix)) {
            (_, "md" | "markdown" | "mdx") => Self::Markdown,
            (_, "yml" | "yaml") => Self::Yaml,
            (_, "json" | "jsonc" | "json5" | "webmanifest" | "code-workspace")
            | ("composer.lock" | "pipfile.lock", _) => Self::Json,
            (_, "ipynb" | "jsonl" | "ndjson") => Self::JsonWithoutOutline,
            (_, "toml") | ("cargo.lock" | "poetry.lock" | "uv.lock" | "pipfile", _) => Self::Toml,
            (_, "xml" | "svg" | "xsd" | "xaml" | "csproj" | "fsproj" | "vbproj" | "resx") => {
                Self::Xml
            }
            _ => return None,
        })
    }

    /// The first error. A template is no valid document until it is filled in, so it has none.
    pub fn fault(self, path: &str, text: &str) -> Option<Fault> {
        let body = without_mark(text);
        let mut fault = match self {
            Self::Markdown => None,
            Self::Yaml => yaml::fault(body),
            Self::Json | Self::JsonWithoutOutline => json::fault(&file_name(path), body),
            Self::Toml => toml::fault(body),
            Self::Xml => xml::fault(body),
        }
        .filter(|_| !body.trim().is_empty() && !is_template(body))?;
        fault.bytes.start += text.len() - body.len();
        Some(fault)
    }
}

fn file_name(path: &str) -> String {
    path.rsplit('/').next().unwrap_or(path).to_ascii_lowercase()
}

fn without_mark(text: &str) -> &str {
    text.strip_prefix('\u{feff}').unwrap_or(text)
}

/// Whether a template's tag stands outside quotes. GitHub's `${{ a }}` is plain YAML.
fn is_template(text: &str) -> bool {
    text.lines().any(|line| {
        let (mut quote, mut previous) = (None, b' ');
        let is_outside_quotes = line.as_bytes().windows(2).any(|pair| {
            let is_tag =
                quote.is_none() && previous != b'$' && matches!(pair, b"{{" | b"{%" | b"<%");
            if matches!(pair[0], b'"' | b'\'') && previous != b'\\' {
                quote = quote.xor(Some(pair[0])).or(quote.filter(|open| *open != pair[0]));
            }
            previous = pair[0];
            is_tag
        });
        // Helm's tags hold quotes of their own, as in `"{{ include "name" . }}"`.
        is_outside_quotes || line.contains("{{ include \"") || line.contains("{{ template \"")
    })
}
