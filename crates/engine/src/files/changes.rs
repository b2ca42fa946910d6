//! Differences between two sets of files, for a person to read.

use std::collections::BTreeSet;

use serde::Serialize;
use skillhelm_format::{Hunk, MAX_SKILL_FILE_BYTES, as_text, diff};
use ts_rs::TS;

use super::content::{Blob, Blobs};

#[derive(Clone, Debug, Serialize, TS)]
pub struct FileDiff {
    pub path: String,
    #[ts(type = "'add' | 'replace' | 'remove'")]
    pub action: &'static str,
    /// Empty for a binary or very large file, and when only a permission or the line ends differ.
    pub hunks: Vec<Hunk>,
}

/// A file's text if a person could read it; an absent file is empty.
pub(crate) fn readable(blob: Option<&Blob>) -> Option<&str> {
    blob.map_or(Some(""), |blob| as_text(&blob.bytes).filter(|text| text.len() as u64 <= MAX_SKILL_FILE_BYTES))
}

pub(crate) fn compare(old: &Blobs, new: &Blobs) -> Vec<FileDiff> {
    let names: BTreeSet<&String> = old.keys().chain(new.keys()).collect();
    let differing =
        names.into_iter().map(|name| (name, old.get(name), new.get(name))).filter(|(_, old, new)| old != new);
    let describe = |(name, old, new): (&String, Option<&Blob>, Option<&Blob>)| FileDiff {
        path: name.clone(),
        action: match (old, new) {
            (None, _) => "add",
            (_, None) => "remove",
            _ => "replace",
        },
        hunks: readable(old).zip(readable(new)).map(|(old, new)| diff(old, new)).unwrap_or_default(),
    };
    differing.map(describe).collect()
}
