//! Tells a C++ header from a C one, since both end in `.h`.

use super::c_family::has_cpp_struct;
use crate::syntax::spec::Claim;

pub(super) fn claim(path: &str, text: &str) -> Option<Claim> {
    match path.ends_with(".h") {
        true if looks_like_cpp(text) => Some(Claim::Whole),
        true if has_cpp_struct(text) => Some(Claim::ButNotChunks),
        _ => None,
    }
}

/// Whether a line starts as only C++ would. A wrong yes costs little: C++ inherits C's patterns.
fn looks_like_cpp(text: &str) -> bool {
    const OPENINGS: [&str; 10] = [
        "class ",
        "namespace ",
        "template<",
        "template <",
        "using ",
        "public:",
        "private:",
        "virtual ",
        "enum class ",
        "constexpr ",
    ];
    text.lines().map(str::trim_ascii_start).any(|line| match line.as_bytes().first() {
        Some(b'#') => line.starts_with("#include <") && !line.contains('.'),
        Some(b'a'..=b'z' | b'A'..=b'Z') => {
            OPENINGS.iter().any(|opening| line.starts_with(opening))
                || (line.contains("::") && !line.contains(['"', '/']))
        }
        _ => false,
    })
}
