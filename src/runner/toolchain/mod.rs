//! How each ecosystem lays out its projects and finds its programs, for runners and checkers alike.

pub mod cargo;
pub mod javascript;
pub mod jvm;
pub mod python;

/// Whether a folder fits a list of members such as `crates/*`. A pattern after `!` takes away.
fn is_listed<'a>(folder: &str, patterns: impl IntoIterator<Item = &'a str>) -> bool {
    let matches = |pattern: &str| {
        let pattern = pattern.trim_start_matches("./").trim_end_matches('/');
        let glob = globset::GlobBuilder::new(pattern).literal_separator(true).build();
        glob.is_ok_and(|glob| glob.compile_matcher().is_match(folder))
    };
    patterns.into_iter().fold(false, |is_listed, pattern| match pattern.strip_prefix('!') {
        Some(excluded) => is_listed && !matches(excluded),
        None => is_listed || matches(pattern),
    })
}
