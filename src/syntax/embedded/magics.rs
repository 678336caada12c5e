//! The lines and cells of a notebook that are commands for the kernel or the shell, and no code.

use crate::syntax::Language;
use crate::syntax::lexis::is_listed;

/// Under these cell magics the cell is still in the kernel's language.
const TRANSPARENT: [&str; 4] = ["%%time", "%%capture", "%%prun", "%%debug"];
/// IPython runs these without their `%` in a cell of one line.
const AUTOMATIC: &str =
    "cat cd conda cp env load load_ext ls matplotlib mkdir mv pip rm run time timeit";

/// A cell under a magic such as `%%bash`, or one like `pip install numpy`.
pub fn takes_cell(cell: &str, language: Language) -> bool {
    let cell = cell.trim_ascii();
    let is_automatic = cell.split_once(' ').is_some_and(|(command, rest)| {
        is_listed(command, AUTOMATIC) && !rest.contains('\n') && is_argument(rest)
    });
    (cell.starts_with("%%") && !TRANSPARENT.iter().any(|magic| cell.starts_with(magic)))
        || (language == Language::Python && is_automatic)
}

/// `%time`, and in Python also `!ls`, `?len` and `len?`. Other languages start a line of code with `!`.
pub fn takes_line(line: &str, language: Language) -> bool {
    match line.trim_ascii().as_bytes() {
        [b'%', b'%' | b'a'..=b'z', ..] => true,
        _ if language != Language::Python => false,
        [b'?', b'?' | b'a'..=b'z' | b'A'..=b'Z', ..] => true,
        [b'!', next, ..] => *next != b'=',
        [.., b'?'] => !line.contains([' ', '"', '\'', '#']),
        _ => false,
    }
}

/// Whether the code stays valid without this line: it is in no block, and does not go on below.
pub fn stands_alone(line: &str) -> bool {
    let is_closed = line.matches(['(', '[', '{']).count() == line.matches([')', ']', '}']).count();
    is_closed && !line.starts_with([' ', '\t']) && !line.trim_ascii_end().ends_with('\\')
}

/// Whether `rest` starts as `install`, `-l` or `../data` does, and not as `= 1` or `- start`.
fn is_argument(rest: &str) -> bool {
    let word = rest.split(' ').next().unwrap_or_default();
    let is_operand =
        word.starts_with(['-', '.', '/', '~']) && word.len() > 1 && !word.ends_with('=');
    is_operand || (word.starts_with(char::is_alphabetic) && !is_listed(word, "and if in is not or"))
}
