use serde::{Deserialize, Serialize};
use skillhelm_message::{Text, text};
use ts_rs::TS;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum State {
    On,
    Model,
    Manual,
    OnDemand,
    Off,
}

impl State {
    pub const ALL: [Self; 5] = [Self::On, Self::Model, Self::Manual, Self::OnDemand, Self::Off];

    pub fn from_channels(model: bool, menu: bool) -> Self {
        match (model, menu) {
            (true, true) => Self::On,
            (true, false) => Self::Model,
            (false, true) => Self::Manual,
            (false, false) => Self::Off,
        }
    }

    pub fn in_catalog(self) -> bool {
        matches!(self, Self::On | Self::Model)
    }

    pub fn model_can_load(self) -> bool {
        self.in_catalog() || self == Self::OnDemand
    }

    pub fn in_menu(self) -> bool {
        matches!(self, Self::On | Self::Manual | Self::OnDemand)
    }

    /// Whether this state opens a way to the skill that `other` closes.
    pub fn allows_more_than(self, other: Self) -> bool {
        [Self::in_catalog, Self::model_can_load, Self::in_menu].iter().any(|way| way(self) && !way(other))
    }

    pub fn as_str(self) -> &'static str {
        match self {
            Self::On => "on",
            Self::Model => "model",
            Self::Manual => "manual",
            Self::OnDemand => "on-demand",
            Self::Off => "off",
        }
    }

    pub fn describe(self) -> Text {
        match self {
            Self::On => text!("on", "开启"),
            Self::Model => text!("model only", "仅模型"),
            Self::Manual => text!("manual", "手动"),
            Self::OnDemand => text!("on demand", "按需"),
            Self::Off => text!("off", "关闭"),
        }
    }
}
