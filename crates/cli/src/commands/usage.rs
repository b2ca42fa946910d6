use clap::Args;
use skillhelm_engine::{
    policy::set::{self, Set, Wish},
    usage::report::{self, CountUsage, UsageSort},
};
use skillhelm_message::{Result, Text, text};

use crate::{
    arguments::{Scopes, named},
    show,
    terminal::Terminal,
};

#[derive(Args)]
pub struct Usage {
    /// How far back to count | 统计最近多少天
    #[arg(long, value_name = "N", default_value_t = 30)]
    days: u32,
    /// First those that cost the most for their use, or the most loaded | 先列出相对开销最高的，或加载最多的
    #[arg(long, default_value = "cost", value_parser = named::<UsageSort>(&["cost", "loads"]))]
    sort: UsageSort,
    /// Give this state to the skills that were never loaded | 将从未加载过的技能设为该状态
    #[arg(long, value_name = "STATE", value_parser = named::<Wish>(&["off", "on-demand"]))]
    set_unused: Option<Wish>,
    #[command(flatten)]
    scopes: Scopes,
}

impl Usage {
    pub fn run(self, terminal: &Terminal) -> Result<()> {
        let usage = report::usage(
            &terminal.call(),
            CountUsage { days: Some(self.days), context: self.scopes.context(), sort: self.sort, name: None },
        )?;
        let (sessions, unread, unused) = (usage.sessions, usage.unread, usage.unused.len());
        if unread > 0 {
            terminal.remark(&text!(
                "{unread} logs could not be read, so no skill is called unused.",
                "有 {unread} 份日志无法读取，因此不会把任何技能判为未使用。"
            ));
        }
        if let Some(wish) = self.set_unused {
            return terminal.report(
                set::set(&terminal.call(), Set::new(usage.unused, wish, self.scopes.scope(), self.scopes.context()))?
                    .outcome,
            );
        }
        terminal.answer(&usage, |usage| {
            let heading = [
                text!("NAME", "名称"),
                text!("TOKENS", "TOKEN"),
                text!("MODEL", "模型"),
                text!("/NAME", "/名称"),
                text!("LAST", "最近一次"),
            ];
            let cells = |skill: &report::SkillUsage| {
                vec![
                    skill.name.clone(),
                    skill.tokens.to_string(),
                    skill.model.to_string(),
                    skill.user.to_string(),
                    skill.last.map_or("-".to_owned(), show::time),
                ]
            };
            show::table(terminal, &heading, usage.skills.iter().map(cells));
            terminal.remark(
                &text!("In <>, the catalog had <> that nobody loaded.", "在 <>中，目录里有 <>从未被加载。")
                    .with(&Text::count(sessions, "conversation", "个对话"))
                    .with(&Text::count(unused, "skill", "个技能")),
            );
        })
    }
}
