//! The links by which other tools reach a shared skill.

use std::{
    collections::{BTreeMap, HashMap},
    path::{Path, PathBuf},
};

use serde::Serialize;
use skillhelm_fs::{exists, link_text, real_path, real_path_of_missing};
use skillhelm_message::{Result, Text, text};
use skillhelm_state::{Plan, fingerprint};
use ts_rs::TS;

use super::tools;
use crate::{
    Call,
    files::trash::{Trashed, Trashing},
};

/// Where an entry really is, without following the entry itself.
pub(crate) fn place_of(path: &Path) -> PathBuf {
    path.parent()
        .zip(path.file_name())
        .map_or_else(|| real_path_of_missing(path), |(parent, name)| real_path_of_missing(parent).join(name))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Action {
    ReadsShared,
    Link,
    AlreadyHas,
    ReplaceCopy,
    LeaveOwn,
    Unlink,
    LosesAccess,
    Unusable,
}

impl Action {
    fn describe(self) -> Text {
        match self {
            Self::ReadsShared => text!("reads the shared folder itself", "直接读取共享文件夹"),
            Self::Link => text!("gets a link", "获得一个链接"),
            Self::AlreadyHas => text!("already has it", "已可使用"),
            Self::ReplaceCopy => {
                text!("its identical copy goes to the trash and becomes a link", "其相同的副本移入回收站，并改为链接")
            }
            Self::LeaveOwn => {
                text!("has a different skill of that name, which is left alone", "已有同名的其他技能，保持不动")
            }
            Self::Unlink => text!("its link is removed", "其链接将被移除"),
            Self::LosesAccess => text!("no longer sees it", "将不再看到它"),
            Self::Unusable => text!(
                "its skills folder is a link to nothing or to DSH's own, so it is left alone",
                "其技能文件夹是失效链接或指向 DSH 的文件夹，保持不动"
            ),
        }
    }
}

/// What a change does to one tool.
#[derive(Debug, Serialize, TS)]
pub struct Effect {
    pub tool: String,
    pub action: Action,
    pub description: Text,
    pub skills: Text,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Reach {
    Shared,
    Linked,
    Unusable,
}

/// One real skills folder, which several tools may use.
pub(crate) struct Folder {
    pub tools: String,
    pub path: PathBuf,
    pub reach: Reach,
    /// From here to the shared root.
    way_to_shared: PathBuf,
}

pub(crate) struct Linker<'a> {
    call: &'a Call<'a>,
    pub folders: Vec<Folder>,
    effects: BTreeMap<(usize, Action), Vec<String>>,
}

impl<'a> Linker<'a> {
    pub fn new(call: &'a Call<'a>) -> Self {
        let shared_root = call.environment.shared_root();
        let (shared, own) = (real_path_of_missing(&shared_root), real_path_of_missing(&call.environment.dsh_root()));
        let mut folders: Vec<Folder> = Vec::new();
        for (name, path) in tools::installed(&call.environment)
            .into_iter()
            .filter_map(|tool| Some((tool.name, real_path_of_missing(&tool.folder?))))
        {
            let is_broken = path.ancestors().any(|part| exists(part) && !part.is_dir());
            let reach = match () {
                () if path == shared => Reach::Shared,
                () if is_broken || path.starts_with(&own) || path.starts_with(&shared) => Reach::Unusable,
                () => Reach::Linked,
            };
            match folders.iter_mut().find(|folder| folder.path == path && reach == Reach::Linked) {
                Some(folder) => folder.tools = format!("{}, {name}", folder.tools),
                None => {
                    let way_to_shared = link_text(&path.join("skill"), &shared_root.join("skill")).with_file_name("");
                    folders.push(Folder { tools: name.to_owned(), path, reach, way_to_shared });
                }
            }
        }
        Self { call, folders, effects: BTreeMap::new() }
    }

    fn note(&mut self, folder: usize, action: Action, entry: &Path) {
        self.effects
            .entry((folder, action))
            .or_default()
            .push(entry.file_name().unwrap_or_default().to_string_lossy().into_owned());
    }

    /// Plans that every tool reaches the skill that is, or will be, at `shared`. Its files are now at `content`.
    pub fn link(&mut self, plan: &mut Plan<'_>, trashing: &mut Trashing, shared: &Path, content: &Path) -> Result<()> {
        let (name, real) = (shared.file_name().unwrap_or_default(), real_path_of_missing(content));
        let (shared_place, moving_from) = (place_of(shared), place_of(content));
        for index in 0..self.folders.len() {
            let folder = &self.folders[index];
            let (entry, text) = (folder.path.join(name), folder.way_to_shared.join(name));
            let action = match (folder.reach, target_of(&entry)) {
                (Reach::Shared, _) => Action::ReadsShared,
                (Reach::Unusable, _) => Action::Unusable,
                _ if !exists(&entry) => Action::Link,
                (_, Some(target)) if target == shared_place => Action::AlreadyHas,
                // It leads to where the skill is leaving.
                (_, Some(target)) if target == moving_from => {
                    plan.displace(&entry);
                    Action::Link
                }
                // This may be the only real copy, which the shared entry links to.
                _ if real_path(&entry).is_ok_and(|other| other == real) => Action::AlreadyHas,
                (_, None)
                    if !real.starts_with(&entry)
                        && fingerprint(&entry).is_ok_and(|copy| fingerprint(&real).ok() == Some(copy)) =>
                {
                    let trashed = Trashed {
                        name: name.to_string_lossy().into_owned(),
                        from: entry.clone(),
                        ..Trashed::default()
                    };
                    trashing.add(self.call, plan, trashed);
                    Action::ReplaceCopy
                }
                _ => Action::LeaveOwn,
            };
            if matches!(action, Action::Link | Action::ReplaceCopy) {
                plan.link(&entry, &text)?;
            }
            self.note(index, action, shared);
        }
        Ok(())
    }

    /// Every link in a tool's folder or a root of the user's, with its text, by the entry that it names directly.
    pub fn links_by_target(&self) -> HashMap<PathBuf, Vec<(PathBuf, PathBuf)>> {
        let roots = [self.call.environment.dsh_root(), self.call.environment.shared_root()]
            .map(|root| real_path_of_missing(&root));
        let tool_folders =
            self.folders.iter().filter(|folder| folder.reach == Reach::Linked).map(|folder| &folder.path);
        let mut real_parents = HashMap::new();
        let mut links: HashMap<_, Vec<_>> = HashMap::new();
        for folder in tool_folders.chain(&roots).collect::<std::collections::BTreeSet<_>>() {
            for link in std::fs::read_dir(folder)
                .into_iter()
                .flatten()
                .flatten()
                .filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_symlink()))
            {
                let Ok(text) = link.path().read_link() else { continue };
                let target = folder.join(&text);
                if let Some((parent, name)) = target.parent().zip(target.file_name()) {
                    let parent = real_parents.entry(parent.to_owned()).or_insert_with(|| real_path_of_missing(parent));
                    links.entry(parent.join(name)).or_default().push((link.path(), text));
                }
            }
        }
        links
    }

    /// Plans to remove the links to a skill that leaves the shared root.
    pub fn unlink(&mut self, plan: &mut Plan<'_>, shared: &Path, links: &[(PathBuf, PathBuf)]) {
        links.iter().for_each(|(link, _)| plan.displace(link));
        for index in 0..self.folders.len() {
            let folder = &self.folders[index];
            if folder.reach == Reach::Shared {
                self.note(index, Action::LosesAccess, shared);
            } else if links.iter().any(|(link, _)| link.parent() == Some(&folder.path)) {
                self.note(index, Action::Unlink, shared);
            }
        }
    }

    pub fn remove_dead(&mut self, plan: &mut Plan<'_>, link: &Path) {
        plan.displace(link);
        if let Some(index) = self.folders.iter().position(|folder| link.parent() == Some(&folder.path)) {
            self.note(index, Action::Unlink, link);
        }
    }

    pub fn effects(&self) -> Vec<Effect> {
        let effect = |(&(folder, action), skills): (&(usize, Action), &Vec<String>)| Effect {
            tool: self.folders[folder].tools.clone(),
            action,
            description: action.describe(),
            skills: Text::skills(skills),
        };
        self.effects.iter().map(effect).collect()
    }

    /// The effects that a user who only asked for a new skill would not expect.
    pub fn warnings(&self) -> Vec<Text> {
        let unexpected = self
            .effects()
            .into_iter()
            .filter(|effect| matches!(effect.action, Action::ReplaceCopy | Action::LeaveOwn | Action::Unusable));
        unexpected
            .map(|Effect { tool, description, skills, .. }| {
                text!("{tool} (<>): <>", "{tool}（<>）：<>").with(&skills).with(&description)
            })
            .collect()
    }
}

/// The entry that a link names directly.
pub(crate) fn target_of(link: &Path) -> Option<PathBuf> {
    Some(place_of(&link.parent()?.join(link.read_link().ok()?)))
}
