//! Changing one file of a skill.

use serde::{Deserialize, Serialize};
use skillhelm_format::{Form, Hunk, MAX_SKILL_FILE_BYTES, Merged, Problem, SKILL_FILE, as_text, tokens};
use skillhelm_fs::exists;
use skillhelm_message::{Class, Error, Result, text};
use skillhelm_source::limits;
use skillhelm_state::{Plan, hash};
use ts_rs::TS;

use super::{
    content::inner_path,
    placement::{Destination, Placement},
    versions,
};
use crate::{
    Call, Context, Outcome,
    library::{Library, Located, SkillRef},
    policy::facts,
};

#[derive(Debug, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct WriteFile {
    pub skill: SkillRef,
    pub file: String,
    pub text: String,
    /// The `hash` that reading the file gave; `null` for a file that must be new.
    pub base: Option<String>,
}

pub fn write(call: &Call<'_>, WriteFile { skill, file, text, base }: WriteFile) -> Result<Outcome> {
    call.refuse_model_shell(Some("skills_manager_add"))?;
    let plan = call.store.plan()?;
    let (library, skill) = call.locate_now(&skill)?;
    let path = skill.file_path(&file)?;
    let old = if path.is_file() { super::browse::read_limited(&path)? } else { None };
    if old.as_deref().map(hash) != base || (old.is_none() && exists(&path)) {
        let message = match base {
            Some(_) => text!("{file} was changed elsewhere after you opened it.", "{file} 在你打开之后已被别处修改。"),
            None => text!("{file} already exists.", "{file} 已存在。"),
        };
        return Err(Class::Conflict.error("changed-elsewhere", message));
    }
    // Editors hand back LF, so a file that had CRLF gets it again.
    let crlf_model = old.as_deref().and_then(as_text).filter(|old| old.contains("\r\n") && !text.contains('\r'));
    let text = crlf_model.map_or_else(|| text.clone(), |old| skillhelm_format::match_line_ends(&text, old));
    commit_file(call, plan, &library, &skill, inner_path(&file)?.as_str(), &text)
}

pub(crate) fn commit_file(
    call: &Call<'_>,
    mut plan: Plan<'_>,
    library: &Library,
    skill: &Located,
    file: &str,
    text: &str,
) -> Result<Outcome> {
    skill.check_writable()?;
    let (path, name) = (skill.file_path(file)?, skill.name());
    let mut renamed = None;
    if file == SKILL_FILE {
        limits::check_skill_file(text.len() as u64)?;
        let new_name = skillhelm_format::read(text.as_bytes())?.name;
        if let Some(holder) = library.named(&new_name).find(|other| new_name != name && other.id() != skill.id()) {
            return Err(Placement::clash(&new_name, holder));
        }
        renamed = Some(new_name).filter(|new_name| new_name != name);
    }
    if std::fs::read(&path).is_ok_and(|old| old == text.as_bytes()) {
        return Ok(Outcome::unchanged());
    }
    let summary = if file == SKILL_FILE {
        text!("Edited {name}", "已编辑 {name}")
    } else {
        text!("Edited {file} in {name}", "已编辑 {name} 的 {file}")
    };
    let version = versions::keep_before(call, &plan, skill, text!("Before editing {file}", "编辑 {file} 之前"))?;
    skill.own_folder().inspect(|folder| plan.inside(folder));
    plan.write(&path, text.as_bytes(), None)?;
    call.commit_files(plan, "edit", summary, |writer| {
        renamed.map(|new_name| facts::copy_name(writer, name, &new_name)).transpose()?;
        version.record(writer, &skill.id())
    })
}

#[derive(Debug, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct FileRef {
    pub skill: SkillRef,
    pub file: String,
}

