//! Moving a skill between "DSH only" and "All agents".

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use skillhelm_fs::{exists, link_text, real_path};
use skillhelm_message::{Class, Result, Text, text};
use skillhelm_state::{Plan, fingerprint};
use ts_rs::TS;

use super::{
    links::{Effect, Linker, place_of},
    skills_lock::SkillsLock,
};
use crate::{
    Call, Outcome,
    files::{
        content::write_all,
        move_records,
        trash::{Trashed, Trashing},
    },
    install::origin::Origin,
    library::{Located, Source, targets::Targets},
    scan::Shape,
};

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct SetAudience {
    pub skills: Targets,
    pub all_agents: bool,
}

#[derive(Debug, Serialize, TS)]
pub struct AudienceChange {
    #[serde(flatten)]
    pub outcome: Outcome,
    pub effects: Vec<Effect>,
    /// The new ids of the skills that moved.
    pub moved: Vec<PathBuf>,
    /// Skills that could not be moved; the notes say why.
    pub failed: usize,
}

struct Mover<'a, 'p> {
    call: &'a Call<'a>,
    plan: Plan<'p>,
    linker: Linker<'a>,
    trashing: Trashing,
    /// Each identity that changes.
    moved: Vec<(String, PathBuf)>,
}

pub fn set(call: &Call<'_>, SetAudience { skills: targets, all_agents }: SetAudience) -> Result<AudienceChange> {
    call.refuse_model_shell(None)?;
    let plan = call.store.plan()?;
    let (_, mut skills) = targets.locate(call)?;
    skills.retain(|skill| targets.matching.is_none() || skill.root.source.is_own());
    let mut mover = Mover { call, plan, linker: Linker::new(call), trashing: Trashing::default(), moved: Vec::new() };
    let (mut links, mut skills_lock) = (mover.linker.links_by_target(), SkillsLock::load(&call.environment));
    let (mut names, mut failures, mut adopted) = (Vec::new(), Vec::new(), Vec::new());
    let mut claimed = std::collections::HashSet::new();
    for skill in &skills {
        let name = skill.name();
        let done = if !skill.root.source.is_own() {
            Err(Class::Refused
                .error("not-own-skill", text!("{name} is not in your own folders.", "{name} 不在你自己的文件夹中。")))
        } else if !claimed.insert(skill.entry.name.trim_end_matches(".md")) {
            Err(occupied(&skill.path()))
        } else if all_agents {
            mover.share(skill)
        } else if skill.root.source == Source::UserAgents {
            mover.unshare(skill, &links.remove(&place_of(&skill.path())).unwrap_or_default()).and_then(|new| {
                adopted.extend(skills_lock.origin(name).map(|origin| (new, origin)));
                skills_lock.take(name).map(drop)
            })
        } else {
            continue;
        };
        match done {
            Ok(()) => names.push(name),
            // These two are found before anything is planned, so the others can go on.
            Err(error) if skills.len() > 1 && ["not-own-skill", "name-taken"].contains(&error.code) => {
                failures.push(error.message)
            }
            Err(error) => return Err(error),
        }
    }
    let Mover { mut plan, linker, trashing, moved, .. } = mover;
    skills_lock.plan_save(&mut plan)?;
    let summary = if all_agents {
        text!("Shared <> with all agents", "已将 <> 共享给所有智能体")
    } else {
        text!("Made <> DSH only", "已将 <> 设为仅 DSH 使用")
    };
    let outcome = call.commit_files(plan, "audience", summary.with(&Text::skills(&names)), |writer| {
        trashing.record(writer)?;
        moved.iter().try_for_each(|(old, new)| move_records(writer, old, &new.to_string_lossy()))?;
        // Once out of the `skills` command's lock, it would forget its source.
        for (path, origin) in &adopted {
            if writer.get::<Origin>(&path.to_string_lossy(), "")?.is_none() {
                writer.set(&path.to_string_lossy(), "", Some(origin))?;
            }
        }
        Ok(())
    })?;
    let moved = moved.into_iter().map(|(_, new)| new).collect();
    Ok(AudienceChange { moved, failed: failures.len(), outcome: outcome.noting(failures), effects: linker.effects() })
}

fn lead_to_one_place(a: &Path, b: &Path) -> bool {
    real_path(a).is_ok_and(|a| real_path(b).is_ok_and(|b| a == b))
}

fn occupied(path: &Path) -> skillhelm_message::Error {
    let path = path.display();
    Class::Conflict.error("name-taken", text!("A different skill is already at {path}.", "{path} 处已有另一个技能。"))
}

impl Mover<'_, '_> {
    /// Plans that the skill is at `to` and no longer where it was.
    fn carry(&mut self, skill: &Located, to: &Path) -> Result<()> {
        let from = skill.path();
        if skill.entry.is_link {
            // A relative link would break if it were moved, and pointing at the real folder can never make a loop.
            self.plan.displace(&from);
            self.plan.link(to, &link_text(to, &real_path(&from)?))?;
        } else {
            self.plan.relocate(&from, to);
        }
        self.moved.push((skill.id(), to.to_owned()));
        Ok(())
    }

    fn share(&mut self, skill: &Located) -> Result<()> {
        let from = skill.path();
        // A tool's link to a link that leads nowhere could close a loop.
        real_path(&from)?;
        let is_flat = skill.entry.shape == Shape::Flat;
        let to = self.call.environment.shared_root().join(if is_flat {
            skill.entry.name.trim_end_matches(".md")
        } else {
            &skill.entry.name
        });
        let mut content = from.clone();
        if is_flat {
            if exists(&to) {
                return Err(occupied(&to));
            }
            // Other tools read only folders.
            self.plan.displace(&from);
            content = self.plan.stage(&to);
            write_all(&content, &skill.blobs()?)?;
            self.moved.push((skill.id(), to.clone()));
        } else if place_of(&from) == place_of(&to) {
            // Shared already, or the two roots are one folder: only links may be missing.
        } else if !exists(&to) {
            self.carry(skill, &to)?;
        } else if lead_to_one_place(&from, &to) && !to.is_symlink() {
            self.plan.displace(&from);
            self.moved.push((skill.id(), to.clone()));
        } else if lead_to_one_place(&from, &to) {
            self.plan.displace(&to);
            self.carry(skill, &to)?;
        } else if !skill.entry.is_link && !to.is_symlink() && fingerprint(&from)? == fingerprint(&to)? {
            let trashed = Trashed { name: skill.name().to_owned(), from: to.clone(), ..Trashed::default() };
            self.trashing.add(self.call, &mut self.plan, trashed);
            self.carry(skill, &to)?;
        } else {
            return Err(occupied(&to));
        }
        self.linker.link(&mut self.plan, &mut self.trashing, &to, &content)
    }

    fn unshare(&mut self, skill: &Located, links: &[(PathBuf, PathBuf)]) -> Result<PathBuf> {
        let (from, to) = (skill.path(), self.call.environment.dsh_root().join(&skill.entry.name));
        let is_same = place_of(&to) != place_of(&from) && lead_to_one_place(&from, &to);
        if is_same && !to.is_symlink() {
            self.plan.displace(&from);
        } else if is_same || !exists(&to) {
            // A link here may lead through others that are about to go.
            if is_same && !links.iter().any(|(link, _)| *link == place_of(&to)) {
                self.plan.displace(&to);
            }
            self.carry(skill, &to)?;
        } else {
            return Err(occupied(&to));
        }
        self.linker.unlink(&mut self.plan, &from, links);
        Ok(to)
    }
}
