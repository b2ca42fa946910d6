//! The moves of an operation, the journal that records how far they got, and rolling them back.
//!
//! The journal is the operation's key, its moves, and then one byte for each wave begun. Rolling a wave back takes
//! its byte off again, which needs no space on a full disk.

use std::{
    collections::BTreeSet,
    io::{self, Write},
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};
use skillhelm_fs::{Kind, Lock, erase, exists, merge_conflicts, transfer, walk};
use skillhelm_message::Result;

use crate::Store;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Move {
    pub from: PathBuf,
    pub to: PathBuf,
    /// Of what moved, when it moved to where people can change it.
    pub fingerprint: Option<String>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Moves {
    /// Out of the way, from one place to another, and into place. Within a wave, no move waits for another.
    pub waves: [Vec<Move>; 3],
    /// Folders made for the moves, outermost first.
    pub made: Vec<PathBuf>,
    /// Folders that must still be there for an undo to make sense.
    pub requires: BTreeSet<PathBuf>,
}

impl Moves {
    pub fn is_empty(&self) -> bool {
        self.waves.iter().all(Vec::is_empty)
    }

    pub fn all(&self) -> impl Iterator<Item = &Move> {
        self.waves.iter().flatten()
    }

    pub fn parents(&self) -> Vec<PathBuf> {
        let ends = self.all().flat_map(|step| [&step.from, &step.to]).chain(&self.made);
        ends.filter_map(|path| path.parent()).collect::<BTreeSet<_>>().into_iter().map(Path::to_owned).collect()
    }
}

/// Equal for equal names, bytes, executable bits and link targets.
pub fn fingerprint(path: &Path) -> io::Result<String> {
    let mut hasher = blake3::Hasher::new();
    for node in walk(path, &[]) {
        let node = node?;
        let description = match &node.kind {
            Kind::File => format!("{} {}", node.metadata.len(), skillhelm_fs::is_executable(&node.metadata)),
            Kind::Link(text) => format!("link {}", text.display()),
            Kind::Folder | Kind::Special => String::new(),
        };
        hasher.update(format!("{}\0{description}\0", node.name).as_bytes());
        if node.kind == Kind::File {
            hasher.update_reader(fs_err::File::open(&node.path)?)?;
        }
    }
    Ok(hasher.finalize().to_hex()[..32].to_owned())
}

pub(crate) fn remove_empty(folders: &[PathBuf]) {
    for folder in folders.iter().rev() {
        std::fs::remove_dir(folder).ok();
    }
}

pub(crate) struct Journal(fs_err::File);

impl Journal {
    pub fn start(store: &Store, key: &str) -> io::Result<Self> {
        let mut journal = Self(fs_err::File::create_new(store.journal_file())?);
        journal.0.write_all(format!("{key}\n").as_bytes())?;
        Ok(journal)
    }

    pub fn record(&mut self, moves: &Moves) -> Result<()> {
        Ok(self.0.write_all((serde_json::to_string(moves)? + "\n").as_bytes())?)
    }

    /// Waves are numbered by position, so an empty one has its byte too.
    pub fn apply(&mut self, wave: &[Move]) -> io::Result<()> {
        self.0.write_all(b"+")?;
        if !wave.is_empty() {
            self.0.sync_data()?;
            transfer(&wave.iter().map(|step| (step.from.as_path(), step.to.as_path())).collect::<Vec<_>>())?;
        }
        Ok(())
    }
}

impl Store {
    pub(crate) fn journal_file(&self) -> PathBuf {
        self.folder.join("journal")
    }

    /// Where an operation stages what is new and keeps what it displaced.
    pub(crate) fn slots(&self, key: &str) -> PathBuf {
        self.folder.join("operations").join(key)
    }

    /// Waits until no other operation changes files, and settles one that was interrupted.
    pub(crate) fn lock_files(&self) -> Result<Lock> {
        fs_err::create_dir_all(&self.folder)?;
        let lock = Lock::wait(&self.folder.join("lock"))?;
        self.settle()?;
        Ok(lock)
    }

    /// Settles an operation whose process died. Returns whether there was one.
    pub fn recover(&self) -> Result<bool> {
        if !exists(&self.journal_file()) {
            return Ok(false);
        }
        let Some(_lock) = Lock::attempt(&self.folder.join("lock"))? else { return Ok(false) };
        self.settle().map(|()| true)
    }

    /// Folders of files that recovery could not put back, or that somebody changed after a crash.
    pub fn rescued(&self) -> Vec<PathBuf> {
        let entries = std::fs::read_dir(self.folder.join("rescued"));
        entries.into_iter().flatten().flatten().map(|entry| entry.path()).collect()
    }

    /// With the lock held: an operation in the log is finished, and any other is rolled back.
    pub(crate) fn settle(&self) -> Result<()> {
        let journal = match fs_err::read(self.journal_file()) {
            Ok(bytes) => String::from_utf8_lossy(&bytes).into_owned(),
            Err(error) if skillhelm_fs::is_absent(&error) => return Ok(()),
            Err(error) => return Err(error.into()),
        };
        if let Some((key, rest)) = journal.split_once('\n').filter(|(key, _)| !key.is_empty())
            && self.read()?.value::<i64>("SELECT id FROM operation WHERE key = ?", [key])?.is_none()
        {
            let is_clean = match rest.split_once('\n') {
                Some((moves, begun)) => self.roll_back(key, &serde_json::from_str(moves)?, begun.len())?,
                None => true,
            };
            if is_clean {
                erase(&self.slots(key))?;
            } else if exists(&self.slots(key)) {
                fs_err::create_dir_all(self.folder.join("rescued"))?;
                transfer(&[(&self.slots(key), &self.folder.join("rescued").join(key))])?;
            }
            erase(&self.pack_file(key))?;
        }
        Ok(erase(&self.journal_file())?)
    }

    /// Returns whether the operation's slots now hold nothing but what it staged.
    fn roll_back(&self, key: &str, moves: &Moves, begun: usize) -> Result<bool> {
        let journal = fs_err::File::options().write(true).open(self.journal_file())?;
        for wave in moves.waves.iter().take(begun).rev() {
            let mut back = Vec::new();
            for step in wave.iter().filter(|step| exists(&step.to)) {
                // Whatever somebody has put in either place since is not ours to move.
                if !exists(&step.from) || !merge_conflicts(&step.to, &step.from)? {
                    back.push((step.to.as_path(), step.from.as_path()));
                }
            }
            transfer(&back)?;
            journal.set_len(journal.metadata()?.len() - 1)?;
        }
        remove_empty(&moves.made);
        let slots = self.slots(key);
        Ok(moves.all().all(|step| {
            let is_stranded = step.to.starts_with(&slots) && exists(&step.to);
            let was_edited =
                step.from.starts_with(&slots) && exists(&step.from) && fingerprint(&step.from).ok() != step.fingerprint;
            !is_stranded && !was_edited
        }))
    }
}
