//! The table that the gate looks names up in, so that it needs no rules of its own.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use skillhelm_message::Result;
use skillhelm_policy::State;
use ts_rs::TS;

use super::session::BudgetPin;
use crate::{Call, Context, chat::on_demand, library::OTHER_MANAGERS};

/// Where a skill can be reached.
#[derive(Clone, Copy, Debug, Serialize, TS)]
pub struct Access {
    pub catalog: bool,
    pub load: bool,
    pub menu: bool,
}

impl From<State> for Access {
    fn from(state: State) -> Self {
        Self { catalog: state.in_catalog(), load: state.model_can_load(), menu: state.in_menu() }
    }
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Table {
    /// Names with a state of their own here; `null` leaves a skill as its frontmatter has it.
    pub named: BTreeMap<String, Option<State>>,
    /// For any other name: the state that it gets, by the state that its frontmatter gives it.
    pub others: BTreeMap<State, State>,
    pub access: BTreeMap<State, Access>,
    /// An entry from one of these providers that is off has no body, and stays off.
    pub placeholder_providers: Vec<String>,
    /// Present while some skill is on demand.
    pub on_demand: Option<on_demand::Offer>,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct TableRequest {
    pub context: Context,
    pub has_started: bool,
}

pub fn table(call: &Call<'_>, TableRequest { context, has_started }: TableRequest) -> Result<Table> {
    let stored = call.stored()?;
    let situation = call.situation(&context)?;
    let resolver = stored.policy.resolver(&situation.chain);
    let mut named: BTreeMap<_, _> =
        resolver.names().map(|name| (name.to_owned(), resolver.decide(name).map(|verdict| verdict.state))).collect();
    let is_closed = resolver.allow_list().is_some();
    let mut others: BTreeMap<_, _> = State::ALL.map(|own| (own, if is_closed { State::Off } else { own })).into();
    let mut on_demand = None;
    // Only these two need the library, so most tables cost no scan.
    if resolver.budget().is_some() || named.values().any(|state| *state == Some(State::OnDemand)) {
        let library = call.library(&situation);
        let judge = call.judge(&stored, &library, &situation)?;
        if let Some((budget, kept)) = resolver.budget().zip(judge.kept.clone()) {
            for skill in library.skills.iter().filter(|skill| judge.has(skill)) {
                match judge.verdict(skill).state {
                    State::On => named.entry(skill.name().to_owned()).or_default(),
                    State::OnDemand if is_closed => {
                        named.entry(skill.name().to_owned()).insert_entry(Some(State::OnDemand)).into_mut()
                    }
                    _ => continue,
                };
            }
            others.entry(State::On).and_modify(|state| *state = if is_closed { State::Off } else { State::OnDemand });
            if let Some(id) = context.session.as_ref().filter(|_| has_started) {
                call.store.remember(id, &BudgetPin { budget, kept })?;
            }
        }
        on_demand = on_demand::offer(&library, &judge);
    }
    Ok(Table {
        named,
        others,
        access: State::ALL.map(|state| (state, state.into())).into(),
        placeholder_providers: OTHER_MANAGERS.map(str::to_owned).into(),
        on_demand,
    })
}
