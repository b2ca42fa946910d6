//! Installing skills from a preview: all of them or none, as one operation.

use std::{collections::HashSet, path::PathBuf};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use skillhelm_format::SkillName;
use skillhelm_message::{Class, Result, Text, text};
use skillhelm_state::{Actor, Plan};
use ts_rs::TS;

use super::{
    delivered,
    origin::Origin,
    preview::{Candidate, Previewed},
};
use crate::{
    Call, Context, Outcome,
    agents::links::Linker,
    files::{
        content::{tree_of, write_all},
        labels, move_records,
        placement::{Destination, Placement},
        trash::Trashing,
        versions::{self, Kept},
    },
    library::{Located, Source},
    team::lock::{Locked, ProjectLock, content_hash},
};

#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
#[ts(optional_fields)]
#[ts(rename = "PickedSkill")]
pub struct Pick {
    pub path: String,
    /// Install it under this name.
    pub name: Option<String>,
    /// Take the place of the skill that has the name, keeping a version of it.
    #[ts(as = "Option<_>")]
    pub replace: bool,
    /// The user has confirmed its high findings.
    #[ts(as = "Option<_>")]
    pub accept_risk: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct Install {
    pub id: String,
    pub picks: Vec<Pick>,
    #[serde(default)]
    #[ts(as = "Option<_>", optional)]
    pub destination: Destination,
    #[serde(default)]
    #[ts(as = "Option<_>", optional)]
    pub context: Context,
}

#[derive(Debug, Serialize, TS)]
pub struct Installed {
    #[serde(flatten)]
    pub outcome: Outcome,
    pub installed: Vec<String>,
}

struct Arrival<'a> {
    candidate: &'a Candidate,
    name: String,
    path: PathBuf,
    staged: PathBuf,
    replaced: Option<(Located, Kept)>,
    /// A skill that was for all agents stays so when it is replaced.
    is_shared: bool,
}

fn admit<'a>(
    call: &Call<'_>,
    plan: &mut Plan<'_>,
    placement: &Placement,
    candidate: &'a Candidate,
    pick: &Pick,
) -> Result<Arrival<'a>> {
    let name = SkillName::new(pick.name.as_deref().unwrap_or(&candidate.name));
    if let Some(obstacle) = &candidate.obstacle {
        let message = text!("{} cannot be installed. <>", "无法安装 {}。<>", candidate.name).with(&obstacle.message);
        return Err(skillhelm_message::Error { message, ..obstacle.clone() });
    }
    let name = name?.to_string();
    if candidate.has_high_finding() && (!pick.accept_risk || call.actor == Actor::Chat) {
        return Err(super::needs_consent(&name));
    }
    let holder = placement.holder(&name);
    if let Some(holder) =
        holder.filter(|holder| !pick.replace || (holder.entry.header().is_some() && holder.name() != name))
    {
        return Err(Placement::clash(&name, holder).hint(text!(
            "Install it under another name (--as), or replace the old one, which is kept as a version (--replace).",
            "可以改名安装（--as），或替换原有技能（--replace），原技能会保留为一个版本。"
        )));
    }
    let stays = holder
        .filter(|holder| holder.root.source == Source::UserAgents || (placement.destination != Destination::AllAgents));
    let path = match stays {
        Some(holder) if holder.entry.shape == crate::scan::Shape::Folder => holder.path(),
        _ => stays.map_or(&placement.root, |holder| &holder.root.path).join(&name),
    };
    let mut replaced = None;
    if let Some(holder) = holder {
        replaced = Some((
            holder.clone(),
            versions::keep_before(call, plan, holder, text!("Before it was replaced", "被替换之前"))?,
        ));
        plan.displace(&holder.path());
    }
    Ok(Arrival {
        candidate,
        name,
        staged: plan.stage(&path),
        path,
        replaced,
        is_shared: placement.destination == Destination::AllAgents,
    })
}

