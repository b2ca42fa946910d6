//! How a checkout differs from its lock.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde::Serialize;
use skillhelm_message::{Result, Text, text};
use ts_rs::TS;

use super::lock::{ProjectLock, content_hash};
use crate::{
    Call, InContext,
    files::{
        content::{nodes_in, read_nodes},
        placement::project_root,
    },
};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Drift {
    Missing,
    /// As an earlier lock had it, unedited.
    Outdated,
    /// Neither what the lock says nor what was installed: somebody's work, which `sync` leaves.
    Edited,
    /// Installed by an earlier lock, unedited, and in this one no longer.
    Dropped,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Difference {
    pub name: String,
    pub status: Drift,
    pub description: Text,
    pub source: String,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct SyncStatus {
    pub project: PathBuf,
    pub has_lock: bool,
    pub locked: usize,
    pub differences: Vec<Difference>,
    /// The `skills` command's project lock is there, and ours is not.
    pub can_adopt: bool,
}

/// The hash of a real folder. A link or a file in its place has none that any lock could hold.
fn hash_at(folder: &Path) -> Option<String> {
    let found = folder.symlink_metadata().ok()?;
    Some(
        found
            .is_dir()
            .then(|| nodes_in(folder).and_then(read_nodes).ok())
            .flatten()
            .map(|blobs| content_hash(&blobs))
            .unwrap_or_default(),
    )
}

pub(super) fn differences(call: &Call<'_>, lock: &ProjectLock, root: &Path) -> Result<Vec<Difference>> {
    let stored = call.stored()?;
    let installed_hash = |name: &str| stored.origins.get(&*root.join(name).to_string_lossy())?.locked_hash.as_ref();
    let difference = |name: &str, status, source: &str| Difference {
        name: name.to_owned(),
        status,
        source: source.to_owned(),
        description: match status {
            Drift::Missing => text!("in the lock, but not installed", "在锁文件中，但尚未安装"),
            Drift::Outdated => text!("not the locked version", "不是锁定的版本"),
            Drift::Edited => {
                text!("differs from the lock; sync leaves edits alone", "与锁文件不一致；同步不会覆盖本地修改")
            }
            Drift::Dropped => text!("no longer in the lock", "已不在锁文件中"),
        },
    };
    let locked = lock.skills.par_iter().filter_map(|(name, locked)| {
        let status = match hash_at(&root.join(name)) {
            None => Drift::Missing,
            Some(hash) if hash == locked.hash => return None,
            Some(hash) if installed_hash(name) == Some(&hash) => Drift::Outdated,
            Some(_) => Drift::Edited,
        };
        Some(difference(name, status, &locked.source))
    });
    let mut all: Vec<Difference> = locked.collect();
    for (id, origin) in stored.origins.iter().filter(|(id, _)| lock.exists && Path::new(id).parent() == Some(root)) {
        let name = Path::new(id).file_name().unwrap_or_default().to_string_lossy();
        if !lock.skills.contains_key(&*name)
            && origin.locked_hash.is_some()
            && hash_at(Path::new(id)) == origin.locked_hash
        {
            all.push(difference(&name, Drift::Dropped, &origin.source));
        }
    }
    all.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(all)
}

/// Uses no network and changes nothing.
pub fn status(call: &Call<'_>, InContext { context }: InContext) -> Result<SyncStatus> {
    let project = call.project(&call.situation(&context)?)?;
    let lock = ProjectLock::load(&project)?;
    Ok(SyncStatus {
        has_lock: lock.exists,
        locked: lock.skills.len(),
        differences: if lock.exists { differences(call, &lock, &project_root(&project)?)? } else { Vec::new() },
        can_adopt: !lock.exists && project.join(super::adopt::FOREIGN_LOCK).is_file(),
        project,
    })
}
