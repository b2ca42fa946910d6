//! Updating skills so that the user's edits survive.

use std::{collections::BTreeMap, sync::Arc};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use skillhelm_format::SKILL_FILE;
use skillhelm_message::{Class, Result, Text, text};
use skillhelm_review::{Finding, Severity};
use skillhelm_source::Fetched;
use skillhelm_state::{Item, Plan, Tree};
use ts_rs::TS;

use super::{
    check::{self, News, Sources, Standing, Tracked},
    delivered, foreign_hash,
    merge::{self, Base, Conflict},
    origin::Origin,
};
use crate::{
    Call, Outcome,
    agents::skills_lock::SkillsLock,
    files::{
        changes::{FileDiff, compare},
        content::{Blob, Blobs, tree_of},
        versions::{self, Kept},
    },
    library::{Source, targets::Targets},
    review,
    team::lock::{Locked, ProjectLock, content_hash},
};

/// One skill's update, as it was shown. The files are read again to apply it, so a long list takes little memory.
struct Pending {
    tracked: Tracked,
    fetched: Arc<Fetched>,
    folder: String,
    /// Where the base is, for a project's skill that another machine installed.
    locked: Option<Arc<Fetched>>,
    shown: (Tree, Tree),
    has_high_finding: bool,
}

pub(crate) struct Prepared(Vec<Pending>);

#[derive(Debug, Serialize, TS)]
pub struct SkillUpdate {
    #[serde(flatten)]
    pub standing: Standing,
    pub changes: Vec<FileDiff>,
    pub conflicts: Vec<Conflict>,
    /// Only those that the skill does not have already.
    pub findings: Vec<Finding>,
}

#[derive(Debug, Serialize, TS)]
pub struct Updates {
    pub id: String,
    pub skills: Vec<SkillUpdate>,
}

fn base_of(blobs: Blobs) -> Base {
    blobs.into_iter().map(|(path, blob)| (path, (blob.item(), Some(blob.bytes)))).collect()
}

/// The last delivery as it was installed, so that a repair or a new name is not taken for an edit.
fn base(
    call: &Call<'_>,
    Tracked { skill, origin }: &Tracked,
    locked: Option<&Fetched>,
    mine: &Blobs,
) -> Result<Option<Base>> {
    let mut base = match (&origin.tree, locked, &origin.foreign_hash) {
        (Some(tree), ..) => {
            let reader = call.store.read()?;
            reader
                .tree(tree)?
                .into_iter()
                .map(|(path, item)| reader.kept(&item.hash).map(|bytes| (path, (item, bytes))))
                .collect::<Result<Base>>()?
        }
        (None, Some(locked), _) => match delivered::read_at(locked, &origin.folder)? {
            Some(blobs) => base_of(blobs),
            None => return Ok(None),
        },
        (None, None, Some(hash)) if foreign_hash::like(hash, mine) == *hash => base_of(mine.clone()),
        _ if origin.locked_hash == Some(content_hash(mine)) => base_of(mine.clone()),
        _ => return Ok(None),
    };
    if let Some((item, Some(bytes))) = base.get_mut(SKILL_FILE) {
        let mut file: Blobs = [(SKILL_FILE.to_owned(), Blob::file(bytes.clone(), item.executable))].into();
        if delivered::adapt(&mut file, skill.name()).is_ok() {
            *bytes = file.into_values().flat_map(|blob| blob.bytes).collect();
            *item = Item::file(bytes, item.executable);
        }
    }
    Ok(Some(base))
}

/// The skill keeps its name whatever the source now calls it, since its rules go by that.
fn merged(
    call: &Call<'_>,
    tracked: &Tracked,
    locked: Option<&Fetched>,
    mine: &Blobs,
    mut theirs: Blobs,
) -> Result<(merge::Outcome, Blobs)> {
    delivered::adapt(&mut theirs, tracked.skill.name())?;
    Ok((merge::merge(base(call, tracked, locked, mine)?.as_ref(), mine, &theirs), theirs))
}

pub fn preview(call: &Call<'_>, targets: Targets) -> Result<Updates> {
    let tracked = check::chosen(call, &targets)?;
    let sources = Sources::fetch(call, tracked.iter().map(Tracked::latest))?;
    let needs_locked = |tracked: &&Tracked| {
        tracked.origin.tree.is_none()
            && tracked.origin.commit.is_some()
            && tracked.news(call, &sources).is_ok_and(|news| news.is_some())
    };
    let at_commit = tracked
        .iter()
        .filter(needs_locked)
        .map(|Tracked { origin, .. }| (origin.source.as_str(), origin.commit.as_deref(), origin.folder.as_str()));
    let bases = Sources::fetch(call, at_commit)?;
    let prepare = |tracked: Tracked| {
        let locked =
            tracked.origin.commit.as_deref().and_then(|commit| bases.get(&tracked.origin.source, Some(commit)).ok());
        let news = tracked.news(call, &sources).and_then(|news| {
            news.map(|News { fetched, folder, theirs }| {
                let mine = tracked.skill.blobs()?;
                let shown = (tree_of(&mine), tree_of(&theirs));
                let (outcome, theirs) = merged(call, &tracked, locked.as_deref(), &mine, theirs)?;
                let known = review::findings(&mine);
                let findings: Vec<_> = review::findings(&theirs)
                    .into_iter()
                    .filter(|new| !known.iter().any(|old| old.is_like(new)))
                    .collect();
                Ok((fetched, folder, shown, compare(&mine, &outcome.files), outcome.conflicts, findings))
            })
            .transpose()
        });
        let check = tracked.check(&news);
        let mut update = SkillUpdate {
            standing: Standing::new(&tracked, check.clone()),
            changes: Vec::new(),
            conflicts: Vec::new(),
            findings: Vec::new(),
        };
        let pending = news.ok().flatten().map(|(fetched, folder, shown, changes, conflicts, findings)| {
            (update.changes, update.conflicts, update.findings) = (changes, conflicts, findings);
            Pending {
                tracked,
                fetched,
                folder,
                locked,
                shown,
                has_high_finding: update.findings.iter().any(|finding| finding.severity == Severity::High),
            }
        });
        ((update.standing.id.clone(), check), (update, pending))
    };
    let (checks, (skills, pending)): (Vec<_>, (Vec<_>, Vec<_>)) = tracked.into_par_iter().map(prepare).unzip();
    check::remember(call, &*call.stored()?, &checks);
    Ok(Updates { id: call.update_previews.hold(Prepared(pending.into_iter().flatten().collect())).0, skills })
}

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

fn settle(call: &Call<'_>, pending: &Pending, decision: &Decision) -> Result<Settled> {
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

fn plan_update(call: &Call<'_>, plan: &mut Plan<'_>, pending: &Pending, settled: &Settled) -> Result<(Kept, Origin)> {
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
