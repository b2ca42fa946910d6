//! Where an installed skill came from.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use skillhelm_message::{Class, Result, Text, text};
use skillhelm_source::{Address, Fetched, Place};
use skillhelm_state::Fact;
use ts_rs::TS;

use super::delivered;
use crate::{Engine, files::content::Blobs};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub(crate) struct Origin {
    /// A repository's address or a local path, free of credentials.
    pub source: String,
    pub reference: Option<String>,
    pub folder: String,
    pub commit: Option<String>,
    /// The files as the source delivered them: the base of the next merge.
    pub tree: Option<String>,
    /// What the `skills` command's lock says of them, when it made the install.
    pub foreign_hash: Option<String>,
    /// The project lock's hash of what was installed, by which `sync` knows a folder that nobody has edited.
    pub locked_hash: Option<String>,
    pub pinned: bool,
}

impl Fact for Origin {
    const KIND: &'static str = "origin";
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Current,
    Changed,
    Gone,
    Unknown,
}

/// The last check of a skill, which holds for as long as its base is the same.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Check {
    pub status: Status,
    pub cause: Option<Text>,
    pub base: Option<String>,
}

impl Fact for Check {
    const KIND: &'static str = "check";
}

#[derive(Debug, Serialize, TS)]
pub struct OriginBadge {
    #[ts(type = "'github' | 'git' | 'download' | 'local'")]
    pub kind: &'static str,
    pub status: Option<Status>,
    pub pinned: bool,
}

#[derive(Debug, Serialize, TS)]
pub struct OriginDetails {
    pub source: String,
    pub reference: Option<String>,
    pub folder: String,
    pub commit: Option<String>,
    pub cause: Option<Text>,
}

impl Origin {
    pub fn new(fetched: &Fetched, folder: &str, tree: String) -> Self {
        Self {
            source: fetched.place.public(),
            reference: fetched.reference.clone(),
            folder: folder.to_owned(),
            commit: fetched.commit.clone(),
            tree: Some(tree),
            ..Self::default()
        }
    }

    /// An entry of the `skills` command's global or project lock.
    pub fn from_skills_lock(entry: &Value, hash_field: &str) -> Option<Self> {
        let field = |name: &str| entry.get(name)?.as_str().filter(|text| !text.is_empty()).map(str::to_owned);
        let source = match field("sourceType")?.as_str() {
            "github" => format!("https://github.com/{}", field("source")?.trim_start_matches("https://github.com/")),
            "git" | "gitlab" => field("sourceUrl").or_else(|| field("source"))?,
            "local" => field("source")?,
            _ => return None,
        };
        let source = field("source").filter(|ssh| ssh.starts_with("git@")).unwrap_or(source);
        let folder = field("skillPath").and_then(|path| Some(path.rsplit_once('/')?.0.to_owned())).unwrap_or_default();
        Some(Self { source, reference: field("ref"), folder, foreign_hash: field(hash_field), ..Self::default() })
    }

    /// The skill's folder in its source as it is now, and the files there.
    pub fn read_in(&self, fetched: &Fetched, name: &str) -> Result<(String, Blobs)> {
        let gone = || Class::NotFound.error("gone", text!("Its source no longer has it.", "来源中已没有此技能。"));
        let folder = self.folder_in(fetched, name);
        let blobs = delivered::read_at(fetched, &folder)?.ok_or_else(gone)?;
        Ok((folder, blobs))
    }

    /// For a local source, the `skills` command names only the folder that was added, which may hold several skills.
    fn folder_in(&self, fetched: &Fetched, name: &str) -> String {
        let is_vague = self.folder.is_empty() && self.tree.is_none() && !fetched.has_skill_at("");
        let found = is_vague.then(|| skillhelm_source::discover(fetched)).into_iter().flatten();
        let mut folders = found.map(|found| found.folder);
        folders.find(|folder| folder.rsplit('/').next() == Some(name)).unwrap_or_else(|| self.folder.clone())
    }

    pub fn is_local(&self) -> bool {
        std::path::Path::new(&self.source).is_absolute()
    }

    pub fn base(&self) -> Option<String> {
        self.tree.clone().or_else(|| self.foreign_hash.clone()).or_else(|| self.commit.clone())
    }

    fn standing<'a>(&self, check: Option<&'a Check>) -> Option<&'a Check> {
        check.filter(|check| check.base == self.base())
    }

    pub fn badge(&self, check: Option<&Check>) -> OriginBadge {
        let kind = match Address::parse(&self.source, &|_| "".into()).map(|address| address.place) {
            Ok(Place::GitHub { .. }) => "github",
            Ok(Place::Git(_)) => "git",
            Ok(Place::Download(_)) => "download",
            _ => "local",
        };
        OriginBadge { kind, status: self.standing(check).map(|check| check.status), pinned: self.pinned }
    }

    pub fn details(&self, check: Option<&Check>) -> OriginDetails {
        let Self { source, reference, folder, commit, .. } = self.clone();
        OriginDetails {
            source,
            reference,
            folder,
            commit,
            cause: self.standing(check).and_then(|check| check.cause.clone()),
        }
    }
}

impl Engine {
    pub(crate) fn address(&self, typed: &str) -> Result<Address> {
        Address::parse(typed, &|path| self.environment.path(path))
    }
}
