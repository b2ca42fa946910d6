//! What one skill holds, reached so that no path leads outside it.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use skillhelm_format::SKILL_FILE;
use skillhelm_fs::{InnerPath, Kind, Node, is_executable, real_path, real_path_of_missing, walk};
use skillhelm_message::{Class, Error, Result, text};
use skillhelm_source::limits;
use skillhelm_state::{Item, Plan, Tree};

use crate::{library::Located, scan::Shape};

/// One file's bytes, or one link's text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Blob {
    pub bytes: Vec<u8>,
    pub executable: bool,
    pub link: bool,
}

/// A skill's files by their paths inside it.
pub(crate) type Blobs = BTreeMap<String, Blob>;

impl Blob {
    pub fn file(bytes: impl Into<Vec<u8>>, executable: bool) -> Self {
        Self { bytes: bytes.into(), executable, link: false }
    }

    pub fn item(&self) -> Item {
        Item { link: self.link, ..Item::file(&self.bytes, self.executable) }
    }

    fn write_new(&self, path: &Path) -> Result<()> {
        if !self.link {
            return Ok(skillhelm_fs::write_new(path, &self.bytes, self.executable)?);
        }
        fs_err::create_dir_all(path.parent().unwrap_or(path))?;
        Ok(skillhelm_fs::make_link(Path::new(&*String::from_utf8_lossy(&self.bytes)), path)?)
    }
}

pub(crate) fn tree_of(blobs: &Blobs) -> Tree {
    blobs.iter().map(|(name, blob)| (name.clone(), blob.item())).collect()
}

fn outside(name: &str) -> Error {
    Class::Refused
        .error("outside-skill", text!("{name:?} is not a path inside this skill.", "{name:?} 不是此技能内部的路径。"))
}

pub(crate) fn inner_path(name: &str) -> Result<InnerPath> {
    InnerPath::new(name).map_err(|_| outside(name))
}

/// Writes a whole new skill into the empty place `folder`.
pub(crate) fn write_all(folder: &Path, blobs: &Blobs) -> Result<()> {
    blobs.iter().try_for_each(|(name, blob)| blob.write_new(&inner_path(name)?.under(folder)))
}

/// The files and links in a folder, leaving out a repository's own.
pub(crate) fn nodes_in(folder: &Path) -> Result<Vec<Node>> {
    let (mut nodes, mut bytes) = (Vec::new(), 0);
    for node in walk(folder, &[".git"]) {
        let node = node?;
        if matches!(node.kind, Kind::File | Kind::Link(_)) {
            bytes += node.metadata.len();
            limits::check_file(&node.name, node.metadata.len())?;
            nodes.push(node);
            limits::check_skill(nodes.len(), bytes)?;
        }
    }
    Ok(nodes)
}

pub(crate) fn read_nodes(nodes: Vec<Node>) -> Result<Blobs> {
    let read = |node: Node| {
        let blob = match node.kind {
            Kind::Link(text) => Blob { link: true, ..Blob::file(text.to_string_lossy().as_bytes(), false) },
            _ => Blob::file(fs_err::read(&node.path)?, is_executable(&node.metadata)),
        };
        Ok((node.name, blob))
    };
    nodes.into_iter().map(read).collect()
}

impl Located {
    pub(crate) fn check_writable(&self) -> Result<()> {
        if !self.is_read_only() {
            return Ok(());
        }
        let name = self.name();
        let message = text!(
            "{name} belongs to DSH or to a plugin, and cannot be changed.",
            "{name} 属于 DSH 或某个插件，无法修改。"
        );
        Err(Class::Refused
            .error("read-only", message)
            .hint(text!("Copy it to your skills first.", "请先将其复制到你的技能中。")))
    }

    /// The real folder that holds this skill alone. A flat skill has none: its folder is the whole root.
    pub(crate) fn own_folder(&self) -> Option<PathBuf> {
        match &self.entry.shape {
            Shape::Folder => real_path(&self.path()).ok(),
            Shape::Provided(Some(file)) if file.ends_with(SKILL_FILE) => real_path(file.parent()?).ok(),
            _ => None,
        }
    }

