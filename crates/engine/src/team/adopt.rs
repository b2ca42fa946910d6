//! Taking over the `skills` command's project lock, which names sources but no commits.

use serde::Serialize;
use skillhelm_format::SkillName;
use skillhelm_message::{Class, Result, Text, text};
use skillhelm_source::Fetched;
use ts_rs::TS;

use super::lock::{Locked, ProjectLock, content_hash};
use crate::{
    Call, InContext, Outcome,
    install::{delivered, foreign_hash, origin::Origin, sources::Sources},
};

pub(super) const FOREIGN_LOCK: &str = "skills-lock.json";

#[derive(Debug, Serialize, TS)]
pub struct Adopted {
    #[serde(flatten)]
    pub outcome: Outcome,
    /// Entries that could not be locked; the notes say why.
    pub failed: Vec<String>,
}

/// The entry at its source's present commit, and whether that is still the content that the old lock had.
fn lock_entry(fetched: &Fetched, name: &str, origin: &Origin) -> Result<(Origin, bool)> {
    let (folder, mut blobs) = origin.read_in(fetched, name)?;
    let is_same = origin.foreign_hash.as_ref().is_none_or(|hash| foreign_hash::like(hash, &blobs) == *hash);
    delivered::adapt(&mut blobs, name)?;
    Ok((
        Origin { folder, commit: fetched.commit.clone(), locked_hash: Some(content_hash(&blobs)), ..origin.clone() },
        is_same,
    ))
}

/// Writes our lock. The other lock and the skills' folders are left as they are.
pub fn adopt(call: &Call<'_>, InContext { context }: InContext) -> Result<Adopted> {
    call.refuse_model_shell(None)?;
    let project = call.project(&call.situation(&context)?)?;
    let foreign = crate::outside_file::read_json(&project.join(FOREIGN_LOCK))?;
    let entries = foreign["skills"].as_object().ok_or_else(|| super::sync::no_lock(&project, FOREIGN_LOCK))?;
    let origin = |entry| {
        let mut origin = Origin::from_skills_lock(entry, "computedHash")?;
        if origin.source.starts_with('.') {
            origin.source =
                skillhelm_fs::real_path_of_missing(&project.join(&origin.source)).to_string_lossy().into_owned();
        }
        Some(origin)
    };
    let origins: Vec<(&String, Option<Origin>)> = entries.iter().map(|(name, entry)| (name, origin(entry))).collect();
    let known = origins.iter().filter_map(|(_, origin)| origin.as_ref());
    let sources = Sources::fetch(
        call,
        known.map(|origin| (origin.source.as_str(), origin.reference.as_deref(), origin.folder.as_str())),
    )?;

    let mut plan = call.store.plan()?;
    let mut lock = ProjectLock::load(&project)?;
    let (mut adopted, mut failed, mut notes) = (Vec::new(), Vec::new(), Vec::new());
    for (written, origin) in &origins {
        let unsupported = || {
            Class::Invalid.error("invalid-address", text!("Its kind of source is not supported.", "不支持此类来源。"))
        };
        let locked =
            SkillName::suggest(written).zip(origin.as_ref()).ok_or_else(unsupported).and_then(|(name, origin)| {
                let fetched = sources.get(&origin.source, origin.reference.as_deref())?;
                Ok((lock_entry(&fetched, name.as_str(), origin)?, name.to_string()))
            });
        match locked {
            Ok((_, name)) if lock.skills.contains_key(&name) => {}
            Ok(((origin, is_same), name)) => {
                if !is_same {
                    notes.push(text!(
                        "{name} has changed at its source, and is locked as it is there now.",
                        "{name} 在来源处已有变化，已按其当前内容锁定。"
                    ));
                }
                lock.skills.insert(name.clone(), Locked::of(&origin, &project));
                adopted.push(name);
            }
            Err(error) => {
                notes.push(text!("{written}: <>", "{written}：<>").with(&error.message));
                failed.push((*written).clone());
            }
        }
    }
    lock.plan_save(&mut plan)?;
    let summary = text!("Locked <> from {FOREIGN_LOCK}", "已从 {FOREIGN_LOCK} 锁定 <>").with(&Text::skills(&adopted));
    Ok(Adopted { outcome: call.commit_files(plan, "sync", summary, |_| Ok(()))?.noting(notes), failed })
}
