//! The use cases. Each is one function of a [`Call`] and a request, which the page, the chat tools, the HTTP API and
//! the command line all share. Nothing here knows a terminal or reads the process's environment.

pub mod agents;
mod cache;
mod call;
pub mod chat;
mod context;
pub mod doctor;
mod environment;
pub mod files;
pub mod history;
pub mod host;
pub mod install;
pub mod library;
pub mod methods;
pub mod migrate;
mod outside_file;
pub mod policy;
pub mod release;
pub mod review;
mod scan;
pub mod settings;
mod stored;
pub mod team;
pub mod typescript;
pub mod usage;
mod watch;

use std::{
    collections::HashMap,
    sync::{Arc, OnceLock},
};

pub use call::{Call, Outcome};
pub use context::{Context, InContext};
pub use environment::Environment;
use parking_lot::Mutex;
pub use skillhelm_format::{Form, Hunk};
use skillhelm_message::Error;
pub use skillhelm_review::{Finding, Severity};
pub use skillhelm_state::Actor;
use skillhelm_state::Store;
pub use watch::Change;

pub struct Engine {
    pub environment: Environment,
    store: Store,
    stored: Mutex<Option<Arc<stored::Stored>>>,
    scans: scan::Scans,
    provided: Mutex<HashMap<String, Arc<scan::Scan>>>,
    merged: Mutex<Option<library::Merged>>,
    search: Mutex<library::search::SearchIndex>,
    logs: usage::Logs,
    source_previews: install::Pending<install::preview::Previewed>,
    update_previews: install::Pending<install::update::Prepared>,
    /// What the adapter has told this process.
    live: Mutex<Option<host::profile::Live>>,
    github_token: Mutex<Option<String>>,
    start_fault: Mutex<Option<Error>>,
    watch: OnceLock<watch::Watch>,
    slow_chores: Mutex<()>,
}

impl Engine {
    /// Settles an operation that a crash interrupted. If that fails, the next change of files reports why.
    pub fn new(environment: Environment) -> Self {
        let store = Store::new(environment.state_folder());
        store.recover().ok();
        Self {
            environment,
            store,
            stored: Mutex::default(),
            scans: scan::Scans::default(),
            provided: Mutex::default(),
            merged: Mutex::default(),
            search: Mutex::default(),
            logs: usage::Logs::default(),
            source_previews: install::Pending::default(),
            update_previews: install::Pending::default(),
            live: Mutex::default(),
            github_token: Mutex::default(),
            start_fault: Mutex::default(),
            watch: OnceLock::new(),
            slow_chores: Mutex::default(),
        }
    }

    /// Saves what will make the next process quick, and the last good copy of the state. Call it once answered.
    pub fn finish(&self) {
        self.save_scans();
        self.save_search_index();
        self.store.back_up_if_due().ok();
    }

    /// Work that a resident engine does while nobody is waiting.
    fn warm_up(&self) {
        self.count_bodies();
        if self.stored().is_ok_and(|stored| stored.has_budget()) {
            self.read_logs();
        }
    }

    /// Drops every trace of skills from memory and from the caches.
    fn forget_caches(&self) -> std::io::Result<()> {
        self.forget_scans();
        *self.merged.lock() = None;
        *self.search.lock() = Default::default();
        skillhelm_fs::erase(&self.cache_folder())
    }
}
