//! Looking at a skill's files, and taking them away as a zip.

use std::{
    io::Write,
    path::{Path, PathBuf},
};

use serde::Serialize;
use skillhelm_format::{MAX_SKILL_FILE_BYTES, SKILL_FILE, as_text};
use skillhelm_fs::Kind;
use skillhelm_message::{Class, Error, Result, text};
use ts_rs::TS;

use super::edit::FileRef;
use crate::{Call, library::SkillRef};

#[derive(Debug, Serialize, TS)]
pub struct FileInfo {
    pub path: String,
    pub size: u64,
    pub link: Option<PathBuf>,
}

pub fn list(call: &Call<'_>, reference: SkillRef) -> Result<Vec<FileInfo>> {
    let nodes = call.library(&call.situation(&reference.context)?).locate(call, &reference)?.nodes()?;
    let info = |node: skillhelm_fs::Node| FileInfo {
        path: node.name,
        size: node.metadata.len(),
        link: if let Kind::Link(text) = node.kind { Some(text) } else { None },
    };
    Ok(nodes.into_iter().map(info).collect())
}

#[derive(Debug, Serialize, TS)]
pub struct FileText {
    /// Absent for a binary file, or one over the limit on a SKILL.md.
    pub text: Option<String>,
    pub hash: Option<String>,
}

impl FileText {
    pub fn required_text(&self) -> Result<&str> {
        let message =
            text!("That file is binary, not UTF-8, or over 2 MB.", "该文件是二进制文件、不是 UTF-8，或超过 2 MB。");
        self.text.as_deref().ok_or_else(|| Class::Invalid.error("not-text", message))
    }
}

pub(crate) fn no_such_file(file: &str) -> Error {
    Class::NotFound.error("unknown-file", text!("The skill has no file {file:?}.", "该技能中没有文件 {file:?}。"))
}

/// `None` if the file is too large to edit.
pub(crate) fn read_limited(path: &Path) -> Result<Option<Vec<u8>>> {
    Ok((fs_err::metadata(path)?.len() <= MAX_SKILL_FILE_BYTES).then(|| fs_err::read(path)).transpose()?)
}

pub fn read(call: &Call<'_>, FileRef { skill, file }: FileRef) -> Result<FileText> {
    let skill = call.library(&call.situation(&skill.context)?).locate(call, &skill)?;
    let path = Some(skill.file_path(&file)?).filter(|path| path.is_file()).ok_or_else(|| no_such_file(&file))?;
    let bytes = read_limited(&path)?;
    Ok(FileText {
        text: bytes.as_deref().and_then(as_text).map(str::to_owned),
        hash: bytes.as_deref().map(skillhelm_state::hash),
    })
}

#[derive(Debug, Serialize, TS)]
pub struct Exported {
    pub name: String,
    /// A temporary file, which is the caller's to remove.
    pub file: PathBuf,
}

pub fn export(call: &Call<'_>, reference: SkillRef) -> Result<Exported> {
    let (_, skill) = call.locate_now(&reference)?;
    let mut file = tempfile::NamedTempFile::new()?;
    let mut zip = zip::ZipWriter::new(&mut file);
    let nodes = Some(skill.nodes()?).filter(|nodes| !nodes.is_empty()).ok_or_else(|| no_such_file(SKILL_FILE))?;
    for node in nodes {
        // A link becomes the file that it leads to, if that is in the skill: a zip must not carry off anything else.
        let Some(path) = skill.file_path(&node.name).ok().filter(|path| path.is_file()) else { continue };
        let mode = if skillhelm_fs::is_executable(&fs_err::metadata(&path)?) { 0o755 } else { 0o644 };
        let options = zip::write::SimpleFileOptions::default().unix_permissions(mode);
        zip.start_file(format!("{}/{}", skill.name(), node.name), options).map_err(std::io::Error::from)?;
        std::io::copy(&mut fs_err::File::open(path)?, &mut zip)?;
    }
    zip.finish().map_err(std::io::Error::from)?.flush()?;
    Ok(Exported { name: format!("{}.zip", skill.name()), file: file.keep().map_err(|lost| lost.error)?.1 })
}
