use clap::{Args, ValueEnum};
use skillhelm_engine::{
    library::filter::Filter,
    policy::{
        select,
        set::{self, Wish},
    },
};
use skillhelm_message::{Result, text};
use skillhelm_policy::Selection;

use crate::{
    arguments::{Scopes, one_scope},
    terminal::{Terminal, wrong_usage},
};

const WISHES: &str =
    "on, model, manual, on-demand, off, inherit, enable, allow-model, deny-model, allow-menu, deny-menu";

#[derive(Args)]
#[command(group = one_scope(), override_usage = "skillhelm set [OPTIONS] <NAME>... <STATE>")]
pub struct Set {
    /// Names, then on, model, manual, on-demand, off, inherit, or enable (on, unless its author says manual or model) | 技能名称，最后是 on、model、manual、on-demand、off、inherit 或 enable（开启，但保留作者设定的 manual 或 model）
    #[arg(required = true, value_name = "NAME… STATE")]
    words: Vec<String>,
    /// Every skill | 全部技能
    #[arg(long)]
    all: bool,
    /// Every skill with this tag | 带有该标签的全部技能
    #[arg(long)]
    tag: Option<String>,
    #[command(flatten)]
    scopes: Scopes,
}

impl Set {
    pub fn run(mut self, terminal: &Terminal) -> Result<()> {
        let state = self.words.pop().unwrap_or_default();
        let wish: Wish = serde_json::from_value(state.as_str().into()).map_err(|_| {
            wrong_usage(text!(
                "{state:?} is not a state. The last word is one of: {WISHES}.",
                "{state:?} 不是有效的状态。最后一项须为：{WISHES}。"
            ))
        })?;
        let matching = (self.all || self.tag.is_some()).then(|| Filter { tag: self.tag, ..Filter::default() });
        if self.words.is_empty() && matching.is_none() {
            return Err(wrong_usage(text!(
                "Name a skill before the state, or give --all or --tag.",
                "请在状态前写出技能名称，或使用 --all、--tag。"
            )));
        }
        let request =
            set::Set { matching, ..set::Set::new(self.words, wish, self.scopes.scope(), self.scopes.context()) };
        terminal.report(set::set(&terminal.call(), request)?.outcome)
    }
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Kind {
    Inherit,
    All,
    Only,
}

#[derive(Args)]
#[command(group = one_scope())]
pub struct Select {
    /// Follow the wider scope, take all skills, or take only those named | 沿用上级范围、启用全部，或仅启用指定技能
    selection: Kind,
    /// The skills, for only | only 所指定的技能
    #[arg(value_name = "NAME")]
    names: Vec<String>,
    #[command(flatten)]
    scopes: Scopes,
}

impl Select {
    pub fn run(self, terminal: &Terminal) -> Result<()> {
        let selection = match (self.selection, self.names.is_empty()) {
            (Kind::Only, _) => Selection::Only(self.names.into_iter().collect()),
            (Kind::Inherit, true) => Selection::Inherit,
            (Kind::All, true) => Selection::All,
            (_, false) => {
                return Err(wrong_usage(text!("Names go only with `only`.", "只有 `only` 后面可以跟技能名称。")));
            }
        };
        terminal.report(select::select(
            &terminal.call(),
            select::Select { selection, scope: self.scopes.scope(), context: self.scopes.context() },
        )?)
    }
}
