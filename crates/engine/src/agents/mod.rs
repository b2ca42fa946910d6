//! Other agent tools: one copy of a skill in the shared root, and a link to it in each tool.

pub mod audience;
mod importable;
pub mod links;
pub(crate) mod skills_lock;
mod tools;

use std::path::{Path, PathBuf};

use audience::AudienceChange;
pub use importable::Importable;
use links::{Linker, Reach};
use serde::Serialize;
use skillhelm_format::SKILL_FILE;
use skillhelm_fs::{exists, real_path_of_missing};
use skillhelm_message::{Result, text};
use ts_rs::TS;

use crate::{Call, files::trash::Trashing, methods::Nothing, scan::Shape};

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Agent {
    pub name: String,
    pub folder: PathBuf,
    pub reads_shared: bool,
    /// How many shared skills it can use.
    pub shared: usize,
    pub missing_links: usize,
    /// Links into the shared root that lead nowhere.
    pub dead_links: usize,
    /// Skills that it has from elsewhere.
    pub own: usize,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Agents {
    pub agents: Vec<Agent>,
    pub shared_root: PathBuf,
    pub shared: usize,
    pub dsh_only: usize,
    pub importable: Vec<Importable>,
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

fn skills_in(folder: &Path) -> usize {
    entries(folder).filter(|entry| entry.join(SKILL_FILE).is_file()).count()
}

fn shared_skills(call: &Call<'_>) -> Vec<PathBuf> {
    call.distrust_scans();
    let root = call.environment.shared_root();
    let scan = call.scan(&root);
    scan.entries
        .iter()
        .filter(|entry| entry.header().is_some() && entry.shape == Shape::Folder)
        .map(|entry| root.join(&entry.name))
        .collect()
}

/// Links in tools' folders that name an entry of the shared root which is not there.
fn dead_links(call: &Call<'_>, linker: &Linker<'_>) -> Vec<PathBuf> {
    let shared = real_path_of_missing(&call.environment.shared_root());
    let dead =
        linker.links_by_target().into_iter().filter(|(target, _)| target.parent() == Some(&shared) && !exists(target));
    let in_a_tool = |link: &PathBuf| {
        linker.folders.iter().any(|folder| folder.reach == Reach::Linked && link.parent() == Some(&folder.path))
    };
    dead.flat_map(|(_, links)| links).map(|(link, _)| link).filter(in_a_tool).collect()
}

pub fn list(call: &Call<'_>, _: Nothing) -> Result<Agents> {
    let (linker, shared) = (Linker::new(call), shared_skills(call));
    let dead = dead_links(call, &linker);
    let identity = |path: &Path| skillhelm_fs::real_path(path).ok();
    let reals: Vec<_> = shared.iter().map(|skill| identity(skill)).collect();
    let agent = |folder: &links::Folder| {
        let is_linked = folder.reach == Reach::Linked;
        let theirs = || shared.iter().map(|skill| folder.path.join(skill.file_name().unwrap_or_default()));
        let usable = if folder.reach == Reach::Shared {
            shared.len()
        } else {
            theirs().zip(&reals).filter(|(entry, real)| identity(entry) == **real).count()
        };
        Agent {
            name: folder.tools.clone(),
            folder: folder.path.clone(),
            reads_shared: folder.reach == Reach::Shared,
            shared: usable,
            missing_links: theirs().filter(|entry| is_linked && !exists(entry)).count(),
            dead_links: dead.iter().filter(|link| link.parent() == Some(&folder.path)).count(),
            own: if is_linked { skills_in(&folder.path).saturating_sub(usable) } else { 0 },
        }
    };
    Ok(Agents {
        agents: linker.folders.iter().map(agent).collect(),
        shared_root: call.environment.shared_root(),
        shared: shared.len(),
        dsh_only: call
            .scan(&call.environment.dsh_root())
            .entries
            .iter()
            .filter(|entry| entry.header().is_some())
            .count(),
        importable: importable::find(call, &linker),
    })
}

/// Adds the links that tools lack, and removes ours that lead nowhere.
pub fn mend(call: &Call<'_>, _: Nothing) -> Result<AudienceChange> {
    call.refuse_model_shell(None)?;
    let mut plan = call.store.plan()?;
    let (mut linker, mut trashing) = (Linker::new(call), Trashing::default());
    for skill in shared_skills(call) {
        linker.link(&mut plan, &mut trashing, &skill, &skill)?;
    }
    for link in dead_links(call, &linker) {
        linker.remove_dead(&mut plan, &link);
    }
    let outcome = call.commit_files(
        plan,
        "audience",
        text!("Brought the agents' links up to date", "已更新各智能体的链接"),
        |writer| trashing.record(writer),
    )?;
    Ok(AudienceChange { outcome, effects: linker.effects(), moved: Vec::new(), failed: 0 })
}
