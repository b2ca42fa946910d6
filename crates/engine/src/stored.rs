//! The facts that most requests need, kept in memory until the state's revision changes.

use std::{collections::HashMap, sync::Arc};

use skillhelm_message::Result;
use skillhelm_policy::Policy;
use skillhelm_state::{Fact, Reader};

use crate::{
    Engine,
    files::labels::Label,
    install::origin::{Check, Origin},
    policy::facts,
};

pub(crate) struct Stored {
    pub revision: i64,
    pub policy: Policy,
    /// By the identity of the skill.
    pub labels: HashMap<String, Label>,
    pub origins: HashMap<String, Origin>,
    pub checks: HashMap<String, Check>,
}

impl Stored {
    pub fn has_budget(&self) -> bool {
        self.policy.scopes.values().any(|settings| settings.budget.is_some())
    }
}

fn by_owner<F: Fact>(reader: &Reader<'_>) -> Result<HashMap<String, F>> {
    Ok(reader.all()?.into_iter().map(|(owner, _, fact)| (owner, fact)).collect())
}

impl Engine {
    pub(crate) fn stored(&self) -> Result<Arc<Stored>> {
        self.stored_in(&self.store.read()?)
    }

    /// As a transaction sees it. For a writer, call this before changing anything.
    pub(crate) fn stored_in(&self, reader: &Reader<'_>) -> Result<Arc<Stored>> {
        let revision = reader.revision()?;
        let mut latest = self.stored.lock();
        if let Some(stored) = latest.as_ref().filter(|stored| stored.revision == revision) {
            return Ok(stored.clone());
        }
        let stored = Stored {
            revision,
            policy: facts::load(reader)?,
            labels: by_owner(reader)?,
            origins: by_owner(reader)?,
            checks: by_owner(reader)?,
        };
        Ok(latest.insert(Arc::new(stored)).clone())
    }
}
