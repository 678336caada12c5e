//! The table of weights, and how its columns are blended for one query.

use std::sync::LazyLock;

use super::query::Query;
use super::signals::{ChunkSignals, FileSignals, OfChunk, OfFile, OfQuery, QuerySignals};

/// The table's columns, one for each kind of query.
const NAME: usize = 0;
const QUESTION: usize = 1;
const PLAIN: usize = 2;
const REPORT: usize = 3;
const QUESTION_WITH_VECTORS: usize = 4;
const PLAIN_WITH_VECTORS: usize = 5;
const COLUMNS: usize = 6;

type Rows = Vec<[f32; COLUMNS]>;

static TABLE: LazyLock<[Rows; 3]> = LazyLock::new(|| {
    [rows("file", OfFile::NAMES), rows("chunk", OfChunk::NAMES), rows("query", OfQuery::NAMES)]
});

pub struct Weights {
    file: Vec<f32>,
    chunk: Vec<f32>,
}

impl Weights {
    pub fn blended(query: &Query, signals: &QuerySignals, has_vectors: bool) -> Self {
        let [file, chunk, of_query] = &*TABLE;
        let (question, plain) = if has_vectors {
            (QUESTION_WITH_VECTORS, PLAIN_WITH_VECTORS)
        } else {
            (QUESTION, PLAIN)
        };
        let logit: f32 =
            of_query.iter().zip(signals.0).map(|(row, value)| row[plain] * value).sum();
        let plainness = 1.0 / (1.0 + (-logit).exp());
        let mut mix = [0.0; COLUMNS];
        if query.is_name {
            mix[NAME] = 1.0;
        } else {
            mix[question] = (1.0 - query.report_share) * (1.0 - plainness);
            mix[plain] = (1.0 - query.report_share) * plainness;
            mix[REPORT] = query.report_share;
        }
        let blend = |rows: &Rows| rows.iter().map(|row| dot(row, &mix)).collect();
        Self { file: blend(file), chunk: blend(chunk) }
    }

    pub fn of_file(&self, signals: &FileSignals) -> f32 {
        dot(&self.file, &signals.0)
    }

    pub fn of_chunk(&self, signals: &ChunkSignals) -> f32 {
        dot(&self.chunk, &signals.0)
    }
}

fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// A signal that the table lacks, because it has not been fitted yet, counts for nothing.
fn rows(level: &str, names: &[&str]) -> Rows {
    let row = |name: &&str| {
        let label = format!("{level}.{name} ");
        let line = include_str!("weights.txt").lines().find_map(|line| line.strip_prefix(&label));
        let mut numbers =
            line.unwrap_or_default().split_whitespace().map(|number| number.parse().unwrap_or(0.0));
        std::array::from_fn(|_| numbers.next().unwrap_or(0.0))
    };
    names.iter().map(row).collect()
}
