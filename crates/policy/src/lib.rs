//! Which state a skill has in a context, and why. Nothing here knows the disk or DSH.

mod budget;
mod reason;
mod resolve;
mod scope;
mod state;

pub use budget::{Contender, fit_budget};
pub use reason::{Reason, Verdict};
pub use resolve::{Policy, Resolver, Rule, Selection, Settings};
pub use scope::Scope;
pub use state::State;
