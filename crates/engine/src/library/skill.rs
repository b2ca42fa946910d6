//! One skill in one root.

use std::{path::PathBuf, sync::Arc};

use serde::{Deserialize, Serialize};
use skillhelm_format::{Header, SKILL_FILE, tokens};
use skillhelm_message::{Text, text};
use skillhelm_policy::State;
use ts_rs::TS;

use crate::scan::{Entry, Shape, read_start};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Source {
    ProjectDsh,
    ProjectAgents,
    Custom,
    UserDsh,
    UserAgents,
    /// Inside an installed package.
    Package,
    Bundled,
    /// Registered by a plugin, not read from a root.
    Provider,
}

impl Source {
    pub(crate) fn of(tag: &str) -> Self {
        serde_json::from_value(tag.into()).unwrap_or(Self::Provider)
    }

    pub fn is_project(self) -> bool {
        matches!(self, Self::ProjectDsh | Self::ProjectAgents)
    }

    /// The two roots that are the user's own.
    pub fn is_own(self) -> bool {
        matches!(self, Self::UserDsh | Self::UserAgents)
    }

    pub fn is_built_in(self) -> bool {
        matches!(self, Self::Package | Self::Bundled)
    }

    pub fn describe(self) -> Text {
        match self {
            Self::ProjectDsh => text!("Project (.dsh)", "项目（.dsh）"),
            Self::ProjectAgents => text!("Project (.agents)", "项目（.agents）"),
            Self::Custom => text!("Custom folder", "自定义文件夹"),
            Self::UserDsh => text!("DSH only", "仅 DSH"),
            Self::UserAgents => text!("All agents", "所有智能体"),
            Self::Package => text!("From a package", "来自软件包"),
            Self::Bundled => text!("Bundled", "内置"),
            Self::Provider => text!("From a plugin", "来自插件"),
        }
    }
}

#[derive(Debug, PartialEq)]
pub(crate) struct Root {
    /// Empty for a provider's skills.
    pub path: PathBuf,
    pub source: Source,
    pub provider: String,
}

/// Some of a profile's modes, by position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct ModeSet(u128);

impl ModeSet {
    pub const CAPACITY: usize = 128;

    pub fn single(position: usize) -> Self {
        Self(1 << position)
    }

    pub fn add(&mut self, other: Self) {
        self.0 |= other.0;
    }

    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

/// An entry in a root, whether DSH loads it or not. The two together are a skill's identity.
#[derive(Clone, Debug)]
pub(crate) struct Located {
    pub root: Arc<Root>,
    pub entry: Arc<Entry>,
}

impl Located {
    /// The entry itself: never a link's target, nor a flat skill's root.
    pub fn path(&self) -> PathBuf {
        match &self.entry.shape {
            Shape::Provided(file) => file.clone().unwrap_or_default(),
            _ => self.root.path.join(&self.entry.name),
        }
    }

    pub fn id(&self) -> String {
        match self.entry.shape {
            Shape::Provided(_) => format!("{}:{}", self.root.provider, self.entry.name),
            _ => self.path().into_os_string().into_string().unwrap_or_else(|path| path.to_string_lossy().into_owned()),
        }
    }

    pub fn skill_file(&self) -> PathBuf {
        if self.entry.shape == Shape::Folder { self.path().join(SKILL_FILE) } else { self.path() }
    }

    /// Its declared name or, if DSH does not load it, its entry's.
    pub fn name(&self) -> &str {
        self.entry.header().map_or(self.entry.name.trim_end_matches(".md"), |header| &header.name)
    }

    /// The text of SKILL.md; empty if there is none to read.
    pub fn text(&self) -> String {
        read_start(&self.skill_file()).map(|bytes| String::from_utf8_lossy(&bytes).into_owned()).unwrap_or_default()
    }

    pub fn line_tokens(&self) -> u32 {
        let count = |header: &Header| tokens::count(&tokens::catalog_line(&header.name, &header.description));
        self.entry.line_tokens.get_or(|| self.entry.header().map_or(0, count))
    }

    pub fn body_tokens(&self) -> u32 {
        self.entry.body_tokens.get_or(|| tokens::count(skillhelm_format::body(&self.text()).trim()))
    }

    pub fn is_read_only(&self) -> bool {
        self.root.source.is_built_in() || matches!(self.entry.shape, Shape::Provided(_))
    }
}

/// A skill that DSH loads in at least one mode.
#[derive(Debug)]
pub(crate) struct Skill {
    pub located: Located,
    pub modes: ModeSet,
    /// Modes may load different files under one name; this is the one of the earliest mode.
    pub is_first_of_name: bool,
    pub off_elsewhere: ModeSet,
    pub pinned_elsewhere: ModeSet,
    /// Others of its name that no mode loads.
    pub shadowed: Vec<Located>,
}

impl std::ops::Deref for Skill {
    type Target = Located;

    fn deref(&self) -> &Located {
        &self.located
    }
}

impl Skill {
    pub fn header(&self) -> &Header {
        self.entry.header().expect("only loaded entries become skills")
    }

    pub fn own_state(&self) -> State {
        State::from_channels(self.header().model_invocable, self.header().user_invocable)
    }

    pub fn with_shadowed(&self) -> impl Iterator<Item = &Located> {
        std::iter::once(&self.located).chain(&self.shadowed)
    }
}
