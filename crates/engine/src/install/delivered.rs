//! A skill as its source delivers it, and as it is installed.

use std::collections::BTreeMap;

use skillhelm_format::{Repair, SKILL_FILE, SkillName, as_text};
use skillhelm_message::{Class, Result, text};
use skillhelm_source::{Fetched, File};
use skillhelm_state::{Plan, Tree};

use crate::files::content::{Blob, Blobs};

pub(crate) fn read(fetched: &Fetched, files: &BTreeMap<String, File>) -> Result<Blobs> {
    files
        .iter()
        .map(|(path, file)| Ok((path.clone(), Blob::file(fetched.files.read(file)?, file.executable))))
        .collect()
}

/// The skill in one folder of a source, or `None` if there is none.
pub(crate) fn read_at(fetched: &Fetched, folder: &str) -> Result<Option<Blobs>> {
    fetched.has_skill_at(folder).then(|| read(fetched, &fetched.skill_at(folder).files?)).transpose()
}

/// The skill file as DSH would load it, repaired if need be. `fallback` names a skill that has no name.
pub(crate) fn loadable(blobs: &Blobs, fallback: &str) -> Result<Repair> {
    let missing = || Class::Invalid.error("no-skill-file", text!("It has no SKILL.md.", "缺少 SKILL.md。"));
    let bytes = &blobs.get(SKILL_FILE).ok_or_else(missing)?.bytes;
    skillhelm_format::repair(bytes, fallback)
        .ok_or_else(|| skillhelm_format::read(bytes).err().map_or_else(missing, Into::into))
}

/// Makes delivered files into those that are installed under `name`.
pub(crate) fn adapt(blobs: &mut Blobs, name: &str) -> Result<()> {
    let repair = loadable(blobs, name)?;
    let text = if repair.header.name == name {
        repair.text
    } else {
        skillhelm_format::rename(&repair.text, &SkillName::new(name)?)?
    };
    blobs.entry(SKILL_FILE.to_owned()).and_modify(|blob| blob.bytes = text.into_bytes());
    Ok(())
}

/// Keeps the base of the next merge. Only text is ever merged, so of other files the hash is enough.
pub(crate) fn keep_base(plan: &Plan<'_>, tree: &Tree, blobs: &Blobs) -> Result<String> {
    for ((path, item), blob) in tree.iter().zip(blobs.values()) {
        if path == SKILL_FILE || (item.size <= skillhelm_format::MAX_SKILL_FILE_BYTES && as_text(&blob.bytes).is_some())
        {
            plan.keep(&item.hash, &blob.bytes)?;
        }
    }
    plan.keep_tree(tree)
}
