//! Bringing skills in from sources, and keeping them up to date.

pub mod add;
pub mod apply;
pub mod check;
pub(crate) mod delivered;
pub(crate) mod foreign_hash;
mod merge;
pub mod offers;
pub mod origin;
pub mod pin;
pub mod preview;
pub(crate) mod sources;
pub mod store;
pub mod update;

use std::{collections::VecDeque, sync::Arc};

use parking_lot::Mutex;
use skillhelm_message::{Class, Error, Result, text};

/// Previews kept for the confirmation that follows. Each holds a download, so only the last few stay.
pub(crate) struct Pending<T>(Mutex<VecDeque<(String, Arc<T>)>>);

const KEPT_PREVIEWS: usize = 4;

impl<T> Default for Pending<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T> Pending<T> {
    fn hold(&self, value: T) -> (String, Arc<T>) {
        let (held, mut all) = ((skillhelm_state::unique_key(), Arc::new(value)), self.0.lock());
        all.push_front(held.clone());
        all.truncate(KEPT_PREVIEWS);
        held
    }

    fn get(&self, id: &str) -> Result<Arc<T>> {
        self.0.lock().iter().find(|(key, _)| key == id).map(|(_, value)| value.clone()).ok_or_else(|| {
            Class::NotFound.error(
                "preview-expired",
                text!("That preview is no longer held. Open it again.", "该预览已失效，请重新打开。"),
            )
        })
    }
}

/// A `high` finding needs a yes of its own, which chat and the model's shell can never give.
pub(crate) fn needs_consent(name: &str) -> Error {
    let message =
        text!("{name} has a high finding, which needs its own confirmation.", "{name} 有高风险发现，需要单独确认。");
    Class::Refused.error("high-finding", message).hint(text!(
        "Read it with `skillhelm review`, then confirm it on the Skills page or with --accept-risk.",
        "请先用 `skillhelm review` 查看，再在“技能”页面或用 --accept-risk 确认。"
    ))
}