pub fn delete(call: &Call<'_>, FileRef { skill, file }: FileRef) -> Result<Outcome> {
    let mut plan = call.store.plan()?;
    let (_, skill) = call.locate_now(&skill)?;
    skill.check_writable()?;
    let (path, name) = (skill.entry_path(&file)?, skill.name());
    let refusal = if inner_path(&file)?.as_str().eq_ignore_ascii_case(SKILL_FILE) {
        Some(text!(
            "SKILL.md is the skill itself. Remove the skill instead.",
            "SKILL.md 就是技能本身，请改为移除技能。"
        ))
    } else {
        skill.entry.is_link.then(|| {
            text!("{name} is a link, and nothing is deleted through a link.", "{name} 是链接，不会通过链接删除文件。")
        })
    };
    if let Some(message) = refusal {
        return Err(Class::Refused.error("not-deletable", message));
    }
    if !exists(&path) {
        return Err(super::browse::no_such_file(&file));
    }
    let version = versions::keep_before(call, &plan, &skill, text!("Before deleting {file}", "删除 {file} 之前"))?;
    skill.own_folder().inspect(|folder| plan.inside(folder));
    plan.displace(&path);
    let summary = text!("Deleted {file} from {name}", "已从 {name} 中删除 {file}");
    call.commit_files(plan, "edit", summary, |writer| version.record(writer, &skill.id()))
}

#[derive(Debug, Default, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct Draft {
    /// The file so far; absent for a new skill.
    pub text: Option<String>,
    /// Applied to that text.
    pub form: Option<Form>,
    /// Where a new skill is to go, so that a name that is taken there is found while it is typed.
    pub place: Option<DraftPlace>,
}

#[derive(Debug, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct DraftPlace {
    pub destination: Destination,
    pub context: Context,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Checked {
    pub text: String,
    /// Absent while DSH would not load the text.
    pub form: Option<Form>,
    /// Why the form could not be applied.
    pub form_fault: Option<Error>,
    pub problem: Option<Problem>,
    pub warnings: Vec<Problem>,
    /// The text with its problem repaired, where that is mechanical.
    pub repaired: Option<String>,
    pub tokens: Option<u32>,
    pub html: String,
}

/// What a draft of SKILL.md means. It writes nothing.
pub fn check(call: &Call<'_>, Draft { text, form, place }: Draft) -> Result<Checked> {
    let taken = form.as_ref().zip(place).and_then(|(form, DraftPlace { destination, context })| {
        let situation = call.situation(&context).ok()?;
        Placement::new(call, &call.library(&situation), &situation, destination).ok()?.check_free(&form.name).err()
    });
    let applied =
        form.map(|form| text.as_ref().map_or_else(|| form.to_new_file(), |text| form.apply_to(text))).transpose();
    let form_fault = taken.or(applied.as_ref().err().cloned());
    let text = applied.ok().flatten().or(text).unwrap_or_default();
    limits::check_skill_file(text.len() as u64)?;
    let header = skillhelm_format::read(text.as_bytes());
    let loaded = header.as_ref().ok();
    Ok(Checked {
        form: Form::of(&text).ok(),
        form_fault,
        warnings: loaded.map(|header| skillhelm_format::header_advice(&text, header, None)).unwrap_or_default(),
        repaired: skillhelm_format::repair(text.as_bytes(), "").filter(|_| loaded.is_none()).map(|repair| repair.text),
        tokens: loaded.map(|header| tokens::count(&tokens::catalog_line(&header.name, &header.description))),
        html: skillhelm_format::to_html(skillhelm_format::body(&text)),
        problem: header.err(),
        text,
    })
}

#[derive(Debug, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct Reconcile {
    /// The file when it was opened, the draft, and the file now.
    pub base: String,
    pub mine: String,
    pub theirs: String,
}

#[derive(Debug, Serialize, TS)]
pub struct Reconciled {
    /// From the file now to the draft.
    pub hunks: Vec<Hunk>,
    /// Both sets of edits, if they do not collide.
    pub merged: Option<String>,
}

pub fn reconcile(_: &Call<'_>, Reconcile { base, mine, theirs }: Reconcile) -> Result<Reconciled> {
    let fits = [&base, &mine, &theirs].iter().all(|text| text.len() as u64 <= MAX_SKILL_FILE_BYTES);
    let merged = match fits.then(|| skillhelm_format::merge(&base, &mine, &theirs)) {
        Some(Merged::Clean(text)) => Some(text),
        _ => None,
    };
    Ok(Reconciled { hunks: skillhelm_format::diff(&theirs, &mine), merged })
}
