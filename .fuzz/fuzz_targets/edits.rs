//! Whatever the encoding and the line endings, an edit changes no byte outside its match.
#![no_main]

use encoding_rs::Encoding;
use moatless_mcp::text::{Document, Lines, decode_owned, diff, matching};
use moatless_mcp_fuzz::fields;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((&[from, length], input)) = input.split_first_chunk() else { return };
    let [new, bytes] = fields(input);
    let document = Document::decode(bytes.to_vec()).ok();
    assert_eq!(decode_owned(bytes.to_vec()).as_deref(), document.as_ref().map(Document::text));
    let Some(document) = document else { return };
    let (text, new) = (document.text(), String::from_utf8_lossy(new));
    matching::nearest(&Lines::new(text), &new);
    let old: String = text.chars().skip(from.into()).take(length.into()).collect();
    let Some(found) = matching::find(text, &old).pop() else { return };
    let Ok(edited) = document.spliced(&[matching::splice(text, found.clone(), &new)]) else {
        return;
    };
    diff::lines(text, edited.text(), 1);

    let (before, after) = (&text[..found.start], &text[found.end..]);
    let put = edited.text().strip_prefix(before).and_then(|rest| rest.strip_suffix(after));
    assert_eq!(put.unwrap().replace('\r', ""), new.replace('\r', ""));

    // The fewest bytes that spell the text on each side, found without the code under test.
    let name = document.encoding().name();
    let charset = Encoding::for_label(name.split(' ').next().unwrap().as_bytes()).unwrap();
    let mark = Encoding::for_bom(bytes).map_or(0, |(_, length)| length);
    let read = |part| charset.decode_without_bom_handling(part).0;
    let head = (mark..=bytes.len()).find(|&end| read(&bytes[mark..end]).starts_with(before));
    let tail = (mark..=bytes.len()).rfind(|&start| read(&bytes[start..]).ends_with(after));
    assert!(edited.bytes().starts_with(&bytes[..head.unwrap()]), "{name}");
    assert!(edited.bytes().ends_with(&bytes[tail.unwrap()..]), "{name}");
});
