//! Opening, creating and migrating the SQLite file.
//!
//! It uses a rollback journal, not WAL: one file can be read in a read-only folder, copied, and really erased from.

use std::{path::Path, sync::atomic::Ordering, time::Duration};

use rusqlite::{Connection, ErrorCode, OpenFlags};
use skillhelm_message::{Class, Error, Result, text};

use crate::Store;

/// Migrations only add. One that older versions could misuse must also raise `meta.oldest_format`.
const MIGRATIONS: [&str; 1] = ["
    CREATE TABLE meta (revision INTEGER NOT NULL, oldest_format INTEGER NOT NULL);
    INSERT INTO meta VALUES (0, 1);
    CREATE TABLE fact (
        kind TEXT NOT NULL, owner TEXT NOT NULL, key TEXT NOT NULL, value TEXT NOT NULL,
        PRIMARY KEY (kind, owner, key)
    ) WITHOUT ROWID;
    CREATE TABLE note (
        kind TEXT NOT NULL, key TEXT NOT NULL, value TEXT NOT NULL, PRIMARY KEY (kind, key)
    ) WITHOUT ROWID;
    CREATE TABLE operation (
        id INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT NOT NULL UNIQUE, at INTEGER NOT NULL,
        actor TEXT NOT NULL, kind TEXT NOT NULL, summary TEXT NOT NULL,
        undoes INTEGER, undone_by INTEGER, is_erased INTEGER NOT NULL DEFAULT 0, moves TEXT
    );
    CREATE INDEX operation_undone_by ON operation (undone_by);
    CREATE TABLE change (
        operation INTEGER NOT NULL, kind TEXT NOT NULL, owner TEXT NOT NULL, key TEXT NOT NULL,
        before TEXT, after TEXT, PRIMARY KEY (operation, kind, owner, key)
    ) WITHOUT ROWID;
    CREATE TABLE blob (
        hash TEXT PRIMARY KEY, pack TEXT NOT NULL, start INTEGER NOT NULL, length INTEGER NOT NULL
    ) WITHOUT ROWID;
"];

const FORMAT: i64 = MIGRATIONS.len() as i64;

pub(crate) trait Sql<T> {
    fn sql(self, store: &Store) -> Result<T>;
}

impl<T> Sql<T> for rusqlite::Result<T> {
    fn sql(self, store: &Store) -> Result<T> {
        self.map_err(|error| {
            let file = store.database_file();
            let file = file.display();
            match error.sqlite_error_code() {
                Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => store.damaged(&error.to_string()),
                Some(ErrorCode::DiskFull) => Class::Failed
                    .error("disk-full", text!("The disk that holds {file} is full.", "{file} 所在的磁盘已满。")),
                _ => Class::Failed.error("state", text!("Cannot use {file}: {error}", "无法使用 {file}：{error}")),
            }
        })
    }
}

impl Store {
    pub(crate) fn damaged(&self, detail: &str) -> Error {
        let file = self.database_file();
        let file = file.display();
        let message = text!(
            "The state file {file} is damaged ({detail}). It has been left as it is.",
            "状态文件 {file} 已损坏（{detail}），文件保持原样。"
        );
        Class::Unavailable.error("state-damaged", message).hint(text!(
            "`skillhelm doctor --fix` sets it aside and restores the last good copy.",
            "运行 `skillhelm doctor --fix` 可将其另存，并恢复最近一份完好的副本。"
        ))
    }

    /// A connection for reading. Before the first write, it is an empty database in memory.
    pub(crate) fn connect(&self) -> Result<Connection> {
        if !skillhelm_fs::exists(&self.database_file()) {
            let empty = Connection::open_in_memory().sql(self)?;
            migrate(&empty).sql(self)?;
            return Ok(empty);
        }
        self.open(&self.database_file())
    }

    pub(crate) fn connect_to_write(&self) -> Result<Connection> {
        if !skillhelm_fs::exists(&self.database_file()) {
            self.create()?;
        }
        let connection = self.open(&self.database_file())?;
        if !self.is_checked.load(Ordering::Relaxed) {
            self.check(&connection)?;
            self.is_checked.store(true, Ordering::Relaxed);
        }
        connection.pragma_update(None, "secure_delete", true).sql(self)?;
        Ok(connection)
    }

    pub(crate) fn open(&self, file: &Path) -> Result<Connection> {
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let connection = Connection::open_with_flags(file, flags).sql(self)?;
        connection.busy_timeout(Duration::from_secs(30)).sql(self)?;
        let format = format_of(&connection).sql(self)?;
        if format == 0 {
            return Err(self.damaged("it holds no tables"));
        }
        let oldest: i64 = connection.query_row("SELECT oldest_format FROM meta", [], |row| row.get(0)).sql(self)?;
        if oldest > FORMAT {
            let message = text!(
                "A newer Skillhelm wrote this state (format {oldest}; this one knows {FORMAT}). Nothing was changed.",
                "状态由更新版本的 Skillhelm 写入（格式 {oldest}，当前版本支持 {FORMAT}），未做任何更改。"
            );
            let hint = text!("Upgrade this copy of Skillhelm.", "请升级此处的 Skillhelm。");
            return Err(Class::Unavailable.error("state-too-new", message).hint(hint));
        }
        if format < FORMAT {
            migrate(&connection).sql(self)?;
        }
        Ok(connection)
    }

    /// Reads every page, since a write to a sound page of a damaged file would succeed.
    pub(crate) fn check(&self, connection: &Connection) -> Result<()> {
        match connection.query_row("PRAGMA quick_check(1)", [], |row| row.get::<_, String>(0)).sql(self)? {
            verdict if verdict == "ok" => Ok(()),
            verdict => Err(self.damaged(&verdict.replace('\n', " "))),
        }
    }

    /// The file appears complete, so an empty one is always damage and never a fresh start.
    fn create(&self) -> Result<()> {
        fs_err::create_dir_all(&self.folder)?;
        let file = tempfile::NamedTempFile::new_in(&self.folder)?.into_temp_path();
        migrate(&Connection::open(&file).sql(self)?).sql(self)?;
        match file.persist_noclobber(self.database_file()) {
            Err(lost) if lost.error.kind() != std::io::ErrorKind::AlreadyExists => Err(lost.error.into()),
            _ => Ok(()),
        }
    }
}

fn format_of(connection: &Connection) -> rusqlite::Result<i64> {
    connection.query_row("PRAGMA user_version", [], |row| row.get(0))
}

fn migrate(connection: &Connection) -> rusqlite::Result<()> {
    connection.execute_batch("BEGIN IMMEDIATE")?;
    let done = format_of(connection)?;
    for (format, migration) in (1..).zip(MIGRATIONS).filter(|(format, _)| *format > done) {
        connection.execute_batch(migration)?;
        connection.pragma_update(None, "user_version", format)?;
    }
    connection.execute_batch("COMMIT")
}
