//! Whether installed skills' sources have moved on. No skill is changed.

use std::{collections::BTreeMap, sync::Arc};

use rayon::prelude::*;
use serde::Serialize;
use skillhelm_message::{Class, Result, Text, text};
use skillhelm_source::Fetched;
use ts_rs::TS;

use super::{
    delivered, foreign_hash,
    origin::{Check, Origin, Status},
    sources::Sources,
};
use crate::{
    Call, Engine,
    agents::skills_lock::SkillsLock,
    files::content::{Blobs, tree_of},
    library::{Library, Located, Source, targets::Targets},
    stored::Stored,
    team::lock::{ProjectLock, content_hash},
};

/// A skill whose source is known.
pub(crate) struct Tracked {
    pub skill: Located,
    pub origin: Origin,
}

impl Engine {
    /// A project's lock speaks for its skills, and the `skills` command's for those that Skillhelm has no record of.
    pub(crate) fn tracked<'a>(&self, stored: &Stored, skills: impl Iterator<Item = &'a Located>) -> Vec<Tracked> {
        let (skills_lock, mut project_locks) = (SkillsLock::load(&self.environment), BTreeMap::new());
        let track = |skill: &Located| {
            let own = if stored.origins.is_empty() { None } else { stored.origins.get(&skill.id()).cloned() };
            let origin = match (skill.root.source, skill.root.path.ancestors().nth(2)) {
                (Source::UserAgents, _) => own.or_else(|| skills_lock.origin(skill.name())),
                (Source::ProjectAgents, Some(project)) => {
                    let locked = ProjectLock::cached(&mut project_locks, project)
                        .ok()
                        .and_then(|lock| lock.skills.get(&skill.entry.name));
                    locked.map(|locked| locked.origin(project, own.as_ref())).or(own)
                }
                _ => own,
            };
            Some(Tracked { skill: skill.clone(), origin: origin? })
        };
        skills.filter_map(track).collect()
    }
}

/// A skill as its source has it now.
pub(crate) struct News {
    pub fetched: Arc<Fetched>,
    pub folder: String,
    pub theirs: Blobs,
}

impl Tracked {
    pub fn latest(&self) -> (&str, Option<&str>, &str) {
        (&self.origin.source, self.origin.reference.as_deref(), &self.origin.folder)
    }

    /// The skill at its source now, if that differs from what was installed.
    pub fn news(&self, call: &Call<'_>, sources: &Sources) -> Result<Option<News>> {
        let (source, reference, _) = self.latest();
        let fetched = sources.get(source, reference)?;
        let (folder, theirs) = self.origin.read_in(&fetched, self.skill.name())?;
        let installed_form = || {
            let mut adapted = theirs.clone();
            delivered::adapt(&mut adapted, self.skill.name()).map(|()| adapted)
        };
        let is_current = match &self.origin {
            Origin { tree: Some(tree), .. } => call.store.read()?.tree(tree)? == tree_of(&theirs),
            Origin { locked_hash: Some(hash), .. } => content_hash(&installed_form()?) == *hash,
            Origin { foreign_hash: Some(hash), .. } if foreign_hash::like(hash, &theirs) == *hash => true,
            // With no base, only having the very same files shows that nothing is new.
            _ => {
                let mine = self.skill.blobs()?;
                installed_form()?.iter().all(|(path, blob)| {
                    path.ends_with("metadata.json") || mine.get(path).is_some_and(|own| own.bytes == blob.bytes)
                })
            }
        };
        Ok((!is_current).then_some(News { fetched, folder, theirs }))
    }

    pub fn check<T>(&self, news: &Result<Option<T>>) -> Check {
        let (status, cause) = match news {
            Ok(None) => (Status::Current, None),
            Ok(Some(_)) => (Status::Changed, None),
            Err(error) if error.code == "gone" => (Status::Gone, Some(error.message.clone())),
            Err(error) => (Status::Unknown, Some(error.message.clone())),
        };
        Check { status, cause, base: self.origin.base() }
    }
}

/// Remembers checks for the list's badges. They are no setting, so there is nothing to undo, and failing is no loss.
pub(crate) fn remember(call: &Call<'_>, stored: &Stored, checks: &[(String, Check)]) {
    let is_news = |(id, check): &&(String, Check)| {
        stored.checks.get(id).map_or(check.status != Status::Current, |old| old != check)
    };
    if checks.iter().any(|check| is_news(&check))
        && let Ok(mut writer) = call.store.write()
    {
        checks
            .iter()
            .filter(is_news)
            .try_for_each(|(id, check)| writer.set(id, "", Some(check)))
            .and_then(|()| writer.commit_unlogged())
            .ok();
    }
}

/// The tracked skills among `targets`, or all of them.
pub(crate) fn chosen(call: &Call<'_>, targets: &Targets) -> Result<Vec<Tracked>> {
    let (library, named) = targets.locate(call)?;
    let mut tracked = call.tracked(&*call.stored()?, library.loadable());
    if !targets.is_empty() {
        let ids: std::collections::HashSet<String> = named.iter().map(Located::id).collect();
        tracked.retain(|tracked| ids.contains(&tracked.skill.id()));
        if let Some(skill) = named
            .iter()
            .find(|skill| targets.matching.is_none() && tracked.iter().all(|tracked| tracked.skill.id() != skill.id()))
        {
            let name = skill.name();
            return Err(Class::NotFound.error(
                "no-source",
                text!("{name} was not installed from a source.", "{name} 不是从某个来源安装的。"),
            ));
        }
    }
    Ok(tracked)
}

#[derive(Debug, Serialize, TS)]
#[ts(rename = "SourceStanding")]
pub struct Standing {
    pub name: String,
    pub id: String,
    pub source: String,
    pub status: Status,
    pub cause: Option<Text>,
    pub pinned: bool,
}

impl Standing {
    pub(crate) fn new(Tracked { skill, origin }: &Tracked, Check { status, cause, .. }: Check) -> Self {
        Self {
            name: skill.name().to_owned(),
            id: skill.id(),
            source: origin.source.clone(),
            status,
            cause,
            pinned: origin.pinned,
        }
    }
}

#[derive(Debug, Serialize, TS)]
pub struct Outdated {
    pub skills: Vec<Standing>,
}

fn check_all(call: &Call<'_>, tracked: &[Tracked]) -> Result<Outdated> {
    let sources = Sources::fetch(call, tracked.iter().map(Tracked::latest))?;
    let checks: Vec<_> =
        tracked.par_iter().map(|tracked| (tracked.skill.id(), tracked.check(&tracked.news(call, &sources)))).collect();
    remember(call, &*call.stored()?, &checks);
    Ok(Outdated {
        skills: tracked.iter().zip(checks).map(|(tracked, (_, check))| Standing::new(tracked, check)).collect(),
    })
}

pub fn outdated(call: &Call<'_>, targets: Targets) -> Result<Outdated> {
    check_all(call, &chosen(call, &targets)?)
}

impl Call<'_> {
    /// Folders on this machine need no network, so they are checked without being asked. Not those that a project's
    /// lock names: opening a project must not make anything happen.
    pub(crate) fn check_local_sources(&self, stored: &Stored, library: &Library) {
        let mut tracked = self.tracked(stored, library.loadable());
        tracked.retain(|tracked| tracked.origin.is_local() && tracked.origin.tree.is_some());
        if !tracked.is_empty() {
            check_all(self, &tracked).ok();
        }
    }
}
