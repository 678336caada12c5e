//! The scripts and event handlers of an HTML page.

use super::Embedded;
use super::markup::{Braces, Item, Reader};
use super::script::Script;

pub fn read(text: &str) -> Option<Embedded> {
    let (mut reader, mut script) = (Reader::new(text, Braces::None), Script::new(text));
    while let Some(item) = reader.next() {
        let Item::Start(tag) = item else { continue };
        for attribute in &tag.attributes {
            let event = text[attribute.name.clone()].strip_prefix("on").unwrap_or_default();
            let is_handler =
                event.len() > 2 && event.bytes().all(|byte| byte.is_ascii_alphabetic());
            if let Some(handler) = attribute.value.clone().filter(|_| is_handler) {
                script.write("((event) => {§\n});", &[handler]);
            }
        }
        if tag.is(text, "script") {
            script.element(&tag, reader.raw_text(&tag));
        } else if tag.is(text, "style") || tag.is(text, "textarea") {
            reader.raw_text(&tag);
        }
    }
    // A server may fill in parts of a script before any browser sees it.
    let is_template = ["{{", "{%", "<%", "<?php", "<?=", "[[", "@{", "@model"]
        .iter()
        .any(|mark| text.contains(mark));
    script.finish(!is_template)
}
