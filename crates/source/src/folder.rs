//! A folder on this machine as a source.

use std::path::Path;

use skillhelm_format::SKILL_FILE;
use skillhelm_fs::{is_executable, real_path};
use skillhelm_message::{Monitor, Result};

use crate::{
    File, Files,
    files::{Bytes, join},
    limits,
};

struct Walk<'a> {
    top: &'a Path,
    monitor: &'a dyn Monitor,
    files: Files,
    bytes: u64,
}

/// Lists `folder` inside `top`, which must be a real path. Links may lead anywhere within `top`.
pub(crate) fn read(top: &Path, folder: &str, monitor: &dyn Monitor) -> Result<Files> {
    let mut walk = Walk { top, monitor, files: Files::default(), bytes: 0 };
    walk.add(&top.join(folder), folder.to_owned(), false, 0)?;
    Ok(walk.files)
}

/// One Markdown file as a skill of its own.
pub(crate) fn read_flat(file: &Path) -> Result<Files> {
    let entry = File { size: fs_err::metadata(file)?.len(), executable: false, bytes: Bytes::OnDisk(file.to_owned()) };
    Ok(Files { files: [(SKILL_FILE.to_owned(), entry)].into(), ..Files::default() })
}

impl Walk<'_> {
    fn add(&mut self, path: &Path, name: String, in_skill: bool, depth: usize) -> Result<()> {
        let metadata = match fs_err::symlink_metadata(path) {
            Err(error) if skillhelm_fs::is_absent(&error) => return Ok(()),
            other => other?,
        };
        if metadata.is_symlink() {
            return self.add_link(path, name, in_skill, depth);
        }
        if metadata.is_file() {
            self.bytes += if in_skill { metadata.len() } else { 0 };
            let file = File {
                size: metadata.len(),
                executable: is_executable(&metadata),
                bytes: Bytes::OnDisk(path.to_owned()),
            };
            self.files.files.insert(name, file);
            return limits::check_source(self.files.files.len(), self.bytes);
        }
        if !metadata.is_dir() || (!in_skill && depth > limits::SEARCH_DEPTH) {
            return Ok(());
        }
        self.monitor.check_cancelled()?;
        let entries = match fs_err::read_dir(path) {
            // A folder that cannot be searched matters only if it is part of a skill.
            Err(_) if !in_skill && depth > 0 => return Ok(()),
            entries => entries?.map(|entry| Ok(entry?.file_name())).collect::<Result<Vec<_>>>()?,
        };
        let in_skill = in_skill || entries.iter().any(|entry| entry.eq_ignore_ascii_case(SKILL_FILE));
        for entry in entries {
            let is_skipped = entry == ".git" || entry == ".DS_Store" || (entry == "node_modules" && !in_skill);
            if !is_skipped {
                self.add(&path.join(&entry), join(&name, &entry.to_string_lossy()), in_skill, depth + 1)?;
            }
        }
        Ok(())
    }

    fn add_link(&mut self, path: &Path, name: String, in_skill: bool, depth: usize) -> Result<()> {
        let Ok(target) = real_path(path) else { return Ok(()) };
        if !in_skill {
            // Agent tools link whole skills in from elsewhere. Any other link here is no part of a skill.
            let is_new_skill = target.join(SKILL_FILE).is_file() && (depth == 0 || !target.starts_with(self.top));
            if is_new_skill {
                let linked = read(&target, "", self.monitor)?;
                self.files.files.extend(linked.files.into_iter().map(|(inner, file)| (join(&name, &inner), file)));
                self.files.links.extend(linked.links.into_iter().map(|(inner, text)| (join(&name, &inner), text)));
            }
            return limits::check_source(self.files.files.len(), self.bytes);
        }
        let text = match target.strip_prefix(self.top) {
            Ok(inside) => {
                let inside = inside.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/");
                if self.files.links.insert(name.clone(), "../".repeat(name.matches('/').count()) + &inside).is_none()
                    && !self.files.has(&inside)
                    && !path.starts_with(&target)
                {
                    self.add(&target, inside, true, depth)?;
                }
                return Ok(());
            }
            Err(_) => format!("/{}", target.display()),
        };
        self.files.links.insert(name, text);
        Ok(())
    }
}
