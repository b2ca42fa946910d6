//! Moving in from other skill managers. Their files are only read, and each thing is brought over once.

mod found;

use std::collections::HashSet;

use found::{Finding, Thing};
use serde::{Deserialize, Serialize};
use skillhelm_format::SKILL_FILE;
use skillhelm_message::{Result, Text, text};
use skillhelm_policy::{Scope, State};
use skillhelm_state::{Fact, Plan, Writer};
use ts_rs::TS;

use crate::{
    Call, Context, Outcome,
    files::{
        content::{nodes_in, read_nodes, write_all},
        labels,
        placement::{Destination, Placement},
        versions::Kept,
    },
    install::origin::Origin,
    methods::Nothing,
    policy::facts,
};

/// Owned by the other manager's name and keyed by the thing, so that a rule cleared here does not come back.
#[derive(Serialize, Deserialize)]
struct Migrated(bool);

impl Fact for Migrated {
    const KIND: &'static str = "migrated";
}

#[derive(Debug, Serialize, TS)]
pub struct Incoming {
    pub manager: &'static str,
    pub description: Text,
}

#[derive(Debug, Serialize, TS)]
pub struct Migration {
    pub items: Vec<Incoming>,
    /// What was found and cannot be brought over.
    pub skipped: Vec<Text>,
}

fn pending(call: &Call<'_>) -> Result<(Vec<Finding>, Vec<Text>)> {
    let situation = call.situation(&Context::default())?;
    let library = call.fresh_library(&situation);
    let (mut findings, skipped) =
        found::survey(call, &library, &Placement::new(call, &library, &situation, Destination::Dsh)?, &done(call)?);
    let mut seen = HashSet::new();
    findings.retain(|finding| seen.insert((finding.manager, finding.key.clone())));
    Ok((findings, skipped))
}

fn done(call: &Call<'_>) -> Result<HashSet<(String, String)>> {
    Ok(call.store.read()?.all::<Migrated>()?.into_iter().map(|(manager, key, _)| (manager, key)).collect())
}

pub fn preview(call: &Call<'_>, _: Nothing) -> Result<Migration> {
    let (findings, skipped) = pending(call)?;
    Ok(Migration {
        items: findings
            .into_iter()
            .map(|finding| Incoming { manager: finding.manager, description: finding.description })
            .collect(),
        skipped,
    })
}

fn plan_files(plan: &mut Plan<'_>, thing: &Thing) -> Result<Kept> {
    match thing {
        Thing::Skill { path, files, .. } => write_all(&plan.stage(path), files)?,
        Thing::Disabled { file, .. } => plan.write(&file.with_file_name(SKILL_FILE), &fs_err::read(file)?, None)?,
        Thing::Version { folder, at, note, .. } => {
            return Kept::new(
                plan,
                &read_nodes(nodes_in(folder)?)?,
                *at,
                text!("From another manager", "来自其他管理器"),
                note.clone(),
            );
        }
        _ => {}
    }
    Ok(Kept::default())
}

/// Nothing that the user has set here is overwritten.
fn record(writer: &mut Writer<'_>, policy: &skillhelm_policy::Policy, thing: &Thing, kept: &Kept) -> Result<()> {
    let rule = |writer: &mut Writer<'_>, scope: &Scope, name: &str, state| match policy.rule(scope, name) {
        None => facts::set_rule(writer, scope, name, Some(state)),
        Some(_) => Ok(()),
    };
    let source = |writer: &mut Writer<'_>, id: &str, origin: &Origin| match writer.get::<Origin>(id, "")? {
        None => writer.set(id, "", Some(origin)),
        Some(_) => Ok(()),
    };
    match thing {
        Thing::Rule { scope, name, state } => rule(writer, scope, name, *state),
        Thing::Disabled { name, .. } => rule(writer, &Scope::Global, name, State::Off),
        Thing::Label { id, display_name, tags } => labels::change(writer, id, |label| {
            label.display_name = label.display_name.take().or(display_name.clone());
            label.tags.extend(tags.iter().cloned());
        }),
        Thing::Source { id, origin } => source(writer, id, origin),
        Thing::Version { id, .. } => kept.record(writer, id),
        Thing::Skill { path, name, is_off, origin, .. } => {
            origin.as_ref().map(|origin| source(writer, &path.to_string_lossy(), origin)).transpose()?;
            if *is_off { rule(writer, &Scope::Global, name, State::Off) } else { Ok(()) }
        }
    }
}

pub fn apply(call: &Call<'_>, _: Nothing) -> Result<Outcome> {
    call.refuse_model_shell(None)?;
    let mut plan = call.store.plan()?;
    let (findings, skipped) = pending(call)?;
    let kept: Vec<Kept> =
        findings.iter().map(|finding| plan_files(&mut plan, &finding.thing)).collect::<Result<_>>()?;
    let count = findings.len();
    let outcome = call.commit_files(
        plan,
        "migrate",
        text!("Moved in <> from other managers", "已从其他管理器迁入 <>").with(&Text::count(count, "item", "项")),
        |writer| {
            let stored = call.stored_in(writer)?;
            findings.iter().zip(&kept).try_for_each(|(finding, kept)| {
                record(writer, &stored.policy, &finding.thing, kept)?;
                writer.set(finding.manager, &finding.key, Some(&Migrated(true)))
            })
        },
    )?;
    Ok(outcome.noting(skipped))
}
