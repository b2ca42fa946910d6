//! `skillhelm.lock`: one block for each skill, in name order, so that two people's additions merge.

use std::{
    collections::{BTreeMap, btree_map::Entry},
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use skillhelm_format::{SkillName, as_text};
use skillhelm_message::{Result, Text, text};
use skillhelm_state::Plan;

use crate::{
    files::content::Blobs,
    install::{foreign_hash::hex, origin::Origin},
    outside_file::{read_text, unreadable},
};

pub(crate) const LOCK_FILE: &str = "skillhelm.lock";
const FORMAT: u32 = 1;

/// Left behind by running or browsing a skill, and no edit of it.
const LITTER: [&str; 3] = ["__pycache__", ".DS_Store", "Thumbs.db"];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Locked {
    /// A folder inside the project starts with `./`.
    pub source: String,
    #[serde(rename = "ref", default, skip_serializing_if = "Option::is_none")]
    pub reference: Option<String>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub path: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub commit: Option<String>,
    pub hash: String,
}

impl Locked {
    pub fn of(origin: &Origin, project: &Path) -> Self {
        let inside = Path::new(&origin.source).strip_prefix(project).ok();
        Self {
            source: inside.map_or_else(
                || origin.source.clone(),
                |inside| format!("./{}", inside.to_string_lossy().replace('\\', "/")),
            ),
            reference: origin.reference.clone(),
            path: origin.folder.clone(),
            commit: origin.commit.clone(),
            hash: origin.locked_hash.clone().unwrap_or_default(),
        }
    }

    /// This entry as an origin. What this machine kept serves as the base only if it is of the same content.
    pub fn origin(&self, project: &Path, own: Option<&Origin>) -> Origin {
        let source = if self.source.starts_with('.') {
            skillhelm_fs::real_path_of_missing(&project.join(&self.source)).to_string_lossy().into_owned()
        } else {
            self.source.clone()
        };
        Origin {
            source,
            reference: self.reference.clone(),
            folder: self.path.clone(),
            commit: self.commit.clone(),
            tree: own.filter(|own| own.locked_hash.as_ref() == Some(&self.hash)).and_then(|own| own.tree.clone()),
            foreign_hash: None,
            locked_hash: Some(self.hash.clone()),
            pinned: own.is_some_and(|own| own.pinned),
        }
    }
}

/// The same on every platform: paths in byte order, CRLF in text as LF, and no permissions.
pub(crate) fn content_hash(blobs: &Blobs) -> String {
    let mut hasher = Sha256::new();
    for (path, blob) in blobs.iter().filter(|(path, _)| !path.split('/').any(|part| LITTER.contains(&part))) {
        let has_crlf = memchr::memmem::find(&blob.bytes, b"\r\n").is_some();
        let unified = as_text(&blob.bytes).filter(|_| has_crlf).map(|text| text.replace("\r\n", "\n"));
        let bytes = unified.as_ref().map_or(&blob.bytes[..], String::as_bytes);
        hasher.update(format!("{path}\0{}{}\0", if blob.link { "link " } else { "" }, bytes.len()));
        hasher.update(bytes);
    }
    format!("sha256:{}", hex(&hasher.finalize()))
}

#[derive(Serialize, Deserialize)]
struct Content {
    version: u32,
    #[serde(default)]
    skills: BTreeMap<String, Locked>,
}

pub(crate) struct ProjectLock {
    pub project: PathBuf,
    pub skills: BTreeMap<String, Locked>,
    as_loaded: BTreeMap<String, Locked>,
    pub exists: bool,
}

impl ProjectLock {
    pub fn load(project: &Path) -> Result<Self> {
        let path = project.join(LOCK_FILE);
        let text = read_text(&path)?;
        let parse = |text: &String| {
            let line = |error: &toml::de::Error| error.span().map(|span| text[..span.start].matches('\n').count() + 1);
            toml::from_str::<Content>(text)
                .map_err(|error| unreadable(&path, line(&error), &Text::verbatim(error.message())))
        };
        let Content { version, skills } =
            text.as_ref().map_or(Ok(Content { version: FORMAT, skills: BTreeMap::new() }), parse)?;
        if version != FORMAT {
            return Err(unreadable(
                &path,
                None,
                &text!("version {version} needs a newer Skillhelm", "版本 {version} 需要更新的 Skillhelm"),
            ));
        }
        // A name becomes a folder, so this is what keeps a lock from writing anywhere else.
        if let Some(name) = skills.keys().find(|name| SkillName::new(name).is_err()) {
            return Err(unreadable(&path, None, &text!("{name:?} is not a skill name", "{name:?} 不是有效的技能名称")));
        }
        Ok(Self { project: project.to_owned(), as_loaded: skills.clone(), skills, exists: text.is_some() })
    }

    pub fn cached<'a>(locks: &'a mut BTreeMap<PathBuf, Self>, project: &Path) -> Result<&'a mut Self> {
        Ok(match locks.entry(project.to_owned()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => place.insert(Self::load(project)?),
        })
    }

    pub fn plan_save(&self, plan: &mut Plan<'_>) -> Result<()> {
        if self.skills == self.as_loaded {
            return Ok(());
        }
        let body = toml::to_string(&Content { version: FORMAT, skills: self.skills.clone() })
            .map_err(std::io::Error::other)?;
        let text = format!("# The skills of this project. `skillhelm sync` installs them.\n{body}");
        plan.write(&self.project.join(LOCK_FILE), text.as_bytes(), None)
    }
}
