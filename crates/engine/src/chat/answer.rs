//! What the manager tools say back to the model.

use std::fmt::Write;

use skillhelm_message::{Result, Text};

use crate::{
    Call, Context, Outcome,
    library::listing::{self},
};

pub(super) const PAGE: usize = 20;
const SUMMARY_LENGTH: usize = 100;

pub(super) struct Done {
    pub text: String,
    /// What the user is asked, if the call changes anything.
    pub approval: Option<Text>,
    pub loosens: bool,
}

impl Done {
    pub(super) fn answer(text: String) -> Self {
        Self { text, approval: None, loosens: false }
    }
}

pub(super) fn brief(description: &str) -> String {
    description.split_whitespace().collect::<Vec<_>>().join(" ").chars().take(SUMMARY_LENGTH).collect()
}

pub(super) fn page_of(page: Option<usize>, count: usize) -> (usize, String) {
    let page = page.unwrap_or(1).max(1);
    ((page - 1).saturating_mul(PAGE), format!("{count} skills, page {page} of {}:\n", count.div_ceil(PAGE).max(1)))
}

pub(super) fn line(row: &listing::Row) -> String {
    let (state, yes) = (row.cell.state, |flag| if flag { "yes" } else { "no" });
    format!(
        "- {} [{}; model: {}, /menu: {}] {}\n",
        row.name,
        state.as_str(),
        yes(state.model_can_load()),
        yes(state.in_menu()),
        brief(&row.description)
    )
}

/// What happened, and how the skills concerned now stand in this conversation.
pub(super) fn report(
    call: &Call<'_>,
    context: &Context,
    outcome: &Outcome,
    names: &[String],
    approval: Text,
) -> Result<Done> {
    let mut text = format!("{}\n", outcome.summary.en);
    text.extend(outcome.notes.iter().map(|note| format!("{}\n", note.en)));
    let (stored, situation) = (call.stored()?, call.situation(context)?);
    let library = call.library(&situation);
    let judge = call.judge(&stored, &library, &situation)?;
    for skill in names.iter().take(PAGE).filter_map(|name| library.in_mode(name, situation.mode.as_deref())) {
        let row = listing::Row::new(&stored, skill, judge.cell(skill, &situation.chain[0], &situation));
        writeln!(text, "{}  {}", line(&row), row.cell.reason.en).ok();
    }
    Ok(Done { text, approval: outcome.changed.then_some(approval), loosens: false })
}
