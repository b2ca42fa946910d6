//! What is in each root. A scan reads only the files whose stamps have changed since the last, in any process.

mod entry;

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::SeqCst},
    },
    time::SystemTime,
};

pub(crate) use entry::{Content, Entry, Shape, read_start};
use parking_lot::Mutex;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use skillhelm_format::Problem;

use crate::Engine;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Scan {
    pub exists: bool,
    /// Why the root itself cannot be listed.
    pub fault: Option<Problem>,
    /// In the order of their names' bytes.
    pub entries: Vec<Arc<Entry>>,
}

impl Scan {
    pub fn is_complete(&self) -> bool {
        self.fault.is_none() && !self.entries.iter().any(|entry| matches!(entry.content, Content::Blocking(_)))
    }

    fn of(root: &Path, known: &Self) -> Self {
        let found: Vec<_> = match std::fs::read_dir(root).and_then(Iterator::collect) {
            Ok(found) => found,
            Err(error) if skillhelm_fs::is_absent(&error) => return Self::default(),
            Err(error) => return Self { exists: true, fault: Some(entry::blocking(&error)), entries: Vec::new() },
        };
        let known: FxHashMap<&str, _> = known.entries.iter().map(|entry| (entry.name.as_str(), entry)).collect();
        let now = SystemTime::now();
        let inspected = found.par_iter().with_min_len(64).filter_map(|found: &std::fs::DirEntry| {
            let name = found.file_name().into_string().ok()?;
            let known = known.get(name.as_str()).copied();
            Entry::inspect(found, name, known, now)
        });
        let mut entries: Vec<_> = inspected.collect();
        entries.sort_unstable_by(|a, b| a.name.cmp(&b.name));
        Self { exists: true, fault: None, entries }
    }

    fn is_same(&self, other: &Self) -> bool {
        (self.exists, &self.fault, self.entries.len()) == (other.exists, &other.fault, other.entries.len())
            && self.entries.iter().zip(&other.entries).all(|(a, b)| Arc::ptr_eq(a, b))
    }
}

#[derive(Default)]
struct Slot {
    /// Locked while scanning, so that a second caller joins the scan in flight.
    scan: Mutex<Option<Arc<Scan>>>,
    is_current: AtomicBool,
    is_unsaved: AtomicBool,
}

#[derive(Default)]
pub(crate) struct Scans(Mutex<HashMap<PathBuf, Arc<Slot>>>);

fn cache_name(root: &Path) -> String {
    format!("root-{}", skillhelm_state::hash(root.as_os_str().as_encoded_bytes()))
}

impl Engine {
    /// A root's entries. While the engine watches, this looks at the disk only after a sign of change.
    pub(crate) fn scan(&self, root: &Path) -> Arc<Scan> {
        let slot = self.scans.0.lock().entry(root.to_owned()).or_default().clone();
        let mut latest = slot.scan.lock();
        let is_current = slot.is_current.swap(true, SeqCst);
        if let Some(scan) = latest.as_ref().filter(|_| is_current) {
            return scan.clone();
        }
        if !self.watch_root(root) {
            slot.is_current.store(false, SeqCst);
        }
        let is_first = latest.is_none();
        let known = latest.get_or_insert_with(|| Arc::new(self.load_cache(&cache_name(root)).unwrap_or_default()));
        let scan = Scan::of(root, known);
        if !scan.is_same(known) {
            *known = Arc::new(scan);
            slot.is_unsaved.store(true, SeqCst);
            self.library_changed(is_first);
        } else if is_first {
            self.library_changed(true);
        }
        known.clone()
    }

    /// Makes the next scan of every root look at the disk.
    pub(crate) fn distrust_scans(&self) {
        self.scans.0.lock().values().for_each(|slot| slot.is_current.store(false, SeqCst));
    }

    pub(crate) fn scanned_roots(&self) -> Vec<PathBuf> {
        self.scans.0.lock().keys().cloned().collect()
    }

    pub(crate) fn mark_unsaved(&self, root: &Path) {
        self.scans.0.lock().get(root).inspect(|slot| slot.is_unsaved.store(true, SeqCst));
    }

    pub(crate) fn save_scans(&self) {
        let slots = self.scans.0.lock().clone();
        for (root, slot) in slots {
            let scan = slot.scan.lock().clone();
            if let Some(scan) = scan.filter(|_| slot.is_unsaved.swap(false, SeqCst)) {
                self.save_cache(&cache_name(&root), &scan);
            }
        }
    }

    pub(crate) fn forget_scans(&self) {
        self.scans.0.lock().clear();
    }
}
