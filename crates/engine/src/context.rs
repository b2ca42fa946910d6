//! From where a question is asked, and which scopes therefore apply.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use skillhelm_fs::{real_path, real_path_of_missing};
use skillhelm_message::{Class, Result, text};
use skillhelm_policy::Scope;
use ts_rs::TS;

use crate::{Engine, host::session::SessionNote};

#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
#[ts(optional_fields = nullable)]
pub struct Context {
    pub mode: Option<String>,
    /// The folder whose rules apply, with those of every folder above.
    pub workspace: Option<String>,
    /// A known session brings its own mode and workspace.
    pub session: Option<String>,
    /// The folder whose project skills are listed, when that is not the workspace.
    pub folder: Option<String>,
}

impl Context {
    /// This context, made to include `scope`.
    #[must_use]
    pub fn at(mut self, scope: &Scope) -> Self {
        match scope {
            Scope::Session(id) => self.session = Some(id.clone()),
            Scope::Workspace(path) => self.workspace = Some(path.clone()),
            Scope::Mode(id) => self.mode = Some(id.clone()),
            Scope::Global => {}
        }
        self
    }
}

/// The request of a method that takes a context and nothing else.
#[derive(Debug, Default, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
pub struct InContext {
    #[ts(as = "Option<_>", optional)]
    pub context: Context,
}

#[derive(Clone, Debug)]
pub(crate) struct Situation {
    /// Narrowest first.
    pub chain: Vec<Scope>,
    pub mode: Option<String>,
    pub session: Option<String>,
    pub folder: Option<PathBuf>,
}

impl Situation {
    pub fn in_mode(&self, mode: &str) -> Self {
        let mut chain: Vec<Scope> =
            self.chain.iter().filter(|scope| !matches!(scope, Scope::Mode(_))).cloned().collect();
        chain.insert(chain.len() - 1, Scope::Mode(mode.to_owned()));
        Self { chain, mode: Some(mode.to_owned()), ..self.clone() }
    }

    /// The scopes from `scope` outwards.
    pub fn from(&self, scope: &Scope) -> &[Scope] {
        &self.chain[self.chain.iter().position(|link| link == scope).unwrap_or(0)..]
    }
}

impl Engine {
    pub(crate) fn situation(&self, context: &Context) -> Result<Situation> {
        let Context { mut mode, mut workspace, session, folder } = context.clone();
        let mut chain = Vec::new();
        let mut next = session.clone();
        while let Some(id) = next.take().filter(|id| !chain.contains(&Scope::Session(id.clone()))) {
            if let Some(SessionNote { session, .. }) = self.store.read()?.note(&id)? {
                (mode, workspace) = (mode.or(session.mode), workspace.or(session.workspace));
                next = session.parent.filter(|_| session.is_subagent);
            }
            chain.push(Scope::Session(id));
        }
        let real = |typed: String| real_path_of_missing(&self.environment.path(&typed));
        let workspace = workspace.map(real);
        let folders = workspace.iter().flat_map(|folder| folder.ancestors());
        chain.extend(folders.map(|folder| Scope::Workspace(folder.to_string_lossy().into_owned())));
        chain.extend(mode.clone().map(Scope::Mode));
        chain.push(Scope::Global);
        Ok(Situation { chain, mode, session, folder: folder.map(real).or(workspace) })
    }

    /// The real path of a folder that a user named.
    pub(crate) fn existing_folder(&self, typed: &str) -> Result<PathBuf> {
        let path = self.environment.path(typed);
        real_path(&path).ok().filter(|real| real.is_dir() && !typed.trim().is_empty()).ok_or_else(|| {
            let path = path.display();
            Class::NotFound.error("no-such-folder", text!("There is no folder at {path}.", "文件夹 {path} 不存在。"))
        })
    }

    /// A scope as it is stored, if it can hold settings. One that already holds some always can, so they can be cleared.
    pub(crate) fn checked_scope(&self, scope: Scope) -> Result<Scope> {
        match scope {
            scope if self.stored()?.policy.scopes.contains_key(&scope) && !matches!(scope, Scope::Mode(_)) => Ok(scope),
            Scope::Workspace(typed) => {
                Ok(Scope::Workspace(self.existing_folder(&typed)?.to_string_lossy().into_owned()))
            }
            Scope::Mode(id) => self.check_mode(&id).map(|()| Scope::Mode(id)),
            Scope::Session(id) if id.trim().is_empty() => {
                Err(Class::Invalid.error("invalid-session", text!("The session id is empty.", "会话 ID 为空。")))
            }
            scope => Ok(scope),
        }
    }

    pub(crate) fn check_mode(&self, id: &str) -> Result<()> {
        let profile = self.profile();
        let modes = || profile.modes.iter().filter(|mode| !mode.id.is_empty());
        match modes().find(|mode| mode.id == id) {
            Some(mode) if mode.has_skill_tool => Ok(()),
            Some(mode) => Err(Class::Conflict.error("mode-without-skills", crate::library::why_no_skills(mode))),
            None if self.stored()?.policy.scopes.contains_key(&Scope::Mode(id.to_owned())) => Ok(()),
            None => {
                let known = modes().map(|mode| mode.id.as_str()).collect::<Vec<_>>().join(", ");
                Err(Class::NotFound
                    .error("unknown-mode", text!("There is no mode {id:?}.", "不存在模式 {id:?}。"))
                    .hint(text!(
                        "The modes are {known}. A new one is known once DSH has started with it.",
                        "现有模式：{known}。新模式要在 DSH 启动过之后才能识别。"
                    )))
            }
        }
    }
}
