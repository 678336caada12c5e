//! A text in which a pattern matches always passes that pattern's gram filter.
#![no_main]

use moatless_mcp::index::grams;
use moatless_mcp::search::pattern::{Options, Pattern};
use moatless_mcp_fuzz::fields;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((&flags, input)) = input.split_first() else { return };
    let [source, text] = fields(input).map(String::from_utf8_lossy);
    let options = Options {
        is_literal: flags & 7 == 7,
        ignores_case: flags & 8 != 0,
        spans_lines: flags & 16 != 0,
    };
    let Ok(pattern) = Pattern::new(&source, options) else { return };
    // A random text seldom matches. One made of the pattern's own letters often does.
    let letters = source.replace("\\n", "\n").replace(|c| r"\^$.|?*+()[]{}=!<:".contains(c), "");
    for text in [&*text, &source, &letters] {
        for text in [text.into(), text.to_uppercase(), text.replace('\n', "\r\n")] {
            let matches = !pattern.find(&text, 2, &|| false).lines.is_empty();
            let passes = pattern.requirement.is_met_by(&grams::filter(&text));
            assert!(passes || !matches, "{source:?} with {options:?} matches in {text:?}");
        }
    }
});
