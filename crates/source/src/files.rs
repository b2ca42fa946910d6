//! The files of one source, wherever their bytes are.

use std::{
    collections::BTreeMap,
    io::{self, Read, Seek},
    path::PathBuf,
};

use parking_lot::Mutex;

/// More hops than this are a loop.
const MAX_HOPS: usize = 40;

#[derive(Clone, Debug)]
pub(crate) enum Bytes {
    OnDisk(PathBuf),
    /// From this offset of the spool.
    Spooled(u64),
}

#[derive(Clone, Debug)]
pub struct File {
    pub size: u64,
    pub executable: bool,
    pub(crate) bytes: Bytes,
}

#[derive(Default)]
pub struct Files {
    /// By relative path, with `/` separators.
    pub(crate) files: BTreeMap<String, File>,
    /// Each link's path and text. Links are never created, only resolved here.
    pub(crate) links: BTreeMap<String, String>,
    pub(crate) spool: Option<Mutex<std::fs::File>>,
}

pub(crate) fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() || name.is_empty() { format!("{folder}{name}") } else { format!("{folder}/{name}") }
}

/// The entries of `map` below `folder`, each with its path from there.
pub(crate) fn below<'a, T>(
    map: &'a BTreeMap<String, T>,
    folder: &str,
) -> impl Iterator<Item = (&'a str, &'a T)> + use<'a, T> {
    let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
    map.range(prefix.clone()..).map_while(move |(path, value)| Some((path.strip_prefix(&prefix)?, value)))
}

impl Files {
    pub fn read(&self, file: &File) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(file.size as usize + 1);
        match (&file.bytes, &self.spool) {
            // One byte more than was listed, so that a file that has grown is seen to differ.
            (Bytes::OnDisk(path), _) => fs_err::File::open(path)?.take(file.size + 1).read_to_end(&mut bytes)?,
            (Bytes::Spooled(offset), Some(spool)) => {
                let spool = &mut *spool.lock();
                spool.seek(io::SeekFrom::Start(*offset))?;
                spool.take(file.size).read_to_end(&mut bytes)?
            }
            (Bytes::Spooled(_), None) => return Err(io::ErrorKind::NotFound.into()),
        };
        Ok(bytes)
    }

    /// The path without links, or `None` if following them leaves the source or never ends.
    pub(crate) fn resolve(&self, path: &str) -> Option<String> {
        let mut pending: Vec<&str> = path.rsplit('/').collect();
        let (mut resolved, mut hops) = (Vec::new(), 0);
        while let Some(part) = pending.pop() {
            match part {
                "" | "." => continue,
                ".." => drop(resolved.pop()?),
                name => resolved.push(name),
            }
            if let Some(text) = self.links.get(&resolved.join("/")) {
                hops += 1;
                if hops > MAX_HOPS || text.starts_with(['/', '\\']) || text.contains(':') {
                    return None;
                }
                resolved.pop();
                pending.extend(text.rsplit(['/', '\\']));
            }
        }
        Some(resolved.join("/"))
    }

    pub(crate) fn has(&self, path: &str) -> bool {
        self.files.contains_key(path)
            || below(&self.files, path).next().is_some()
            || below(&self.links, path).next().is_some()
    }
}
