//! Moving skills to the trash. Of a linked skill, only the link goes.

use std::collections::{BTreeMap, HashSet};

use serde::Serialize;
use skillhelm_message::{Class, Result, Text, text};
use skillhelm_state::Actor;
use ts_rs::TS;

use super::trash::{Trashed, Trashing};
use crate::{
    Call, Outcome,
    agents::{
        links::{Linker, place_of},
        skills_lock::SkillsLock,
    },
    library::{Located, Source, targets::Targets},
    team::lock::ProjectLock,
};

#[derive(Debug, Serialize, TS)]
pub struct Removed {
    #[serde(flatten)]
    pub outcome: Outcome,
    pub removed: Vec<String>,
}

pub fn remove(call: &Call<'_>, targets: Targets) -> Result<Removed> {
    call.refuse_model_shell(Some("skills_manager_remove"))?;
    let mut plan = call.store.plan()?;
    let (library, mut skills) = targets.locate(call)?;
    let stored = call.stored()?;
    let by_path: HashSet<String> = targets.by_path(call, &library)?.iter().map(Located::id).collect();
    let is_named =
        |skill: &Located| targets.names.iter().any(|name| name == skill.name()) && !by_path.contains(&skill.id());
    // "All that are shown" means those that can be removed without a second thought.
    skills.retain(|skill| targets.matching.is_none() || skill.root.source.is_own() || is_named(skill));
    let mut links = Linker::new(call).links_by_target();
    let (mut skills_lock, mut project_locks) = (SkillsLock::load(&call.environment), BTreeMap::new());
    let (mut trashing, mut notes) = (Trashing::default(), Vec::new());
    let places: HashSet<_> = skills.iter().map(|skill| place_of(&skill.path())).collect();
    for skill in &skills {
        skill.check_writable()?;
        let (name, path) = (skill.name(), skill.path());
        if !skill.root.source.is_own() {
            let shown = path.display();
            let warning = text!(
                "{name} is not in your own folders: {shown} belongs to a project or a custom root that others may use.",
                "{name} 不在你自己的文件夹中：{shown} 属于项目或自定义目录，可能还有其他人在使用。"
            );
            if is_named(skill) || !matches!(call.actor, Actor::Page | Actor::CommandLine) {
                let hint = text!(
                    "Remove it on the Skills page, or with `skillhelm remove --path`.",
                    "请在“技能”页面移除，或使用 `skillhelm remove --path`。"
                );
                return Err(Class::Refused.error("not-own-skill", warning).hint(hint));
            }
            notes.push(warning);
        }
        let mut trashed = Trashed {
            name: name.to_owned(),
            description: skill.entry.header().map(|header| header.description.clone()).unwrap_or_default(),
            links: links.remove(&place_of(&path)).unwrap_or_default(),
            rules: stored.policy.rules_for(name).map(|(scope, rule)| (scope.clone(), rule)).collect(),
            from: path,
            ..Trashed::default()
        };
        trashed.links.retain(|(link, _)| !places.contains(link));
        trashed.links.iter().for_each(|(link, _)| plan.displace(link));
        match (skill.root.source, skill.root.path.ancestors().nth(2)) {
            (Source::UserAgents, _) => trashed.skills_lock_entry = skills_lock.take(name)?,
            (Source::ProjectAgents, Some(project)) => {
                let locked = ProjectLock::cached(&mut project_locks, project)?.skills.remove(&skill.entry.name);
                trashed.project_lock_entry = locked.map(|locked| (project.to_owned(), locked));
            }
            _ => {}
        }
        trashing.add(call, &mut plan, trashed);
    }
    skills_lock.plan_save(&mut plan)?;
    project_locks.values().try_for_each(|lock| lock.plan_save(&mut plan))?;
    let removed: Vec<String> = skills.iter().map(|skill| skill.name().to_owned()).collect();
    let summary = text!("Moved <> to the trash", "已将 <> 移入回收站").with(&Text::skills(&removed));
    let outcome = call.commit_files(plan, "remove", summary, |writer| trashing.record(writer))?;
    Ok(Removed { outcome: outcome.noting(notes), removed })
}
