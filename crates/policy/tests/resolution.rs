use proptest::prelude::*;
use skillhelm_policy::{Contender, Policy, Reason, Rule, Scope, Selection, State, fit_budget};

const SESSION: usize = 0;
const WORKSPACE: usize = 1;
const MODE: usize = 2;
const GLOBAL: usize = 3;

fn chain() -> [Scope; 4] {
    [Scope::Session("s".into()), Scope::Workspace("/w".into()), Scope::Mode("m".into()), Scope::Global]
}

/// Rules for the skill `a`, oldest first.
fn policy(rules: &[(usize, State)], selections: &[(usize, Selection)]) -> Policy {
    let mut policy = Policy::default();
    for (order, (level, state)) in (0..).zip(rules) {
        policy
            .scopes
            .entry(chain()[*level].clone())
            .or_default()
            .rules
            .insert("a".into(), Rule { state: *state, order });
    }
    for (level, selection) in selections {
        policy.scopes.entry(chain()[*level].clone()).or_default().selection = selection.clone();
    }
    policy
}

fn only(name: &str) -> Selection {
    Selection::Only([name.to_owned()].into())
}

fn state(rules: &[(usize, State)], selections: &[(usize, Selection)]) -> State {
    policy(rules, selections).resolver(&chain()).resolve("a", State::On).state
}

#[test]
fn the_narrowest_rule_wins_and_says_so() {
    let policy = policy(&[(WORKSPACE, State::Manual), (MODE, State::Off)], &[]);
    let verdict = policy.resolver(&chain()).resolve("a", State::On);
    assert_eq!((verdict.state, verdict.reason), (State::Manual, Reason::Rule(&chain()[WORKSPACE])));
    assert_eq!(verdict.explain().en, "Set to manual in the workspace /w.");
    assert_eq!(policy.resolver(&chain()).resolve("b", State::Model).reason, Reason::Frontmatter);
}

#[test]
fn global_off_masks_only_older_rules() {
    assert_eq!(state(&[(MODE, State::On), (GLOBAL, State::Off)], &[]), State::Off);
    assert_eq!(state(&[(GLOBAL, State::Off), (MODE, State::On)], &[]), State::On);
    assert_eq!(state(&[(MODE, State::On), (GLOBAL, State::Manual)], &[]), State::On);
}

#[test]
fn all_lifts_a_wider_only_but_never_a_rule() {
    assert_eq!(state(&[], &[(WORKSPACE, only("b"))]), State::Off);
    assert_eq!(state(&[], &[(SESSION, Selection::All), (WORKSPACE, only("b"))]), State::On);
    assert_eq!(state(&[(GLOBAL, State::Off)], &[(SESSION, Selection::All)]), State::Off);
}

#[test]
fn only_beats_wider_rules_but_not_its_own_scopes() {
    assert_eq!(state(&[(MODE, State::On)], &[(WORKSPACE, only("b"))]), State::Off);
    assert_eq!(state(&[(WORKSPACE, State::On)], &[(WORKSPACE, only("b"))]), State::On);
    assert_eq!(state(&[(MODE, State::Off)], &[(WORKSPACE, only("a"))]), State::Off);
}

#[test]
fn flipping_on_writes_a_rule_only_when_the_skill_would_stay_off() {
    let flip = |rules, own| policy(rules, &[]).resolver(&chain()[MODE..]).rule_to_turn_on(&chain()[MODE], "a", own);
    assert_eq!(flip(&[(MODE, State::Off)], State::Manual), None);
    assert_eq!(flip(&[(GLOBAL, State::Off), (MODE, State::Off)], State::On), Some(State::On));
    assert_eq!(flip(&[], State::Off), Some(State::On));
}

#[test]
fn a_budget_keeps_the_most_used_that_fit() {
    let skills = [("rare", 10, 0), ("daily", 60, 9), ("huge", 90, 5), ("weekly", 25, 2)];
    let contenders = skills.map(|(name, tokens, loads)| Contender { name, tokens, loads });
    assert_eq!(Vec::from_iter(fit_budget(contenders.into(), 90)), ["daily", "weekly"]);
}

proptest! {
    #[test]
    fn a_change_called_harmless_opens_nothing_in_any_context(
        rules in prop::collection::vec((0..4usize, prop::sample::select(&State::ALL[..])), 0..5),
        selections in prop::collection::vec((0..4usize, prop::sample::select(vec![Selection::All, only("a"), only("b")])), 0..3),
        level in 0..4usize,
        new in prop::sample::select(&State::ALL[..]),
        own in prop::sample::select(&State::ALL[..]),
    ) {
        let before = policy(&rules, &selections);
        let after = policy(&[&rules[..], &[(level, new)]].concat(), &selections);
        let opens = (0..4).any(|start| {
            let state = |policy: &Policy| policy.resolver(&chain()[start..]).resolve("a", own).state;
            state(&after).allows_more_than(state(&before))
        });
        prop_assert!(!opens || before.rule_loosens(&chain()[level], "a", Some(new), own));
    }
}
