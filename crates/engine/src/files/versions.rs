//! Saved states of a skill's files.

use serde::{Deserialize, Serialize};
use skillhelm_message::{Class, Result, Text, text};
use skillhelm_state::{Fact, Note, Plan, Reader, Writer, now};
use ts_rs::TS;

use super::{
    changes::{FileDiff, compare, readable},
    content::{Blob, Blobs, tree_of},
};
use crate::{
    Call, Outcome,
    library::{Located, SkillRef},
    policy::facts,
};

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Version {
    pub number: u32,
    pub at: i64,
    pub reason: Text,
    pub note: Option<String>,
    pub files: usize,
    pub tree: String,
}

impl Fact for Version {
    const KIND: &'static str = "version";
}

/// The highest number that an identity has ever given out. Undo leaves it, so no number is used twice.
#[derive(Serialize, Deserialize)]
struct LastNumber(u32);

impl Note for LastNumber {
    const KIND: &'static str = "last-version";
}

/// Content that an operation has kept, and that becomes a version when the operation is logged.
#[derive(Default)]
pub(crate) struct Kept(Option<Version>);

impl Kept {
    pub fn new(plan: &Plan<'_>, blobs: &Blobs, at: i64, reason: Text, note: Option<String>) -> Result<Self> {
        let tree = tree_of(blobs);
        tree.values().zip(blobs.values()).try_for_each(|(item, blob)| plan.keep(&item.hash, &blob.bytes))?;
        Ok(Self(Some(Version { number: 0, at, reason, note, files: tree.len(), tree: plan.keep_tree(&tree)? })))
    }

    pub fn record(&self, writer: &mut Writer<'_>, id: &str) -> Result<()> {
        let Some(version) = &self.0 else { return Ok(()) };
        let number = last_number(writer, id)? + 1;
        writer.remember(id, Some(&LastNumber(number)))?;
        writer.set(id, &number.to_string(), Some(&Version { number, ..version.clone() }))
    }
}

fn last_number(reader: &Reader<'_>, id: &str) -> Result<u32> {
    let given = reader.note(id)?.map_or(0, |LastNumber(number)| number);
    Ok(newest_first(reader, id)?.first().map_or(given, |newest| newest.number.max(given)))
}

/// Keeps numbers unused when a skill moves.
pub(crate) fn carry_numbering(writer: &Writer<'_>, from: &str, to: &str) -> Result<()> {
    match writer.note::<LastNumber>(from)? {
        Some(LastNumber(number)) => writer.remember(to, Some(&LastNumber(number.max(last_number(writer, to)?)))),
        None => Ok(()),
    }
}

fn newest_first(reader: &Reader<'_>, id: &str) -> Result<Vec<Version>> {
    let mut versions: Vec<Version> = reader.owned_by(id)?.into_iter().map(|(_, version)| version).collect();
    versions.sort_by_key(|version| std::cmp::Reverse(version.number));
    Ok(versions)
}

/// The automatic version before a change. There is none if the newest is the same, or if the skill is over a
/// limit; the operation itself still keeps what it displaces.
pub(crate) fn keep_before(call: &Call<'_>, plan: &Plan<'_>, skill: &Located, reason: Text) -> Result<Kept> {
    let blobs = match skill.blobs() {
        Err(error) if error.code == "limit" => return Ok(Kept::default()),
        blobs => blobs?,
    };
    let Kept(version) = Kept::new(plan, &blobs, now(), reason, None)?;
    let newest = newest_first(&call.store.read()?, &skill.id())?.into_iter().next();
    Ok(Kept(version.filter(|version| version.files > 0 && newest.is_none_or(|newest| newest.tree != version.tree))))
}

#[derive(Debug, Serialize, TS)]
pub struct Versions {
    pub versions: Vec<Version>,
}

pub fn list(call: &Call<'_>, reference: SkillRef) -> Result<Versions> {
    let skill = call.library(&call.situation(&reference.context)?).locate(call, &reference)?;
    Ok(Versions { versions: newest_first(&call.store.read()?, &skill.id())? })
}

