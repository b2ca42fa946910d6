//! Ranked search over skills: BM25F, with stems, parts of words, typos in names, and Chinese as character pairs.
//!
//! There is no inverted index. A query is matched against the vocabulary and then makes one pass over the documents,
//! which takes milliseconds at 10,000 skills and lets one document change without touching the rest.

mod index;
mod kindred;
mod query;
mod scoring;
mod snippet;
mod vocabulary;
mod words;

pub use index::{Document, Index};
pub use query::{Hit, Query};
pub use snippet::Snippets;
