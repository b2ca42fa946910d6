//! One request to the engine: who asks, and how its changes are committed.

use std::ops::Deref;

use serde::Serialize;
use skillhelm_message::{Class, Monitor, Result, Text, Unwatched, text};
use skillhelm_state::{Actor, FileChange, Heading, Plan, Writer};
use ts_rs::TS;

use crate::Engine;

#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub engine: &'a Engine,
    pub actor: Actor,
    /// Do everything but commit.
    pub dry_run: bool,
    pub monitor: &'a dyn Monitor,
}

impl Deref for Call<'_> {
    type Target = Engine;

    fn deref(&self) -> &Engine {
        self.engine
    }
}

/// What a change did, or in a dry run would do.
#[derive(Clone, Debug, Default, Serialize, TS)]
pub struct Outcome {
    /// The operation to undo; absent in a dry run and when nothing changed.
    pub operation: Option<i64>,
    pub changed: bool,
    pub summary: Text,
    pub files: Vec<FileChange>,
    /// Things that the user should know, such as a part that was left alone.
    pub notes: Vec<Text>,
}

impl Outcome {
    pub(crate) fn unchanged() -> Self {
        Self { summary: text!("Nothing to change.", "无需更改。"), ..Self::default() }
    }

    #[must_use]
    pub(crate) fn noting(self, notes: Vec<Text>) -> Self {
        Self { notes, ..self }
    }
}

macro_rules! has_outcome {
    ($($answer:ty),*) => {$(
        impl AsRef<Outcome> for $answer {
            fn as_ref(&self) -> &Outcome {
                &self.outcome
            }
        }
    )*};
}

has_outcome!(
    crate::agents::audience::AudienceChange,
    crate::doctor::Repaired,
    crate::files::create::Created,
    crate::files::remove::Removed,
    crate::install::add::Installed,
    crate::install::apply::Updated,
    crate::team::adopt::Adopted,
    crate::team::sync::Synced
);

impl AsRef<Outcome> for Outcome {
    fn as_ref(&self) -> &Outcome {
        self
    }
}

impl Engine {
    pub fn call(&self, actor: Actor) -> Call<'_> {
        Call { engine: self, actor, dry_run: false, monitor: &Unwatched }
    }
}

impl Call<'_> {
    #[must_use]
    pub fn dry(self) -> Self {
        Self { dry_run: true, ..self }
    }

    /// Stops the model from doing through the shell what a chat tool would ask the user about.
    pub(crate) fn refuse_model_shell(&self, tool: Option<&str>) -> Result<()> {
        if self.actor != Actor::ModelShell {
            return Ok(());
        }
        let message = text!(
            "This needs the user's consent, and DSH_SHELL=1 says that the model is running the command.",
            "此操作需要用户同意，而 DSH_SHELL=1 表明命令是由模型运行的。"
        );
        Err(Class::Refused.error("needs-user", message).hint(match tool {
            Some(tool) => {
                text!("Use the chat tool {tool}, which asks the user.", "请改用对话工具 {tool}，它会询问用户。")
            }
            None => text!(
                "No skills_manager chat tool does this. Ask the user to do it on the Skills page.",
                "skills_manager 对话工具不提供此操作，请让用户在“技能”页面完成。"
            ),
        }))
    }

    pub(crate) fn commit_settings(&self, writer: Writer<'_>, kind: &'static str, summary: Text) -> Result<Outcome> {
        if !writer.has_changes() {
            return Ok(Outcome::unchanged());
        }
        let heading = Heading { actor: self.actor, kind, summary };
        let operation = if self.dry_run { None } else { writer.commit(&heading)? };
        Ok(Outcome { operation, changed: true, summary: heading.summary, ..Outcome::default() })
    }

    pub(crate) fn commit_files(
        &self,
        plan: Plan<'_>,
        kind: &'static str,
        summary: Text,
        record: impl FnOnce(&mut Writer<'_>) -> Result<()>,
    ) -> Result<Outcome> {
        self.monitor.check_cancelled()?;
        let files = plan.changes();
        let heading = Heading { actor: self.actor, kind, summary };
        if self.dry_run {
            plan.check()?;
            let mut writer = self.store.write()?;
            record(&mut writer)?;
            let changed = writer.has_changes() || !files.is_empty();
            return Ok(if changed {
                Outcome { changed, summary: heading.summary, files, ..Outcome::default() }
            } else {
                Outcome::unchanged()
            });
        }
        let committed = plan.commit(&heading, record);
        self.files_changed();
        Ok(match committed? {
            None => Outcome::unchanged(),
            operation => Outcome { operation, changed: true, summary: heading.summary, files, notes: Vec::new() },
        })
    }
}
