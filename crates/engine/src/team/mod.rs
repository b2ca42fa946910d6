//! The same skills for everyone who checks out a project.

pub mod adopt;
pub(crate) mod lock;
pub mod status;
pub mod sync;
