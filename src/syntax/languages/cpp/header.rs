//! Tells a C++ header from a C one, since both end in `.h`.

pub(super) fn is_cpp(path: &str, text: &str) -> bool {
    path.ends_with(".h") && looks_like_cpp(text)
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
