//! Changing one file of a skill.

use serde::Deserialize;
use skillhelm_format::{SKILL_FILE, as_text};
use skillhelm_fs::exists;
use skillhelm_message::{Class, Result, text};
use skillhelm_source::limits;
use skillhelm_state::{Plan, hash};
use ts_rs::TS;

use super::{content::inner_path, placement::Placement, versions};
use crate::{
    Call, Outcome,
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
