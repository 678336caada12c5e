//! The bytes of a vector file, as `docs/vectors.md` describes them. No I/O, and no input panics.

use anyhow::{Result, bail, ensure};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

pub const VERSION: u32 = 1;
pub const HEADER_BYTES: usize = 32;
/// Far more than any model's, and few enough that a dot product cannot overflow.
pub const MAX_DIMENSIONS: usize = 1 << 16;

const MAGIC: [u8; 8] = *b"MOATVECT";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Header {
    pub dimensions: usize,
    /// Tells this file from an earlier one of the same name.
    pub id: u64,
}

/// A vector in eight bits a value: the original is about `scale * values`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Record<'a> {
    pub key: u64,
    pub scale: f32,
    pub values: &'a [i8],
}

/// What a vector is stored under.
pub fn key_of(text: &str) -> u64 {
    xxh3_64(text.as_bytes())
}

/// A whole file's header and sound records.
pub fn parse(file: &[u8]) -> Result<(Header, impl Iterator<Item = Record<'_>>)> {
    let header = Header::parse(file)?;
    Ok((header, header.records(&file[HEADER_BYTES..])))
}

impl Header {
    pub fn parse(file: &[u8]) -> Result<Self> {
        let Some(bytes) = file.first_chunk::<HEADER_BYTES>().filter(|b| b[..8] == MAGIC) else {
            bail!("it is not a vector file");
        };
        let version = u32::from_le_bytes(field(bytes, 8));
        ensure!(version == VERSION, "it has format {version}, and this release reads {VERSION}");
        let header = Self {
            dimensions: u32::from_le_bytes(field(bytes, 12)) as usize,
            id: u64::from_le_bytes(field(bytes, 16)),
        };
        ensure!(
            header.to_bytes() == bytes && (1..=MAX_DIMENSIONS).contains(&header.dimensions),
            "its header is damaged"
        );
        Ok(header)
    }

    pub fn to_bytes(self) -> Vec<u8> {
        let mut bytes = MAGIC.to_vec();
        bytes.extend(VERSION.to_le_bytes());
        bytes.extend((self.dimensions as u32).to_le_bytes());
        bytes.extend(self.id.to_le_bytes());
        bytes.extend(xxh3_64(&bytes).to_le_bytes());
        bytes
    }

    pub fn record_bytes(self) -> usize {
        self.dimensions + 16
    }

    /// Records have one size, so a damaged one is skipped and costs only itself.
    pub fn records(self, bytes: &[u8]) -> impl Iterator<Item = Record<'_>> {
        bytes.chunks_exact(self.record_bytes()).filter_map(move |record| {
            let (body, checksum) = record.split_last_chunk::<4>()?;
            let record = Record {
                key: u64::from_le_bytes(field(body, 0)),
                scale: f32::from_le_bytes(field(body, 8)),
                values: bytemuck::cast_slice(&body[12..]),
            };
            (*checksum == self.checksum(body) && record.scale.is_finite()).then_some(record)
        })
    }

    pub fn write_record(self, record: Record, out: &mut Vec<u8>) {
        let start = out.len();
        out.extend(record.key.to_le_bytes());
        out.extend(record.scale.to_le_bytes());
        out.extend_from_slice(bytemuck::cast_slice(record.values));
        out.extend(self.checksum(&out[start..]));
    }

    fn checksum(self, body: &[u8]) -> [u8; 4] {
        (xxh3_64_with_seed(body, self.id) as u32).to_le_bytes()
    }
}

fn field<const N: usize>(bytes: &[u8], at: usize) -> [u8; N] {
    std::array::from_fn(|i| bytes[at + i])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn damage_costs_only_the_records_that_it_touches() {
        let mut rng = fastrand::Rng::with_seed(5);
        for _ in 0..2000 {
            let header = Header { dimensions: rng.usize(1..20), id: rng.u64(..) };
            let values: Vec<i8> = (0..header.dimensions).map(|_| rng.i8(..)).collect();
            let mut file = header.to_bytes();
            for key in 0..6 {
                header.write_record(Record { key, scale: 0.5, values: &values }, &mut file);
            }
            let (flipped, length) = (rng.usize(..file.len()), rng.usize(..=file.len()));
            file[flipped] ^= rng.u8(1..);
            file.truncate(length);

            let parsed = parse(&file).ok();
            let keys =
                parsed.map(|(_, records)| records.map(|r| r.key as usize).collect::<Vec<_>>());
            let place = |at: usize| Some(at.checked_sub(HEADER_BYTES)? / header.record_bytes());
            let expected = place(flipped).zip(place(length));
            let expected =
                expected.map(|(lost, whole)| (0..whole).filter(|&key| key != lost).collect());
            assert_eq!(keys, expected);
        }
    }
}
