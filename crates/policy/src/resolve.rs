use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Reason, Scope, State, Verdict};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rule {
    pub state: State,
    /// Larger for a rule set later. A global off masks only the rules that are older than it.
    pub order: i64,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Selection {
    #[default]
    Inherit,
    All,
    Only(BTreeSet<String>),
}

impl Selection {
    pub fn chooses(&self, name: &str) -> bool {
        matches!(self, Self::Only(names) if names.contains(name))
    }

    pub fn excludes(&self, name: &str) -> bool {
        matches!(self, Self::Only(names) if !names.contains(name))
    }
}

/// What one scope holds.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub rules: FxHashMap<String, Rule>,
    pub selection: Selection,
    pub budget: Option<u32>,
}

#[derive(Clone, Debug, Default)]
pub struct Policy {
    pub scopes: BTreeMap<Scope, Settings>,
}

impl Policy {
    /// `chain` is the scopes of one context, narrowest first, ending in the global one.
    pub fn resolver<'a>(&'a self, chain: &[Scope]) -> Resolver<'a> {
        let levels: Vec<_> = chain.iter().filter_map(|scope| self.scopes.get_key_value(scope)).collect();
        Resolver {
            selecting: levels.iter().position(|(_, settings)| settings.selection != Selection::Inherit),
            global: self.scopes.get(&Scope::Global),
            levels,
        }
    }

    pub fn rule(&self, scope: &Scope, name: &str) -> Option<Rule> {
        self.scopes.get(scope)?.rules.get(name).copied()
    }

    pub fn selection(&self, scope: &Scope) -> &Selection {
        self.scopes.get(scope).map_or(&Selection::Inherit, |settings| &settings.selection)
    }

    /// Every rule that names a skill, narrowest scope first.
    pub fn rules_for<'a>(&'a self, name: &'a str) -> impl Iterator<Item = (&'a Scope, Rule)> {
        self.scopes.iter().filter_map(move |(scope, settings)| Some((scope, *settings.rules.get(name)?)))
    }

    pub fn is_masked(&self, name: &str, rule: Rule) -> bool {
        is_masked(self.scopes.get(&Scope::Global), name, rule)
    }

    /// Whether writing this rule again would change nothing, not even what it masks or is masked by.
    pub fn already_has(&self, scope: &Scope, name: &str, state: State) -> bool {
        self.rule(scope, name).is_some_and(|rule| {
            let masks_more = *scope == Scope::Global && self.rules_for(name).any(|(_, other)| other.order > rule.order);
            rule.state == state && !self.is_masked(name, rule) && !(state == State::Off && masks_more)
        })
    }

    /// Whether setting a rule (`None` removes it) could give any context more than it has. Errs towards yes.
    pub fn rule_loosens(&self, scope: &Scope, name: &str, new: Option<State>, own: State) -> bool {
        let Some(new) = new else { return self.rule(scope, name).is_some_and(|old| old.state != State::On) };
        let lifts_a_mask = *scope == Scope::Global && self.rule(scope, name).is_some_and(|old| old.state == State::Off);
        let leaves_a_selection = self.scopes.values().any(|settings| settings.selection.excludes(name));
        new.allows_more_than(own)
            || self.rules_for(name).any(|(_, rule)| new.allows_more_than(rule.state))
            || (new != State::Off && (lifts_a_mask || leaves_a_selection))
    }

    /// Whether a new selection could let in a skill that some `only` keeps out. Errs towards yes.
    pub fn selection_loosens(&self, new: &Selection) -> bool {
        self.scopes.values().any(|settings| match (&settings.selection, new) {
            (Selection::Only(old), Selection::Only(new)) => !new.is_subset(old),
            (Selection::Only(_), _) => true,
            _ => false,
        })
    }
}

fn is_masked(global: Option<&Settings>, name: &str, rule: Rule) -> bool {
    global
        .and_then(|global| global.rules.get(name))
        .is_some_and(|off| off.state == State::Off && rule.order < off.order)
}

/// The policy as one context sees it.
pub struct Resolver<'a> {
    levels: Vec<(&'a Scope, &'a Settings)>,
    /// The level that has the narrowest selection.
    selecting: Option<usize>,
    global: Option<&'a Settings>,
}

impl<'a> Resolver<'a> {
    /// What the scopes say about a name, or `None` when they leave it to the skill.
    pub fn decide(&self, name: &str) -> Option<Verdict<'a>> {
        self.walk(name, None)
    }

    pub fn resolve(&self, name: &str, own: State) -> Verdict<'a> {
        self.decide(name).unwrap_or(Verdict { state: own, reason: Reason::Frontmatter })
    }

    /// The rule that flipping a switch on leaves at `scope`: none, unless the skill would still be off without one.
    pub fn rule_to_turn_on(&self, scope: &Scope, name: &str, own: State) -> Option<State> {
        let state = self.walk(name, Some(scope)).map_or(own, |verdict| verdict.state);
        (state == State::Off).then_some(State::On)
    }

    fn walk(&self, name: &str, without_rule_at: Option<&Scope>) -> Option<Verdict<'a>> {
        let global = self.global.filter(|_| without_rule_at != Some(&Scope::Global));
        self.levels.iter().enumerate().find_map(|(index, &(scope, settings))| {
            let rule = settings.rules.get(name).filter(|_| without_rule_at != Some(scope));
            match rule.filter(|rule| !is_masked(global, name, **rule)) {
                Some(rule) => Some(Verdict { state: rule.state, reason: Reason::Rule(scope) }),
                None => (self.selecting == Some(index) && settings.selection.excludes(name))
                    .then_some(Verdict { state: State::Off, reason: Reason::NotSelected(scope) }),
            }
        })
    }

    /// The `only` in force, which turns off every name that it and the narrower rules do not mention.
    pub fn allow_list(&self) -> Option<&'a BTreeSet<String>> {
        match &self.levels[self.selecting?].1.selection {
            Selection::Only(names) => Some(names),
            _ => None,
        }
    }

    /// Every name that some scope of this context mentions.
    pub fn names(&self) -> impl Iterator<Item = &'a str> {
        let ruled = self.levels.iter().flat_map(|(_, settings)| settings.rules.keys());
        ruled.chain(self.allow_list().into_iter().flatten()).map(String::as_str)
    }

    pub fn budget(&self) -> Option<u32> {
        self.levels.iter().find_map(|(_, settings)| settings.budget)
    }
}
