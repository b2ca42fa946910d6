//! Fetching the sources of many skills at once.

use std::{collections::HashMap, sync::Arc};

use rayon::prelude::*;
use skillhelm_message::Result;
use skillhelm_source::{Address, Fetched};

use crate::Call;

/// Fetches each source and ref once, however many skills came from it.
pub(crate) struct Sources(HashMap<(String, Option<String>), Result<Arc<Fetched>>>);

impl Sources {
    /// Each wanted item is a source, a ref and a folder.
    pub fn fetch<'a>(
        call: &Call<'_>,
        wanted: impl Iterator<Item = (&'a str, Option<&'a str>, &'a str)>,
    ) -> Result<Self> {
        let mut folders: HashMap<(String, Option<String>), &str> = HashMap::new();
        for (source, reference, folder) in wanted {
            let common = folders.entry((source.to_owned(), reference.map(str::to_owned))).or_insert(folder);
            while !common.is_empty() && !format!("{folder}/").starts_with(&format!("{common}/")) {
                *common = common.rsplit_once('/').map_or("", |(parent, _)| parent);
            }
        }
        let network = call.network()?;
        let fetch = |(key, folder): ((String, Option<String>), &str)| {
            let address = call
                .address(&key.0)
                .and_then(|address| Address::exact(address.place, key.1.clone(), folder.to_owned()));
            (key, address.and_then(|address| network.fetch(&address, call.monitor)).map(Arc::new))
        };
        // A pool of its own: downloads wait on the network, and must not hold the threads that scans need.
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(folders.len().clamp(1, 6))
            .build()
            .map_err(std::io::Error::other)?;
        let fetched = pool.install(|| folders.into_par_iter().map(fetch).collect());
        call.monitor.check_cancelled()?;
        Ok(Self(fetched))
    }

    pub fn get(&self, source: &str, reference: Option<&str>) -> Result<Arc<Fetched>> {
        self.0
            .get(&(source.to_owned(), reference.map(str::to_owned)))
            .cloned()
            .unwrap_or_else(|| Err(skillhelm_message::Error::cancelled()))
    }
}
