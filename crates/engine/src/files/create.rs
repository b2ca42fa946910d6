//! New skills: from the form, or from a read-only skill.

use serde::{Deserialize, Serialize};
use skillhelm_format::{Form, SKILL_FILE, SkillName};
use skillhelm_message::{Class, Result, Text, text};
use skillhelm_policy::{Scope, State};
use skillhelm_source::limits;
use skillhelm_state::{Plan, Writer};
use ts_rs::TS;

use super::{
    content::{Blob, Blobs, write_all},
    edit,
    placement::{Destination, Placement},
    trash::Trashing,
};
use crate::{Call, Context, Outcome, agents::links::Linker, library::SkillRef, policy::facts};

#[derive(Debug, Default, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct Create {
    pub form: Form,
    #[serde(default)]
    #[ts(as = "Option<_>")]
    pub destination: Destination,
    /// The modes that it starts on in; all by default.
    pub modes: Option<Vec<String>>,
    /// Rewrite a skill of this name, keeping a version of it.
    #[serde(default)]
    #[ts(as = "Option<_>")]
    pub replace: bool,
    #[serde(default)]
    #[ts(as = "Option<_>")]
    pub context: Context,
}

#[derive(Debug, Serialize, TS)]
pub struct Created {
    #[serde(flatten)]
    pub outcome: Outcome,
    pub id: String,
}

pub(crate) fn skill_file(text: String) -> Result<Blobs> {
    limits::check_skill_file(text.len() as u64)?;
    Ok([(SKILL_FILE.to_owned(), Blob::file(text, false))].into())
}

fn place(
    call: &Call<'_>,
    mut plan: Plan<'_>,
    placement: &Placement,
    (name, blobs): (&str, &Blobs),
    summary: Text,
    record: impl FnOnce(&mut Writer<'_>) -> Result<()>,
) -> Result<Created> {
    placement.check_free(name)?;
    let path = placement.root.join(SkillName::new(name)?.as_str());
    let staged = plan.stage(&path);
    write_all(&staged, blobs)?;
    let (mut linker, mut trashing) = (Linker::new(call), Trashing::default());
    if placement.destination == Destination::AllAgents {
        linker.link(&mut plan, &mut trashing, &path, &staged)?;
    }
    let id = path.to_string_lossy().into_owned();
    let outcome = call.commit_files(plan, "create", summary, |writer| {
        // A skill that was deleted by hand may have left its source here, and this one is not from there.
        writer.set::<crate::install::origin::Origin>(&id, "", None)?;
        trashing.record(writer)?;
        record(writer)
    })?;
    Ok(Created { outcome: outcome.noting(linker.warnings()), id })
}

pub fn create(call: &Call<'_>, Create { form, destination, modes, replace, context }: Create) -> Result<Created> {
    call.refuse_model_shell(Some("skills_manager_add"))?;
    let blobs = skill_file(form.to_new_file()?)?;
    modes.iter().flatten().try_for_each(|id| call.check_mode(id))?;
    let situation = call.situation(&context)?;
    let plan = call.store.plan()?;
    let library = call.fresh_library(&situation);
    let placement = Placement::new(call, &library, &situation, destination)?;
    let name = form.name.as_str();
    if let Some(holder) = placement.holder(name).filter(|holder| replace && holder.name() == name) {
        let text = form.apply_to(&holder.text()).or_else(|_| form.to_new_file())?;
        return Ok(Created {
            outcome: edit::commit_file(call, plan, &library, holder, SKILL_FILE, &text)?,
            id: holder.id(),
        });
    }
    let off_in = library.columns().filter(|mode| modes.as_ref().is_some_and(|modes| !modes.contains(&mode.id)));
    let off_in: Vec<Scope> = off_in.map(|mode| Scope::Mode(mode.id.clone())).collect();
    place(call, plan, &placement, (name, &blobs), text!("Created {name}", "已创建 {name}"), |writer| {
        off_in.iter().try_for_each(|scope| facts::set_rule(writer, scope, name, Some(State::Off)))
    })
}

/// Gives the user a copy of a read-only skill, which then takes its place.
pub fn copy(call: &Call<'_>, reference: SkillRef) -> Result<Created> {
    let plan = call.store.plan()?;
    let (library, skill) = call.locate_now(&reference)?;
    let (name, blobs) = (skill.name(), skill.blobs()?);
    if !blobs.contains_key(SKILL_FILE) {
        return Err(Class::Refused
            .error("not-a-file", text!("{name} has no file that could be copied.", "{name} 没有可复制的文件。")));
    }
    let placement = Placement::new(call, &library, &call.situation(&reference.context)?, Destination::Dsh)?;
    // A custom root outranks the user's, so a copy under the same name would never load.
    let is_outranked = skill.root.source != crate::library::Source::Bundled;
    let free = SkillName::new(name)?.first_free(|other| {
        placement.holder(other).is_some() || (is_outranked && library.named(other).next().is_some())
    });
    let mut blobs = blobs;
    blobs.insert(SKILL_FILE.to_owned(), Blob::file(skillhelm_format::rename(&skill.text(), &free)?, false));
    place(
        call,
        plan,
        &placement,
        (free.as_str(), &blobs),
        text!("Copied {name} to your skills as {free}", "已将 {name} 复制为你的技能 {free}"),
        |_| Ok(()),
    )
}
