use std::{
    fs::Metadata,
    io,
    path::{Path, PathBuf},
    time::{Duration, SystemTime, UNIX_EPOCH},
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Kind {
    Folder,
    File,
    Link(PathBuf),
    /// A pipe, socket or device.
    Special,
}

#[derive(Clone, Debug)]
pub struct Node {
    /// Relative to the top, with `/` separators; empty for the top itself.
    pub name: String,
    pub path: PathBuf,
    pub kind: Kind,
    pub metadata: Metadata,
}

/// `top` and all below it, parents first and in name order, leaving out the folders named in `skip`.
pub fn walk<'a>(top: &'a Path, skip: &'a [&str]) -> impl Iterator<Item = io::Result<Node>> + 'a {
    let entries = walkdir::WalkDir::new(top).follow_root_links(false).sort_by_file_name().into_iter();
    let wanted =
        entries.filter_entry(|entry| entry.depth() == 0 || !skip.iter().any(|name| entry.file_name() == *name));
    wanted.map(move |entry| {
        let entry = entry?;
        let kind = match entry.file_type() {
            kind if kind.is_symlink() => Kind::Link(fs_err::read_link(entry.path())?),
            kind if kind.is_dir() => Kind::Folder,
            kind if kind.is_file() => Kind::File,
            _ => Kind::Special,
        };
        let parts = entry.path().strip_prefix(top).unwrap_or(entry.path()).iter();
        let name = parts.map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/");
        Ok(Node { name, kind, metadata: entry.metadata()?, path: entry.into_path() })
    })
}

/// Whether anything is at `path`, a dangling link included.
pub fn exists(path: &Path) -> bool {
    path.symlink_metadata().map_or_else(|error| !is_absent(&error), |_| true)
}

pub fn is_absent(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory)
}

#[cfg(unix)]
pub fn is_executable(metadata: &Metadata) -> bool {
    std::os::unix::fs::MetadataExt::mode(metadata) & 0o100 != 0
}

#[cfg(windows)]
pub fn is_executable(_: &Metadata) -> bool {
    false
}

/// Changes whenever a file's content does, unless the file is not yet [settled](Stamp::is_settled).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stamp(pub [u64; 4]);

impl Stamp {
    pub fn of(metadata: &Metadata) -> Self {
        let modified = metadata.modified().map_or(0, nanoseconds);
        #[cfg(unix)]
        let (changed, inode) = {
            use std::os::unix::fs::MetadataExt;
            ((metadata.ctime() * 1_000_000_000 + metadata.ctime_nsec()).cast_unsigned(), metadata.ino())
        };
        #[cfg(windows)]
        let (changed, inode) = (modified, metadata.created().map_or(0, nanoseconds));
        Self([changed, modified, metadata.len(), inode])
    }

    /// A second write within one tick of the file system's clock would leave the stamp as it is.
    pub fn is_settled(self, now: SystemTime) -> bool {
        let counts_whole_seconds = self.0[0].is_multiple_of(1_000_000_000);
        let tick = Duration::from_millis(if counts_whole_seconds { 2000 } else { 20 });
        self.0[0] < nanoseconds(now - tick)
    }
}

fn nanoseconds(time: SystemTime) -> u64 {
    time.duration_since(UNIX_EPOCH).map_or(0, |since| since.as_nanos() as u64)
}
