//! The methods that only the adapter calls.

pub mod gate;
pub mod profile;
pub mod session;
pub mod start;
