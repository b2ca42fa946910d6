use clap::Args;
use skillhelm_engine::policy::why;
use skillhelm_message::{Result, text};

use crate::{arguments::Scopes, terminal::Terminal};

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
