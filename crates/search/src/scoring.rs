//! BM25F: what a word in a document is worth.

use crate::index::{FIELD_COUNT, Indexed, Posting};

/// Name, summary, headings, body: an author puts a word in the first three because the skill is about it.
const FIELD_WEIGHTS: [f32; FIELD_COUNT] = [6.0, 4.0, 1.0, 1.0];
const LENGTH_NORMALISATION: f32 = 0.75;
const SATURATION: f32 = 3.0;

pub(crate) struct Scoring {
    total: f32,
    average_lengths: [f32; FIELD_COUNT],
}

impl Scoring {
    pub fn new(documents: &[(usize, &Indexed)]) -> Self {
        let total = documents.len() as f32;
        let average = |field: usize| {
            (documents.iter().map(|(_, document)| document.lengths[field] as f32).sum::<f32>() / total).max(1.0)
        };
        Self { total, average_lengths: std::array::from_fn(average) }
    }

    pub fn frequency(&self, document: &Indexed, posting: Posting, field: usize) -> f32 {
        let length = document.lengths[field] as f32 / self.average_lengths[field];
        let dilution = 1.0 - LENGTH_NORMALISATION + LENGTH_NORMALISATION * length;
        FIELD_WEIGHTS[field] * f32::from(posting.counts[field]) / dilution
    }

    /// Of a word that `count` documents have.
    pub fn rarity(&self, count: f32) -> f32 {
        (1.0 + (self.total - count + 0.5) / (count + 0.5)).ln()
    }
}

pub(crate) fn saturated(frequency: f32) -> f32 {
    frequency / (SATURATION + frequency)
}
