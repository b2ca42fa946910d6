//! Finding every skill in a source, whatever its layout.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use skillhelm_format::SKILL_FILE;
use skillhelm_fs::InnerPath;
use skillhelm_message::{Class, Result, text};

use crate::{
    Fetched, File, Files,
    files::{below, join},
    limits,
};

pub struct Found {
    /// From the top of the source; empty for a skill at the top.
    pub folder: String,
    /// Links have become the files that they lead to. An error says why the skill cannot be installed.
    pub files: Result<BTreeMap<String, File>>,
}

fn skill_folders<'a>(files: &'a Files, top: &str) -> impl Iterator<Item = &'a str> + use<'a> {
    let paths = below(&files.files, top).map(|(path, _)| path).chain(below(&files.links, top).map(|(path, _)| path));
    paths.filter_map(|path| {
        let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
        let is_searched = || {
            folder.matches('/').count() < limits::SEARCH_DEPTH && !folder.split('/').any(|part| part == "node_modules")
        };
        (name.eq_ignore_ascii_case(SKILL_FILE) && is_searched()).then_some(folder)
    })
}

/// The skills in the fetched folder, in path order.
pub fn discover(fetched: &Fetched) -> Vec<Found> {
    let files = &fetched.files;
    let Some(top) = files.resolve(&fetched.folder) else { return Vec::new() };
    let mut folders: BTreeSet<String> = skill_folders(files, &top).map(str::to_owned).collect();
    // A link to a skill is another skill only when its target lies outside the folder searched.
    for (link, _) in below(&files.links, &top).filter(|_| !top.is_empty()) {
        let target =
            files.resolve(&join(&top, link)).filter(|target| !format!("{target}/").starts_with(&format!("{top}/")));
        if target.is_some_and(|target| files.files.contains_key(&join(&target, SKILL_FILE))) {
            folders.insert(link.to_owned());
        }
    }
    folders.iter().map(|folder| fetched.skill_at(&join(&fetched.folder, folder))).collect()
}

impl Fetched {
    pub fn has_skill_at(&self, folder: &str) -> bool {
        self.files.resolve(folder).is_some_and(|real| skill_folders(&self.files, &real).any(str::is_empty))
    }

    pub fn skill_at(&self, folder: &str) -> Found {
        Found { folder: folder.to_owned(), files: collect(&self.files, folder) }
    }
}

fn collect(files: &Files, folder: &str) -> Result<BTreeMap<String, File>> {
    // A skill at the top would otherwise swallow every other skill of the repository.
    let others: BTreeSet<&str> = if folder.is_empty() { skill_folders(files, "").collect() } else { BTreeSet::new() };
    let is_own = |path: &str| !path.match_indices('/').any(|(end, _)| others.contains(&path[..end]));
    let (mut content, mut bytes, mut visits) = (BTreeMap::new(), 0, 0);
    let mut pending = vec![(String::new(), folder.to_owned(), Vec::new())];
    while let Some((name, path, mut through)) = pending.pop() {
        let real = files.resolve(&path).ok_or_else(|| {
            Class::Invalid.error(
                "outward-link",
                text!("The link {name:?} leads outside the source.", "链接 {name:?} 指向来源之外。"),
            )
        })?;
        // A link to a folder that holds the link would repeat for ever.
        if through.iter().any(|link: &String| real.is_empty() || link.starts_with(&format!("{real}/"))) {
            continue;
        }
        let inside = below(&files.files, &real).map(|(inner, file)| (join(&name, inner), file));
        for (path, file) in files
            .files
            .get(&real)
            .map(|file| (name.clone(), file))
            .into_iter()
            .chain(inside)
            .filter(|(path, _)| is_own(path))
        {
            limits::check_file(&path, file.size)?;
            InnerPath::new(&path).ok().filter(|inner| inner.as_str() == path).ok_or_else(|| {
                Class::Invalid.error(
                    "unstorable-name",
                    text!("This system cannot store a file named {path:?}.", "此系统无法保存名为 {path:?} 的文件。"),
                )
            })?;
            bytes += file.size;
            content.insert(path, file.clone());
            limits::check_skill(content.len(), bytes)?;
        }
        for (link, _) in below(&files.links, &real).filter(|(link, _)| is_own(&join(&name, link))) {
            visits += 1;
            limits::check_skill(visits, 0)?;
            through.push(join(&real, link));
            pending.push((join(&name, link), join(&real, link), through.clone()));
            through.pop();
        }
    }
    check_distinct(content.keys())?;
    let spelled = content.keys().find(|path| path.eq_ignore_ascii_case(SKILL_FILE)).cloned();
    let file = spelled.and_then(|name| content.remove(&name)).ok_or_else(|| {
        Class::Invalid
            .error("no-skill-file", text!("Its SKILL.md is a link to nothing.", "其 SKILL.md 是一个失效的链接。"))
    })?;
    limits::check_skill_file(file.size)?;
    content.insert(SKILL_FILE.to_owned(), file);
    Ok(content)
}

/// Refuses paths that would overwrite one another on Windows or macOS, or where a file is also a folder.
pub(crate) fn check_distinct<'a>(paths: impl Iterator<Item = &'a String>) -> Result<()> {
    let lower: Vec<(String, &String)> = paths.map(|path| (path.to_lowercase(), path)).collect();
    let mut seen = HashMap::new();
    let twin = lower.iter().find_map(|(key, path)| Some((seen.insert(key.as_str(), *path)?, *path)));
    let parent = || {
        lower
            .iter()
            .find_map(|(key, path)| Some((*key.match_indices('/').find_map(|(end, _)| seen.get(&key[..end]))?, *path)))
    };
    match twin.or_else(parent) {
        Some((one, other)) => Err(Class::Invalid.error(
            "names-collide",
            text!(
                "{one:?} and {other:?} collide on a disk that ignores letter case.",
                "{one:?} 与 {other:?} 在不区分大小写的磁盘上会冲突。"
            ),
        )),
        None => Ok(()),
    }
}
