//! The trash: plain folders under the state folder, never emptied except by the user.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap, HashSet},
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};
use skillhelm_fs::exists;
use skillhelm_message::{Class, Result, Text, text};
use skillhelm_policy::{Rule, Scope};
use skillhelm_state::{Fact, Heading, Plan, Writer, now, unique_key};
use ts_rs::TS;

use super::move_records;
use crate::{
    Call, Outcome,
    agents::skills_lock::SkillsLock,
    policy::facts,
    team::lock::{Locked, ProjectLock},
};

/// Owned by the thing's path in the trash.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub(crate) struct Trashed {
    pub name: String,
    pub description: String,
    pub from: PathBuf,
    pub at: i64,
    /// What went with it, and comes back with it.
    pub links: Vec<(PathBuf, PathBuf)>,
    pub rules: Vec<(Scope, Rule)>,
    pub skills_lock_entry: Option<serde_json::Value>,
    pub project_lock_entry: Option<(PathBuf, Locked)>,
}

impl Fact for Trashed {
    const KIND: &'static str = "trashed";
}

/// Things that an operation is putting in the trash.
#[derive(Default)]
pub(crate) struct Trashing(Vec<(String, Trashed)>);

impl Trashing {
    pub fn add(&mut self, call: &Call<'_>, plan: &mut Plan<'_>, trashed: Trashed) {
        let place = call
            .store
            .trash_folder()
            .join(format!("{}-{}", unique_key(), self.0.len()))
            .join(trashed.from.file_name().unwrap_or_default());
        plan.relocate(&trashed.from, &place);
        self.0.push((place.to_string_lossy().into_owned(), Trashed { at: now(), ..trashed }));
    }

    pub fn record(&self, writer: &mut Writer<'_>) -> Result<()> {
        self.0.iter().try_for_each(|(place, trashed)| {
            writer.set(place, "", Some(trashed))?;
            move_records(writer, &trashed.from.to_string_lossy(), place)
        })
    }
}

#[derive(Debug, Serialize, TS)]
pub struct TrashEntry {
    /// Where it lies now, for a person to rescue by hand.
    pub id: String,
    pub name: String,
    pub description: String,
    pub from: PathBuf,
    pub at: i64,
}

#[derive(Debug, Serialize, TS)]
pub struct Trash {
    pub entries: Vec<TrashEntry>,
}

fn newest_first(call: &Call<'_>) -> Result<Vec<(String, Trashed)>> {
    let mut all: Vec<(String, Trashed)> =
        call.store.read()?.all()?.into_iter().map(|(place, _, trashed)| (place, trashed)).collect();
    all.sort_by(|a, b| b.1.at.cmp(&a.1.at).then_with(|| a.1.name.cmp(&b.1.name)));
    Ok(all)
}

pub fn list(call: &Call<'_>, _: crate::methods::Nothing) -> Result<Trash> {
    let entry = |(id, Trashed { name, description, from, at, .. })| TrashEntry { id, name, description, from, at };
    Ok(Trash { entries: newest_first(call)?.into_iter().map(entry).collect() })
}

#[derive(Debug, Default, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct TrashRefs {
    /// Ids, or names, which mean the entry of that name that was removed last.
    pub ids: Vec<String>,
}

fn chosen(call: &Call<'_>, ids: &[String]) -> Result<(Vec<(String, Trashed)>, Text)> {
    let all = newest_first(call)?;
    let index: HashMap<&str, usize> = all
        .iter()
        .enumerate()
        .rev()
        .flat_map(|(position, (id, trashed))| [(id.as_str(), position), (&trashed.name, position)])
        .collect();
    let find = |id: &String| {
        index.get(id.as_str()).copied().ok_or_else(|| {
            Class::NotFound.error("not-in-trash", text!("{id} is not in the trash.", "回收站中没有 {id}。"))
        })
    };
    let positions: BTreeSet<usize> = ids.iter().map(find).collect::<Result<_>>()?;
    let chosen: Vec<_> = positions.into_iter().map(|position| all[position].clone()).collect();
    let names = Text::skills(&chosen.iter().map(|(_, trashed)| &trashed.name).collect::<Vec<_>>());
    Ok((chosen, names))
}

pub fn restore(call: &Call<'_>, TrashRefs { ids }: TrashRefs) -> Result<Outcome> {
    call.refuse_model_shell(None)?;
    let mut plan = call.store.plan()?;
    let (entries, names) = chosen(call, &ids)?;
    let mut places = HashSet::new();
    if let Some((_, Trashed { name, from, .. })) = entries.iter().find(|(_, trashed)| !places.insert(&trashed.from)) {
        let from = from.display();
        let message =
            text!("The trash has {name} more than once, from {from}.", "回收站中有多个来自 {from} 的 {name}。");
        return Err(Class::Conflict
            .error("in-the-way", message)
            .hint(text!("Restore just one of them.", "请只恢复其中一个。")));
    }
    let mut skills_lock = SkillsLock::load(&call.environment);
    let mut project_locks = BTreeMap::new();
    for (place, trashed) in &entries {
        let place = Path::new(place);
        plan.relocate(place, &trashed.from);
        place.parent().inspect(|wrapper| plan.prune(wrapper));
        // A tool that has been uninstalled since gets no folder made for it.
        for (link, text) in
            trashed.links.iter().filter(|(link, _)| !exists(link) && link.parent().is_some_and(Path::is_dir))
        {
            plan.link(link, text)?;
        }
        if let Some(entry) = &trashed.skills_lock_entry {
            skills_lock.put_back(&trashed.name, entry)?;
        }
        if let Some((project, locked)) = &trashed.project_lock_entry {
            ProjectLock::cached(&mut project_locks, project)?
                .skills
                .entry(trashed.name.clone())
                .or_insert_with(|| locked.clone());
        }
    }
    skills_lock.plan_save(&mut plan)?;
    project_locks.values().try_for_each(|lock| lock.plan_save(&mut plan))?;
    call.commit_files(plan, "restore", text!("Restored <>", "已恢复 <>").with(&names), |writer| {
        let stored = call.stored_in(writer)?;
        for (place, trashed) in &entries {
            writer.set::<Trashed>(place, "", None)?;
            move_records(writer, place, &trashed.from.to_string_lossy())?;
            for (scope, rule) in
                trashed.rules.iter().filter(|(scope, _)| stored.policy.rule(scope, &trashed.name).is_none())
            {
                facts::put_rule(writer, scope, &trashed.name, Some(*rule))?;
            }
        }
        Ok(())
    })
}

/// Erases entries with their versions and undo data. This cannot be undone.
pub fn erase(call: &Call<'_>, TrashRefs { ids }: TrashRefs) -> Result<Outcome> {
    call.refuse_model_shell(None)?;
    let (entries, names) = chosen(call, &ids)?;
    if entries.is_empty() {
        return Ok(Outcome::unchanged());
    }
    let heading = Heading {
        actor: call.actor,
        kind: "erase",
        summary: text!("Deleted <> for good", "已永久删除 <>").with(&names),
    };
    if !call.dry_run {
        call.forget_caches()?;
        call.store
            .erase_from_trash(&entries.into_iter().map(|(place, _)| place.into()).collect::<Vec<_>>(), &heading)?;
    }
    Ok(Outcome { changed: true, summary: heading.summary, ..Outcome::default() })
}
