//! Reading zip and tar archives into a spool, counting real bytes.

use std::{
    cell::Cell,
    io::{self, BufRead, BufReader, BufWriter, Read, Seek, Write},
    path::Path,
};

use parking_lot::Mutex;
use skillhelm_fs::InnerPath;
use skillhelm_message::{Class, Error, Monitor, Result, text};

use crate::{
    File, Files,
    files::Bytes,
    limits::{self, FILE_BYTES},
};

/// Tar's long names and extended headers are read whole into memory, so they get no more than this.
const HEADER_ALLOWANCE: u64 = 256 << 10;
const LONGEST_PATH: usize = 1024;
const UTF8_FLAG: u16 = 1 << 11;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Origin {
    /// Made to hold skills, so anything wrong with it refuses all of it.
    Handmade,
    /// All of a repository, in one wrapping folder. A fault in it concerns only the skill that holds it.
    Repository,
}

pub(crate) struct Unpacker<'a> {
    origin: Origin,
    monitor: &'a dyn Monitor,
    spool: BufWriter<std::fs::File>,
    spooled: u64,
    seen: (usize, u64),
    files: Files,
    pub commit: Option<String>,
}

fn unreadable(error: impl std::fmt::Display) -> Error {
    Class::Invalid.error("bad-archive", text!("The archive cannot be read: {error}.", "无法读取压缩包：{error}。"))
}

/// Our own errors travel through the readers inside `io::Error`, and come out as they went in.
fn reading(error: io::Error) -> Error {
    match error.downcast::<Error>() {
        Ok(ours) => ours,
        Err(error) if error.kind() == io::ErrorKind::StorageFull => error.into(),
        Err(error) => unreadable(error),
    }
}

fn escapes(name: &str) -> Error {
    Class::Invalid.error(
        "archive-escapes",
        text!("The archive's entry {name:?} leads outside it.", "压缩包中的条目 {name:?} 指向压缩包之外。"),
    )
}

impl<'a> Unpacker<'a> {
    pub fn new(origin: Origin, scratch: &Path, monitor: &'a dyn Monitor) -> Result<Self> {
        fs_err::create_dir_all(scratch)?;
        let spool = BufWriter::with_capacity(1 << 16, tempfile::tempfile_in(scratch)?);
        Ok(Self { origin, monitor, spool, spooled: 0, seen: (0, 0), files: Files::default(), commit: None })
    }

    /// Counts an entry and returns where it belongs, or `None` for the wrapper and for what macOS adds.
    fn admit(&mut self, name: &str, size: u64) -> Result<Option<String>> {
        self.monitor.check_cancelled()?;
        self.seen = (self.seen.0 + 1, self.seen.1.saturating_add(size));
        limits::check_source(self.seen.0, self.seen.1)?;
        if name.len() > LONGEST_PATH {
            return Err(limits::exceeded(text!(
                "A path in the archive is over {LONGEST_PATH} bytes long.",
                "压缩包中有路径超过 {LONGEST_PATH} 字节。"
            )));
        }
        let path = match InnerPath::new(name) {
            Ok(path) => path.as_str().to_owned(),
            Err(skillhelm_fs::PathFault::Escapes) => return Err(escapes(name)),
            // It is refused by name if a skill that holds it is installed.
            Err(skillhelm_fs::PathFault::Unstorable) => name.to_owned(),
        };
        let is_clutter =
            path.split('/').any(|part| ["__MACOSX", ".DS_Store"].contains(&part) || part.eq_ignore_ascii_case(".git"));
        let path = if self.origin == Origin::Repository {
            path.split_once('/').map(|(_, rest)| rest.to_owned())
        } else {
            Some(path)
        };
        Ok(path.filter(|_| !is_clutter))
    }

    fn add_file(&mut self, name: &str, size: u64, mode: u32, content: impl Read) -> Result<()> {
        let Some(path) = self.admit(name, size)? else { return Ok(()) };
        let bytes = Bytes::Spooled(self.spooled);
        if size <= FILE_BYTES {
            let real = io::copy(&mut content.take(size + 1), &mut self.spool).map_err(reading)?;
            if real != size {
                return Err(unreadable(format!("{name} is not the size that it declares")));
            }
            self.spooled += size;
        } else if self.origin == Origin::Handmade {
            limits::check_file(name, size)?;
        }
        match self.files.files.insert(path, File { size, executable: mode & 0o100 != 0, bytes }) {
            Some(_) => Err(unreadable(format!("{name} is in it twice"))),
            None => Ok(()),
        }
    }

    fn add_link(&mut self, name: &str, text: String) -> Result<()> {
        if let Some(path) = self.admit(name, 0)? {
            self.files.links.insert(path, text.chars().take(LONGEST_PATH).collect());
        }
        Ok(())
    }

