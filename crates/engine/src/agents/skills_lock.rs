//! The `skills` command's global lock. Entries and fields that are not ours to change stay as they are.

use std::path::PathBuf;

use serde_json::{Map, Value};
use skillhelm_message::Result;
use skillhelm_state::Plan;

use crate::{Environment, install::origin::Origin};

pub(crate) struct SkillsLock {
    path: PathBuf,
    /// An unreadable lock is an error only to those who need to change it.
    content: Result<Value>,
    is_changed: bool,
}

impl SkillsLock {
    pub fn load(environment: &Environment) -> Self {
        let folder = environment
            .path_variable("XDG_STATE_HOME")
            .map_or_else(|| environment.home.join(".agents"), |state| state.join("skills"));
        let path = skillhelm_fs::real_path_of_missing(&folder.join(".skill-lock.json"));
        Self { content: crate::outside_file::read_json(&path), path, is_changed: false }
    }

    fn entries(&mut self) -> Result<Option<&mut Map<String, Value>>> {
        Ok(self.content.as_mut().map_err(|error| error.clone())?.get_mut("skills").and_then(Value::as_object_mut))
    }

    pub fn origin(&self, name: &str) -> Option<Origin> {
        Origin::from_skills_lock(self.content.as_ref().ok()?.get("skills")?.get(name)?, "skillFolderHash")
    }

    pub fn take(&mut self, name: &str) -> Result<Option<Value>> {
        let entry = self.entries()?.and_then(|entries| entries.shift_remove(name));
        self.is_changed |= entry.is_some();
        Ok(entry)
    }

    pub fn put_back(&mut self, name: &str, entry: &Value) -> Result<()> {
        if let Some(entries) = self.entries()?.filter(|entries| !entries.contains_key(name)) {
            entries.insert(name.to_owned(), entry.clone());
            self.is_changed = true;
        }
        Ok(())
    }

    /// Tells the `skills` command that a skill is current, so that it does not overwrite the merge.
    pub fn set_hash(&mut self, name: &str, hash: String) -> Result<()> {
        if let Some(Value::Object(entry)) = self.entries()?.and_then(|entries| entries.get_mut(name)) {
            entry.insert("skillFolderHash".to_owned(), hash.into());
            self.is_changed = true;
        }
        Ok(())
    }

    pub fn plan_save(&self, plan: &mut Plan<'_>) -> Result<()> {
        match &self.content {
            Ok(content) if self.is_changed => plan.write(&self.path, &serde_json::to_vec_pretty(content)?, None),
            _ => Ok(()),
        }
    }
}
