//! Markdown's headings.

use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd};

use super::outline::Builder;

pub(super) fn read(text: &str, outline: &mut Builder) {
    let options = Options::ENABLE_YAML_STYLE_METADATA_BLOCKS
        | Options::ENABLE_PLUSES_DELIMITED_METADATA_BLOCKS;
    let is_blank = |line: &str| line.trim().is_empty();
    let mut open: Vec<(HeadingLevel, usize)> = Vec::new();
    let (mut title, mut depth) = (String::new(), 0_usize);
    for (event, bytes) in Parser::new_ext(text, options).into_offset_iter() {
        match event {
            Event::Start(tag) => {
                if matches!(tag, Tag::Heading { .. }) || depth == 0 {
                    title.clear();
                }
                depth += 1;
            }
            Event::Text(words) | Event::Code(words) => title.push_str(&words),
            Event::SoftBreak | Event::HardBreak => title.push(' '),
            // A heading inside a quotation or a list starts no part of the document.
            Event::End(TagEnd::Heading(level)) if depth == 1 => {
                depth = 0;
                let above = outline.lines.number_at(bytes.start) - 1;
                while let Some((_, ended)) = open.pop_if(|(other, _)| *other >= level) {
                    outline.end(ended, above, is_blank);
                }
                let parent = open.last().map(|(_, index)| *index);
                open.push((level, outline.add(title.trim(), parent, bytes)));
            }
            Event::End(_) => depth -= 1,
            _ => {}
        }
    }
    open.into_iter().for_each(|(_, index)| outline.end(index, u32::MAX, is_blank));
}
