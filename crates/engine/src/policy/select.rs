//! Selections: all skills, or only these.

use std::collections::BTreeSet;

use serde::Deserialize;
use skillhelm_message::{Result, Text, text};
use skillhelm_policy::{Scope, Selection, State};
use skillhelm_state::Writer;
use ts_rs::TS;

use super::{facts, judge::Judge, set::targets};
use crate::{
    Call, Context, Outcome,
    library::{Library, filter::Filter},
};

#[derive(Debug, Default, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct Select {
    pub selection: Selection,
    #[serde(default)]
    #[ts(as = "Option<_>", optional)]
    pub scope: Scope,
    #[serde(default)]
    #[ts(as = "Option<_>", optional)]
    pub context: Context,
}

pub fn select(call: &Call<'_>, Select { selection, scope, context }: Select) -> Result<Outcome> {
    let scope = call.checked_scope(scope)?;
    let names = match &selection {
        Selection::Only(names) => names.iter().cloned().collect(),
        _ => Vec::new(),
    };
    let (library, _) = targets(call, &call.situation(&context.at(&scope))?, names, None)?;
    commit(call, call.store.write()?, &library, &scope, &selection)
}

#[derive(Debug, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct Choose {
    pub scope: Scope,
    pub context: Context,
    pub names: Vec<String>,
    #[ts(optional)]
    pub matching: Option<Filter>,
    pub chosen: bool,
}

/// Adds names to an `only`, or takes them out. A scope without one starts from the skills that it has now.
pub fn choose(call: &Call<'_>, request: Choose) -> Result<Outcome> {
    let scope = call.checked_scope(request.scope)?;
    let situation = call.situation(&request.context.at(&scope))?;
    let (library, names) = targets(call, &situation, request.names, request.matching.as_ref())?;
    let writer = call.store.write()?;
    let stored = call.stored_in(&writer)?;
    let current: BTreeSet<String> = match stored.policy.selection(&scope) {
        Selection::Only(current) => current.clone(),
        _ => {
            let judge = Judge::without_budget(&stored, &library, &situation);
            let available =
                library.skills.iter().filter(|skill| judge.has(skill) && judge.verdict(skill).state != State::Off);
            available.map(|skill| skill.name().to_owned()).collect()
        }
    };
    let chosen = if request.chosen { &current | &names } else { &current - &names };
    commit(call, writer, &library, &scope, &Selection::Only(chosen))
}

fn commit(
    call: &Call<'_>,
    mut writer: Writer<'_>,
    library: &Library,
    scope: &Scope,
    selection: &Selection,
) -> Result<Outcome> {
    if call.stored_in(&writer)?.policy.selection_loosens(selection) {
        call.refuse_model_shell(Some("skills_manager_set_enabled"))?;
    }
    facts::set_selection(&mut writer, scope, selection)?;
    let place = library.describe(scope);
    let summary = match selection {
        Selection::Inherit => text!("Went back to the default selection <>", "已<>恢复默认的技能范围").with(&place),
        Selection::All => text!("Made all skills available <>", "已<>启用全部技能").with(&place),
        Selection::Only(names) => {
            let skills = Text::skills(&Vec::from_iter(names));
            Text {
                en: format!("Chose only {} {}", skills.en, place.en),
                zh: format!("已{}仅启用 {}", place.zh, skills.zh),
            }
        }
    };
    call.commit_settings(writer, "select", summary)
}
