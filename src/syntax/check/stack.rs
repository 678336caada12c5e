//! Room for the parsers that recurse. An overflowed stack would end the server.

/// A parser goes one call deeper for a token at most, and several for a bracket. A test shows that
/// none of our parsers needs more stack for each than this.
const BYTES_PER_OPENING: usize = 6 << 10;
const BYTES_PER_TOKEN: usize = 1 << 10;

const LEAST_STACK: usize = 2 << 20;
/// About two megabytes of ordinary source. Only the part that is used takes memory.
const MOST_STACK: usize = 1 << 30;
/// No real text nests deeper, and a parser may take quadratic time on one that does.
const MOST_DEPTH: usize = 2000;

/// Runs `parse` on a stack that `text` cannot overflow, even if every token of it nests in the one
/// before. `None` if there is no such room, or if the parser panics.
pub fn with_room_for<T: Send>(text: &str, parse: impl FnOnce() -> T + Send) -> Option<T> {
    let (mut size, mut depth, mut in_word) = (LEAST_STACK, 0_usize, false);
    for byte in text.bytes() {
        let is_word = byte.is_ascii_alphabetic() || byte == b'_';
        size += match byte {
            b'(' | b'[' | b'{' | b'<' => BYTES_PER_OPENING,
            b')' | b']' | b'}' => 0,
            _ if byte.is_ascii_whitespace() || !byte.is_ascii() || (is_word && in_word) => 0,
            _ => BYTES_PER_TOKEN,
        };
        in_word = is_word;
        depth += usize::from(matches!(byte, b'(' | b'[' | b'{'));
        depth = depth.saturating_sub(usize::from(matches!(byte, b')' | b']' | b'}')));
        if size > MOST_STACK || depth > MOST_DEPTH {
            return None;
        }
    }
    std::thread::scope(|scope| {
        std::thread::Builder::new().stack_size(size).spawn_scoped(scope, parse).ok()?.join().ok()
    })
}
