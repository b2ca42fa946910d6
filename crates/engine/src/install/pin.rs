//! Keeping a skill from being updated.

use serde::Deserialize;
use skillhelm_message::{Result, Text, text};
use ts_rs::TS;

use super::{
    check::{Tracked, chosen},
    origin::Origin,
};
use crate::{Call, Outcome, library::targets::Targets};

#[derive(Debug, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct Pin {
    pub skills: Targets,
    pub pinned: bool,
}

/// A pinned skill is still checked, but never updated.
pub fn pin(call: &Call<'_>, Pin { skills, pinned }: Pin) -> Result<Outcome> {
    let tracked = if skills.is_empty() { Vec::new() } else { chosen(call, &skills)? };
    let mut writer = call.store.write()?;
    for Tracked { skill, origin } in &tracked {
        writer.set(&skill.id(), "", Some(&Origin { pinned, ..origin.clone() }))?;
    }
    let names = Text::skills(&tracked.iter().map(|tracked| tracked.skill.name()).collect::<Vec<_>>());
    call.commit_settings(
        writer,
        "pin",
        if pinned { text!("Pinned <>", "已固定 <>") } else { text!("Unpinned <>", "已取消固定 <>") }.with(&names),
    )
}
