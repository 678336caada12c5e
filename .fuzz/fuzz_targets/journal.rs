//! A journal record is read or refused, and what is read is written back the same.
#![no_main]

use moatless_mcp::fs::journal::format;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let _ = format::parse(input);

    // With the mark and a sound checksum, which a fuzzer would never guess.
    let mut record = [b"moatless edit 1\n", input].concat();
    record.extend(xxhash_rust::xxh3::xxh3_64(&record).to_le_bytes());
    let Some(edit) = format::parse(&record) else { return };
    assert!(edit.paths().all(|path| path.is_absolute() && path.iter().all(|part| part != "..")));
    assert_eq!(edit.inverse().changes.len(), edit.changes.len());
    let mut written = Vec::new();
    format::write(&edit, &mut written).unwrap();
    assert_eq!(format::parse(&written), Some(edit));
});
