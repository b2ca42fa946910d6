//! Typed reads and writes of facts and notes.

use std::{collections::BTreeMap, ops::Deref};

use rusqlite::{Connection, OptionalExtension, Params, Row, params};
use serde::{Serialize, de::DeserializeOwned};
use skillhelm_message::Result;

use crate::{Store, database::Sql};

/// A setting, found by its owner and a key. Changes to it are logged and can be undone.
/// A value that keeps file content names it in a field `tree`, which is how that content stays alive.
pub trait Fact: Serialize + DeserializeOwned {
    const KIND: &'static str;
}

/// Something remembered, found by a key. Undo leaves it alone.
pub trait Note: Serialize + DeserializeOwned {
    const KIND: &'static str;
}

/// One consistent view of the state. It delays writers, so drop it before anything slow.
pub struct Reader<'a> {
    pub(crate) store: &'a Store,
    pub(crate) connection: Connection,
}

impl Store {
    pub fn read(&self) -> Result<Reader<'_>> {
        let connection = self.connect()?;
        connection.execute_batch("BEGIN").sql(self)?;
        Ok(Reader { store: self, connection })
    }

    pub fn write(&self) -> Result<Writer<'_>> {
        let connection = self.connect_to_write()?;
        connection.execute_batch("BEGIN IMMEDIATE").sql(self)?;
        Ok(Writer { reader: Reader { store: self, connection }, changes: BTreeMap::new() })
    }

    /// Stores a note unless it is there already, which spares the disk a write.
    pub fn remember<N: Note + PartialEq>(&self, key: &str, note: &N) -> Result<()> {
        if self.read()?.note::<N>(key)?.as_ref() == Some(note) {
            return Ok(());
        }
        let writer = self.write()?;
        writer.remember(key, Some(note))?;
        writer.commit_unlogged()
    }
}

impl Reader<'_> {
    pub(crate) fn rows<T>(
        &self,
        query: &str,
        parameters: impl Params,
        read: impl FnMut(&Row<'_>) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>> {
        let mut statement = self.connection.prepare_cached(query).sql(self.store)?;
        statement.query_map(parameters, read).and_then(Iterator::collect).sql(self.store)
    }

    pub(crate) fn value<T: rusqlite::types::FromSql>(&self, query: &str, parameters: impl Params) -> Result<Option<T>> {
        let mut statement = self.connection.prepare_cached(query).sql(self.store)?;
        statement.query_row(parameters, |row| row.get(0)).optional().sql(self.store)
    }

    /// Differs after every change to a fact.
    pub fn revision(&self) -> Result<i64> {
        Ok(self.value("SELECT revision FROM meta", [])?.unwrap_or_default())
    }

    pub(crate) fn raw(&self, (kind, owner, key): &Address) -> Result<Option<String>> {
        self.value("SELECT value FROM fact WHERE kind = ? AND owner = ? AND key = ?", [kind, owner, key])
    }

    pub fn get<F: Fact>(&self, owner: &str, key: &str) -> Result<Option<F>> {
        Ok(self.raw(&address::<F>(owner, key))?.as_deref().map(serde_json::from_str).transpose()?)
    }

    /// One owner's facts of a kind, by key.
    pub fn owned_by<F: Fact>(&self, owner: &str) -> Result<Vec<(String, F)>> {
        self.keyed("SELECT key, value FROM fact WHERE kind = ? AND owner = ?", [F::KIND, owner])
    }

    /// Every fact of a kind, with its owner and key.
    pub fn all<F: Fact>(&self) -> Result<Vec<(String, String, F)>> {
        let query = "SELECT owner, key, value FROM fact WHERE kind = ?";
        let rows = self.rows(query, [F::KIND], |row| <(String, String, String)>::try_from(row))?;
        rows.into_iter().map(|(owner, key, value)| Ok((owner, key, serde_json::from_str(&value)?))).collect()
    }

    pub fn note<N: Note>(&self, key: &str) -> Result<Option<N>> {
        let value: Option<String> = self.value("SELECT value FROM note WHERE kind = ? AND key = ?", [N::KIND, key])?;
        Ok(value.as_deref().map(serde_json::from_str).transpose()?)
    }

    pub fn notes<N: Note>(&self) -> Result<Vec<(String, N)>> {
        self.keyed("SELECT key, value FROM note WHERE kind = ?", [N::KIND])
    }

    fn keyed<T: DeserializeOwned>(&self, query: &str, parameters: impl Params) -> Result<Vec<(String, T)>> {
        let rows = self.rows(query, parameters, |row| <(String, String)>::try_from(row))?;
        rows.into_iter().map(|(key, value)| Ok((key, serde_json::from_str(&value)?))).collect()
    }
}

