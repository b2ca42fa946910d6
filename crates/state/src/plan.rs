//! An operation that changes files: planned, journalled, applied and logged.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

use rayon::prelude::*;
use serde::Serialize;
use skillhelm_fs::{Lock, exists, missing_ancestors, sync, walk};
use skillhelm_message::{Class, Error, Result, text};
use ts_rs::TS;

use crate::{
    Heading, Store, Writer,
    content::Pack,
    journal::{Journal, Move, Moves, fingerprint, remove_empty},
};

const OUT: usize = 0;
const ACROSS: usize = 1;
const IN: usize = 2;

/// What an operation does at one place outside the state folder.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct FileChange {
    #[ts(type = "'add' | 'replace' | 'remove'")]
    pub action: &'static str,
    pub path: PathBuf,
}

/// Holds the lock on all file operations, so what its owner sees on disk no other operation changes.
/// Dropped uncommitted, it leaves no trace.
pub struct Plan<'a> {
    pub(crate) store: &'a Store,
    pub(crate) moves: Moves,
    pub(crate) prune: Vec<PathBuf>,
    pub(crate) pack: Pack,
    key: String,
    journal: Journal,
    _lock: Lock,
}

impl Store {
    pub fn plan(&self) -> Result<Plan<'_>> {
        // A damaged or too new state must refuse before any file moves.
        self.connect_to_write()?;
        let lock = self.lock_files()?;
        let key = crate::unique_key();
        let plan = Plan {
            store: self,
            moves: Moves::default(),
            prune: Vec::new(),
            pack: Pack::new(self, &key),
            journal: Journal::start(self, &key)?,
            key,
            _lock: lock,
        };
        fs_err::create_dir_all(self.slots(&plan.key))?;
        Ok(plan)
    }
}

