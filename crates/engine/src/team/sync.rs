//! Making a checkout match its lock. The lock itself is never rewritten here.

use std::path::Path;

use serde::{Deserialize, Serialize};
use skillhelm_message::{Class, Result, Text, text};
use skillhelm_review::Severity;
use ts_rs::TS;

use super::{
    lock::{LOCK_FILE, ProjectLock, content_hash},
    status::{Difference, Drift, SyncStatus, differences, status},
};
use crate::{
    Call, Context, InContext, Outcome,
    files::{
        content::{Blobs, tree_of, write_all},
        placement::project_root,
        trash::{Trashed, Trashing},
    },
    install::{delivered, needs_consent, origin::Origin, sources::Sources},
    review::{self, SkillFinding},
};

#[derive(Debug, Default, Deserialize, TS)]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
pub struct Sync {
    pub context: Context,
    /// The skills whose high findings the user has confirmed.
    pub accept_risk: Vec<String>,
}

#[derive(Debug, Serialize, TS)]
pub struct Synced {
    #[serde(flatten)]
    pub outcome: Outcome,
    pub differences: Vec<Difference>,
    /// Warnings and high findings in what is fetched.
    pub findings: Vec<SkillFinding>,
    /// Skills that still differ; the notes say why.
    pub failed: Vec<String>,
}

pub(super) fn no_lock(project: &Path, file: &str) -> skillhelm_message::Error {
    let project = project.display();
    Class::NotFound.error("no-lock", text!("{project} has no {file}.", "{project} 中没有 {file}。"))
}

/// The locked content as delivered and as installed, provided that it is what the lock says.
fn fetch_locked(sources: &Sources, name: &str, origin: &Origin) -> Result<(Blobs, Blobs)> {
    let fetched = sources.get(&origin.source, origin.commit.as_deref().or(origin.reference.as_deref()))?;
    let mismatch = || {
        Class::Conflict.error(
            "hash-mismatch",
            text!("Its source does not hold the content that the lock names.", "来源中的内容与锁文件记录的不一致。"),
        )
    };
    let delivered = delivered::read_at(&fetched, &origin.folder)?.ok_or_else(mismatch)?;
    let mut installed = delivered.clone();
    delivered::adapt(&mut installed, name)?;
    if Some(content_hash(&installed)) == origin.locked_hash { Ok((delivered, installed)) } else { Err(mismatch()) }
}

pub fn sync(call: &Call<'_>, Sync { context, accept_risk }: Sync) -> Result<Synced> {
    let SyncStatus { project, has_lock, differences: before, .. } = status(call, InContext { context })?;
    if !has_lock {
        return Err(no_lock(&project, LOCK_FILE).hint(text!(
            "`skillhelm add --project` starts one, and `skillhelm sync --adopt` takes over a skills-lock.json.",
            "`skillhelm add --project` 会创建锁文件；`skillhelm sync --adopt` 可接管 skills-lock.json。"
        )));
    }
    let mut synced =
        Synced { outcome: Outcome::unchanged(), differences: before, findings: Vec::new(), failed: Vec::new() };
    if synced.differences.is_empty() {
        return Ok(synced);
    }
    call.refuse_model_shell(Some("skills_manager_import"))?;
    let (lock, root) = (ProjectLock::load(&project)?, project_root(&project)?);
    let wanted =
        synced.differences.iter().filter(|difference| matches!(difference.status, Drift::Missing | Drift::Outdated));
    let origins: std::collections::HashMap<&String, Origin> = wanted
        .filter_map(|difference| lock.skills.get_key_value(&difference.name))
        .map(|(name, locked)| (name, locked.origin(&project, None)))
        .collect();
    let sources = Sources::fetch(
        call,
        origins.values().map(|origin| {
            (origin.source.as_str(), origin.commit.as_deref().or(origin.reference.as_deref()), origin.folder.as_str())
        }),
    )?;

    let mut plan = call.store.plan()?;
    let (mut trashing, mut records, mut notes, mut done) = (Trashing::default(), Vec::new(), Vec::new(), Vec::new());
    // The download took time, so the folders are looked at again.
    for Difference { name, status, description, .. } in differences(call, &lock, &root)? {
        let path = root.join(&name);
        let content = match (status, origins.get(&name)) {
            (Drift::Dropped, _) => {
                trashing.add(call, &mut plan, Trashed { name: name.clone(), from: path, ..Trashed::default() });
                done.push(name);
                continue;
            }
            (Drift::Missing | Drift::Outdated, Some(origin)) => {
                fetch_locked(&sources, &name, origin).map(|content| (origin, content))
            }
            _ => Err(Class::Conflict.error("edited", description)),
        };
        let consented = content.and_then(|(origin, (delivered, installed))| {
            let findings: Vec<_> =
                review::findings(&installed).into_iter().filter(|finding| finding.severity > Severity::Info).collect();
            let is_refused =
                findings.iter().any(|finding| finding.is_high()) && !accept_risk.contains(&name) && !call.dry_run;
            synced.findings.extend(review::of_skill(&name, findings));
            if is_refused { Err(needs_consent(&name)) } else { Ok((origin, delivered, installed)) }
        });
        match consented {
            Ok((origin, delivered, installed)) => {
                if status == Drift::Outdated {
                    plan.displace(&path);
                }
                write_all(&plan.stage(&path), &installed)?;
                records.push((
                    path,
                    Origin {
                        tree: Some(delivered::keep_base(&plan, &tree_of(&delivered), &delivered)?),
                        ..origin.clone()
                    },
                ));
                done.push(name);
            }
            Err(error) => {
                notes.push(text!("{name}: <>", "{name}：<>").with(&error.message));
                synced.failed.push(name);
            }
        }
    }
    let summary = text!("Synced <> with the project's lock", "已按项目锁文件同步 <>").with(&Text::skills(&done));
    let outcome = call.commit_files(plan, "sync", summary, |writer| {
        trashing.record(writer)?;
        records.iter().try_for_each(|(path, origin)| writer.set(&path.to_string_lossy(), "", Some(origin)))
    })?;
    Ok(Synced { outcome: outcome.noting(notes), ..synced })
}
