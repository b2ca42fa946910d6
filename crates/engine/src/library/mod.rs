//! The skills that DSH loads, and the ways to look at them.

mod assemble;
mod counts;
pub mod details;
pub mod filter;
pub mod listing;
pub mod overview;
pub mod search;
mod skill;
pub mod targets;

use std::{path::Path, sync::Arc};

pub(crate) use assemble::{Merged, locale_order};
use serde::{Deserialize, Serialize};
pub use skill::Source;
pub(crate) use skill::{Located, ModeSet, Root, Skill};
use skillhelm_message::{Class, Error, Result, Text, text};
use skillhelm_policy::Scope;
use ts_rs::TS;

use crate::{
    Context, Engine,
    host::profile::{Mode, Profile},
    scan::{Content, Entry, Scan},
};

/// Providers whose entries stand in for a skill that they have turned off. The first also pins saved versions.
pub(crate) const OTHER_MANAGERS: [&str; 2] = ["dsh-modes", "dsh-mode-skills"];

pub(crate) struct Library {
    pub profile: Arc<Profile>,
    /// By name.
    pub skills: Arc<[Skill]>,
    pub roots: Vec<(Arc<Root>, Arc<Scan>)>,
}

/// Names one skill's files. A name will do, unless several roots hold it or DSH does not load it.
#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
#[ts(optional_fields = nullable)]
pub struct SkillRef {
    pub name: Option<String>,
    /// The entry in its root, as a list gives it in `id`.
    pub path: Option<String>,
    #[ts(as = "Option<_>", optional)]
    pub context: Context,
}

impl Root {
    pub(crate) fn is_read_by_dsh(&self, entry: &Entry) -> bool {
        !(self.source == Source::UserDsh && entry.name == ".system")
    }
}

pub(crate) fn mode_name(mode: &Mode) -> Text {
    mode.name.as_ref().map_or_else(|| Scope::mode_name(&mode.id), Text::verbatim)
}

pub(crate) fn why_no_skills(mode: &Mode) -> Text {
    match &mode.fault {
        Some(fault) => text!("DSH cannot list the skills of <> mode: {fault}", "DSH 无法列出<>模式的技能：{fault}"),
        None => text!("<> mode does not load skills: it has no skill tool.", "<>模式没有 skill 工具，不会加载技能。"),
    }
    .with(&mode_name(mode))
}

impl Library {
    /// The modes that load skills.
    pub fn columns(&self) -> impl Iterator<Item = &Mode> {
        self.profile.modes.iter().take(ModeSet::CAPACITY).filter(|mode| mode.has_skill_tool && !mode.id.is_empty())
    }

    pub fn mode_set(&self, id: &str) -> Option<ModeSet> {
        self.profile.modes.iter().take(ModeSet::CAPACITY).position(|mode| mode.id == id).map(ModeSet::single)
    }

    pub fn describe(&self, scope: &Scope) -> Text {
        match self.profile.modes.iter().find(|mode| matches!(scope, Scope::Mode(id) if *id == mode.id)) {
            Some(mode) => text!("in <> mode", "在<>模式中").with(&mode_name(mode)),
            None => scope.describe(),
        }
    }

