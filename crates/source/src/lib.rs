//! Where skills come from. Nothing from a source is run, and nothing is unpacked under its own name: an archive's
//! content goes into one nameless temporary file, so no entry can escape, collide, or outlive a crash.

mod address;
mod archive;
mod discover;
mod fetch;
mod files;
mod folder;
mod git;
mod http;
pub mod limits;
pub mod registry;
pub mod store;

pub use address::{Address, Place};
pub use discover::{Found, discover};
pub use fetch::{Fetched, Network};
pub use files::{File, Files};
