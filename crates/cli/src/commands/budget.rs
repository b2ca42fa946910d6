use clap::Args;
use serde_json::json;
use skillhelm_engine::{Context, policy::budget};
use skillhelm_message::{Result, text};

use crate::{
    arguments::here,
    terminal::{Terminal, wrong_usage},
};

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
