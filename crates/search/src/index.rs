use std::collections::BTreeSet;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::{vocabulary::Vocabulary, words::each_word};

pub(crate) const FIELD_COUNT: usize = 4;
pub(crate) const NAME: usize = 0;
pub(crate) const BODY: usize = 3;

/// Bounds how much text is in memory while indexing.
const BATCH: usize = 256;

#[derive(Default)]
pub struct Document {
    /// The name and the display name.
    pub names: String,
    /// The description and the tags.
    pub summary: String,
    pub body: String,
}

#[derive(Clone, Copy)]
pub(crate) struct Posting {
    pub word: u32,
    pub counts: [u8; FIELD_COUNT],
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Indexed {
    fingerprint: u64,
    pub lengths: [u32; FIELD_COUNT],
    /// Apart from their counts: a search reads every word of every document, and the counts of few.
    pub words: Box<[u32]>,
    counts: Box<[[u8; FIELD_COUNT]]>,
}

impl Indexed {
    /// Of the words that `is_wanted` accepts.
    pub fn postings(&self, is_wanted: impl Fn(u32) -> bool) -> impl Iterator<Item = Posting> {
        let wanted = self.words.iter().zip(&self.counts).filter(move |(word, _)| is_wanted(**word));
        wanted.map(|(&word, &counts)| Posting { word, counts })
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct Index {
    pub(crate) words: Vocabulary,
    /// The words that occur in a name, which alone are matched despite a typo.
    pub(crate) name_words: BTreeSet<u32>,
    pub(crate) documents: FxHashMap<String, Indexed>,
}

impl Index {
    /// Indexes each `(key, fingerprint)` that is new or has changed, reading it with `read(position)`.
    /// Returns whether there was any.
    pub fn update(&mut self, wanted: &[(String, u64)], read: impl Fn(usize) -> Document + Sync) -> bool {
        let is_current = |(key, fingerprint): &(String, u64)| {
            self.documents.get(key).is_some_and(|known| known.fingerprint == *fingerprint)
        };
        let stale: Vec<usize> = (0..wanted.len()).filter(|position| !is_current(&wanted[*position])).collect();
        if stale.is_empty() {
            return false;
        }
        let mut ids = self.words.ids();
        for batch in stale.chunks(BATCH) {
            let counted: Vec<_> = batch.par_iter().map(|position| count(&read(*position), &ids)).collect();
            for (position, Counted { lengths, mut postings, new_words }) in batch.iter().zip(counted) {
                for (word, counts) in new_words {
                    let word = *ids.entry(word).or_insert_with_key(|word| self.words.add(word));
                    postings.push(Posting { word, counts });
                }
                self.name_words
                    .extend(postings.iter().filter(|posting| posting.counts[NAME] > 0).map(|posting| posting.word));
                let (key, fingerprint) = &wanted[*position];
                let words = postings.iter().map(|posting| posting.word).collect();
                let counts = postings.iter().map(|posting| posting.counts).collect();
                self.documents.insert(key.clone(), Indexed { fingerprint: *fingerprint, lengths, words, counts });
            }
        }
        true
    }

    pub fn size(&self) -> usize {
        self.documents.len()
    }
}

struct Counted {
    lengths: [u32; FIELD_COUNT],
    postings: Vec<Posting>,
    new_words: Vec<(String, [u8; FIELD_COUNT])>,
}

fn count(document: &Document, ids: &FxHashMap<String, u32>) -> Counted {
    let headings: Vec<&str> = document.body.lines().filter(|line| line.starts_with('#')).collect();
    let fields =
        [&document.names, &document.summary, &headings.join("\n"), &document.body].map(|text| text.to_lowercase());
    let mut counts: FxHashMap<&str, [u8; FIELD_COUNT]> = FxHashMap::default();
    let mut lengths = [0; FIELD_COUNT];
    for (field, text) in fields.iter().enumerate() {
        each_word(text, |word| {
            let count = &mut counts.entry(word).or_default()[field];
            *count = count.saturating_add(1);
            lengths[field] += 1;
        });
    }
    let mut counted = Counted { lengths, postings: Vec::with_capacity(counts.len()), new_words: Vec::new() };
    for (word, counts) in counts {
        match ids.get(word) {
            Some(&word) => counted.postings.push(Posting { word, counts }),
            None => counted.new_words.push((word.to_owned(), counts)),
        }
    }
    counted
}
