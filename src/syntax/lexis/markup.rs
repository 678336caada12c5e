//! Elements written in code: JSX, and Scala's XML. Names and braces are code, and the rest is text.

use super::{BlockComment, Context, Literal, Quote, Scanner};

/// Enters the element whose `<` the scanner is at.
pub fn open_element(scanner: &mut Scanner) {
    scanner.enter(scanner.at(), read_tag);
    scanner.advance(1);
}

fn read_tag(scanner: &mut Scanner) {
    match scanner.rest() {
        [b'/', b'>', ..] => {
            scanner.leave();
            scanner.advance(2);
        }
        [b'>', ..] => {
            let start = scanner.leave();
            scanner.enter(start, read_children);
            scanner.advance(1);
        }
        [b'<', ..] => {
            scanner.enter(scanner.at(), read_type_arguments);
            scanner.advance(1);
        }
        [b'{', ..] => scanner.open_hole(1, b'}', None),
        _ => read_attribute_text(scanner),
    }
}

/// The `<Row>` of `<Table<Row> />`.
fn read_type_arguments(scanner: &mut Scanner) {
    match scanner.rest() {
        [b'=', b'>', ..] => return scanner.advance(2),
        [b'<', ..] => scanner.enter(scanner.at(), read_type_arguments),
        [b'>', ..] => drop(scanner.leave()),
        _ => return read_attribute_text(scanner),
    }
    scanner.advance(1);
}

fn read_attribute_text(scanner: &mut Scanner) {
    let mark = match scanner.rest() {
        [b'/', b'/', ..] => return scanner.take_line(Context::Comment),
        [b'/', b'*', ..] => return scanner.take_block_comment(BlockComment::FLAT),
        [b'"', ..] => "\"",
        [b'\'', ..] => "'",
        _ => return scanner.advance(1),
    };
    scanner.open_literal(Literal::new(scanner.at(), Quote::new(mark).raw().multiline()), 1);
}

fn read_children(scanner: &mut Scanner) {
    let rest = scanner.rest();
    match rest {
        [b'{', ..] => scanner.open_hole(1, b'}', None),
        [b'<', b'/', ..] => {
            scanner.leave();
            scanner.advance(memchr::memchr(b'>', rest).map_or(2, |at| at + 1));
            if !scanner.before().ends_with(b">") {
                scanner.take(usize::MAX, Context::Text);
            }
        }
        [b'<', b'!', b'-', b'-', ..] => {
            scanner.take_until(scanner.at(), 4, b"-->", Context::Comment)
        }
        [b'<', b'!', b'[', ..] => scanner.take_until(scanner.at(), 3, b"]]>", Context::Text),
        [b'<', ..] => open_element(scanner),
        _ => {
            // Blanks around the text only lay the code out.
            let text = &rest[..memchr::memchr2(b'<', b'{', rest).unwrap_or(rest.len())];
            let (indented, words) = (text.trim_ascii_start(), text.trim_ascii());
            scanner.advance(text.len() - indented.len());
            scanner.take(words.len(), Context::Text);
            scanner.advance(indented.len() - words.len());
        }
    }
}
