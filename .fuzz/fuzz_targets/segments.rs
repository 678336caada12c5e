//! A damaged segment that gets past its checksum makes no reader and no merge panic.
#![no_main]

use std::hint::black_box;
use std::sync::LazyLock;

use moatless_mcp::fs::Stamp;
use moatless_mcp::fs::walk::Listed;
use moatless_mcp::index::grams::Requirement;
use moatless_mcp::index::segment::format::CHECKED_FROM;
use moatless_mcp::index::segment::{Builder, Segment};
use moatless_mcp_fuzz::FILES;

static SOUND: LazyLock<Segment> = LazyLock::new(|| {
    let mut builder = Builder::default();
    for (path, text) in FILES {
        let file = Listed {
            path: path.into(),
            size: text.len() as u64,
            stamp: Stamp(2),
            is_link: false,
            inode: 0,
            has_other_names: false,
        };
        builder.add_text(&file, text);
    }
    builder.finish()
});

// The input says how many words to cut off a sound segment, then which bytes to overwrite.
libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((&cut, damage)) = input.split_first() else { return };
    let mut bytes = SOUND.bytes().to_vec();
    for &[low, high, value] in damage.as_chunks().0 {
        bytes[usize::from(u16::from_le_bytes([low, high])) % SOUND.bytes().len()] = value;
    }
    bytes.truncate(bytes.len().saturating_sub(8 * usize::from(cut)).max(CHECKED_FROM));
    let checksum = xxhash_rust::xxh3::xxh3_64(&bytes[CHECKED_FROM..]).to_ne_bytes();
    bytes[CHECKED_FROM - checksum.len()..CHECKED_FROM].copy_from_slice(&checksum);
    let Some(damaged) = Segment::from_bytes(&bytes) else { return };
    read(&damaged);
    for step in [1, 2] {
        let mut builder = Builder::default();
        for part in [&*SOUND, &damaged] {
            let kept = (0..part.docs().len() as u32).step_by(step).map(|doc| (doc, Stamp(2)));
            builder.absorb(part, &kept.collect::<Vec<_>>());
        }
        read(&Segment::from_bytes(builder.finish().bytes()).expect("a merge is sound"));
    }
});

fn read(segment: &Segment) {
    for doc in segment.docs() {
        black_box(segment.path_of(doc));
        black_box(Requirement::literal("class").is_met_by(segment.grams_of(doc)));
        for definition in segment.definitions_of(doc) {
            black_box(segment.definers(definition.name).count());
        }
    }
    for chunk in segment.chunks() {
        black_box((chunk.kind(), chunk.definition()));
    }
    let mut terms = segment.terms().read_all();
    while let Some((term, _)) = terms.advance() {
        black_box(segment.terms().postings_of(term).count());
    }
}