impl Plan<'_> {
    fn add(&mut self, wave: usize, from: &Path, to: &Path) {
        self.moves.waves[wave].push(Move { from: from.to_owned(), to: to.to_owned(), fingerprint: None });
    }

    fn slot(&self, path: &Path) -> PathBuf {
        let number: usize = self.moves.waves.iter().map(Vec::len).sum();
        let name: String = path.file_name().unwrap_or_default().to_string_lossy().chars().take(48).collect();
        self.store.slots(&self.key).join(format!("{number}-{name}"))
    }

    /// Takes away what is at `path`, keeping it for undo.
    pub fn displace(&mut self, path: &Path) {
        self.add(OUT, path, &self.slot(path));
    }

    /// Moves something into or out of the trash, or between two places that people see.
    pub fn relocate(&mut self, from: &Path, to: &Path) {
        let is_kept = |path: &Path| path.starts_with(self.store.folder());
        self.add(
            if is_kept(to) {
                OUT
            } else if is_kept(from) {
                IN
            } else {
                ACROSS
            },
            from,
            to,
        );
    }

    /// Returns where to stage the file, folder or link that is to appear at `path`, which must be free by then.
    pub fn stage(&mut self, path: &Path) -> PathBuf {
        let slot = self.slot(path);
        self.add(IN, &slot, path);
        slot
    }

    /// Writes a file, keeping the permissions of one that it replaces.
    pub fn write(&mut self, path: &Path, bytes: &[u8], executable: Option<bool>) -> Result<()> {
        let old = path.symlink_metadata().ok();
        if old.is_some() {
            self.displace(path);
        }
        let slot = self.stage(path);
        match old.filter(|old| old.is_file() && executable.is_none_or(|bit| bit == skillhelm_fs::is_executable(old))) {
            Some(old) => skillhelm_fs::write_like(&slot, bytes, old.permissions())?,
            None => skillhelm_fs::write_new(&slot, bytes, executable.unwrap_or_default())?,
        }
        Ok(())
    }

    pub fn link(&mut self, path: &Path, text: &Path) -> Result<()> {
        Ok(skillhelm_fs::make_link(text, &self.stage(path))?)
    }

    /// Removes a folder afterwards if it is empty.
    pub fn prune(&mut self, folder: &Path) {
        self.prune.push(folder.to_owned());
    }

    /// Marks the operation as a change inside `folder`, which cannot be undone once that is gone.
    pub fn inside(&mut self, folder: &Path) {
        self.moves.requires.insert(folder.to_owned());
    }

    pub fn changes(&self) -> Vec<FileChange> {
        let is_seen = |path: &&PathBuf| !path.starts_with(self.store.folder());
        let left = || self.moves.all().map(|step| &step.from).filter(is_seen);
        let filled = || self.moves.all().map(|step| &step.to).filter(is_seen);
        let (left_set, filled_set): (HashSet<_>, HashSet<_>) = (left().collect(), filled().collect());
        let removals = left().filter(|path| !filled_set.contains(path)).map(|path| ("remove", path));
        let arrivals = filled().map(|path| (if left_set.contains(path) { "replace" } else { "add" }, path));
        removals.chain(arrivals).map(|(action, path)| FileChange { action, path: path.clone() }).collect()
    }

    /// Fails unless, wave by wave, every move has something to move and a free place to put it.
    pub fn check(&self) -> Result<()> {
        let (mut left, mut filled) = (HashSet::new(), HashSet::new());
        for wave in &self.moves.waves {
            for Move { from, to, .. } in wave {
                let is_free = !exists(to) || to.ancestors().any(|place| left.contains(place));
                if !is_free || !filled.insert(to) {
                    let path = to.display();
                    return Err(in_the_way(text!("Something else is at {path}.", "{path} 已被其他内容占用。")));
                }
                if !exists(from) {
                    let path = from.display();
                    return Err(in_the_way(text!("{path} is no longer there.", "{path} 已不存在。")));
                }
            }
            left.extend(wave.iter().map(|step| step.from.as_path()));
        }
        Ok(())
    }

    /// Moves the files, lets `record` change facts, and logs both as one operation; or does none of it.
    pub fn commit(
        mut self,
        heading: &Heading,
        record: impl FnOnce(&mut Writer<'_>) -> Result<()>,
    ) -> Result<Option<i64>> {
        self.check()?;
        self.prepare()?;
        for wave in &self.moves.waves {
            wave.iter()
                .filter_map(|step| step.to.parent())
                .collect::<HashSet<_>>()
                .into_iter()
                .try_for_each(fs_err::create_dir_all)?;
            self.journal.apply(wave)?;
        }
        sync(&self.moves.parents())?;
        let mut writer = self.store.write()?;
        self.pack.register(&writer)?;
        record(&mut writer)?;
        let id = writer.log(heading, &self.key, &self.moves)?;
        fail::fail_point!("logged");
        self.prune.insert(0, self.store.slots(&self.key));
        remove_empty(&self.prune);
        Ok(id)
    }

    /// Makes the staged content and the list of moves durable.
    fn prepare(&mut self) -> Result<()> {
        let state = self.store.folder();
        let arrivals: Vec<_> =
            self.moves.waves.iter_mut().flatten().filter(|step| !step.to.starts_with(state)).collect();
        arrivals
            .into_par_iter()
            .try_for_each(|step| fingerprint(&step.from).map(|print| step.fingerprint = Some(print)))?;
        let mut known = HashSet::new();
        let missing = self.moves.all().flat_map(|step| missing_ancestors(&step.to));
        self.moves.made = missing.filter(|folder| known.insert(folder.clone())).collect();
        self.journal.record(&self.moves)?;
        let slots = self.store.slots(&self.key);
        let mut staged: Vec<PathBuf> = walk(&slots, &[]).map(|node| Ok(node?.path)).collect::<Result<_>>()?;
        staged.extend(self.pack.close()?);
        staged.push(state.to_owned());
        Ok(sync(&staged)?)
    }
}

impl Drop for Plan<'_> {
    fn drop(&mut self) {
        // If this fails too, the journal stays for the next start.
        self.store.settle().ok();
    }
}

fn in_the_way(message: skillhelm_message::Text) -> Error {
    Class::Conflict.error("in-the-way", message)
}