    /// Where a file of this skill really is, or would be.
    pub(crate) fn file_path(&self, name: &str) -> Result<PathBuf> {
        let inner = inner_path(name)?;
        if inner.as_str() == SKILL_FILE {
            // Dotfile managers link this one file in from elsewhere, so it may lead out, but only to Markdown.
            let real = real_path_of_missing(&self.skill_file());
            return real
                .extension()
                .is_some_and(|extension| extension == "md")
                .then_some(real)
                .ok_or_else(|| outside(name));
        }
        let folder = self.own_folder().ok_or_else(|| {
            Class::Refused.error(
                "single-file",
                text!("This skill is a single file, and holds no others.", "此技能是单个文件，不包含其他文件。"),
            )
        })?;
        Some(real_path_of_missing(&inner.under(&folder)))
            .filter(|real| real.starts_with(&folder) && *real != folder)
            .ok_or_else(|| outside(name))
    }

    /// The file or link itself, even if that link leads elsewhere.
    pub(crate) fn entry_path(&self, name: &str) -> Result<PathBuf> {
        let inner = inner_path(name)?;
        match (inner.as_str().rsplit_once('/'), self.own_folder()) {
            (Some((parent, leaf)), _) => Ok(self.file_path(parent)?.join(leaf)),
            (None, Some(folder)) if inner.as_str() != SKILL_FILE => Ok(inner.under(&folder)),
            _ => self.file_path(name),
        }
    }

    pub(crate) fn nodes(&self) -> Result<Vec<Node>> {
        let mut nodes = self.own_folder().map(|folder| nodes_in(&folder)).transpose()?.unwrap_or_default();
        nodes.retain(|node| node.name != SKILL_FILE);
        if let Ok(path) = self.file_path(SKILL_FILE)
            && let Ok(metadata) = path.metadata()
        {
            limits::check_file(SKILL_FILE, metadata.len())?;
            nodes.insert(0, Node { name: SKILL_FILE.to_owned(), path, kind: Kind::File, metadata });
        }
        Ok(nodes)
    }

    pub(crate) fn blobs(&self) -> Result<Blobs> {
        read_nodes(self.nodes()?)
    }

    /// The moves that turn this skill's files from `current` into `wanted`, checked but not yet planned.
    pub(crate) fn differences<'a>(
        &self,
        current: &Blobs,
        wanted: &'a Blobs,
    ) -> Result<Vec<(PathBuf, Option<&'a Blob>)>> {
        let mut differences = Vec::new();
        // Nothing is deleted through a link: the folder that it leads to is somebody else's too.
        for name in current.keys().filter(|name| !wanted.contains_key(*name) && !self.entry.is_link) {
            differences.push((self.entry_path(name)?, None));
        }
        for (name, blob) in wanted.iter().filter(|(name, blob)| current.get(*name) != Some(blob)) {
            let path = self.entry_path(name)?;
            if path.symlink_metadata().is_ok_and(|found| found.is_dir()) || path.ancestors().skip(1).any(Path::is_file)
            {
                let message = text!(
                    "{name} is a file on one side and a folder on the other.",
                    "{name} 在一侧是文件，在另一侧却是文件夹。"
                );
                return Err(Class::Conflict.error("in-the-way", message));
            }
            differences.push((path, Some(blob)));
        }
        Ok(differences)
    }

    pub(crate) fn plan_differences(
        &self,
        plan: &mut Plan<'_>,
        differences: Vec<(PathBuf, Option<&Blob>)>,
    ) -> Result<()> {
        let folder = self.own_folder();
        folder.iter().for_each(|folder| plan.inside(folder));
        for (path, blob) in differences {
            match blob {
                Some(blob) if !blob.link => plan.write(&path, &blob.bytes, Some(blob.executable))?,
                _ => {
                    if skillhelm_fs::exists(&path) {
                        plan.displace(&path);
                    }
                    blob.map(|link| link.write_new(&plan.stage(&path))).transpose()?;
                    let emptied: Vec<&Path> = path
                        .ancestors()
                        .skip(1)
                        .take_while(|up| folder.as_ref().is_some_and(|folder| up != folder))
                        .collect();
                    emptied.into_iter().rev().for_each(|up| plan.prune(up));
                }
            }
        }
        Ok(())
    }
}
