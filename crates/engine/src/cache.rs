//! Files that only save time. Any of them may be missing, stale or damaged, or impossible to write.

use std::path::PathBuf;

use serde::{Serialize, de::DeserializeOwned};

use crate::Engine;

impl Engine {
    pub(crate) fn cache_folder(&self) -> PathBuf {
        self.store.folder().join("cache")
    }

    /// Each version has its own files, since profiles may run different ones. The layout is not self-describing, so a
    /// cache whose layout changes within a version needs a new name.
    fn cache_file(&self, name: &str) -> PathBuf {
        self.cache_folder().join(env!("CARGO_PKG_VERSION")).join(name)
    }

    pub(crate) fn load_cache<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        let bytes = std::fs::read(self.cache_file(name)).ok()?;
        let (content, checksum) = bytes.split_last_chunk::<32>()?;
        (blake3::hash(content) == *checksum).then(|| postcard::from_bytes(content).ok())?
    }

    pub(crate) fn save_cache(&self, name: &str, value: &impl Serialize) {
        if let Ok(mut bytes) = postcard::to_stdvec(value) {
            bytes.extend(blake3::hash(&bytes).as_bytes());
            skillhelm_fs::replace_own_file(&self.cache_file(name), &bytes).ok();
        }
    }
}