#[derive(Debug, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct SaveVersion {
    pub skill: SkillRef,
    #[ts(optional)]
    pub note: Option<String>,
}

pub fn save(call: &Call<'_>, SaveVersion { skill, note }: SaveVersion) -> Result<Outcome> {
    let plan = call.store.plan()?;
    let (_, skill) = call.locate_now(&skill)?;
    skill.check_writable()?;
    let note = note.filter(|note| !note.trim().is_empty());
    let kept = Kept::new(&plan, &skill.blobs()?, now(), text!("Saved by hand", "手动保存"), note)?;
    let name = skill.name();
    call.commit_files(
        plan,
        "version",
        text!("Saved a version of {name}", "已保存 {name} 的一个版本"),
        |writer| kept.record(writer, &skill.id()),
    )
}

#[derive(Debug, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct VersionRef {
    pub skill: SkillRef,
    pub number: u32,
}

fn find(reader: &Reader<'_>, skill: &Located, number: u32) -> Result<Version> {
    let name = skill.name();
    let unknown = || {
        Class::NotFound.error("unknown-version", text!("{name} has no version {number}.", "{name} 没有版本 {number}。"))
    };
    reader.get(&skill.id(), &number.to_string())?.ok_or_else(unknown)
}

fn content(call: &Call<'_>, skill: &Located, number: u32) -> Result<Blobs> {
    let reader = call.store.read()?;
    let tree = reader.tree(&find(&reader, skill, number)?.tree)?;
    tree.into_iter()
        .map(|(name, item)| {
            Ok((name, Blob { bytes: reader.content(&item.hash)?, executable: item.executable, link: item.link }))
        })
        .collect()
}

#[derive(Debug, Serialize, TS)]
pub struct VersionView {
    /// Its SKILL.md.
    pub text: String,
    pub files: Vec<String>,
    /// What restoring it would change.
    pub changes: Vec<FileDiff>,
}

pub fn show(call: &Call<'_>, VersionRef { skill, number }: VersionRef) -> Result<VersionView> {
    let (_, skill) = call.locate_now(&skill)?;
    let saved = content(call, &skill, number)?;
    Ok(VersionView {
        text: readable(saved.get(skillhelm_format::SKILL_FILE)).unwrap_or_default().to_owned(),
        changes: compare(&skill.blobs()?, &saved),
        files: saved.into_keys().collect(),
    })
}

pub fn restore(call: &Call<'_>, VersionRef { skill, number }: VersionRef) -> Result<Outcome> {
    call.refuse_model_shell(None)?;
    let mut plan = call.store.plan()?;
    let (_, skill) = call.locate_now(&skill)?;
    skill.check_writable()?;
    let (saved, name) = (content(call, &skill, number)?, skill.name());
    let differences = skill.differences(&skill.blobs()?, &saved)?;
    if differences.is_empty() {
        return Ok(Outcome::unchanged());
    }
    let kept = keep_before(call, &plan, &skill, text!("Before restoring version {number}", "恢复版本 {number} 之前"))?;
    skill.plan_differences(&mut plan, differences)?;
    let header = saved.get(skillhelm_format::SKILL_FILE).and_then(|blob| skillhelm_format::read(&blob.bytes).ok());
    call.commit_files(
        plan,
        "version",
        text!("Restored version {number} of {name}", "已恢复 {name} 的版本 {number}"),
        |writer| {
            header
                .filter(|header| header.name != name)
                .map(|header| facts::copy_name(writer, name, &header.name))
                .transpose()?;
            kept.record(writer, &skill.id())
        },
    )
}

pub fn delete(call: &Call<'_>, VersionRef { skill, number }: VersionRef) -> Result<Outcome> {
    call.refuse_model_shell(None)?;
    let (_, skill) = call.locate_now(&skill)?;
    let (mut writer, name) = (call.store.write()?, skill.name());
    find(&writer, &skill, number)?;
    writer.set::<Version>(&skill.id(), &number.to_string(), None)?;
    call.commit_settings(
        writer,
        "version",
        text!("Deleted version {number} of {name}", "已删除 {name} 的版本 {number}"),
    )
}
