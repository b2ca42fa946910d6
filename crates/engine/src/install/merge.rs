//! The three-way merge of a whole skill.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use skillhelm_format::{Hunk, Merged, SKILL_FILE};
use skillhelm_state::Item;
use ts_rs::TS;

use crate::files::{
    changes::readable,
    content::{Blob, Blobs},
};

/// What the source delivered last time: each file's hash, and its bytes if they were kept.
pub(super) type Base = BTreeMap<String, (Item, Option<Vec<u8>>)>;

#[derive(Clone, Debug, Serialize, TS)]
pub struct Conflict {
    pub path: String,
    /// From the file here to the source's.
    pub hunks: Vec<Hunk>,
    /// Both, with conflict markers, for the user to edit. Absent when the file is not text on both sides.
    pub marked: Option<String>,
}

pub(super) struct Outcome {
    /// A file in conflict is the user's own here.
    pub files: Blobs,
    pub conflicts: Vec<Conflict>,
}

/// Without a base, nothing shows who changed a file, so every difference is the user's to decide.
pub(super) fn merge(base: Option<&Base>, mine: &Blobs, theirs: &Blobs) -> Outcome {
    let mut outcome = Outcome { files: mine.clone(), conflicts: Vec::new() };
    let paths: BTreeSet<&String> = theirs.keys().chain(base.into_iter().flat_map(Base::keys)).collect();
    for path in paths {
        let (old, ours, new) = (base.and_then(|base| base.get(path)), mine.get(path), theirs.get(path));
        match merge_file(old, ours, new).and_then(|merged| still_loads(path, merged)) {
            Ok(Some(blob)) => drop(outcome.files.insert(path.clone(), blob)),
            Ok(None) => drop(outcome.files.remove(path)),
            Err(marked) => {
                let hunks = readable(ours)
                    .zip(readable(new))
                    .map(|(ours, new)| skillhelm_format::diff(ours, new))
                    .unwrap_or_default();
                outcome.conflicts.push(Conflict { path: path.clone(), hunks, marked });
            }
        }
    }
    outcome
}

type FileMerge = Result<Option<Blob>, Option<String>>;

fn merge_file(old: Option<&(Item, Option<Vec<u8>>)>, ours: Option<&Blob>, new: Option<&Blob>) -> FileMerge {
    let hash = |blob: Option<&Blob>| blob.map(|blob| blob.item().hash);
    let (old_hash, our_hash, new_hash) = (old.map(|(item, _)| item.hash.clone()), hash(ours), hash(new));
    let content = if new_hash == old_hash || new_hash == our_hash {
        ours.cloned()
    } else if our_hash == old_hash {
        new.cloned()
    } else {
        let old_text = old.map_or(Some(""), |(_, bytes)| skillhelm_format::as_text(bytes.as_deref()?));
        let (Some(old_text), Some(ours), Some(new)) = (old_text, ours.filter(|ours| !ours.link), new) else {
            return Err(None);
        };
        let (our_text, new_text) = readable(Some(ours)).zip(readable(Some(new))).ok_or(None)?;
        match skillhelm_format::merge(old_text, our_text, new_text) {
            Merged::Clean(text) => Some(Blob::file(text, ours.executable)),
            Merged::Conflict(marked) => return Err(Some(marked)),
        }
    };
    let bit = |blob: Option<&Blob>| blob.map(|blob| blob.executable);
    let executable = if bit(ours) == old.map(|(item, _)| item.executable) { bit(new).or(bit(ours)) } else { bit(ours) };
    Ok(content.map(|blob| Blob { executable: executable.unwrap_or(blob.executable), ..blob }))
}

/// Two edits that merge line by line can still make frontmatter that DSH refuses.
fn still_loads(path: &str, merged: Option<Blob>) -> FileMerge {
    match merged {
        Some(blob) if path == SKILL_FILE && skillhelm_format::read(&blob.bytes).is_err() => {
            Err(readable(Some(&blob)).map(str::to_owned))
        }
        merged => Ok(merged),
    }
}