/// A fact's kind, owner and key.
pub(crate) type Address = (String, String, String);

fn address<F: Fact>(owner: &str, key: &str) -> Address {
    (F::KIND.to_owned(), owner.to_owned(), key.to_owned())
}

/// The only writer until it is committed or dropped; dropping it changes nothing.
pub struct Writer<'a> {
    reader: Reader<'a>,
    /// Each changed fact's value before and after.
    pub(crate) changes: BTreeMap<Address, (Option<String>, Option<String>)>,
}

impl<'a> Deref for Writer<'a> {
    type Target = Reader<'a>;

    fn deref(&self) -> &Reader<'a> {
        &self.reader
    }
}

/// While this file is absent, no stored setting can close a skill, so the adapter may pass everything without us.
const RESTRICTED_MARKER: &str = "restricted";

const IS_RESTRICTED: &str = "SELECT 1 FROM fact WHERE (kind = 'rule' AND value ->> 'state' <> 'on')
    OR (kind = 'selection' AND value <> '\"all\"') LIMIT 1";

impl Writer<'_> {
    pub(crate) fn execute(&self, statement: &str, parameters: impl Params) -> Result<usize> {
        self.connection
            .prepare_cached(statement)
            .and_then(|mut statement| statement.execute(parameters))
            .sql(self.store)
    }

    /// Sets a fact, or with `None` removes it.
    pub fn set<F: Fact>(&mut self, owner: &str, key: &str, value: Option<&F>) -> Result<()> {
        self.set_raw(address::<F>(owner, key), value.map(serde_json::to_string).transpose()?)
    }

    pub(crate) fn set_raw(&mut self, address: Address, value: Option<String>) -> Result<()> {
        let current = self.raw(&address)?;
        let (kind, owner, key) = &address;
        match &value {
            _ if value == current => return Ok(()),
            Some(value) => self.execute("REPLACE INTO fact VALUES (?, ?, ?, ?)", [kind, owner, key, value])?,
            None => self.execute("DELETE FROM fact WHERE kind = ? AND owner = ? AND key = ?", [kind, owner, key])?,
        };
        let before = self.changes.remove(&address).map_or(current, |(before, _)| before);
        if before != value {
            self.changes.insert(address, (before, value));
        }
        Ok(())
    }

    /// Hands one owner's facts of a kind to another, in place of any that it had.
    pub fn reassign<F: Fact>(&mut self, from: &str, to: &str) -> Result<()> {
        for (key, _) in self.owned_by::<F>(to)? {
            self.set::<F>(to, &key, None)?;
        }
        for (key, _) in self.owned_by::<F>(from)? {
            // Copied unparsed, so that fields from a newer version survive.
            self.set_raw(address::<F>(to, &key), self.raw(&address::<F>(from, &key))?)?;
            self.set::<F>(from, &key, None)?;
        }
        Ok(())
    }

    pub fn remember<N: Note>(&self, key: &str, note: Option<&N>) -> Result<()> {
        match note {
            Some(note) => {
                self.execute("REPLACE INTO note VALUES (?, ?, ?)", params![N::KIND, key, serde_json::to_string(note)?])
            }
            None => self.execute("DELETE FROM note WHERE kind = ? AND key = ?", [N::KIND, key]),
        }
        .map(drop)
    }

    pub fn has_changes(&self) -> bool {
        !self.changes.is_empty()
    }

    /// Commits bookkeeping that is nobody's to undo.
    pub fn commit_unlogged(self) -> Result<()> {
        let is_revised = self.has_changes();
        self.finish(is_revised)
    }

    pub(crate) fn finish(self, is_revised: bool) -> Result<()> {
        let marker = self.store.folder.join(RESTRICTED_MARKER);
        let is_restricted = || Ok::<_, skillhelm_message::Error>(self.value::<i64>(IS_RESTRICTED, [])?.is_some());
        if is_revised {
            self.execute("UPDATE meta SET revision = ?", [fastrand::i64(1..)])?;
        }
        let was_restricted = is_restricted()?;
        if was_restricted && !marker.exists() {
            fs_err::write(&marker, "")?;
        }
        self.connection.execute_batch("COMMIT").sql(self.store)?;
        // The marker comes before the commit and goes after it, so that a crash errs on the closed side.
        if !was_restricted
            && marker.exists()
            && self.connection.execute_batch("BEGIN IMMEDIATE").is_ok()
            && is_restricted() == Ok(false)
        {
            skillhelm_fs::erase(&marker).ok();
        }
        Ok(())
    }
}
