use clap::{Args, ValueEnum};
use serde_json::json;
use skillhelm_engine::{
    Context,
    library::listing::Filter,
    policy::{
        budget,
        missing::{self, ClearMissing, InContext},
        select,
        set::{self, Wish},
        why,
    },
};
use skillhelm_message::{Result, text};
use skillhelm_policy::Selection;

use crate::{
    arguments::{Scopes, here, one_scope},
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

#[derive(Args)]
pub struct Why {
    /// The skill's name | 技能名称
    name: String,
    #[command(flatten)]
    scopes: Scopes,
}

impl Why {
    pub fn run(self, terminal: &Terminal) -> Result<()> {
        terminal.answer(
            &why::why(&terminal.call(), why::Why { name: self.name, context: self.scopes.context() })?,
            |answer| {
                terminal.line(format_args!(
                    "{}: {}. {}",
                    answer.name,
                    answer.cell.state.as_str(),
                    terminal.pick(&answer.cell.reason)
                ));
                for (title, lines) in [
                    (
                        text!("Narrowest first:", "由窄到宽："),
                        if answer.considered.len() > 1 { &answer.considered[..] } else { &[] },
                    ),
                    (text!("In other scopes:", "其他范围："), &answer.elsewhere),
                ] {
                    if !lines.is_empty() {
                        terminal.say(&title);
                    }
                    lines.iter().for_each(|line| terminal.line(format_args!("  {}", terminal.pick(line))));
                }
            },
        )
    }
}

#[derive(Args)]
pub struct Missing {
    /// Clear the rules of the skills named, or of all | 清除指定技能的规则；不指定则全部清除
    #[arg(long, value_name = "NAME", num_args = 0..)]
    clear: Option<Vec<String>>,
}

impl Missing {
    pub fn run(self, terminal: &Terminal) -> Result<()> {
        if let Some(names) = self.clear {
            return terminal.report(missing::clear(
                &terminal.call(),
                ClearMissing { names: Some(names).filter(|names| !names.is_empty()), context: here() },
            )?);
        }
        let skills = missing::list(&terminal.call(), InContext { context: here() })?;
        terminal.answer(&std::collections::HashMap::from([("skills", &skills)]), |_| {
            skills
                .iter()
                .flat_map(|skill| skill.rules.iter().map(|rule| (&skill.name, rule)))
                .for_each(|(name, rule)| terminal.line(format_args!("{name}  {}", terminal.pick(rule))));
        })
    }
}

#[derive(Args)]
pub struct Budget {
    /// A number of tokens, or none | token 数量，或 none
    #[arg(value_name = "TOKENS|none")]
    tokens: String,
    /// For this mode alone | 仅用于该模式
    #[arg(long, value_name = "ID")]
    mode: Option<String>,
}

impl Budget {
    pub fn run(self, terminal: &Terminal) -> Result<()> {
        let not_a_number =
            |_| wrong_usage(text!("A budget is a whole number of tokens, or none.", "预算须为整数个 token，或 none。"));
        let tokens: Option<u32> =
            (self.tokens != "none").then(|| self.tokens.parse().map_err(not_a_number)).transpose()?;
        let outcome = budget::set(&terminal.call(), budget::SetBudget { tokens, mode: self.mode.clone() })?;
        let context = Context { mode: self.mode, ..here() };
        let saving = tokens
            .map(|tokens| budget::preview(&terminal.call(), budget::TryBudget { tokens, context }))
            .transpose()?;
        let answer = json!({ "operation": outcome.operation, "changed": outcome.changed, "summary": terminal.pick(&outcome.summary), "saving": saving });
        terminal.answer(&answer, |_| {
            terminal.outcome(&outcome);
            if let Some(budget::Saving { without, with }) = &saving {
                let (before, after, waiting) =
                    (without.tokens.unwrap_or_default(), with.tokens.unwrap_or_default(), with.on_demand);
                terminal.say(&text!(
                    "The catalog goes from {before} to {after} tokens, with {waiting} skills on demand.",
                    "技能目录从 {before} 个 token 变为 {after} 个，{waiting} 个技能按需加载。"
                ));
                if with.over_budget {
                    terminal.remark(&text!(
                        "The skills that you set yourself, and the project's, exceed it by themselves.",
                        "仅你手动设定的技能和项目技能就已超出预算。"
                    ));
                }
            }
        })
    }
}
