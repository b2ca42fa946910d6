//! The library's one search, for the page, the command line and the model.

use std::{hash::BuildHasher, sync::Arc};

use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};
use skillhelm_message::{Class, Result, text};
use skillhelm_search::{Document, Hit, Index, Query};
use ts_rs::TS;

use super::{
    Library, Skill,
    filter::Filter,
    listing::{self, Item, List, Row},
};
use crate::{Call, Context, Engine, files::labels::Label, stored::Stored};

const CACHE: &str = "search-index";
const LONGEST_QUERY: usize = 4000;

#[derive(Default)]
pub(crate) struct SearchIndex {
    index: Option<Index>,
    /// What the index was last brought up to date for: these skills, with the labels of this revision.
    current_for: Option<(Arc<[Skill]>, i64)>,
    /// The key and fingerprint of each of those skills.
    keys: Vec<(String, u64)>,
    is_unsaved: bool,
}

fn document(skill: &Skill, label: Label) -> Document {
    let header = skill.header();
    let extras = [&header.when_to_use, &header.intro].into_iter().flatten().chain(&label.tags);
    Document {
        names: format!("{} {}", header.name, label.display_name.unwrap_or_default()),
        summary: extras.fold(header.description.clone(), |all, more| all + "\n" + more),
        body: format!("{}\n{}", header.detail.as_deref().unwrap_or_default(), skillhelm_format::body(&skill.text())),
    }
}

impl Engine {
    /// Brings the index up to date for a library, and hands it to `use_index` with each skill's key.
    pub(crate) fn with_index<T>(
        &self,
        stored: &Stored,
        library: &Library,
        use_index: impl FnOnce(&Index, &[(String, u64)]) -> T,
    ) -> T {
        let SearchIndex { index, current_for, keys, is_unsaved } = &mut *self.search.lock();
        let index = index.get_or_insert_with(|| self.load_cache(CACHE).unwrap_or_default());
        let is_current =
            |(skills, revision): &(_, _)| Arc::ptr_eq(skills, &library.skills) && *revision == stored.revision;
        if !current_for.as_ref().is_some_and(is_current) {
            let keyed = |skill: &Skill| {
                let id = skill.id();
                let print =
                    FxBuildHasher.hash_one((skill.entry.stamp, &skill.header().description, stored.labels.get(&id)));
                (id, print)
            };
            *keys = library.skills.iter().map(keyed).collect();
            // Skills that have gone are never taken out one by one; the index starts afresh once they outnumber the rest.
            if index.size() > 2 * keys.len() + 1000 {
                *index = Index::default();
            }
            *is_unsaved |= index.update(keys, |position| {
                document(&library.skills[position], stored.labels.get(&keys[position].0).cloned().unwrap_or_default())
            });
            *current_for = Some((library.skills.clone(), stored.revision));
        }
        use_index(index, keys)
    }

    /// Hits among the skills that `is_searched` accepts, by position in the library. An exact name comes first.
    pub(crate) fn search(
        &self,
        stored: &Stored,
        library: &Library,
        text: &str,
        is_searched: impl Fn(&Skill) -> bool,
    ) -> Result<Vec<Hit>> {
        if text.len() > LONGEST_QUERY {
            let message =
                text!("A search is at most {LONGEST_QUERY} bytes long.", "搜索内容最长为 {LONGEST_QUERY} 字节。");
            return Err(Class::TooLarge.error("query-too-long", message));
        }
        let query = Query::new(text);
        let mut hits = self.with_index(stored, library, |index, keys| {
            query.run(
                index,
                keys.iter()
                    .zip(library.skills.iter())
                    .map(|((key, _), skill)| if is_searched(skill) { key.as_str() } else { "" }),
            )
        });
        let exact = text.trim().to_lowercase();
        hits.sort_by_key(|hit| library.skills[hit.position].name() != exact);
        Ok(hits)
    }

    pub(crate) fn save_search_index(&self) {
        let search = &mut *self.search.lock();
        if let Some(index) = search.index.as_ref().filter(|_| std::mem::take(&mut search.is_unsaved)) {
            self.save_cache(CACHE, index);
        }
    }
}

#[derive(Debug, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct Search {
    pub text: String,
    pub limit: Option<usize>,
    #[serde(default)]
    #[ts(as = "Option<_>")]
    pub context: Context,
}

#[derive(Debug, Serialize, TS)]
pub struct Found {
    pub results: Vec<Row>,
    pub total: usize,
}

pub fn search(call: &Call<'_>, Search { text, limit, context }: Search) -> Result<Found> {
    if text.trim().is_empty() {
        return Err(Class::Invalid.error("empty-query", text!("Say what to search for.", "请输入要搜索的内容。")));
    }
    let filter = Filter { text: Some(text), ..Filter::default() };
    let listing = listing::list(call, List { context, filter, limit: limit.or(Some(20)), ..List::default() })?;
    Ok(Found { total: listing.matched, results: listing.items.into_iter().filter_map(Item::into_row).collect() })
}
