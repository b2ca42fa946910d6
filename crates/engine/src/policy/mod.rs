//! Reading and changing which skills the model and the `/` menu get.

pub mod budget;
pub(crate) mod facts;
pub mod judge;
pub mod missing;
pub mod mode_manager;
pub mod select;
pub mod set;
pub mod why;