    pub fn tar(&mut self, stream: impl Read) -> Result<()> {
        let allowance = Cell::new(HEADER_ALLOWANCE);
        let mut archive = tar::Archive::new(Rationed { stream, allowance: &allowance });
        for (count, entry) in archive.entries().map_err(reading)?.enumerate() {
            let mut entry = entry.map_err(reading)?;
            // Folders are not files, but there is a limit to them too.
            limits::check_source(count / 4, 0)?;
            let name = skillhelm_format::decode(&entry.path_bytes()).0.into_owned();
            let (kind, size) = (entry.header().entry_type(), entry.size());
            allowance.set(HEADER_ALLOWANCE.saturating_add(if kind.is_file() { size } else { 0 }));
            let target =
                entry.link_name_bytes().map(|text| String::from_utf8_lossy(&text).into_owned()).unwrap_or_default();
            if kind.is_pax_global_extensions() {
                let mut fields = entry.pax_extensions().map_err(reading)?.into_iter().flatten().flatten();
                self.commit =
                    fields.find(|field| field.key() == Ok("comment")).and_then(|field| commit_id(field.value_bytes()));
            } else if kind.is_symlink() {
                self.add_link(&name, target)?;
            } else if kind.is_hard_link() {
                let up = InnerPath::new(&name).map_or(0, |path| path.as_str().matches('/').count());
                self.add_link(&name, "../".repeat(up) + InnerPath::new(&target).map_err(|_| escapes(&name))?.as_str())?;
            } else if kind.is_file() {
                let mode = entry.header().mode().unwrap_or_default();
                self.add_file(&name, size, mode, &mut entry)?;
            }
        }
        // Reading to the end makes gzip verify its checksum, so a download cut short is never taken for whole.
        io::copy(&mut archive.into_inner(), &mut io::sink()).map(drop).map_err(reading)
    }

    fn zip(&mut self, file: impl Read + Seek) -> Result<()> {
        let mut archive = zip::ZipArchive::new(file).map_err(unreadable)?;
        limits::check_source(
            archive.len() / 4,
            archive.decompressed_size().map_or(0, |size| size.try_into().unwrap_or(u64::MAX)),
        )?;
        if archive.has_duplicate_names() {
            return Err(unreadable("a name is in it twice"));
        }
        self.commit = commit_id(archive.comment());
        for index in 0..archive.len() {
            let mut entry = archive.by_index(index).map_err(unreadable)?;
            // Windows writes names in the local code page, unflagged, and some GBK names are valid UTF-8 by chance.
            let is_code_page = entry.system() != zip::System::Unix && entry.flags().as_u16() & UTF8_FLAG == 0;
            let encoding = if is_code_page { encoding_rs::GBK } else { encoding_rs::UTF_8 };
            let name = encoding.decode_without_bom_handling(entry.name_raw()).0.into_owned();
            if entry.is_symlink() {
                let text = io::read_to_string(entry.by_ref().take(LONGEST_PATH as u64)).map_err(reading)?;
                self.add_link(&name, text)?;
            } else if !name.ends_with(['/', '\\']) {
                self.add_file(&name, entry.size(), entry.unix_mode().unwrap_or_default(), &mut entry)?;
            }
        }
        Ok(())
    }

    /// A zip, a tar or a gzipped tar, told apart by content.
    pub fn file(&mut self, file: impl Read + Seek) -> Result<()> {
        let mut file = BufReader::new(file);
        match file.fill_buf()? {
            [b'P', b'K', ..] => self.zip(file),
            [0x1f, 0x8b, ..] => self.tar(flate2::bufread::MultiGzDecoder::new(file)),
            start if start.get(257..262) == Some(b"ustar") => self.tar(file),
            _ => Err(unreadable("it is neither a zip nor a tar.gz")),
        }
    }

    pub fn finish(mut self) -> Result<Files> {
        self.spool.flush()?;
        let mut files = self.files;
        let is_taken = |path: &&String| {
            files.files.contains_key(*path) || crate::files::below(&files.files, path).next().is_some()
        };
        let outward = files.links.keys().find(|link| self.origin == Origin::Handmade && files.resolve(link).is_none());
        if let Some(link) = outward.or(files.links.keys().find(is_taken)) {
            let message =
                text!("The archive's link {link:?} leads outside it.", "压缩包中的链接 {link:?} 指向压缩包之外。");
            return Err(Class::Invalid.error("outward-link", message));
        }
        if self.origin == Origin::Handmade {
            crate::discover::check_distinct(files.files.keys().chain(files.links.keys()))?;
        }
        files.spool = Some(Mutex::new(self.spool.into_inner().map_err(io::IntoInnerError::into_error)?));
        Ok(files)
    }
}

fn commit_id(bytes: &[u8]) -> Option<String> {
    let text = str::from_utf8(bytes).ok()?.trim();
    ([40, 64].contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_hexdigit())).then(|| text.to_owned())
}

struct Rationed<'a, R> {
    stream: R,
    allowance: &'a Cell<u64>,
}

impl<R: Read> Read for Rationed<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.stream.read(buffer)?;
        let left = self.allowance.get().checked_sub(count as u64);
        self.allowance.set(left.ok_or_else(|| io::Error::other("an entry's header is far too long"))?);
        Ok(count)
    }
}
