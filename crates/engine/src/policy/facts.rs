//! How the policy is stored. A selection's names are facts of their own, so that ticking one logs one.

use serde::{Deserialize, Serialize};
use skillhelm_message::Result;
use skillhelm_policy::{Policy, Rule, Scope, Selection, Settings, State};
use skillhelm_state::{Fact, Reader, Writer};

#[derive(Serialize, Deserialize)]
struct StoredRule(Rule);

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum SelectionKind {
    All,
    Only,
}

#[derive(Serialize, Deserialize)]
struct Chosen(bool);

#[derive(Serialize, Deserialize)]
pub(crate) struct Budget(pub u32);

impl Fact for StoredRule {
    const KIND: &'static str = "rule";
}

impl Fact for SelectionKind {
    const KIND: &'static str = "selection";
}

impl Fact for Chosen {
    const KIND: &'static str = "chosen";
}

impl Fact for Budget {
    const KIND: &'static str = "budget";
}

pub(crate) fn load(reader: &Reader<'_>) -> Result<Policy> {
    fn fill<F: Fact>(policy: &mut Policy, reader: &Reader<'_>, put: impl Fn(&mut Settings, String, F)) -> Result<()> {
        for (owner, key, fact) in reader.all::<F>()? {
            if let Some(scope) = Scope::from_key(&owner) {
                put(policy.scopes.entry(scope).or_default(), key, fact);
            }
        }
        Ok(())
    }
    let mut policy = Policy::default();
    fill(&mut policy, reader, |settings, name, StoredRule(rule)| {
        settings.rules.insert(name, rule);
    })?;
    fill(&mut policy, reader, |settings, _, kind| {
        settings.selection = match kind {
            SelectionKind::All => Selection::All,
            SelectionKind::Only => Selection::Only([].into()),
        }
    })?;
    fill(&mut policy, reader, |settings, name, Chosen(_)| {
        if let Selection::Only(names) = &mut settings.selection {
            names.insert(name);
        }
    })?;
    fill(&mut policy, reader, |settings, _, Budget(tokens)| settings.budget = Some(tokens))?;
    Ok(policy)
}

pub(crate) fn put_rule(writer: &mut Writer<'_>, scope: &Scope, name: &str, rule: Option<Rule>) -> Result<()> {
    writer.set(&scope.key(), name, rule.map(StoredRule).as_ref())
}

/// Sets a rule that is newer than every other, or with `None` removes it.
pub(crate) fn set_rule(writer: &mut Writer<'_>, scope: &Scope, name: &str, state: Option<State>) -> Result<()> {
    let order = writer.next_operation()?;
    put_rule(writer, scope, name, state.map(|state| Rule { state, order }))
}

pub(crate) fn set_selection(writer: &mut Writer<'_>, scope: &Scope, selection: &Selection) -> Result<()> {
    let owner = scope.key();
    let (kind, mut names) = match selection {
        Selection::Inherit => (None, [].into()),
        Selection::All => (Some(SelectionKind::All), [].into()),
        Selection::Only(names) => (Some(SelectionKind::Only), names.clone()),
    };
    for (name, _) in writer.owned_by::<Chosen>(&owner)? {
        if !names.remove(&name) {
            writer.set::<Chosen>(&owner, &name, None)?;
        }
    }
    names.iter().try_for_each(|name| writer.set(&owner, name, Some(&Chosen(true))))?;
    writer.set(&owner, "", kind.as_ref())
}

/// Rules keep their age, so that a global off masks the copy as it does the original.
pub(crate) fn copy_scope(writer: &mut Writer<'_>, from: &Scope, to: &Scope) -> Result<()> {
    let mut policy = load(writer)?;
    let Some(settings) = policy.scopes.remove(from).filter(|_| !policy.scopes.contains_key(to)) else { return Ok(()) };
    settings.rules.iter().try_for_each(|(name, rule)| put_rule(writer, to, name, Some(*rule)))?;
    set_selection(writer, to, &settings.selection)
}

pub(crate) fn clear_scope(writer: &mut Writer<'_>, scope: &Scope) -> Result<()> {
    for (name, _) in writer.owned_by::<StoredRule>(&scope.key())? {
        put_rule(writer, scope, &name, None)?;
    }
    set_selection(writer, scope, &Selection::Inherit)
}

/// Gives a renamed skill the settings of its old name, so that renaming never turns one on.
pub(crate) fn copy_name(writer: &mut Writer<'_>, old: &str, new: &str) -> Result<()> {
    for (scope, settings) in load(writer)?.scopes {
        if let Some(rule) = settings.rules.get(old) {
            put_rule(writer, &scope, new, Some(*rule))?;
        }
        if settings.selection.chooses(old) {
            writer.set(&scope.key(), new, Some(&Chosen(true)))?;
        }
    }
    Ok(())
}