/// Writes the skill where the plan staged it, and returns its origin.
fn stage(plan: &Plan<'_>, previewed: &Previewed, arrival: &Arrival<'_>, is_locked: bool) -> Result<Origin> {
    let Arrival { candidate, name, .. } = arrival;
    let mut blobs = delivered::read(&previewed.fetched, &candidate.files)?;
    if tree_of(&blobs) != candidate.tree {
        let message =
            text!("{name} has changed at its source since it was previewed.", "{name} 在预览之后已在来源处被修改。");
        return Err(Class::Conflict.error("source-changed", message));
    }
    let base = if previewed.is_upload { String::new() } else { delivered::keep_base(plan, &candidate.tree, &blobs)? };
    delivered::adapt(&mut blobs, name)?;
    write_all(&arrival.staged, &blobs)?;
    Ok(Origin {
        locked_hash: is_locked.then(|| content_hash(&blobs)),
        ..Origin::new(&previewed.fetched, &candidate.folder, base)
    })
}

pub fn install(call: &Call<'_>, Install { id, picks, destination, context }: Install) -> Result<Installed> {
    call.refuse_model_shell(Some("skills_manager_import"))?;
    let (previewed, situation) = (call.source_previews.get(&id)?, call.situation(&context)?);
    let mut plan = call.store.plan()?;
    let placement = Placement::new(call, &call.fresh_library(&situation), &situation, destination)?;
    let mut lock = (destination == Destination::Project && !previewed.is_upload)
        .then(|| ProjectLock::load(&call.project(&situation)?))
        .transpose()?;
    let (mut arrivals, mut names) = (Vec::new(), HashSet::new());
    for pick in &picks {
        let arrival = admit(call, &mut plan, &placement, previewed.candidate(&pick.path)?, pick)?;
        if !names.insert(arrival.name.clone()) {
            let message = text!("Two of the chosen skills are named {}.", "所选技能中有两个都名为 {}。", arrival.name);
            return Err(Class::Conflict
                .error("name-taken", message)
                .hint(text!("Give one of them another name.", "请为其中一个改名。")));
        }
        arrivals.push(arrival);
    }
    let stage =
        |arrival| call.monitor.check_cancelled().and_then(|()| stage(&plan, &previewed, arrival, lock.is_some()));
    let origins: Vec<Origin> = arrivals.par_iter().map(stage).collect::<Result<_>>()?;
    let (mut linker, mut trashing) = (Linker::new(call), Trashing::default());
    for (arrival, origin) in arrivals.iter().zip(&origins) {
        if arrival.is_shared {
            linker.link(&mut plan, &mut trashing, &arrival.path, &arrival.staged)?;
        }
        if let Some(lock) = &mut lock {
            lock.skills.insert(arrival.name.clone(), Locked::of(origin, &lock.project));
        }
    }
    lock.map(|lock| lock.plan_save(&mut plan)).transpose()?;

    let installed: Vec<String> = arrivals.iter().map(|arrival| arrival.name.clone()).collect();
    let (skills, title) = (Text::skills(&installed), previewed.fetched.place.title());
    let summary = if previewed.is_upload {
        text!("Installed <> from an upload", "已从上传的文件安装 <>")
    } else {
        text!("Installed <> from {title}", "已从 {title} 安装 <>")
    };
    let outcome = call.commit_files(plan, "install", summary.with(&skills), |writer| {
        trashing.record(writer)?;
        for (arrival, origin) in arrivals.iter().zip(&origins) {
            let id = arrival.path.to_string_lossy();
            if let Some((old, kept)) = &arrival.replaced {
                move_records(writer, &old.id(), &id)?;
                kept.record(writer, &id)?;
            }
            writer.set(&id, "", Some(origin).filter(|_| !previewed.is_upload))?;
            if let Some(original) = &arrival.candidate.original_name {
                labels::change(writer, &id, |label| {
                    label.display_name = label.display_name.take().or(Some(original.clone()))
                })?;
            }
        }
        Ok(())
    })?;
    Ok(Installed { outcome: outcome.noting(linker.warnings()), installed })
}
