//! One SKILL.md, read exactly as DSH reads it. Nothing here touches the disk.

mod advice;
mod compare;
mod document;
mod edit;
mod header;
mod markdown;
mod name;
mod problem;
mod repair;
pub mod tokens;
mod yaml;

pub use advice::{header_advice, local_links};
pub use compare::{Hunk, Merged, diff, merge};
pub use document::{as_text, body, decode, match_line_ends};
pub use edit::{Form, rename};
pub use header::{Header, read};
pub use markdown::to_html;
pub use name::SkillName;
pub use problem::Problem;
pub use repair::{Repair, repair};
pub use yaml::yaml_to_json;

pub const SKILL_FILE: &str = "SKILL.md";

/// The largest SKILL.md that is created, edited or installed.
pub const MAX_SKILL_FILE_BYTES: u64 = 2 << 20;
