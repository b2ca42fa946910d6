use rayon::prelude::*;
use rust_stemmers::{Algorithm, Stemmer};
use rustc_hash::FxHashMap;

use crate::{
    Index, Snippets,
    index::{BODY, FIELD_COUNT, Indexed, NAME},
    kindred,
    scoring::{Scoring, saturated},
    words::{each_word, is_unspaced},
};

const MAX_TERMS: usize = 64;
/// Up to this many words read as a filter, so all must match. More read as a description of a task.
const FILTER_TERMS: usize = 3;
/// A task matches nearly every skill a little; this share of the best score is where the list ends.
const WEAKEST_SHARE: f32 = 0.25;
/// Words of one stem share this many bytes at their start, so every word that is like a term contains the term's.
const SHARED_START: usize = 3;
/// With fewer documents for each, waking other threads takes longer than the work.
const DOCUMENTS_PER_THREAD: usize = 2000;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Likeness {
    Same,
    SameStem,
    Start,
    Part,
    Typo,
}

impl Likeness {
    fn weight(self) -> f32 {
        match self {
            Self::Same => 1.0,
            Self::SameStem => 0.8,
            Self::Start | Self::Typo => 0.3,
            Self::Part => 0.1,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Hit {
    /// The position of the document among the keys searched.
    pub position: usize,
    pub score: f32,
    /// Whether some word was found only in the instructions.
    pub in_text: bool,
}

struct Term {
    word: String,
    stem: String,
}

pub struct Query {
    terms: Vec<Term>,
    stemmer: Stemmer,
}

/// How much of one term a document has.
#[derive(Clone, Copy, Default)]
struct Presence {
    frequency: f32,
    is_whole_word: bool,
    is_in_head: bool,
}

impl Query {
    pub fn new(text: &str) -> Self {
        let stemmer = Stemmer::create(Algorithm::English);
        let mut terms: Vec<Term> = Vec::new();
        each_word(&text.to_lowercase(), |word| {
            let stem = stemmer.stem(word).into_owned();
            if terms.len() < MAX_TERMS && terms.iter().all(|term| term.stem != stem) {
                terms.push(Term { word: word.to_owned(), stem });
            }
        });
        Self { terms, stemmer }
    }

    fn likeness(&self, term: &Term, word: &str) -> Option<Likeness> {
        let is_filter = self.terms.len() <= FILTER_TERMS;
        let shares_start =
            word.as_bytes().first_chunk::<SHARED_START>().is_some_and(|start| term.word.as_bytes().starts_with(start));
        if word == term.word {
            Some(Likeness::Same)
        } else if shares_start && self.stemmer.stem(word) == term.stem {
            Some(Likeness::SameStem)
        } else if word.starts_with(&term.word) && (is_filter || term.word.len() > 3) {
            Some(Likeness::Start)
        } else {
            let is_telling = term.word.len() > if is_filter { 2 } else { 4 } || term.word.starts_with(is_unspaced);
            (is_telling && word.contains(&term.word)).then_some(Likeness::Part)
        }
    }

    /// For each word of the vocabulary that is like some terms, which terms and how.
    fn expand(&self, index: &Index) -> FxHashMap<u32, Vec<(usize, Likeness)>> {
        let per_term = self.terms.iter().enumerate().flat_map(|(number, term)| {
            let candidates = index.words.containing(&term.word.as_bytes()[..term.word.len().min(SHARED_START)]);
            let likeness = |id| Some((id, self.likeness(term, index.words.word(id))?));
            let mut alike: Vec<_> = candidates.into_iter().filter_map(likeness).collect();
            let is_a_name = alike.iter().any(|(id, _)| index.name_words.contains(id));
            let is_known = alike.iter().any(|(_, likeness)| *likeness == Likeness::Same);
            if !is_a_name && (self.terms.len() <= FILTER_TERMS || !is_known) {
                let allowed = [0, 0, 0, 1, 1, 1, 1, 1].get(term.word.chars().count()).copied().unwrap_or(2);
                let is_near = |id: &&u32| strsim::osa_distance(index.words.word(**id), &term.word) <= allowed;
                alike.extend(index.name_words.iter().filter(is_near).map(|id| (*id, Likeness::Typo)));
            }
            alike.into_iter().map(move |(id, likeness)| (id, (number, likeness)))
        });
        let mut expansion: FxHashMap<u32, Vec<_>> = FxHashMap::default();
        for (id, term) in per_term {
            expansion.entry(id).or_default().push(term);
        }
        expansion
    }

    /// The documents with these keys that match, best first.
    pub fn run<'k>(&self, index: &Index, keys: impl Iterator<Item = &'k str>) -> Vec<Hit> {
        let documents: Vec<(usize, &Indexed)> =
            keys.enumerate().filter_map(|(position, key)| Some((position, index.documents.get(key)?))).collect();
        let scoring = Scoring::new(&documents);
        let expansion = self.expand(index);
        let mut is_wanted = vec![false; index.words.size()];
        expansion.keys().for_each(|id| is_wanted[*id as usize] = true);

        let measure = |document: &Indexed| {
            let mut presences = vec![Presence::default(); self.terms.len()];
            for posting in document.postings(|word| is_wanted[word as usize]) {
                for &(term, likeness) in &expansion[&posting.word] {
                    let fields = if likeness == Likeness::Typo { NAME..NAME + 1 } else { 0..FIELD_COUNT };
                    for field in fields.filter(|field| posting.counts[*field] > 0) {
                        let presence = &mut presences[term];
                        presence.frequency += likeness.weight() * scoring.frequency(document, posting, field);
                        presence.is_whole_word |= matches!(likeness, Likeness::Same | Likeness::SameStem);
                        presence.is_in_head |= field < BODY - 1;
                    }
                }
            }
            presences
        };
        let measured: Vec<Vec<Presence>> =
            documents.par_iter().with_min_len(DOCUMENTS_PER_THREAD).map(|(_, document)| measure(document)).collect();
        let mut hits = self.rank(&scoring, documents.iter().map(|(position, _)| *position), &measured);
        if self.terms.len() > FILTER_TERMS {
            kindred::promote(&mut hits, &documents, &scoring, index.words.size());
        }
        hits
    }

    fn rank(&self, scoring: &Scoring, positions: impl Iterator<Item = usize>, measured: &[Vec<Presence>]) -> Vec<Hit> {
        let rarity = |term: usize| {
            let having =
                |test: fn(&Presence) -> bool| measured.iter().filter(|presences| test(&presences[term])).count() as f32;
            let count = Some(having(|presence| presence.is_whole_word)).filter(|count| *count > 0.0);
            let count = count.unwrap_or_else(|| having(|presence| presence.frequency > 0.0));
            scoring.rarity(count)
        };
        let rarities: Vec<f32> = (0..self.terms.len()).map(rarity).collect();
        let has_all = |presences: &Vec<Presence>| presences.iter().all(|presence| presence.frequency > 0.0);
        let is_filter = self.terms.len() <= FILTER_TERMS && measured.iter().any(has_all);
        let candidates = positions.zip(measured).filter(|(_, presences)| !is_filter || has_all(presences));
        let scored = candidates.map(|(position, presences)| Hit {
            position,
            score: presences.iter().zip(&rarities).map(|(has, rarity)| rarity * saturated(has.frequency)).sum(),
            in_text: presences.iter().any(|presence| presence.frequency > 0.0 && !presence.is_in_head),
        });
        let mut hits: Vec<Hit> = scored.filter(|hit| hit.score > 0.0).collect();
        hits.sort_by(|a, b| b.score.total_cmp(&a.score));
        let weakest = hits.first().filter(|_| !is_filter).map_or(0.0, |best| best.score * WEAKEST_SHARE);
        hits.retain(|hit| hit.score >= weakest);
        hits
    }

    pub fn snippets(&self) -> Snippets {
        Snippets::new(self.terms.iter().map(|term| [term.word.as_str(), &term.stem]))
    }
}
