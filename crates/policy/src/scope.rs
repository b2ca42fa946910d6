use serde::{Deserialize, Serialize};
use skillhelm_message::{Text, text};
use ts_rs::TS;

/// Where a setting applies. The order is narrowest first.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Scope {
    Session(String),
    /// The real path of a folder.
    Workspace(String),
    Mode(String),
    #[default]
    Global,
}

impl Scope {
    /// The stored form.
    pub fn key(&self) -> String {
        match self {
            Self::Session(id) => format!("session:{id}"),
            Self::Workspace(path) => format!("workspace:{path}"),
            Self::Mode(id) => format!("mode:{id}"),
            Self::Global => "global".to_owned(),
        }
    }

    pub fn from_key(key: &str) -> Option<Self> {
        match key.split_once(':') {
            Some(("session", id)) => Some(Self::Session(id.to_owned())),
            Some(("workspace", path)) => Some(Self::Workspace(path.to_owned())),
            Some(("mode", id)) => Some(Self::Mode(id.to_owned())),
            _ => (key == "global").then_some(Self::Global),
        }
    }

    /// A phrase that ends a sentence: "off in Standard mode".
    pub fn describe(&self) -> Text {
        match self {
            Self::Session(_) => text!("in this conversation", "在此对话中"),
            Self::Workspace(path) => text!("in the workspace {path}", "在工作区 {path} 中"),
            Self::Mode(id) => text!("in <> mode", "在<>模式中").with(&Self::mode_name(id)),
            Self::Global => text!("everywhere", "全局"),
        }
    }

    /// DSH's own modes have no name on the server, so these are the ones that its page shows.
    pub fn mode_name(id: &str) -> Text {
        match id {
            "standard" => text!("Standard", "标准"),
            "ptc" => text!("PTC", "PTC"),
            "minimal" => text!("Minimal", "极简"),
            "cordis" => text!("Creator", "创造"),
            id => Text::verbatim(id),
        }
    }
}
