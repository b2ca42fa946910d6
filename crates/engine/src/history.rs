//! The operation log, and undo.

use serde::{Deserialize, Serialize};
use skillhelm_message::{Class, Result, text};
use skillhelm_state::Operation;
use ts_rs::TS;

use crate::{Call, Outcome};

#[derive(Debug, Default, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
#[ts(optional_fields)]
pub struct Log {
    /// Only operations older than this one.
    pub before: Option<i64>,
    pub limit: Option<u32>,
}

#[derive(Debug, Serialize, TS)]
pub struct History {
    pub operations: Vec<Operation>,
}

pub fn log(call: &Call<'_>, Log { before, limit }: Log) -> Result<History> {
    Ok(History { operations: call.store.read()?.operations(before, limit.unwrap_or(50))? })
}

#[derive(Debug, Default, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
#[ts(optional_fields)]
pub struct Undo {
    /// The newest operation still in force by default. Undoing an undo redoes.
    pub id: Option<i64>,
}

/// The operation that a request to undo means, and whether undoing it moves files.
pub fn undo_target(call: &Call<'_>, id: Option<i64>) -> Result<(Operation, bool)> {
    call.refuse_model_shell(None)?;
    let reader = call.store.read()?;
    let nothing = || Class::NotFound.error("nothing-to-undo", text!("There is nothing to undo.", "没有可撤销的操作。"));
    let id = id.or(reader.last_undoable()?).ok_or_else(nothing)?;
    Ok((reader.undoable(id)?, reader.moves_files(id)?))
}

pub fn undo(call: &Call<'_>, Undo { id }: Undo) -> Result<Outcome> {
    let (Operation { id, summary, .. }, moves_files) = undo_target(call, id)?;
    let summary = text!("Undid: <>", "已撤销：<>").with(&summary);
    if !moves_files {
        let mut writer = call.store.write()?;
        writer.revert(id)?;
        return call.commit_settings(writer, "undo", summary);
    }
    let mut plan = call.store.plan()?;
    plan.reverse(id)?;
    call.commit_files(plan, "undo", summary, |writer| writer.revert(id))
}
