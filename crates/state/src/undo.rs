//! Undo is one more operation: the same moves and changes, reversed.

use rayon::prelude::*;
use skillhelm_message::{Class, Error, Result, Text, text};

use crate::{
    Operation, Plan, Reader, Writer,
    journal::{Move, fingerprint},
    records::Address,
};

type Change = (Address, Option<String>, Option<String>);

fn superseded(id: i64, what: &Text) -> Error {
    let message =
        text!("Operation {id} cannot be undone: <> has changed since.", "无法撤销操作 {id}：<>此后已有变动。");
    Class::Conflict
        .error("superseded", message.with(what))
        .hint(text!("Undo the later change first.", "请先撤销之后的更改。"))
}

impl Reader<'_> {
    pub fn undoable(&self, id: i64) -> Result<Operation> {
        match self.operation(id)? {
            Operation { undone_by: Some(by), .. } => Err(Class::Conflict.error(
                "already-undone",
                text!("Operation {id} was already undone by {by}.", "操作 {id} 已被操作 {by} 撤销。"),
            )),
            Operation { erased: true, .. } => Err(Class::Conflict.error(
                "erased",
                text!("What operation {id} kept has been deleted for good.", "操作 {id} 保留的内容已被永久删除。"),
            )),
            operation => Ok(operation),
        }
    }

    pub fn moves_files(&self, id: i64) -> Result<bool> {
        Ok(!self.moves(id)?.is_empty())
    }

    /// The operation's changes to facts, if they all still stand.
    fn standing_changes(&self, id: i64) -> Result<Vec<Change>> {
        let query = "SELECT kind, owner, key, before, after FROM change WHERE operation = ?";
        let changes: Vec<Change> =
            self.rows(query, [id], |row| Ok(((row.get(0)?, row.get(1)?, row.get(2)?), row.get(3)?, row.get(4)?)))?;
        for (address, before, after) in &changes {
            let current = self.raw(address)?;
            if current != *after && current != *before {
                let (_, owner, key) = address;
                let subject = if key.is_empty() { owner } else { key };
                let error = superseded(id, &text!("the setting for {subject}", "{subject} 的设置"));
                return Err(match self.last_to_change(address, id)? {
                    Some(Operation { id, summary, .. }) => {
                        error.hint(text!("First undo operation {id}: <>", "请先撤销操作 {id}：<>").with(&summary))
                    }
                    None => error,
                });
            }
        }
        Ok(changes)
    }

    /// The newest operation after `id` that changed a fact and is still in force.
    fn last_to_change(&self, (kind, owner, key): &Address, id: i64) -> Result<Option<Operation>> {
        let query = "SELECT id FROM operation JOIN change ON operation = id
            WHERE id > ? AND undone_by IS NULL AND undoes IS NULL AND change.kind = ? AND owner = ? AND change.key = ?
            ORDER BY id DESC LIMIT 1";
        self.value(query, (id, kind, owner, key))?.map(|id| self.operation(id)).transpose()
    }
}

impl Writer<'_> {
    /// Restores the facts that an operation changed. Commit this next, as the operation that undoes it.
    pub fn revert(&mut self, id: i64) -> Result<()> {
        let operation = self.undoable(id)?;
        for (address, before, _) in self.standing_changes(id)? {
            self.set_raw(address, before)?;
        }
        if !self.has_changes() && !self.moves_files(id)? {
            return Err(superseded(id, &text!("all that it set", "它设置的全部内容")));
        }
        self.execute("UPDATE operation SET undone_by = ? WHERE id = ?", [self.next_operation()?, id])?;
        // Undoing an undo puts the first operation back in force, and so on down the chain.
        let (mut earlier, mut newer, mut in_force) = (operation.undoes, id, true);
        while let Some(target) = earlier {
            self.execute(
                "UPDATE operation SET undone_by = ? WHERE id = ?",
                (Some(newer).filter(|_| !in_force), target),
            )?;
            (earlier, newer, in_force) = (self.operation(target)?.undoes, target, !in_force);
        }
        Ok(())
    }
}

impl Plan<'_> {
    /// Plans to move an operation's files back, if they are as it left them.
    pub fn reverse(&mut self, id: i64) -> Result<()> {
        let moves = {
            let reader = self.store.read()?;
            reader.undoable(id)?;
            reader.standing_changes(id)?;
            reader.moves(id)?
        };
        let steps: Vec<&Move> = moves.all().collect();
        let is_changed = |step: &&&Move| step.fingerprint.is_some() && fingerprint(&step.to).ok() != step.fingerprint;
        let changed = steps.par_iter().find_first(is_changed).map(|step| &step.to);
        if let Some(path) = changed.or(moves.requires.iter().find(|folder| !folder.is_dir())) {
            return Err(superseded(id, &Text::verbatim(path.display())));
        }
        for (wave, done) in self.moves.waves.iter_mut().zip(moves.waves.into_iter().rev()) {
            wave.extend(done.into_iter().map(|step| Move { from: step.to, to: step.from, fingerprint: None }));
        }
        self.moves.requires = moves.requires;
        self.prune = moves.made;
        Ok(())
    }
}
