//! Where a new skill goes, and what is already there.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};
use skillhelm_fs::real_path_of_missing;
use skillhelm_message::{Class, Error, Result, text};
use ts_rs::TS;

use crate::{
    Engine,
    context::Situation,
    environment::project_of,
    library::{Library, Located},
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Destination {
    #[default]
    Dsh,
    AllAgents,
    Project,
}

/// A project's skill root. A checkout could hold a link there, and nothing may be written through one that leads out.
pub(crate) fn project_root(project: &Path) -> Result<PathBuf> {
    let root = project.join(".agents").join("skills");
    let is_dangling = root.ancestors().take(2).any(|path| path.is_symlink() && !path.exists());
    if real_path_of_missing(&root).starts_with(project) && !is_dangling {
        return Ok(root);
    }
    let root = root.display();
    Err(Class::Refused.error(
        "outside-project",
        text!("{root} is a link that leads outside the project.", "{root} 是指向项目之外的链接。"),
    ))
}

impl Engine {
    pub(crate) fn project(&self, situation: &Situation) -> Result<PathBuf> {
        let folder = situation
            .folder
            .as_ref()
            .ok_or_else(|| Class::Invalid.error("no-project", text!("Choose a project first.", "请先选择项目。")))?;
        Ok(project_of(&self.existing_folder(&folder.to_string_lossy())?).to_owned())
    }
}

pub(crate) struct Placement {
    pub destination: Destination,
    pub root: PathBuf,
    /// By declared name and by entry name. A project's skill may shadow the user's, so only its own kind clash.
    taken: HashMap<String, Located>,
}

impl Placement {
    pub fn new(engine: &Engine, library: &Library, situation: &Situation, destination: Destination) -> Result<Self> {
        let root = match destination {
            Destination::Dsh => engine.environment.dsh_root(),
            Destination::AllAgents => engine.environment.shared_root(),
            Destination::Project => project_root(&engine.project(situation)?)?,
        };
        let is_rival = |located: &Located| match destination {
            Destination::Project => located.root.source.is_project() || located.root.path == root,
            _ => located.root.source.is_own(),
        };
        let mut taken = HashMap::new();
        for located in library.entries().filter(is_rival) {
            if located.root.path == root {
                taken.entry(located.entry.name.clone()).or_insert_with(|| located.clone());
            }
            if located.entry.header().is_some() {
                taken.entry(located.name().to_owned()).or_insert(located);
            }
        }
        Ok(Self { destination, root, taken })
    }

    pub fn holder(&self, name: &str) -> Option<&Located> {
        self.taken.get(name)
    }

    pub fn clash(name: &str, holder: &Located) -> Error {
        let path = holder.id();
        Class::Conflict
            .error("name-taken", text!("The name {name} is taken by {path}.", "名称 {name} 已被 {path} 占用。"))
    }

    pub fn check_free(&self, name: &str) -> Result<()> {
        self.holder(name).map_or(Ok(()), |holder| Err(Self::clash(name, holder)))
    }
}
