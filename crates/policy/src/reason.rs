use skillhelm_message::{Text, text};

use crate::{Scope, State};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason<'a> {
    Rule(&'a Scope),
    NotSelected(&'a Scope),
    Frontmatter,
    Budget,
    /// Another manager has put a placeholder where the skill was.
    OtherManager,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Verdict<'a> {
    pub state: State,
    pub reason: Reason<'a>,
}

impl<'a> Reason<'a> {
    pub fn code(self) -> &'static str {
        match self {
            Self::Rule(_) => "rule",
            Self::NotSelected(_) => "not-selected",
            Self::Frontmatter => "frontmatter",
            Self::Budget => "budget",
            Self::OtherManager => "other-manager",
        }
    }

    pub fn scope(self) -> Option<&'a Scope> {
        match self {
            Self::Rule(scope) | Self::NotSelected(scope) => Some(scope),
            _ => None,
        }
    }
}

impl Verdict<'_> {
    pub fn explain(&self) -> Text {
        let state = self.state.describe();
        match self.reason {
            Reason::Rule(scope) => {
                Text { en: format!("Set to {} <>.", state.en), zh: format!("已<>设为{}。", state.zh) }
                    .with(&scope.describe())
            }
            Reason::NotSelected(scope) => {
                text!("Not among the skills chosen <>.", "不在<>选定的技能之列。").with(&scope.describe())
            }
            Reason::Frontmatter if self.state == State::On => text!("On by default.", "默认开启。"),
            Reason::Frontmatter => text!("The skill's own file says <>.", "技能文件自身设定为<>。").with(&state),
            Reason::Budget => {
                text!("Moved on demand so that the catalog fits its budget.", "为使技能目录不超出预算，已改为按需。")
            }
            Reason::OtherManager => text!(
                "Turned off by another skill manager, such as Mode Manager.",
                "已被其他技能管理器（如模式管理器）关闭。"
            ),
        }
    }
}
