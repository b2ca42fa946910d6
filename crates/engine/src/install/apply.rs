//! Applying the updates that were shown, with the user's decisions.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use skillhelm_format::SKILL_FILE;
use skillhelm_message::{Class, Result, Text, text};
use skillhelm_state::Plan;
use ts_rs::TS;

use super::{
    check::Tracked,
    delivered, foreign_hash,
    merge::{self, Conflict},
    origin::Origin,
    update::{Update, merged},
};
use crate::{
    Call, Outcome,
    agents::skills_lock::SkillsLock,
    files::{
        content::{Blob, Blobs, tree_of},
        versions::{self, Kept},
    },
    library::Source,
    team::lock::{Locked, ProjectLock, content_hash},
};

#[derive(Clone, Debug, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Resolution {
    Mine,
    Theirs,
    Text(String),
}

#[derive(Clone, Debug, Default, Deserialize, TS)]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
pub struct Decision {
    /// For each file in conflict.
    pub resolutions: BTreeMap<String, Resolution>,
    pub accept_risk: bool,
}

#[derive(Clone, Debug, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct ApplyUpdates {
    pub id: String,
    /// By the id of each skill to update.
    pub skills: BTreeMap<String, Decision>,
}

#[derive(Debug, Serialize, TS)]
pub struct Updated {
    #[serde(flatten)]
    pub outcome: Outcome,
    pub updated: Vec<String>,
    /// Skills that stay as they are; the notes say why.
    pub failed: Vec<String>,
}

fn resolve(outcome: merge::Outcome, theirs: &Blobs, decision: &Decision) -> Result<Blobs> {
    let mut files = outcome.files;
    for Conflict { path, .. } in outcome.conflicts {
        let conflict = |message| Err(Class::Conflict.error("conflict", message));
        match (decision.resolutions.get(&path), theirs.get(&path)) {
            (None, _) => {
                return conflict(text!(
                    "{path} differs here and at the source: choose mine or theirs, or edit it.",
                    "{path} 在本地和来源处不同：请选择保留本地、采用来源，或手动编辑。"
                ));
            }
            (Some(Resolution::Mine), _) => {}
            (Some(Resolution::Theirs), Some(blob)) => drop(files.insert(path, blob.clone())),
            (Some(Resolution::Theirs), None) => drop(files.remove(&path)),
            (Some(Resolution::Text(text)), _)
                if text.lines().any(|line| line.starts_with("<<<<<<< ") || line.starts_with(">>>>>>> ")) =>
            {
                return conflict(text!("{path} still has conflict markers.", "{path} 中仍有冲突标记。"));
            }
            (Some(Resolution::Text(text)), _) => {
                let old = files.get(&path);
                let text =
                    skillhelm_format::match_line_ends(text, crate::files::changes::readable(old).unwrap_or_default());
                files.insert(path, Blob::file(text, old.is_some_and(|old| old.executable)));
            }
        }
    }
    files.get(SKILL_FILE).map(|blob| skillhelm_format::read(&blob.bytes)).transpose()?;
    Ok(files)
}

/// What one skill's update comes to. Finding this out plans nothing, so one that fails leaves the others whole.
struct Settled {
    mine: Blobs,
    files: Blobs,
    delivered: Blobs,
    installed_hash: String,
}

fn settle(call: &Call<'_>, pending: &Update, decision: &Decision) -> Result<Settled> {
    let Tracked { skill, origin } = &pending.tracked;
    if origin.pinned {
        return Err(Class::Conflict.error("pinned", text!("It is pinned.", "它已被固定。")));
    }
    if pending.has_high_finding && !decision.accept_risk {
        return Err(super::needs_consent(skill.name()));
    }
    let (mine, delivered) =
        (skill.blobs()?, delivered::read_at(&pending.fetched, &pending.folder)?.unwrap_or_default());
    if (tree_of(&mine), tree_of(&delivered)) != pending.shown {
        return Err(Class::Conflict.error(
            "changed-elsewhere",
            text!("It has changed since the update was shown.", "显示更新之后它又发生了变化。"),
        ));
    }
    let (outcome, theirs) = merged(call, &pending.tracked, pending.locked.as_deref(), &mine, delivered.clone())?;
    let files = resolve(outcome, &theirs, decision)?;
    skill.differences(&mine, &files)?;
    Ok(Settled { mine, files, delivered, installed_hash: content_hash(&theirs) })
}

fn plan_update(call: &Call<'_>, plan: &mut Plan<'_>, pending: &Update, settled: &Settled) -> Result<(Kept, Origin)> {
    let Tracked { skill, origin } = &pending.tracked;
    let kept = versions::keep_before(call, plan, skill, text!("Before an update", "更新之前"))?;
    skill.plan_differences(plan, skill.differences(&settled.mine, &settled.files)?)?;
    let base = delivered::keep_base(plan, &pending.shown.1, &settled.delivered)?;
    let folder = pending.folder.clone();
    let locked_hash = origin.locked_hash.as_ref().map(|_| settled.installed_hash.clone());
    Ok((
        kept,
        Origin { folder, commit: pending.fetched.commit.clone(), tree: Some(base), locked_hash, ..origin.clone() },
    ))
}

pub fn apply(call: &Call<'_>, ApplyUpdates { id, skills }: ApplyUpdates) -> Result<Updated> {
    call.refuse_model_shell(Some("skills_manager_import"))?;
    let prepared = call.update_previews.get(&id)?;
    let mut plan = call.store.plan()?;
    let (mut skills_lock, mut project_locks) = (SkillsLock::load(&call.environment), BTreeMap::new());
    let (mut records, mut updated, mut failed, mut notes) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for (pending, decision) in
        prepared.0.iter().filter_map(|pending| Some((pending, skills.get(&pending.tracked.skill.id())?)))
    {
        let (skill, name) = (&pending.tracked.skill, pending.tracked.skill.name());
        let settled = match settle(call, pending, decision) {
            Ok(settled) => settled,
            Err(error) => {
                notes.push(text!("{name} was not updated. <>", "{name} 未更新。<>").with(&error.message));
                failed.push(name.to_owned());
                continue;
            }
        };
        let (kept, origin) = plan_update(call, &mut plan, pending, &settled)?;
        match (skill.root.source, skill.root.path.ancestors().nth(2), &origin.foreign_hash) {
            (Source::UserAgents, _, Some(hash)) => {
                skills_lock.set_hash(name, foreign_hash::like(hash, &settled.delivered))?
            }
            (Source::ProjectAgents, Some(project), _) if origin.locked_hash.is_some() => {
                crate::files::placement::project_root(project)?;
                ProjectLock::cached(&mut project_locks, project)?
                    .skills
                    .insert(skill.entry.name.clone(), Locked::of(&origin, project));
            }
            _ => {}
        }
        updated.push(name.to_owned());
        records.push((skill.id(), kept, origin));
    }
    skills_lock.plan_save(&mut plan)?;
    project_locks.values().try_for_each(|lock| lock.plan_save(&mut plan))?;
    let outcome = call.commit_files(
        plan,
        "update",
        text!("Updated <>", "已更新 <>").with(&Text::skills(&updated)),
        |writer| {
            records.iter().try_for_each(|(id, kept, origin)| {
                kept.record(writer, id).and_then(|()| writer.set(id, "", Some(origin)))
            })
        },
    )?;
    Ok(Updated { outcome: outcome.noting(notes), updated, failed })
}
