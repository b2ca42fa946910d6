//! Which skills get used, from DSH's own session logs.

mod log;
pub mod report;

use std::{
    collections::{HashMap, HashSet},
    path::{Path, PathBuf},
    sync::Arc,
};

use log::Digest;
use parking_lot::Mutex;
use rayon::prelude::*;
use skillhelm_fs::Stamp;

use crate::Engine;

const CACHE: &str = "usage";
pub(crate) const DAY_MS: i64 = 24 * 3600 * 1000;
/// How far back "most used" looks when a budget chooses.
const BUDGET_DAYS: i64 = 90;

/// By the log's path.
type Digests = HashMap<String, ([u64; 4], Arc<Digest>)>;

#[derive(Default)]
pub(crate) struct Logs {
    latest: Mutex<Option<Arc<Digests>>>,
    reading: Mutex<()>,
}

/// A session's log in its newest format; older ones may lie beside it.
fn newest_log(session: &Path) -> Option<(PathBuf, Stamp)> {
    let generation = |entry: std::fs::DirEntry| {
        let name = entry.file_name().into_string().ok()?;
        let stem = name.strip_suffix(".jsonl.zstd").or(name.strip_suffix(".jsonl"))?.strip_prefix("session")?;
        Some((stem.strip_prefix(".v").and_then(|number| number.parse::<u32>().ok()), entry))
    };
    let (_, entry) =
        std::fs::read_dir(session).ok()?.flatten().filter_map(generation).max_by_key(|(format, _)| *format)?;
    Some((entry.path(), Stamp::of(&entry.metadata().ok()?)))
}

impl Engine {
    fn known_logs(&self) -> Arc<Digests> {
        self.logs.latest.lock().get_or_insert_with(|| Arc::new(self.load_cache(CACHE).unwrap_or_default())).clone()
    }

    /// Reads what has been logged since the last time, in any process.
    fn read_logs_now(&self) -> Arc<Digests> {
        let _one_reader = self.logs.reading.lock();
        let folders =
            |folder: &Path| std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
        let find_logs = || -> Vec<(PathBuf, Stamp)> {
            let sessions = folders(&self.environment.dsh_home.join("sessions")).flat_map(|project| folders(&project));
            Vec::from_iter(sessions).par_iter().filter_map(|session| newest_log(session)).collect()
        };
        let (known, logs) = rayon::join(|| self.known_logs(), find_logs);
        let digest = |(path, Stamp(stamp)): (PathBuf, Stamp)| {
            let key = path.to_string_lossy().into_owned();
            let digest = match known.get(&key) {
                Some((same, digest)) if *same == stamp => digest.clone(),
                Some((old, digest)) if old[3] == stamp[3] && old[2] < stamp[2] && digest.can_continue(stamp[2]) => {
                    Arc::new(Digest::clone(digest).continued(&path))
                }
                _ => Arc::new(Digest::default().continued(&path)),
            };
            (key, (stamp, digest))
        };
        let digests: Digests = logs.into_par_iter().map(digest).collect();
        if digests.len() == known.len()
            && digests.iter().all(|(key, (stamp, _))| known.get(key).is_some_and(|old| old.0 == *stamp))
        {
            return known;
        }
        self.save_cache(CACHE, &digests);
        self.logs.latest.lock().insert(Arc::new(digests)).clone()
    }

    pub(crate) fn read_logs(&self) {
        self.read_logs_now();
    }

    /// How often each skill was loaded lately. A model step may be waiting, so a resident engine reads no log for it.
    pub(crate) fn recent_loads(&self) -> HashMap<String, u32> {
        let digests = if self.is_resident() { self.known_logs() } else { self.read_logs_now() };
        let (since, mut counts) = (skillhelm_state::now() - BUDGET_DAYS * DAY_MS, HashMap::<&str, u32>::new());
        for load in digests.values().flat_map(|(_, digest)| &digest.loads).filter(|load| load.at >= since) {
            *counts.entry(&load.name).or_default() += 1;
        }
        counts.into_iter().map(|(name, count)| (name.to_owned(), count)).collect()
    }

    pub(crate) fn sessions_with_turns(&self) -> HashSet<String> {
        self.read_logs_now()
            .values()
            .filter(|(_, digest)| digest.has_turn)
            .map(|(_, digest)| digest.session.clone())
            .collect()
    }
}
