//! What is never embedded, so that it is never sent anywhere.

use memchr::memmem;

use crate::fs::{file_name, parent};
use crate::syntax::Language;

const NAMES: &[&str] = &[
    ".envrc",
    ".netrc",
    "_netrc",
    ".npmrc",
    ".pypirc",
    ".pgpass",
    ".htpasswd",
    ".git-credentials",
    ".dev.vars",
    ".mcp.json",
    "mcp.json",
];
const SUFFIXES: &[&str] =
    &["env", "pem", "key", "ppk", "p8", "p12", "pfx", "jks", "keystore", "tfvars", "tfstate"];
/// These are secrets in a data file, and ordinary names for a source file.
const STEMS: &[&str] =
    &["secret", "secrets", "credentials", "id_rsa", "id_dsa", "id_ecdsa", "id_ed25519"];
const FOLDERS: &[&str] = &[".env", ".envs", ".ssh", ".aws", ".gnupg", ".kube"];

pub fn is_secret_path(path: &str) -> bool {
    let lowercase = path.to_ascii_lowercase();
    let name = file_name(&lowercase);
    let stem = name.trim_start_matches('.').split('.').next().unwrap_or(name);
    let is_data = Language::from_path(path).is_none_or(|it| it.conventions().holds_settings);
    NAMES.contains(&name)
        || name.starts_with(".env")
        || name.rsplit_once('.').is_some_and(|(_, suffix)| SUFFIXES.contains(&suffix))
        || (is_data && (STEMS.contains(&stem) || name.contains(".env.")))
        || parent(&lowercase).split('/').any(|folder| FOLDERS.contains(&folder))
}

/// A key may span chunks, so the whole file is judged.
pub fn holds_private_key(text: &str) -> bool {
    let markers =
        ["PRIVATE KEY--", "PRIVATE KEY --", "PRIVATE KEY BLOCK--", "PuTTY-User-Key-File-"];
    markers.iter().any(|marker| memmem::find(text.as_bytes(), marker.as_bytes()).is_some())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn secrets_are_told_from_code_about_secrets() {
        for path in [
            ".env",
            "api/.env.local",
            "prod.env",
            "app.env.production",
            "tls/Server.KEY",
            "id_rsa",
            "config/secrets.yml",
            ".aws/config",
            ".cursor/mcp.json",
        ] {
            assert!(is_secret_path(path), "{path}");
        }
        for path in ["env.py", "src/secrets.py", "credentials.go", "vite.env.d.ts", "keys.md"] {
            assert!(!is_secret_path(path), "{path}");
        }
    }
}
