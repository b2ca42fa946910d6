//! The files of installed skills: making, reading, changing, keeping and removing them.

pub mod browse;
pub mod changes;
pub(crate) mod content;
pub mod create;
pub mod draft;
pub mod edit;
pub mod labels;
pub mod placement;
pub mod remove;
pub(crate) mod seed;
pub mod trash;
pub mod versions;

use skillhelm_message::Result;
use skillhelm_state::Writer;

/// Hands all that is stored about one identity to another, as when a skill moves.
pub(crate) fn move_records(writer: &mut Writer<'_>, from: &str, to: &str) -> Result<()> {
    if from != to {
        versions::carry_numbering(writer, from, to)?;
        writer.reassign::<labels::Label>(from, to)?;
        writer.reassign::<versions::Version>(from, to)?;
        writer.reassign::<crate::install::origin::Origin>(from, to)?;
    }
    Ok(())
}
