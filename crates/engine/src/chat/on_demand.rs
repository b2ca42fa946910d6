//! How the model finds skills that are out of its catalog.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use serde_json::json;
use skillhelm_format::tokens::catalog_line;
use skillhelm_message::Result;
use skillhelm_policy::State;
use ts_rs::TS;

use super::Tool;
use crate::{Call, Context, library::Library, policy::judge::Judge};

pub(super) const TOOL: &str = "skill_search";
const RESULTS: usize = 8;
const TOPICS: usize = 24;
const TOPICS_LENGTH: usize = 260;

/// DSH's catalog tells the model to use only the names in it, and a real model obeys.
const NOTE: &str = "<system-reminder>\nMore skills exist than any catalog lists. Find them with `skill_search`. \
    A name that it returns can be loaded with the `skill` tool like a listed one.\n</system-reminder>";

#[derive(Debug, Serialize, TS)]
#[ts(rename = "SearchOffer")]
pub struct Offer {
    pub tool: Tool,
    /// To follow each catalog message.
    pub note: &'static str,
}

pub(crate) fn offer(library: &Library, judge: &Judge<'_>) -> Option<Offer> {
    let waiting =
        library.skills.iter().filter(|skill| judge.has(skill) && judge.verdict(skill).state == State::OnDemand);
    let names: Vec<&str> = waiting.map(|skill| skill.name()).collect();
    let description = format!(
        "Find skills that are not in the catalog: {} wait here, on {}. Search before any specialised task, then load a result with `skill`.",
        names.len(),
        topics(&names)
    );
    let parameters = json!({ "query": { "type": "string", "description": "Keywords for the task" } });
    (!names.is_empty()).then(|| Offer { tool: Tool::new(TOOL, &description, parameters, &["query"]), note: NOTE })
}

/// The names if they are few, or else the words that most of them share.
fn topics(names: &[&str]) -> String {
    let mut counts: HashMap<&str, usize> = HashMap::new();
    let is_topic = |word: &&str| {
        word.len() > 2
            && !["and", "for", "the", "with", "from", "skill", "skills"].contains(word)
            && word.parse::<u32>().is_err()
    };
    names
        .iter()
        .flat_map(|name| name.split('-'))
        .filter(is_topic)
        .for_each(|word| *counts.entry(word).or_default() += 1);
    let mut words: Vec<&str> = counts.keys().copied().collect();
    words.sort_by_key(|word| (std::cmp::Reverse(counts[word]), *word));
    let mut room = TOPICS_LENGTH;
    let chosen = if names.len() <= TOPICS / 2 { names } else { &words }
        .iter()
        .take(TOPICS)
        .take_while(|word| room.checked_sub(word.len()).map(|left| room = left).is_some());
    chosen.copied().collect::<Vec<_>>().join(", ")
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Arguments {
    query: String,
}

/// Only skills that the model may load in this conversation are ever named.
pub(super) fn search(call: &Call<'_>, context: &Context, Arguments { query }: Arguments) -> Result<String> {
    let (stored, situation) = (call.stored()?, call.situation(context)?);
    let library = call.library(&situation);
    let judge = call.judge(&stored, &library, &situation)?;
    let hits = call
        .search(&stored, &library, &query, |skill| judge.has(skill) && judge.verdict(skill).state.model_can_load())?;
    let lines: String = hits
        .iter()
        .take(RESULTS)
        .map(|hit| library.skills[hit.position].header())
        .map(|header| catalog_line(&header.name, &header.description))
        .collect();
    Ok(match lines.is_empty() {
        true => "No skill matches. Try other keywords, or go on without one.".to_owned(),
        false => format!("Load any of these with the `skill` tool, even if no catalog lists it:\n{lines}"),
    })
}
