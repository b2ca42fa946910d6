use clap::Args;
use skillhelm_engine::{
    InContext,
    policy::missing::{self, ClearMissing},
};
use skillhelm_message::Result;

use crate::{arguments::here, terminal::Terminal};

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
