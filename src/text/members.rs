//! The lists of members that Cargo's and npm's workspaces keep.

/// Whether a folder fits a list of members such as `crates/*`. A pattern after `!` takes away.
pub fn is_listed<'a>(folder: &str, patterns: impl IntoIterator<Item = &'a str>) -> bool {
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
