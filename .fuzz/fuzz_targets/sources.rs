//! Any text is read as any kind of file, and every place that is reported lies inside it.
#![no_main]

use std::hint::black_box;

use moatless_mcp::syntax::chunks::chunks;
use moatless_mcp::syntax::documents::Outline;
use moatless_mcp::syntax::moving::ImportList;
use moatless_mcp::syntax::program::{Focus, Program, excerpt, whole_outline};
use moatless_mcp::syntax::{Code, FileFacts, lines_in_strings, new_errors, readable};
use moatless_mcp::text::Lines;

// The first line of the input is the file's name.
libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let input = String::from_utf8_lossy(input);
    let Some((path, text)) = input.split_once('\n') else { return };
    let lines = Lines::new(text);
    let is_inside = |first: u32, last: u32| [1, first, last, lines.count().max(1)].is_sorted();

    assert_eq!(Lines::new(&readable(path, text)).count(), lines.count());
    for error in new_errors(path, "", text) {
        assert!(is_inside(error.line, error.line), "{error:?}");
    }
    for section in Outline::of(path, text).iter().flat_map(|it| &it.sections) {
        assert!(is_inside(section.start_line, section.end_line), "{section:?}");
    }

    let Some(code) = Code::of(path, text) else { return };
    let facts = FileFacts::of(&code);
    for one in facts.definitions.iter().chain(&facts.test_blocks) {
        assert!(is_inside(one.start_line, one.end_line), "{one:?}");
        assert!(text.get(one.bytes.clone()).and(text.get(one.name_bytes.clone())).is_some());
    }
    assert!(chunks(&lines, &facts).iter().all(|it| is_inside(it.start_line, it.end_line)));
    assert!(Program::from_bytes(&facts.outline.to_bytes()).is_some());
    if facts.outline.is_partial {
        black_box(whole_outline(&code, &facts.definitions));
    }
    black_box(excerpt(&code, &Focus::default()));
    black_box(ImportList::of(code.language, code.text()));
    black_box(lines_in_strings(code.language, code.text()));
});
