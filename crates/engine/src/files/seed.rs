//! Skills that a profile's options, or another manager's settings, spell out.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use skillhelm_format::Form;
use skillhelm_message::{Result, Text, text};
use skillhelm_policy::{Scope, State};
use skillhelm_state::Fact;

use super::{
    content::{Blobs, write_all},
    create::skill_file,
    placement::{Destination, Placement},
};
use crate::{Call, Context, policy::facts};

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Seed {
    pub name: String,
    description: String,
    when_to_use: Option<String>,
    #[serde(alias = "instructions")]
    content: String,
    disable_model_invocation: Option<bool>,
    user_invocable: Option<bool>,
    pub enabled: Option<bool>,
}

impl Seed {
    pub fn blobs(&self) -> Result<Blobs> {
        let form = Form {
            name: self.name.clone(),
            description: self.description.clone(),
            when_to_use: self.when_to_use.clone().unwrap_or_default(),
            instructions: self.content.clone(),
            model_invocable: self.disable_model_invocation != Some(true),
            user_invocable: self.user_invocable != Some(false),
        };
        skill_file(form.to_new_file()?)
    }
}

/// A name that the options have already offered. It outlives the skill, so a deleted one stays deleted.
#[derive(Serialize, Deserialize)]
struct Seeded(bool);

impl Fact for Seeded {
    const KIND: &'static str = "seeded";
}

pub(crate) fn seed(call: &Call<'_>, mut seeds: Vec<Seed>) -> Result<()> {
    if seeds.is_empty() {
        return Ok(());
    }
    let mut plan = call.store.plan()?;
    let mut done: BTreeSet<String> =
        call.store.read()?.owned_by::<Seeded>("")?.into_iter().map(|(name, _)| name).collect();
    seeds.retain(|seed| done.insert(seed.name.clone()));
    let situation = call.situation(&Context::default())?;
    let placement = Placement::new(call, &call.fresh_library(&situation), &situation, Destination::Dsh)?;
    let new: Vec<&Seed> = seeds.iter().filter(|seed| placement.holder(&seed.name).is_none()).collect();
    for seed in &new {
        let blobs = seed.blobs()?;
        write_all(&plan.stage(&placement.root.join(&seed.name)), &blobs)?;
    }
    let names: Vec<&str> = new.iter().map(|seed| seed.name.as_str()).collect();
    call.commit_files(plan, "create", text!("Created <>", "已创建 <>").with(&Text::skills(&names)), |writer| {
        let mut off = new.iter().filter(|seed| seed.enabled == Some(false));
        off.try_for_each(|seed| facts::set_rule(writer, &Scope::Global, &seed.name, Some(State::Off)))
    })?;
    // Outside the operation, so that undoing it does not bring them back at the next start.
    let mut writer = call.store.write()?;
    seeds.iter().try_for_each(|seed| writer.set("", &seed.name, Some(&Seeded(true))))?;
    writer.commit_unlogged()
}
