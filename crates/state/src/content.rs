//! Kept file content, for versions and for what a source delivered. Equal bytes are stored once.
//!
//! An operation appends all its new content to one pack file: creating a file for each piece is far slower.

use std::{
    collections::{BTreeMap, HashMap},
    io::{self, BufWriter, Read, Seek, Write},
    path::PathBuf,
};

use parking_lot::Mutex;
use rusqlite::{Connection, params};
use serde::{Deserialize, Serialize};
use skillhelm_message::{Class, Result, text};

use crate::{Plan, Reader, Store, Writer, database::Sql};

pub fn hash(bytes: &[u8]) -> String {
    blake3::hash(bytes).to_hex()[..32].to_owned()
}

/// One file or link of a [`Tree`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Item {
    pub hash: String,
    pub size: u64,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub executable: bool,
    /// The content is the text of a link.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub link: bool,
}

impl Item {
    pub fn file(bytes: &[u8], executable: bool) -> Self {
        Self { hash: hash(bytes), size: bytes.len() as u64, executable, link: false }
    }
}

/// A skill's files by their relative paths.
pub type Tree = BTreeMap<String, Item>;

#[derive(Default)]
struct Appended {
    file: Option<BufWriter<fs_err::File>>,
    known: Option<Connection>,
    spans: HashMap<String, (i64, i64)>,
    end: i64,
}

pub(crate) struct Pack {
    key: String,
    path: PathBuf,
    appended: Mutex<Appended>,
}

impl Pack {
    pub fn new(store: &Store, key: &str) -> Self {
        Self { key: key.to_owned(), path: store.pack_file(key), appended: Mutex::default() }
    }

    pub fn append(&self, hash: &str, bytes: &[u8]) -> io::Result<()> {
        let appended = &mut *self.appended.lock();
        if appended.spans.contains_key(hash) {
            return Ok(());
        }
        let file = match &mut appended.file {
            Some(file) => file,
            none => {
                fs_err::create_dir_all(self.path.parent().unwrap_or(&self.path))?;
                none.insert(BufWriter::with_capacity(1 << 18, fs_err::File::create_new(&self.path)?))
            }
        };
        file.write_all(bytes)?;
        appended.spans.insert(hash.to_owned(), (appended.end, bytes.len() as i64));
        appended.end += bytes.len() as i64;
        Ok(())
    }

    /// Returns the paths to sync.
    pub fn close(&self) -> io::Result<Vec<PathBuf>> {
        let Some(mut file) = self.appended.lock().file.take() else { return Ok(Vec::new()) };
        file.flush()?;
        Ok(self.path.ancestors().take(2).map(PathBuf::from).collect())
    }

    pub fn register(&self, writer: &Writer<'_>) -> Result<()> {
        self.appended.lock().spans.iter().try_for_each(|(hash, (start, length))| {
            writer.execute("REPLACE INTO blob VALUES (?, ?, ?, ?)", params![hash, self.key, start, length]).map(drop)
        })
    }
}

impl Plan<'_> {
    /// Keeps content under its [`hash`], as part of this operation.
    pub fn keep(&self, hash: &str, bytes: &[u8]) -> Result<()> {
        let is_kept = {
            let known = &mut self.pack.appended.lock().known;
            let connection = match known {
                Some(connection) => connection,
                none => none.insert(self.store.connect()?),
            };
            connection
                .prepare_cached("SELECT 1 FROM blob WHERE hash = ?")
                .and_then(|mut query| query.exists([hash]))
                .sql(self.store)?
        };
        Ok(if is_kept { Ok(()) } else { self.pack.append(hash, bytes) }?)
    }

    /// Keeps a list of files, and returns the name to put in a fact's `tree`.
    pub fn keep_tree(&self, tree: &Tree) -> Result<String> {
        let bytes = serde_json::to_vec(tree)?;
        let hash = hash(&bytes);
        self.keep(&hash, &bytes)?;
        Ok(hash)
    }
}

impl Store {
    pub(crate) fn pack_file(&self, key: &str) -> PathBuf {
        self.folder.join("content").join(format!("{key}.pack"))
    }
}

impl Reader<'_> {
    /// The content with this hash, or `None` if it was never kept.
    pub fn kept(&self, wanted: &str) -> Result<Option<Vec<u8>>> {
        let query = "SELECT pack, start, length FROM blob WHERE hash = ?";
        let Some((pack, start, length)) = self.rows(query, [wanted], |row| <(String, i64, i64)>::try_from(row))?.pop()
        else {
            return Ok(None);
        };
        let mut file = fs_err::File::open(self.store.pack_file(&pack))?;
        file.seek(io::SeekFrom::Start(start.cast_unsigned()))?;
        let mut bytes = Vec::new();
        file.take(length.cast_unsigned()).read_to_end(&mut bytes)?;
        if hash(&bytes) == wanted { Ok(Some(bytes)) } else { Err(content_damaged(wanted)) }
    }

    pub fn content(&self, hash: &str) -> Result<Vec<u8>> {
        self.kept(hash)?.ok_or_else(|| content_damaged(hash))
    }

    pub fn tree(&self, hash: &str) -> Result<Tree> {
        Ok(serde_json::from_slice(&self.content(hash)?)?)
    }
}

fn content_damaged(hash: &str) -> skillhelm_message::Error {
    Class::Failed.error(
        "content-damaged",
        text!("Kept content {hash} is missing or damaged.", "保留的内容 {hash} 缺失或已损坏。"),
    )
}
