//! Deleting for good: the one thing that cannot be undone.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

use rusqlite::params;
use skillhelm_fs::{erase, exists, sync};
use skillhelm_message::Result;

use crate::{Heading, Store, Writer, content::Pack, journal::Move};

impl Store {
    /// Erases things in the trash, the facts that they own, and all that operations kept of them on their way there.
    /// An owner is the thing's path.
    pub fn erase_from_trash(&self, things: &[PathBuf], heading: &Heading) -> Result<()> {
        let _lock = self.lock_files()?;
        let writer = self.write()?;
        let mut doomed = forget_history(&writer, things)?;
        for thing in things {
            doomed.extend(
                thing.parent().filter(|wrapper| wrapper.parent() == Some(&self.trash_folder())).map(Path::to_owned),
            );
        }
        writer.execute(
            "DELETE FROM fact WHERE owner IN (SELECT value FROM json_each(?))",
            [serde_json::to_string(things)?],
        )?;
        let (actor, summary) = (serde_json::to_string(&heading.actor)?, serde_json::to_string(&heading.summary)?);
        writer.execute(
            "INSERT INTO operation (key, at, actor, kind, summary, is_erased) VALUES (?, ?, ?, ?, ?, 1)",
            params![crate::unique_key(), crate::now(), actor, heading.kind, summary],
        )?;
        let old_packs = repack(&writer)?;
        // Files go first: after a crash the entry is still listed and can be erased again, rather than linger unseen.
        doomed.iter().try_for_each(|path| erase(path))?;
        writer.finish(true)?;
        old_packs.iter().try_for_each(|path| erase(path))?;
        self.back_up()
    }
}

/// Follows the things back through the log, dropping their moves and changes. Returns the slots that held them.
fn forget_history(writer: &Writer<'_>, things: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let (trash, slots) = (writer.store.trash_folder(), writer.store.folder().join("operations"));
    let mut places: HashSet<PathBuf> = things.iter().cloned().collect();
    let mut doomed = Vec::new();
    for id in
        writer.rows("SELECT id FROM operation WHERE NOT is_erased ORDER BY id DESC", [], |row| row.get::<_, i64>(0))?
    {
        let mut moves = writer.moves(id)?;
        let (mut dropped, mut owners) = (0, HashSet::new());
        for wave in moves.waves.iter_mut().rev() {
            wave.retain(|Move { from, to, .. }| {
                let is_ours = |path: &Path| path.ancestors().any(|place| places.contains(place));
                if to.starts_with(&trash) && !is_ours(to) && exists(to) {
                    // From here back, that place belonged to another skill, which is still in the trash.
                    owners.extend(places.take(from));
                    return true;
                }
                let is_about_it = is_ours(to) || (is_ours(from) && to.starts_with(&slots));
                if !is_about_it {
                    return true;
                }
                doomed.extend([from, to].into_iter().filter(|end| end.starts_with(&slots)).cloned());
                if places.contains(to) && !from.starts_with(&slots) {
                    if !to.starts_with(&trash) {
                        owners.extend(places.take(to));
                    }
                    places.insert(from.clone());
                }
                dropped += 1;
                false
            });
        }
        for owner in
            writer.rows("SELECT DISTINCT owner FROM change WHERE operation = ?", [id], |row| row.get::<_, String>(0))?
        {
            if places.contains(Path::new(&owner)) || (dropped > 0 && owners.contains(Path::new(&owner))) {
                dropped +=
                    writer.execute("DELETE FROM change WHERE operation = ? AND owner = ?", params![id, owner])?;
            }
        }
        if dropped > 0 {
            writer.execute(
                "UPDATE operation SET moves = ?2,
                is_erased = ?3 AND NOT EXISTS (SELECT 1 FROM change WHERE operation = ?1) WHERE id = ?1",
                params![id, serde_json::to_string(&moves)?, moves.is_empty()],
            )?;
        }
    }
    Ok(doomed)
}

/// Copies what is still needed out of every pack that also holds something that is not. Returns the packs to erase.
fn repack(writer: &Writer<'_>) -> Result<Vec<PathBuf>> {
    let trees = writer.rows(
        "SELECT DISTINCT value ->> 'tree' AS tree FROM
        (SELECT value FROM fact UNION ALL SELECT before FROM change UNION ALL SELECT after FROM change)
        WHERE tree IS NOT NULL",
        [],
        |row| row.get::<_, String>(0),
    )?;
    let mut needed = HashSet::new();
    for tree in trees {
        needed.extend(writer.tree(&tree)?.into_values().map(|item| item.hash));
        needed.insert(tree);
    }
    let blobs = writer.rows("SELECT hash, pack FROM blob", [], |row| <(String, String)>::try_from(row))?;
    let stale: HashSet<&String> =
        blobs.iter().filter(|(hash, _)| !needed.contains(hash)).map(|(_, pack)| pack).collect();
    let fresh = Pack::new(writer.store, &crate::unique_key());
    for (hash, _) in blobs.iter().filter(|(_, pack)| stale.contains(pack)) {
        if needed.contains(hash) {
            fresh.append(hash, &writer.content(hash)?)?;
        }
        writer.execute("DELETE FROM blob WHERE hash = ?", [hash])?;
    }
    sync(&fresh.close()?)?;
    fresh.register(writer)?;
    Ok(stale.into_iter().map(|pack| writer.store.pack_file(pack)).collect())
}
