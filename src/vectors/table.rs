//! Quantised vectors in memory, and their cosines.

use foldhash::HashMap;

use super::format::Record;

/// Rows are only ever added, so a row's number stays good for as long as the table.
#[derive(Default)]
pub struct Table {
    dimensions: usize,
    rows: HashMap<u64, u32>,
    keys: Vec<u64>,
    scales: Vec<f32>,
    values: Vec<i8>,
}

pub struct Quantized {
    scale: f32,
    values: Vec<i8>,
}

impl Table {
    /// Adds a vector, unless its key is here already. All must have the same size.
    pub fn insert(&mut self, record: Record) {
        self.dimensions = record.values.len();
        self.rows.entry(record.key).or_insert_with(|| {
            self.values.extend_from_slice(record.values);
            self.keys.push(record.key);
            self.scales.push(record.scale);
            self.scales.len() as u32 - 1
        });
    }

    pub fn len(&self) -> usize {
        self.scales.len()
    }

    pub fn dimensions(&self) -> usize {
        self.dimensions
    }

    pub fn row(&self, key: u64) -> Option<u32> {
        self.rows.get(&key).copied()
    }

    pub fn key(&self, row: u32) -> u64 {
        self.keys[row as usize]
    }

    pub fn values(&self, row: u32) -> &[i8] {
        &self.values[row as usize * self.dimensions..][..self.dimensions]
    }

    pub fn cosine(&self, row: u32, query: &Quantized) -> f32 {
        dot(self.values(row), &query.values) as f32 * self.scales[row as usize] * query.scale
    }

    pub fn length_of_sum(&self, rows: &[u32]) -> f32 {
        let mut sum = vec![0.0; self.dimensions];
        for &row in rows {
            let scale = self.scales[row as usize];
            sum.iter_mut().zip(self.values(row)).for_each(|(sum, &x)| *sum += scale * f32::from(x));
        }
        sum.iter().map(|x| x * x).sum::<f32>().sqrt()
    }
}

impl Quantized {
    pub fn new(vector: &[f32]) -> Self {
        let scale = vector.iter().fold(0.0, |max, x| x.abs().max(max)) / 127.0;
        let values = vector.iter().map(|x| (x / scale).round() as i8).collect();
        Self { scale, values }
    }

    pub fn values(&self) -> &[i8] {
        &self.values
    }

    pub fn record(&self, key: u64) -> Record<'_> {
        Record { key, scale: self.scale, values: &self.values }
    }
}

pub fn dot(a: &[i8], b: &[i8]) -> i32 {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        #[target_feature(enable = "avx2")]
        fn with_avx2(a: &[i8], b: &[i8]) -> i32 {
            portable_dot(a, b)
        }
        // SAFETY: the processor was just seen to have AVX2.
        return unsafe { with_avx2(a, b) };
    }
    portable_dot(a, b)
}

/// The compiler vectorises this for the features of whichever function it is inlined into.
#[inline(always)]
fn portable_dot(a: &[i8], b: &[i8]) -> i32 {
    a.iter().zip(b).map(|(&a, &b)| i32::from(a) * i32::from(b)).sum()
}

#[cfg(test)]
pub mod tests {
    use super::*;

    pub fn random_unit_vector(rng: &mut fastrand::Rng, dimensions: usize) -> Vec<f32> {
        let vector: Vec<f32> = (0..dimensions).map(|_| rng.f32() - 0.5).collect();
        let length = vector.iter().map(|x| x * x).sum::<f32>().sqrt();
        vector.iter().map(|x| x / length).collect()
    }

    #[test]
    fn quantising_barely_moves_a_cosine() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..200 {
            let dimensions = rng.usize(2..500);
            let [a, b] = [(); 2].map(|()| random_unit_vector(&mut rng, dimensions));
            let mut table = Table::default();
            table.insert(Quantized::new(&a).record(7));
            let exact: f32 = a.iter().zip(&b).map(|(a, b)| a * b).sum();
            assert!((table.cosine(0, &Quantized::new(&b)) - exact).abs() < 0.01);
        }
    }
}
