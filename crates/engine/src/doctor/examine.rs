//! Finding the problems in a library.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

use skillhelm_format::{Problem, SKILL_FILE, SkillName};
use skillhelm_fs::{exists, real_path, real_path_of_missing};
use skillhelm_message::text;

use super::{
    Report,
    treatment::{Step, Treatment},
};
use crate::{
    files::browse::read_limited,
    library::{Library, Located},
    scan::{Content, Shape},
};

/// How far below an entry, and through how many folders, misplaced skills are looked for.
const NESTING_DEPTH: usize = 5;
const NESTING_FOLDERS: usize = 5000;

pub(crate) const DISABLED_FILE: &str = "SKILL.md.disabled";

pub(crate) struct Found {
    pub report: Report,
    pub(super) located: Option<Located>,
    pub(super) treatment: Option<Treatment>,
}

struct Examiner<'a> {
    library: &'a Library,
    /// Names that repairs have given out.
    claimed: HashSet<String>,
    /// The real folders of the skills that roots link to, once a nested skill makes them matter.
    linked: Option<HashSet<PathBuf>>,
    found: Vec<Found>,
}

pub(crate) fn problems(library: &Library) -> Vec<Found> {
    let mut examiner = Examiner { library, claimed: HashSet::new(), linked: None, found: Vec::new() };
    for (root, scan) in &library.roots {
        if let Some(fault) = &scan.fault {
            let report = Report { blocking: true, ..Report::new(root.path.clone(), fault.clone()) };
            examiner.found.push(Found { report, located: None, treatment: None });
        }
        for entry in scan.entries.iter().filter(|entry| entry.header().is_none() && root.is_read_by_dsh(entry)) {
            examiner.examine(&Located { root: root.clone(), entry: entry.clone() });
        }
    }
    examiner.found.sort_by_key(|found| !found.report.blocking);
    examiner.found
}

