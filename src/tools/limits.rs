//! What a client can take: how long an answer, and how long a wait.

use std::time::Duration;

use crate::workspace::Settings;

const USUAL_OUTPUT: usize = 24_000;
/// Cline cuts the middle out of an answer over 8,000 characters, and VS Code moves one to a file.
const SHORT_OUTPUT: usize = 7_500;

/// The start of the name that a client gives, its bytes an answer, and its seconds a call.
/// The seconds leave a margin before the client's own time-out, which progress does not extend.
const KNOWN_CLIENTS: [(&str, usize, Option<u64>); 7] = [
    ("cline", SHORT_OUTPUT, Some(50)),
    ("visual-studio-code", SHORT_OUTPUT, None),
    ("claude-ai", USUAL_OUTPUT, Some(50)),
    ("cursor", USUAL_OUTPUT, Some(50)),
    ("zed", USUAL_OUTPUT, Some(50)),
    ("codex", USUAL_OUTPUT, Some(280)),
    ("gemini-cli", USUAL_OUTPUT, Some(570)),
];

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// Bytes in one answer.
    pub max_output: usize,
    /// How long the client waits for a call, if it ever gives up.
    pub patience: Option<Duration>,
}

impl Limits {
    /// The user's settings win over what is known of the client.
    pub(super) fn new(settings: &Settings, client_name: &str) -> Self {
        let name =
            client_name.trim_start_matches('@').to_lowercase().replace([' ', '/'], "-") + "-";
        let known = KNOWN_CLIENTS.iter().find(|(start, ..)| name.starts_with(&format!("{start}-")));
        let &(_, output, seconds) = known.unwrap_or(&("", USUAL_OUTPUT, None));
        Self {
            max_output: settings.max_output.unwrap_or(output),
            patience: settings.call_time.or(seconds.map(Duration::from_secs)),
        }
    }
}
