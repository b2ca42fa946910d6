//! Diffs to read, and three-way merges.

use std::time::Duration;

use serde::Serialize;
use similar::{TextDiff, TextMerge};
use ts_rs::TS;

use crate::document::{fields, layout, match_line_ends};

/// Lines of a unified diff, each starting with a space, `-` or `+`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct Hunk {
    pub header: String,
    pub lines: Vec<String>,
}

pub fn diff(old: &str, new: &str) -> Vec<Hunk> {
    let (old, new) = (match_line_ends(old, ""), match_line_ends(new, ""));
    let diff = TextDiff::configure().timeout(Duration::from_secs(1)).diff_lines(&old, &new);
    let mut unified = diff.unified_diff();
    let hunks = unified.context_radius(3).iter_hunks().map(|hunk| Hunk {
        header: hunk.header().to_string(),
        lines: hunk
            .iter_changes()
            .map(|line| format!("{}{}", line.tag(), line.value().trim_end_matches('\n')))
            .collect(),
    });
    hunks.collect()
}

#[derive(Debug, PartialEq, Eq)]
pub enum Merged {
    Clean(String),
    /// The text has conflict markers, and is only for a person to edit.
    Conflict(String),
}

/// Merges two descendants of `base`, keeping the line ends of `mine`.
pub fn merge(base: &str, mine: &str, theirs: &str) -> Merged {
    let sides = [base, mine, theirs].map(|text| match_line_ends(text, ""));
    let sides = sides.each_ref().map(String::as_str);
    match merge_lines(sides) {
        Merged::Clean(text) => Merged::Clean(match_line_ends(&text, mine)),
        Merged::Conflict(marked) => match merge_fields(sides) {
            Some(text) => Merged::Clean(match_line_ends(&text, mine)),
            None => Merged::Conflict(marked),
        },
    }
}

fn merge_lines([base, mine, theirs]: [&str; 3]) -> Merged {
    let mut merge = TextMerge::from_lines(base, mine, theirs);
    let text = merge.labels("base", "mine", "theirs").to_string();
    if merge.is_conflicted() { Merged::Conflict(text) } else { Merged::Clean(text) }
}

/// Edits on neighbouring lines conflict, and fields are all neighbours, so each field is merged on its own.
fn merge_fields(sides: [&str; 3]) -> Option<String> {
    const OPENING: &str = "(opening)";
    const CLOSING: &str = "(closing)";
    const BODY: &str = "(body)";
    fn parts(text: &str) -> Option<Vec<(&str, &str)>> {
        let layout = layout(text)?;
        let fields = fields(text, &layout);
        let mut parts = vec![(OPENING, &text[..fields.first()?.lines.start])];
        parts.extend(fields.into_iter().map(|field| (field.key, &text[field.lines])));
        parts.extend([(CLOSING, &text[layout.yaml.end..layout.body_start]), (BODY, &text[layout.body_start..])]);
        Some(parts)
    }
    let [base, mine, theirs] = [parts(sides[0])?, parts(sides[1])?, parts(sides[2])?];
    let mut keys: Vec<&str> = Vec::new();
    for (key, _) in mine.iter().chain(&theirs) {
        if !keys.contains(key) && ![CLOSING, BODY].contains(key) {
            keys.push(key);
        }
    }
    let merged = keys.into_iter().chain([CLOSING, BODY]).map(|key| {
        let versions =
            [&base, &mine, &theirs].map(|side| side.iter().find(|part| part.0 == key).map_or("", |part| part.1));
        match merge_lines(versions) {
            Merged::Clean(text) => Some(text),
            Merged::Conflict(_) => None,
        }
    });
    merged.collect()
}
