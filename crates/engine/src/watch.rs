//! The engine as a resident process: noticing changes, telling the adapter, and doing what can wait.
//!
//! Only the state folder and each root are watched. DSH already watches inside every skill, at two watches apiece,
//! and the adapter passes on what it sees.

use std::{
    path::Path,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::SeqCst},
        mpsc,
    },
    time::Duration,
};

use notify::{EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};
use parking_lot::Mutex;
use serde::Serialize;
use ts_rs::TS;

use crate::Engine;

/// Long enough to gather the events of one save, short enough to feel immediate.
const SETTLE: Duration = Duration::from_millis(30);
/// Lets the page ask for what it needs before the disk and the processor are taken for other things.
const REST: Duration = Duration::from_millis(250);

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, TS)]
pub struct Change {
    /// The gate's tables may be out of date.
    pub policy: bool,
    /// Skillhelm itself changed skill files, which DSH's watcher would take a while to see.
    pub files: bool,
}

pub(crate) struct Watch {
    watcher: Mutex<Option<RecommendedWatcher>>,
    wake: mpsc::Sender<()>,
    listener: Box<dyn Fn(Change) + Send + Sync>,
    announced_revision: Mutex<Option<i64>>,
    own_files_changed: AtomicBool,
    library_changed: AtomicBool,
}

impl Engine {
    /// Starts watching, and calls `listener` after every change by this or any other process.
    pub fn watch(self: &Arc<Self>, listener: impl Fn(Change) + Send + Sync + 'static) {
        let (wake, woken) = mpsc::channel();
        let (engine, waker) = (Arc::downgrade(self), wake.clone());
        let on_event = move |event: notify::Result<notify::Event>| {
            let Some(engine) = engine.upgrade() else { return };
            let paths = event.map(|event| event.paths).unwrap_or_default();
            let roots = engine.scanned_roots();
            let touches_root = |path: &Path| roots.iter().any(|root| root.starts_with(path) || path.starts_with(root));
            if paths.is_empty() || paths.iter().any(|path| touches_root(path)) {
                engine.distrust_scans();
            } else if !paths.contains(&engine.store.database_file()) {
                return;
            }
            waker.send(()).ok();
        };
        let config = notify::Config::default().with_event_kinds(EventKindMask::CORE);
        let watcher = RecommendedWatcher::new(on_event, config).ok();
        self.watch.get_or_init(|| Watch {
            watcher: Mutex::new(watcher),
            wake,
            listener: Box::new(listener),
            announced_revision: Mutex::new(self.revision()),
            own_files_changed: AtomicBool::new(false),
            library_changed: AtomicBool::new(false),
        });
        fs_err::create_dir_all(self.store.folder()).ok();
        // Without a watch to be had, asking twice a second still keeps the promise to other processes.
        let patience = if self.watch_root(self.store.folder()) { Duration::MAX } else { Duration::from_millis(500) };
        let engine = self.clone();
        std::thread::spawn(move || {
            loop {
                woken.recv_timeout(patience).ok();
                std::thread::sleep(SETTLE);
                woken.try_iter().for_each(drop);
                engine.look_again();
                while woken.recv_timeout(REST).is_ok() {
                    std::thread::sleep(SETTLE);
                    woken.try_iter().for_each(drop);
                    engine.look_again();
                }
                engine.do_chores();
            }
        });
    }

    fn revision(&self) -> Option<i64> {
        self.store.read().and_then(|reader| reader.revision()).ok()
    }

    fn look_again(&self) {
        if self.store.recover() == Ok(true) {
            self.files_changed();
        }
        self.announce();
        self.scanned_roots().iter().for_each(|root| drop(self.scan(root)));
        self.count_catalog_lines();
        self.announce();
    }

    fn do_chores(self: &Arc<Self>) {
        self.finish();
        let engine = self.clone();
        // On its own thread, so that a change made meanwhile is still announced at once.
        std::thread::spawn(move || {
            if let Some(_only_one) = engine.slow_chores.try_lock() {
                engine.warm_up();
                engine.announce();
            }
        });
    }

    /// Tells the listener what has changed since it was last told. Call it before answering a request.
    pub fn announce(&self) {
        let Some(watch) = self.watch.get() else { return };
        let mut announced = watch.announced_revision.lock();
        let revision = self.revision();
        let is_revised = std::mem::replace(&mut *announced, revision) != revision;
        let files = watch.own_files_changed.swap(false, SeqCst);
        let is_rescanned = watch.library_changed.swap(false, SeqCst);
        if is_revised || files || is_rescanned {
            let has_budget = || self.stored().is_ok_and(|stored| stored.has_budget());
            (watch.listener)(Change { policy: is_revised || has_budget(), files });
        }
    }

    /// Returns whether changes to the root will be noticed. A root that does not exist is watched from above.
    pub(crate) fn watch_root(&self, root: &Path) -> bool {
        let Some((watch, folder)) = self.watch.get().zip(root.ancestors().find(|folder| folder.is_dir())) else {
            return false;
        };
        watch.watcher.lock().as_mut().is_some_and(|watcher| watcher.watch(folder, RecursiveMode::NonRecursive).is_ok())
    }

    pub(crate) fn is_resident(&self) -> bool {
        self.watch.get().is_some()
    }

    pub(crate) fn wake(&self) {
        self.watch.get().map(|watch| watch.wake.send(()));
    }

    /// A first look is news to nobody, but leaves counting to do.
    pub(crate) fn library_changed(&self, is_first_look: bool) {
        self.watch.get().map(|watch| watch.library_changed.fetch_or(!is_first_look, SeqCst));
        self.wake();
    }

    pub(crate) fn files_changed(&self) {
        self.distrust_scans();
        self.watch.get().inspect(|watch| watch.own_files_changed.store(true, SeqCst));
    }
}
