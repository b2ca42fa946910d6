//! Conversations: where each came from, and clearing away the choices of those that never started.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use skillhelm_message::Result;
use skillhelm_policy::Scope;
use skillhelm_state::{Note, now};
use ts_rs::TS;

use crate::{Call, Context, policy::facts};

/// How long the choice for an unsent conversation is kept. A page left open overnight must still have it.
const UNSTARTED_LIFETIME_MS: i64 = 7 * 24 * 3600 * 1000;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Session {
    pub id: String,
    pub mode: Option<String>,
    /// The folder that it started in.
    pub workspace: Option<String>,
    pub parent: Option<String>,
    /// A subagent follows its parent's settings; any other child is a fork, which copies them.
    pub is_subagent: bool,
    pub has_started: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct SessionNote {
    pub session: Session,
    pub seen_at: i64,
}

impl Note for SessionNote {
    const KIND: &'static str = "session";
}

/// The skills that a budget left in a conversation's catalog at its first step.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct BudgetPin {
    pub budget: u32,
    pub kept: BTreeSet<String>,
}

impl Note for BudgetPin {
    const KIND: &'static str = "budget-pin";
}

pub fn introduce(call: &Call<'_>, mut session: Session) -> Result<()> {
    let known = call.store.read()?.note::<SessionNote>(&session.id)?;
    if known.as_ref().is_some_and(|known| known.session == session && session.has_started) {
        return Ok(());
    }
    let mut writer = call.store.write()?;
    let known = writer.note::<SessionNote>(&session.id)?;
    if let Some(parent) = session.parent.as_ref().filter(|_| known.is_none() && !session.is_subagent) {
        facts::copy_scope(&mut writer, &Scope::Session(parent.clone()), &Scope::Session(session.id.clone()))?;
        writer.remember(&session.id, writer.note::<BudgetPin>(parent)?.as_ref())?;
    }
    session.has_started |= known.is_some_and(|known| known.session.has_started);
    writer.remember(&session.id.clone(), Some(&SessionNote { session, seen_at: now() }))?;
    writer.commit_unlogged()
}

pub(crate) fn last_used(call: &Call<'_>) -> Option<Context> {
    let notes = call.store.read().and_then(|reader| reader.notes::<SessionNote>()).ok()?;
    let (_, SessionNote { session, .. }) =
        notes.into_iter().filter(|(_, note)| note.session.mode.is_some()).max_by_key(|(_, note)| note.seen_at)?;
    Some(Context { mode: session.mode, folder: session.workspace, ..Context::default() })
}

pub(crate) fn forget_unstarted(call: &Call<'_>, now: i64) -> Result<()> {
    let mut abandoned = call.store.read()?.notes::<SessionNote>()?;
    abandoned.retain(|(_, note)| !note.session.has_started && now - note.seen_at > UNSTARTED_LIFETIME_MS);
    if abandoned.is_empty() {
        return Ok(());
    }
    // It may have been used while the plugin was off, which only DSH's log can tell.
    let used = call.sessions_with_turns();
    let mut writer = call.store.write()?;
    for (id, _) in abandoned.iter().filter(|(id, _)| !used.contains(id)) {
        facts::clear_scope(&mut writer, &Scope::Session(id.clone()))?;
        writer.remember::<SessionNote>(id, None)?;
    }
    writer.commit_unlogged()
}

#[cfg(test)]
mod tests {
    use skillhelm_policy::Selection;
    use skillhelm_state::Actor;

    use super::*;
    use crate::{Engine, Environment, policy::select};

    #[test]
    fn only_the_choices_of_conversations_that_never_started_are_cleared() {
        let home = tempfile::tempdir().unwrap();
        let engine = Engine::new(Environment::new(home.path().into(), home.path().into(), [].into()));
        let call = engine.call(Actor::Page);
        let scopes = [("blank", false), ("used", true)].map(|(id, has_started)| {
            introduce(&call, Session { id: id.into(), has_started, ..Session::default() }).unwrap();
            let scope = Scope::Session(id.into());
            select::select(
                &call,
                select::Select { scope: scope.clone(), selection: Selection::All, ..Default::default() },
            )
            .unwrap();
            scope
        });
        let selections = || scopes.each_ref().map(|scope| engine.stored().unwrap().policy.selection(scope).clone());
        forget_unstarted(&call, now()).unwrap();
        assert_eq!(selections(), [Selection::All, Selection::All]);
        forget_unstarted(&call, now() + UNSTARTED_LIFETIME_MS + 1000).unwrap();
        assert_eq!(selections(), [Selection::Inherit, Selection::All]);
    }
}
