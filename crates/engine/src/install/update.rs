//! Working out updates, so that the user's edits survive them.

use std::sync::Arc;

use rayon::prelude::*;
use serde::Serialize;
use skillhelm_format::SKILL_FILE;
use skillhelm_message::Result;
use skillhelm_review::Finding;
use skillhelm_source::Fetched;
use skillhelm_state::{Item, Tree};
use ts_rs::TS;

use super::{
    check::{self, News, Standing, Tracked},
    delivered, foreign_hash,
    merge::{self, Base, Conflict},
    sources::Sources,
};
use crate::{
    Call,
    files::{
        changes::{FileDiff, compare},
        content::{Blob, Blobs, tree_of},
    },
    library::targets::Targets,
    review,
    team::lock::content_hash,
};

/// One skill's update, as it was shown. The files are read again to apply it, so a long list takes little memory.
pub(super) struct Update {
    pub tracked: Tracked,
    pub fetched: Arc<Fetched>,
    pub folder: String,
    /// Where the base is, for a project's skill that another machine installed.
    pub locked: Option<Arc<Fetched>>,
    pub shown: (Tree, Tree),
    pub has_high_finding: bool,
}

pub(crate) struct Prepared(pub(super) Vec<Update>);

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
pub(super) fn merged(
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
            Update {
                tracked,
                fetched,
                folder,
                locked,
                shown,
                has_high_finding: update.findings.iter().any(|finding| finding.is_high()),
            }
        });
        ((update.standing.id.clone(), check), (update, pending))
    };
    let (checks, (skills, pending)): (Vec<_>, (Vec<_>, Vec<_>)) = tracked.into_par_iter().map(prepare).unzip();
    check::remember(call, &*call.stored()?, &checks);
    Ok(Updates { id: call.update_previews.hold(Prepared(pending.into_iter().flatten().collect())).0, skills })
}
