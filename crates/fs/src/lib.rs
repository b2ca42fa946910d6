//! The file system's hazards and all platform code, in one place. Nothing here follows a link unless it says so.
#![allow(clippy::disallowed_methods)]

mod inner_path;
mod link;
mod lock;
mod node;
mod transfer;
mod write;

pub use inner_path::{InnerPath, PathFault};
pub use link::{is_link_loop, link_text, make_link, real_path, real_path_of_missing};
pub use lock::Lock;
pub use node::{Kind, Node, Stamp, exists, is_absent, is_executable, walk};
pub use transfer::{merge_conflicts, transfer};
pub use write::{erase, missing_ancestors, replace_own_file, sync, write_like, write_new};
