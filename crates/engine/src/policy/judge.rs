//! The final word on each skill in one situation: the scopes, other managers, and the budget.

use std::collections::BTreeSet;

use serde::Serialize;
use skillhelm_format::tokens::CATALOG_FRAME;
use skillhelm_message::{Result, Text};
use skillhelm_policy::{Contender, Policy, Reason, Resolver, Scope, State, Verdict, fit_budget};
use ts_rs::TS;

use crate::{
    Engine,
    context::Situation,
    host::{gate::Access, session::BudgetPin},
    library::{Library, ModeSet, Skill},
    stored::Stored,
};

pub(crate) struct Judge<'a> {
    policy: &'a Policy,
    resolver: Resolver<'a>,
    /// The mode judged, if there is one.
    mode: Option<ModeSet>,
    /// Under a budget, the skills that it leaves in the catalog.
    pub kept: Option<BTreeSet<String>>,
}

/// A skill's state as one switch shows it.
#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Cell {
    pub state: State,
    pub access: Access,
    pub reason: Text,
    pub reason_code: &'static str,
    pub decided_by: Option<Scope>,
    /// The rule at the scope that the switch changes.
    pub rule: Option<State>,
    /// A narrower scope decides, so the switch would change nothing here.
    pub overridden: bool,
    /// A wider rule turns it off, so choosing it would not bring it in.
    pub locked: bool,
    /// Mode Manager gives this mode a saved version.
    pub pinned: bool,
}

/// What a whole catalog costs.
#[derive(Clone, Debug, Default, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Cost {
    /// Skills that are not off.
    pub available: usize,
    pub in_catalog: usize,
    pub on_demand: usize,
    /// Absent while they are being counted.
    pub tokens: Option<u32>,
    pub budget: Option<u32>,
    /// The states that the user chose exceed the budget by themselves.
    pub over_budget: bool,
}

impl Engine {
    pub(crate) fn judge<'a>(&self, stored: &'a Stored, library: &Library, situation: &Situation) -> Result<Judge<'a>> {
        let mut judge = Judge::without_budget(stored, library, situation);
        if let Some(budget) = judge.resolver.budget() {
            let pin =
                situation.session.as_ref().map(|id| self.store.read()?.note::<BudgetPin>(id)).transpose()?.flatten();
            judge.kept = Some(match pin.filter(|pin| pin.budget == budget) {
                Some(pin) => pin.kept,
                None => self.fit(&judge, library, budget),
            });
        }
        Ok(judge)
    }

    pub(crate) fn fit(&self, judge: &Judge<'_>, library: &Library, budget: u32) -> BTreeSet<String> {
        self.count_lines_of(library);
        let loads = self.recent_loads();
        let (mut fixed, mut contenders) = (CATALOG_FRAME, Vec::new());
        for skill in library.skills.iter().filter(|skill| judge.has(skill)) {
            let (name, tokens, verdict) = (skill.name(), skill.line_tokens(), judge.unbudgeted(skill));
            if may_move(skill, verdict) {
                contenders.push(Contender { name, tokens, loads: loads.get(name).copied().unwrap_or_default() });
            } else if verdict.state.in_catalog() {
                fixed = fixed.saturating_add(tokens);
            }
        }
        fit_budget(contenders, budget.saturating_sub(fixed))
    }
}

fn may_move(skill: &Skill, verdict: Verdict<'_>) -> bool {
    verdict.state == State::On && verdict.reason == Reason::Frontmatter && !skill.root.source.is_project()
}

impl<'a> Judge<'a> {
    pub fn without_budget(stored: &'a Stored, library: &Library, situation: &Situation) -> Self {
        let mode = situation.mode.as_ref().and_then(|id| library.mode_set(id));
        Self { policy: &stored.policy, resolver: stored.policy.resolver(&situation.chain), mode, kept: None }
    }

    /// Whether the mode has this skill at all. Without a mode, each name counts once.
    pub fn has(&self, skill: &Skill) -> bool {
        self.mode.map_or(skill.is_first_of_name, |mode| skill.modes.meets(mode))
    }

    fn unbudgeted(&self, skill: &Skill) -> Verdict<'a> {
        if self.mode.is_some_and(|mode| skill.off_elsewhere.meets(mode)) {
            return Verdict { state: State::Off, reason: Reason::OtherManager };
        }
        self.resolver.resolve(skill.name(), skill.own_state())
    }

    pub fn verdict(&self, skill: &Skill) -> Verdict<'a> {
        match (self.unbudgeted(skill), &self.kept) {
            (verdict, Some(kept)) if may_move(skill, verdict) && !kept.contains(skill.name()) => {
                Verdict { state: State::OnDemand, reason: Reason::Budget }
            }
            (verdict, _) => verdict,
        }
    }

    pub fn cell(&self, skill: &Skill, target: &Scope, situation: &Situation) -> Cell {
        let verdict = self.verdict(skill);
        let outwards = situation.from(target);
        let decided_by = verdict.reason.scope();
        let rule = self.policy.rule(target, skill.name()).filter(|rule| !self.policy.is_masked(skill.name(), *rule));
        let wider_rule = outwards.iter().skip(1).find_map(|scope| {
            self.policy
                .rule(scope, skill.name())
                .filter(|rule| !self.policy.is_masked(skill.name(), *rule))
                .map(|rule| (scope, rule))
        });
        let lock =
            wider_rule.filter(|(_, wider)| rule.is_none() && wider.state == State::Off && verdict.state == State::Off);
        // The rule is the more useful reason: it holds whatever is chosen.
        let explained = lock.map_or(verdict, |(scope, _)| Verdict { reason: Reason::Rule(scope), ..verdict });
        Cell {
            state: verdict.state,
            access: verdict.state.into(),
            reason: explained.explain(),
            reason_code: explained.reason.code(),
            decided_by: explained.reason.scope().cloned(),
            rule: rule.map(|rule| rule.state),
            overridden: decided_by.is_some_and(|scope| !outwards.contains(scope)),
            locked: lock.is_some(),
            pinned: self.mode.is_some_and(|mode| skill.pinned_elsewhere.meets(mode)),
        }
    }

    pub fn cost(&self, library: &Library) -> Cost {
        let mut cost = Cost { budget: self.resolver.budget(), ..Cost::default() };
        let mut lines = Some(0);
        for skill in library.skills.iter().filter(|skill| self.has(skill)) {
            let state = self.verdict(skill).state;
            cost.available += usize::from(state != State::Off);
            cost.on_demand += usize::from(state == State::OnDemand);
            if state.in_catalog() {
                cost.in_catalog += 1;
                lines = lines.zip(skill.entry.line_tokens.get()).map(|(sum, tokens)| sum + tokens);
            }
        }
        cost.tokens = lines.map(|lines| if cost.in_catalog == 0 { 0 } else { lines + CATALOG_FRAME });
        cost.over_budget = cost.tokens.zip(cost.budget).is_some_and(|(tokens, budget)| tokens > budget);
        cost
    }
}
