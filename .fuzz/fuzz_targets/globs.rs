//! A glob is compiled or refused, `!` selects exactly the other paths, and escaping spells a name.
#![no_main]

use moatless_mcp_fuzz::{FILES, WORKSPACE, fields};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [pattern, path] = fields(input).map(String::from_utf8_lossy);
    let compile = |pattern: &str| WORKSPACE.first().glob(pattern);
    let negated = format!("!{pattern}");
    // Such a pattern may also spell a path that exists, and then selects that path.
    let is_ambiguous = pattern.starts_with('!') || pattern.contains("..");
    if let (Ok(glob), Ok(others), false) = (compile(&pattern), compile(&negated), is_ambiguous) {
        for path in FILES.iter().map(|(path, _)| *path).chain([&*path]) {
            assert_ne!(glob.matches(path), others.matches(path), "{pattern:?} on {path:?}");
        }
    }
    let is_name = !path.contains(['/', '\\', '\0']) && !path.starts_with(['.', '!', '~']);
    if let (Ok(glob), true) = (compile(&globset::escape(&path)), is_name && !path.is_empty()) {
        assert!(glob.matches(&format!("s/{path}")), "{path:?}");
    }
});