    pub fn named<'a>(&'a self, name: &str) -> std::slice::Iter<'a, Skill> {
        let start = self.skills.partition_point(|skill| skill.name() < name);
        let length = self.skills[start..].iter().take_while(|skill| skill.name() == name).count();
        self.skills[start..start + length].iter()
    }

    pub fn in_mode(&self, name: &str, mode: Option<&str>) -> Option<&Skill> {
        let mode = mode.and_then(|id| self.mode_set(id));
        self.named(name).find(|skill| mode.is_none_or(|mode| skill.modes.meets(mode)))
    }

    /// The skills, and those that they shadow.
    pub fn loadable(&self) -> impl Iterator<Item = &Located> {
        self.skills.iter().flat_map(Skill::with_shadowed)
    }

    /// Every entry of every root, loaded or not.
    pub fn entries(&self) -> impl Iterator<Item = Located> {
        self.roots.iter().flat_map(|(root, scan)| {
            let entries = scan.entries.iter().filter(|entry| root.is_read_by_dsh(entry));
            entries.map(|entry| Located { root: root.clone(), entry: entry.clone() })
        })
    }

    pub fn is_complete(&self) -> bool {
        self.roots.iter().all(|(_, scan)| scan.is_complete())
    }

    pub fn unknown(&self, name: &str) -> Error {
        let error = Class::NotFound
            .error("unknown-skill", text!("DSH loads no skill named {name:?}.", "DSH 没有加载名为 {name:?} 的技能。"));
        let broken = self.entries().find_map(|located| match &located.entry.content {
            Content::Skipped(problem) if located.name() == name => Some(problem.message.clone()),
            _ => None,
        });
        let likeness = |skill: &Skill| strsim::jaro_winkler(&name.to_lowercase(), skill.name());
        let nearest = self
            .skills
            .iter()
            .max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
            .filter(|skill| likeness(skill) > 0.85);
        match (broken, nearest.map(|skill| skill.name())) {
            (Some(cause), _) => error.hint(text!("It is on disk, but: <>", "文件存在，但是：<>").with(&cause)),
            (None, Some(nearest)) => error.hint(text!("Did you mean {nearest}?", "是否想找 {nearest}？")),
            (None, None) => error,
        }
    }

    fn at_path(&self, path: &Path) -> Option<Located> {
        let (parent, name) = (skillhelm_fs::real_path_of_missing(path.parent()?), path.file_name()?.to_str()?);
        let (root, scan) =
            self.roots.iter().find(|(root, _)| Some(&*root.path) == path.parent()).or_else(|| {
                self.roots.iter().find(|(root, _)| skillhelm_fs::real_path_of_missing(&root.path) == parent)
            })?;
        let index = scan.entries.binary_search_by(|entry| entry.name.as_str().cmp(name)).ok()?;
        Some(Located { root: root.clone(), entry: scan.entries[index].clone() })
    }

    /// The one entry that a reference names. A path must be an entry of a root, so none reaches anything else.
    pub fn locate(&self, engine: &Engine, reference: &SkillRef) -> Result<Located> {
        if let Some(typed) = &reference.path {
            let path = engine.environment.path(typed);
            let entry = path
                .parent()
                .filter(|_| path.ends_with(skillhelm_format::SKILL_FILE))
                .and_then(|folder| self.at_path(folder));
            let provided = || {
                self.skills
                    .iter()
                    .find(|skill| skill.is_read_only() && skill.id() == *typed)
                    .map(|skill| skill.located.clone())
            };
            let found = entry.or_else(|| self.at_path(&path)).or_else(provided);
            return found.filter(|found| reference.name.as_ref().is_none_or(|name| name == found.name())).ok_or_else(
                || {
                    Class::NotFound
                        .error("unknown-skill", text!("No such skill is at {typed}.", "{typed} 处没有该技能。"))
                },
            );
        }
        let name = reference.name.as_deref().unwrap_or_default();
        let mut found: Vec<Located> = self.named(name).flat_map(Skill::with_shadowed).cloned().collect();
        if found.is_empty() {
            found.extend(self.entries().filter(|located| located.name() == name));
        }
        if found.iter().any(|located| !located.is_read_only()) {
            found.retain(|located| !located.is_read_only());
        }
        match found.as_slice() {
            [] => Err(self.unknown(name)),
            [one] => Ok(one.clone()),
            several => {
                let paths = several.iter().map(Located::id).collect::<Vec<_>>().join(", ");
                let message = text!("Several skills are named {name}: {paths}", "有多个技能名为 {name}：{paths}");
                Err(Class::Conflict
                    .error("ambiguous-name", message)
                    .hint(text!("Say which, with --path.", "请用 --path 指明是哪一个。")))
            }
        }
    }
}

impl Engine {
    /// The entry that a reference names, as it is on disk now.
    pub(crate) fn locate_now(&self, reference: &SkillRef) -> Result<(Library, Located)> {
        let library = self.fresh_library(&self.situation(&reference.context)?);
        let located = library.locate(self, reference)?;
        Ok((library, located))
    }
}
