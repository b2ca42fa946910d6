//! The most tokens that a catalog may cost.

use serde::{Deserialize, Serialize};
use skillhelm_message::{Class, Result, Text, text};
use skillhelm_policy::Scope;
use ts_rs::TS;

use super::{
    facts::Budget,
    judge::{Cost, Judge},
};
use crate::{Call, Context, Outcome};

pub const SUGGESTED: u32 = 1500;

/// A catalog several times the suggested budget is worth an offer; a smaller one is not worth the search step.
pub(crate) const WORTH_OFFERING: u32 = 4 * SUGGESTED;

#[derive(Debug, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct SetBudget {
    /// `null` removes the budget.
    pub tokens: Option<u32>,
    #[ts(optional)]
    pub mode: Option<String>,
}

pub fn set(call: &Call<'_>, SetBudget { tokens, mode }: SetBudget) -> Result<Outcome> {
    let scope = call.checked_scope(mode.map_or(Scope::Global, Scope::Mode))?;
    if tokens.is_some_and(|tokens| tokens > 10_000_000) {
        return Err(Class::Invalid.error(
            "invalid-budget",
            text!("A budget is at most 10,000,000 tokens.", "预算最多为 10,000,000 个 token。"),
        ));
    }
    let mut writer = call.store.write()?;
    let old = writer.get::<Budget>(&scope.key(), "")?;
    if old.is_some_and(|Budget(old)| tokens.is_none_or(|tokens| tokens > old)) {
        call.refuse_model_shell(None)?;
    }
    writer.set(&scope.key(), "", tokens.map(Budget).as_ref())?;
    let summary: Text = match tokens {
        Some(tokens) => text!("Set a catalog budget of {tokens} tokens <>", "已<>将目录预算设为 {tokens} 个 token"),
        None => text!("Removed the catalog budget <>", "已<>取消目录预算"),
    };
    call.commit_settings(writer, "budget", summary.with(&scope.describe()))
}

#[derive(Debug, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct TryBudget {
    pub tokens: u32,
    pub context: Context,
}

#[derive(Debug, Serialize, TS)]
pub struct Saving {
    pub without: Cost,
    pub with: Cost,
}

/// What a budget would do to a context's catalog, or to the default mode's.
pub fn preview(call: &Call<'_>, TryBudget { tokens, context }: TryBudget) -> Result<Saving> {
    let (stored, mut situation) = (call.stored()?, call.situation(&context)?);
    let library = call.library(&situation);
    if let Some(mode) = library.columns().next().filter(|_| situation.mode.is_none()) {
        situation = situation.in_mode(&mode.id);
    }
    let mut judge = Judge::without_budget(&stored, &library, &situation);
    let kept = call.fit(&judge, &library, tokens);
    let without = judge.cost(&library);
    judge.kept = Some(kept);
    let with = judge.cost(&library);
    Ok(Saving { without, with: Cost { budget: Some(tokens), over_budget: with.tokens > Some(tokens), ..with } })
}
