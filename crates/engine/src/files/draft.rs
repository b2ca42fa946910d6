//! Text that is being edited. Nothing here writes.

use serde::{Deserialize, Serialize};
use skillhelm_format::{Form, Hunk, MAX_SKILL_FILE_BYTES, Merged, Problem, tokens};
use skillhelm_message::{Error, Result};
use skillhelm_source::limits;
use ts_rs::TS;

use super::placement::{Destination, Placement};
use crate::{Call, Context};

#[derive(Debug, Default, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct Draft {
    /// The file so far; absent for a new skill.
    pub text: Option<String>,
    /// Applied to that text.
    pub form: Option<Form>,
    /// Where a new skill is to go, so that a name that is taken there is found while it is typed.
    pub place: Option<DraftPlace>,
}

#[derive(Debug, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct DraftPlace {
    pub destination: Destination,
    pub context: Context,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Checked {
    pub text: String,
    /// Absent while DSH would not load the text.
    pub form: Option<Form>,
    /// Why the form could not be applied.
    pub form_fault: Option<Error>,
    pub problem: Option<Problem>,
    pub warnings: Vec<Problem>,
    /// The text with its problem repaired, where that is mechanical.
    pub repaired: Option<String>,
    pub tokens: Option<u32>,
    pub html: String,
}

/// What a draft of SKILL.md means.
pub fn check(call: &Call<'_>, Draft { text, form, place }: Draft) -> Result<Checked> {
    let taken = form.as_ref().zip(place).and_then(|(form, DraftPlace { destination, context })| {
        let situation = call.situation(&context).ok()?;
        Placement::new(call, &call.library(&situation), &situation, destination).ok()?.check_free(&form.name).err()
    });
    let applied =
        form.map(|form| text.as_ref().map_or_else(|| form.to_new_file(), |text| form.apply_to(text))).transpose();
    let form_fault = taken.or(applied.as_ref().err().cloned());
    let text = applied.ok().flatten().or(text).unwrap_or_default();
    limits::check_skill_file(text.len() as u64)?;
    let header = skillhelm_format::read(text.as_bytes());
    let loaded = header.as_ref().ok();
    Ok(Checked {
        form: Form::of(&text).ok(),
        form_fault,
        warnings: loaded.map(|header| skillhelm_format::header_advice(&text, header, None)).unwrap_or_default(),
        repaired: skillhelm_format::repair(text.as_bytes(), "").filter(|_| loaded.is_none()).map(|repair| repair.text),
        tokens: loaded.map(|header| tokens::count(&tokens::catalog_line(&header.name, &header.description))),
        html: skillhelm_format::to_html(skillhelm_format::body(&text)),
        problem: header.err(),
        text,
    })
}

#[derive(Debug, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct Reconcile {
    /// The file when it was opened, the draft, and the file now.
    pub base: String,
    pub mine: String,
    pub theirs: String,
}

#[derive(Debug, Serialize, TS)]
pub struct Reconciled {
    /// From the file now to the draft.
    pub hunks: Vec<Hunk>,
    /// Both sets of edits, if they do not collide.
    pub merged: Option<String>,
}

pub fn reconcile(_: &Call<'_>, Reconcile { base, mine, theirs }: Reconcile) -> Result<Reconciled> {
    let fits = [&base, &mine, &theirs].iter().all(|text| text.len() as u64 <= MAX_SKILL_FILE_BYTES);
    let merged = match fits.then(|| skillhelm_format::merge(&base, &mine, &theirs)) {
        Some(Merged::Clean(text)) => Some(text),
        _ => None,
    };
    Ok(Reconciled { hunks: skillhelm_format::diff(&theirs, &mine), merged })
}