impl Examiner<'_> {
    fn add(&mut self, located: &Located, path: PathBuf, problem: Problem, treatment: Option<Treatment>) {
        let treatment = treatment.filter(|_| !located.is_read_only());
        let report = Report {
            fixable: treatment.is_some(),
            blocking: matches!(located.entry.content, Content::Blocking(_)),
            skill: (matches!(located.entry.content, Content::Skipped(_)) && !located.is_read_only())
                .then(|| located.id()),
            ..Report::new(path, problem)
        };
        self.found.push(Found { report, located: Some(located.clone()), treatment });
    }

    fn examine(&mut self, located: &Located) {
        let entry = located.path();
        let unlink = |link: &Path| {
            link.is_symlink().then(|| Treatment {
                entry: entry.clone(),
                step: Step::Unlink(link.to_owned()),
                rewrite: None,
            })
        };
        match &located.entry.content {
            Content::Loaded(_) => {}
            Content::Skipped(problem) if problem.code == "no-frontmatter" && is_documentation(located) => {}
            Content::Skipped(problem) => {
                let treatment =
                    located.file_path(SKILL_FILE).ok().and_then(|file| self.treat(&entry, &file, Step::Stay));
                self.add(
                    located,
                    located.skill_file(),
                    problem.clone(),
                    treatment.filter(|treatment| treatment.rewrite.is_some()),
                );
            }
            Content::Blocking(problem) => {
                let culprit = if entry.is_dir() { located.skill_file() } else { entry.clone() };
                let treatment = unlink(&culprit)
                    .filter(|_| problem.code == "link-loop" && (culprit == entry || !located.entry.is_link));
                self.add(located, culprit, problem.clone(), treatment);
            }
            Content::Dangling => self.add(located, entry.clone(), dangling(&entry), unlink(&entry)),
            Content::NoSkillFile if located.skill_file().is_symlink() => {
                self.add(located, located.skill_file(), dangling(&located.skill_file()), None);
            }
            Content::NoSkillFile if located.entry.name.starts_with('.') => {}
            Content::NoSkillFile => self.look_inside(located),
        }
    }

    /// A treatment that ends with `file` loading, if there is one.
    fn treat(&mut self, entry: &Path, file: &Path, step: Step) -> Option<Treatment> {
        let bytes = read_limited(file).ok()??;
        let mut repair = skillhelm_format::repair(&bytes, &entry.file_stem()?.to_string_lossy())?;
        let is_name_new =
            repair.original_name.is_some() || !String::from_utf8_lossy(&bytes).contains(&repair.header.name);
        if is_name_new {
            let name = SkillName::new(&repair.header.name)
                .ok()?
                .first_free(|name| self.claimed.contains(name) || self.library.named(name).next().is_some());
            repair.text = skillhelm_format::rename(&repair.text, &name).ok()?;
            self.claimed.insert(name.to_string());
        }
        let rewrite = (repair.text.as_bytes() != bytes).then(|| (file.to_owned(), bytes, repair));
        Some(Treatment { entry: entry.to_owned(), step, rewrite })
    }

    /// A folder without a SKILL.md may hold one under the wrong name, or too deep.
    fn look_inside(&mut self, located: &Located) {
        let entry = located.path();
        let files = children(&entry);
        let lowercase = |path: &PathBuf| path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        if let Some(file) = files
            .iter()
            .find(|file| ["skill.md", "skill.md.txt", "skill.md.md", "skills.md"].contains(&lowercase(file).as_str()))
        {
            let message = text!("The file must be named exactly SKILL.md.", "文件名必须恰好是 SKILL.md。");
            let treatment = (!file.is_symlink())
                .then(|| self.treat(&entry, file, Step::Gather(vec![(file.clone(), entry.join(SKILL_FILE))])))
                .flatten();
            return self.add(located, file.clone(), Problem::new("file-name", message), treatment);
        }
        if exists(&entry.join(DISABLED_FILE)) {
            let message = text!(
                "Another manager turned this skill off by renaming its file. Moving in brings it back as a skill that is off.",
                "其他管理器通过重命名文件关闭了此技能。迁入后它会作为已关闭的技能出现。"
            );
            return self.add(located, entry.join(DISABLED_FILE), Problem::new("disabled-file", message), None);
        }
        for nested in nested_skills(&entry) {
            let links = || {
                self.library
                    .entries()
                    .filter(|other| other.entry.is_link)
                    .filter_map(|other| real_path(&other.path()).ok())
                    .collect()
            };
            if self.linked.get_or_insert_with(links).contains(&real_path_of_missing(&nested)) {
                continue;
            }
            let (file, inside) = (nested.join(SKILL_FILE), children(&nested));
            // A folder that was unpacked into itself is flattened. A collection stays whole, and is linked to.
            let is_wrapped = files == [nested.clone()]
                && !located.entry.is_link
                && inside.iter().all(|child| child.file_name() != nested.file_name());
            let treatment = if is_wrapped {
                let moves = inside
                    .iter()
                    .map(|child| (child.clone(), entry.join(child.file_name().unwrap_or_default())))
                    .collect();
                self.treat(&entry, &file, Step::Gather(moves))
            } else {
                let name = SkillName::suggest(&nested.file_name().unwrap_or_default().to_string_lossy());
                let free = name.map(|name| {
                    name.first_free(|name| {
                        exists(&located.root.path.join(name)) || self.claimed.contains(&format!("/{name}"))
                    })
                });
                free.and_then(|name| {
                    self.claimed.insert(format!("/{name}"));
                    self.treat(&located.root.path.join(name.as_str()), &file, Step::Link(nested.clone()))
                })
            };
            let message = text!(
                "This skill is nested too deep: DSH looks only one folder into a root.",
                "此技能嵌套过深：DSH 只查找技能目录下的第一层文件夹。"
            );
            self.add(located, file.clone(), Problem::new("nested", message), treatment.filter(|_| !file.is_symlink()));
        }
    }
}

/// A README beside the skills was never meant to be one.
fn is_documentation(located: &Located) -> bool {
    let stem = located.entry.name.split(['.', '_', '-']).next().unwrap_or_default().to_lowercase();
    located.entry.shape == Shape::Flat
        && ["readme", "license", "changelog", "contributing", "agents", "claude"].contains(&stem.as_str())
}

fn dangling(link: &Path) -> Problem {
    let target = link.read_link().unwrap_or_default();
    let target = target.display();
    Problem::new(
        "dangling-link",
        text!("This link leads to {target}, which is not there.", "此链接指向的 {target} 不存在。"),
    )
}

fn children(folder: &Path) -> Vec<PathBuf> {
    let mut children: Vec<_> =
        std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    children.sort();
    children
}

fn nested_skills(top: &Path) -> Vec<PathBuf> {
    let (mut level, mut found, mut visited) = (vec![top.to_owned()], Vec::new(), 0);
    for _ in 0..NESTING_DEPTH {
        let is_searched = |path: &PathBuf| {
            !path.ends_with(".git")
                && !path.ends_with("node_modules")
                && path.symlink_metadata().is_ok_and(|found| found.is_dir())
        };
        let folders =
            level.iter().flat_map(|folder| children(folder)).filter(is_searched).take(NESTING_FOLDERS - visited);
        let (skills, others): (Vec<_>, Vec<_>) = folders.partition(|folder| folder.join(SKILL_FILE).is_file());
        visited += skills.len() + others.len();
        found.extend(skills);
        level = others;
    }
    found
}
