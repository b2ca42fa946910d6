//! Everything that Skillhelm stores, and the one way to change anything: an operation.
//!
//! A *fact* is a setting that operations change and undo restores. A *note* is something merely remembered.
//! Files change by moves, so undo and recovery are the same moves in reverse.

mod backup;
mod content;
mod database;
mod erase;
mod journal;
mod log;
mod plan;
mod records;
mod undo;

use std::{
    path::{Path, PathBuf},
    sync::atomic::AtomicBool,
};

pub use content::{Item, Tree, hash};
pub use journal::fingerprint;
pub use log::{Actor, Heading, Operation};
pub use plan::{FileChange, Plan};
pub use records::{Fact, Note, Reader, Writer};

/// The state folder. Any number of threads and processes may use one at once.
pub struct Store {
    folder: PathBuf,
    is_checked: AtomicBool,
}

impl Store {
    /// Touches nothing: the folder is made by the first write.
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, is_checked: AtomicBool::new(false) }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn database_file(&self) -> PathBuf {
        self.folder.join("state.db")
    }

    pub fn trash_folder(&self) -> PathBuf {
        self.folder.join("trash")
    }
}

/// A name that sorts by time, reads as a date, and does not repeat.
pub fn unique_key() -> String {
    format!("{}-{:08x}", jiff::Timestamp::now().strftime("%Y%m%d-%H%M%S"), fastrand::u32(..))
}

/// Milliseconds since the epoch.
pub fn now() -> i64 {
    jiff::Timestamp::now().as_millisecond()
}
