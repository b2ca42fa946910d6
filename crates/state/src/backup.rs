//! The last good copy of the state file.

use std::{path::PathBuf, sync::atomic::Ordering, time::Duration};

use skillhelm_fs::{exists, transfer};
use skillhelm_message::Result;

use crate::{Store, database::Sql};

/// A state file up to this size is copied after every change, and a larger one at most this often.
const QUICK_TO_COPY: u64 = 1 << 20;
const LARGE_COPY_INTERVAL: Duration = Duration::from_secs(600);

impl Store {
    fn copy_file(&self) -> PathBuf {
        self.folder.join("state.last-good.db")
    }

    pub fn back_up_if_due(&self) -> Result<()> {
        let Ok(state) = self.database_file().metadata() else { return Ok(()) };
        let is_due = match self.copy_file().metadata().and_then(|copy| copy.modified()) {
            Ok(copied) if copied > state.modified()? => false,
            Ok(copied) => state.len() <= QUICK_TO_COPY || copied.elapsed().is_ok_and(|age| age > LARGE_COPY_INTERVAL),
            Err(_) => true,
        };
        if is_due { self.back_up() } else { Ok(()) }
    }

    /// Copying reads every row, so a damaged file fails here and the good copy stays.
    pub(crate) fn back_up(&self) -> Result<()> {
        let copy = tempfile::NamedTempFile::new_in(&self.folder)?.into_temp_path();
        self.connect()?.execute("VACUUM INTO ?", [copy.to_string_lossy()]).sql(self)?;
        Ok(copy.persist(self.copy_file()).map_err(|lost| lost.error)?)
    }

    pub fn verify(&self) -> Result<()> {
        self.check(&self.connect()?)
    }

    pub fn has_good_copy(&self) -> bool {
        exists(&self.copy_file()) && self.open(&self.copy_file()).and_then(|copy| self.check(&copy)).is_ok()
    }

    /// Sets a damaged state file aside, under the returned name, and puts the last good copy in its place.
    pub fn restore_good_copy(&self) -> Result<PathBuf> {
        let aside = self.folder.join(format!("state.damaged-{}.db", crate::unique_key()));
        let copy = fs_err::read(self.copy_file())?;
        fs_err::copy(self.database_file(), &aside)?;
        let hot_journal = self.folder.join("state.db-journal");
        if exists(&hot_journal) {
            transfer(&[(&hot_journal, &aside.with_extension("db-journal"))])?;
        }
        skillhelm_fs::replace_own_file(&self.database_file(), &copy)?;
        self.is_checked.store(false, Ordering::Relaxed);
        self.write()?.finish(true)?;
        Ok(aside)
    }
}
