//! Vector files and manifests are read or refused, and records read back as they were written.
#![no_main]

use moatless_mcp::vectors::format::{self, Header, Record};
use moatless_mcp::vectors::parse_manifest;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let _ = parse_manifest(input);
    let _ = format::parse(input).map(|(_, records)| records.count());

    // With sound checksums, which a fuzzer would never guess.
    let Some((&dimensions, body)) = input.split_first_chunk() else { return };
    let header = Header { dimensions: u32::from_le_bytes(dimensions) as usize, id: 1 };
    let mut file = header.to_bytes();
    if Header::parse(&file).is_err() {
        return;
    }
    let values: Vec<i8> = body.iter().map(|byte| byte.cast_signed()).collect();
    let scales = body.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes));
    let records = values.chunks_exact(header.dimensions).zip(scales).zip(0..);
    let mut written: Vec<_> =
        records.map(|((values, scale), key)| Record { key, scale, values }).collect();
    written.iter().for_each(|&record| header.write_record(record, &mut file));
    // What a write that was cut short leaves behind.
    file.extend(body.iter().take(header.record_bytes() - 1));
    written.retain(|record| record.scale.is_finite());
    assert_eq!(format::parse(&file).unwrap().1.collect::<Vec<_>>(), written);
});
