//! The store's one search box, which also takes addresses.

use serde::{Deserialize, Serialize};
use skillhelm_message::Result;
use skillhelm_source::{
    Place,
    store::{self, Featured, Listed},
};
use ts_rs::TS;

use crate::Call;

#[derive(Debug, Default, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct SearchStore {
    pub text: String,
}

#[derive(Debug, Default, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct StoreResults {
    pub skills: Vec<Listed>,
    /// When there is no text to search for.
    pub featured: Vec<Featured>,
    /// The text is an address to open. It is not sent to the store, since it may be private.
    pub is_address: bool,
}

pub fn search(call: &Call<'_>, SearchStore { text }: SearchStore) -> Result<StoreResults> {
    let is_address = call
        .address(&text)
        .is_ok_and(|address| !matches!(address.place, Place::Local(_)) || text.contains(['/', '\\']));
    Ok(match text.trim() {
        "" => StoreResults { featured: store::featured(), ..StoreResults::default() },
        _ if is_address || text.contains("://") => StoreResults { is_address: true, ..StoreResults::default() },
        text => StoreResults { skills: call.network()?.search_store(text)?, ..StoreResults::default() },
    })
}
