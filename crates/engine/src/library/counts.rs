//! Counting tokens ahead of need, so that no list waits for it.

use std::sync::Arc;

use rayon::prelude::*;

use super::{Library, Located, Root, Source};
use crate::{Engine, scan::Scan};

impl Engine {
    /// Returns whether there was anything to count.
    fn count(&self, skills: impl Iterator<Item = Located>, count: impl Fn(&Located) -> u32 + Sync) -> bool {
        let skills: Vec<Located> = skills.collect();
        skills.par_iter().with_min_len(16).for_each(|skill| {
            count(skill);
        });
        for same_root in skills.chunk_by(|a, b| Arc::ptr_eq(&a.root, &b.root)) {
            self.mark_unsaved(&same_root[0].root.path);
        }
        !skills.is_empty()
    }

    pub(crate) fn count_lines_of(&self, library: &Library) -> bool {
        let uncounted = library.skills.iter().filter(|skill| skill.entry.line_tokens.get().is_none());
        self.count(uncounted.map(|skill| skill.located.clone()), Located::line_tokens)
    }

    /// Everything that this process has looked at, in no particular situation.
    fn everything_seen(&self) -> Vec<Located> {
        let provided = self.provided.lock().values().map(|scan| (Default::default(), scan.clone())).collect::<Vec<_>>();
        let scans = self.scanned_roots().into_iter().map(|path| (path.clone(), self.scan(&path))).chain(provided);
        let locate = |(path, scan): (_, Arc<Scan>)| {
            let root = Arc::new(Root { path, source: Source::Custom, provider: String::new() });
            let loaded = scan.entries.iter().filter(|entry| entry.header().is_some());
            loaded.map(|entry| Located { root: root.clone(), entry: entry.clone() }).collect::<Vec<_>>()
        };
        scans.flat_map(locate).collect()
    }

    pub(crate) fn count_catalog_lines(&self) {
        let uncounted = self.everything_seen().into_iter().filter(|skill| skill.entry.line_tokens.get().is_none());
        if self.count(uncounted, Located::line_tokens) {
            self.library_changed(false);
        }
    }

    /// On one thread: nobody waits for these, and DSH needs the other cores.
    pub(crate) fn count_bodies(&self) {
        let mut uncounted = self.everything_seen();
        uncounted.retain(|skill| skill.entry.body_tokens.get().is_none());
        for skill in &uncounted {
            skill.body_tokens();
            self.mark_unsaved(&skill.root.path);
        }
        if !uncounted.is_empty() {
            self.library_changed(false);
        }
    }
}
