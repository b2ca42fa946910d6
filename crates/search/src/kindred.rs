//! A task often needs several skills, and those share words that the query lacks. So among the runners-up, the ones
//! that are most like the best hits move up.

use rustc_hash::FxHashMap;

use crate::{
    Hit,
    index::{FIELD_COUNT, Indexed, Posting},
    scoring::{Scoring, saturated},
};

const LEADERS: usize = 3;
const TELLING_WORDS: usize = 50;
const CONTENDERS: usize = 50;

/// `hits` are best first, and `documents` in order of position. The best hit keeps its place.
pub(crate) fn promote(hits: &mut [Hit], documents: &[(usize, &Indexed)], scoring: &Scoring, vocabulary: usize) {
    let Some(best) = hits.first().map(|hit| hit.score).filter(|_| hits.len() > LEADERS) else { return };
    let mut having = vec![0u32; vocabulary];
    documents.iter().flat_map(|(_, document)| &document.words).for_each(|word| having[*word as usize] += 1);
    let document_of = |hit: &Hit| documents[documents.partition_point(|(position, _)| *position < hit.position)].1;
    let worth = |document: &Indexed, posting: Posting| {
        let frequency = (0..FIELD_COUNT).map(|field| scoring.frequency(document, posting, field)).sum();
        scoring.rarity(having[posting.word as usize] as f32) * saturated(frequency)
    };

    let mut words: FxHashMap<u32, f32> = FxHashMap::default();
    for leader in &hits[..LEADERS] {
        let document = document_of(leader);
        for posting in document.postings(|word| having[word as usize] > 1) {
            *words.entry(posting.word).or_default() += worth(document, posting) * leader.score;
        }
    }
    let mut words = Vec::from_iter(words);
    words.sort_by(|a, b| b.1.total_cmp(&a.1));
    let telling: FxHashMap<u32, f32> = words.into_iter().take(TELLING_WORDS).collect();

    let likeness = |hit: &Hit| -> f32 {
        let document = document_of(hit);
        document
            .postings(|word| telling.contains_key(&word))
            .map(|posting| telling[&posting.word] * worth(document, posting))
            .sum()
    };
    let likenesses: Vec<f32> = hits.iter().take(CONTENDERS).map(likeness).collect();
    let most = likenesses.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
    hits.iter_mut().zip(&likenesses).for_each(|(hit, likeness)| hit.score += best * likeness / most);
    hits[1..likenesses.len()].sort_by(|a, b| b.score.total_cmp(&a.score));
}
