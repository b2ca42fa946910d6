//! One entry of a root, seen as DSH sees it.

use std::{
    fs::DirEntry,
    io::{self, Read},
    path::{Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicU32, Ordering::Relaxed},
    },
    time::SystemTime,
};

use serde::{Deserialize, Serialize};
use skillhelm_format::{Header, MAX_SKILL_FILE_BYTES, Problem, SKILL_FILE};
use skillhelm_fs::{Stamp, is_absent, is_link_loop};
use skillhelm_message::text;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Shape {
    Folder,
    Flat,
    /// From a provider inside DSH, which may name a file.
    Provided(Option<PathBuf>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Content {
    Loaded(Header),
    Skipped(Problem),
    /// DSH gives up on its whole scan here.
    Blocking(Problem),
    Dangling,
    NoSkillFile,
}

/// A token count that is filled in later, so that counting never delays a list.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Count(AtomicU32);

impl Count {
    pub fn get(&self) -> Option<u32> {
        self.0.load(Relaxed).checked_sub(1)
    }

    pub fn get_or(&self, count: impl FnOnce() -> u32) -> u32 {
        self.get().unwrap_or_else(|| {
            let tokens = count();
            self.0.store(tokens.saturating_add(1), Relaxed);
            tokens
        })
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Entry {
    pub name: String,
    pub shape: Shape,
    pub is_link: bool,
    pub stamp: [u64; 4],
    is_settled: bool,
    pub content: Content,
    pub line_tokens: Count,
    pub body_tokens: Count,
}

impl Entry {
    pub fn provided(header: Header, file: Option<PathBuf>) -> Self {
        Self::new(header.name.clone(), Shape::Provided(file), false, Content::Loaded(header))
    }

    fn new(name: String, shape: Shape, is_link: bool, content: Content) -> Self {
        let (line_tokens, body_tokens) = Default::default();
        Self { name, shape, is_link, stamp: [0; 4], is_settled: true, content, line_tokens, body_tokens }
    }

    pub fn header(&self) -> Option<&Header> {
        match &self.content {
            Content::Loaded(header) => Some(header),
            _ => None,
        }
    }

    /// Looks at one entry, and returns `known` itself if nothing has changed. `None` is a file that is no skill.
    pub fn inspect(found: &DirEntry, name: String, known: Option<&Arc<Self>>, now: SystemTime) -> Option<Arc<Self>> {
        let (path, kind) = (found.path(), found.file_type().ok()?);
        let is_link = kind.is_symlink();
        let without_file = |name, shape, content| match known {
            Some(known) if (&known.shape, known.is_link, &known.content) == (&shape, is_link, &content) => {
                Some(known.clone())
            }
            _ => Some(Arc::new(Self::new(name, shape, is_link, content))),
        };
        let (shape, file) = match if is_link { path.metadata().map(|target| target.file_type()) } else { Ok(kind) } {
            Ok(kind) if kind.is_dir() => (Shape::Folder, path.join(SKILL_FILE)),
            Ok(kind) if kind.is_file() && name.ends_with(".md") => (Shape::Flat, path),
            Ok(_) => return None,
            Err(error) if is_absent(&error) => return without_file(name, Shape::Folder, Content::Dangling),
            Err(error) => return without_file(name, Shape::Folder, Content::Blocking(blocking(&error))),
        };
        let stamp = match file.metadata() {
            Ok(metadata) if metadata.is_file() => Stamp::of(&metadata),
            Err(error) if !is_absent(&error) => return without_file(name, shape, Content::Blocking(blocking(&error))),
            _ => return without_file(name, shape, Content::NoSkillFile),
        };
        let same_file = known.filter(|known| known.stamp == stamp.0 && known.is_link == is_link);
        if let Some(known) = same_file.filter(|known| known.is_settled) {
            return Some(known.clone());
        }
        let content = match read_start(&file) {
            Ok(bytes) => skillhelm_format::read(&bytes).map_or_else(Content::Skipped, Content::Loaded),
            Err(error) if is_absent(&error) => Content::NoSkillFile,
            Err(error) => return without_file(name, shape, Content::Blocking(blocking(&error))),
        };
        let entry =
            Self { stamp: stamp.0, is_settled: stamp.is_settled(now), ..Self::new(name, shape, is_link, content) };
        if let Some(tokens) =
            known.filter(|known| known.content == entry.content).and_then(|known| known.line_tokens.get())
        {
            entry.line_tokens.get_or(|| tokens);
        }
        Some(Arc::new(entry))
    }
}

/// A skill file up to the limit on its size, so that one beyond it is still listed, in bounded memory.
pub(crate) fn read_start(file: &Path) -> io::Result<Vec<u8>> {
    let file = std::fs::File::open(file)?;
    let mut bytes = Vec::with_capacity(16 << 10);
    if file.take(MAX_SKILL_FILE_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_SKILL_FILE_BYTES {
        let whole_characters = bytes.iter().rposition(|byte| byte & 0xc0 != 0x80).unwrap_or_default();
        bytes.truncate(whole_characters);
    }
    Ok(bytes)
}

pub(crate) fn blocking(error: &io::Error) -> Problem {
    let (code, cause) = if is_link_loop(error) {
        ("link-loop", text!("This link leads back to itself.", "此链接最终指向自身。"))
    } else {
        ("unreadable", text!("This cannot be read: {error}.", "无法读取：{error}。"))
    };
    let message = text!(
        "<> DSH gives up its scan here, so the model gets no catalog, or an old one.",
        "<>DSH 会在此中止扫描，模型因此收不到技能目录，或只能看到旧目录。"
    );
    Problem::new(code, message.with(&cause))
}
