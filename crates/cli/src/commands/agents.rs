use clap::Args;
use skillhelm_engine::{
    agents::{
        self,
        audience::{self, SetAudience},
    },
    methods::Nothing,
};
use skillhelm_message::{Result, Text, text};

use crate::{
    arguments::{SomeSkills, some_skill},
    show,
    terminal::Terminal,
};

#[derive(Args)]
pub struct Agents {
    /// Add missing links, and remove ours that are dead | 补上缺失的链接，并移除已失效的链接
    #[arg(long)]
    fix: bool,
}

impl Agents {
    pub fn run(self, terminal: &Terminal) -> Result<()> {
        if self.fix {
            return terminal
                .change(|call| agents::mend(call, Nothing {}), |change| show::effects(terminal, &change.effects))
                .map(drop);
        }
        terminal.answer(&agents::list(&terminal.call(), Nothing {})?, |found| {
            let heading = [
                text!("TOOL", "工具"),
                text!("SHARED", "可用共享"),
                text!("OWN", "自有"),
                text!("MISSING", "缺失链接"),
                text!("DEAD", "失效链接"),
                text!("FOLDER", "文件夹"),
            ];
            let cells = |agent: &agents::Agent| {
                let counts =
                    [agent.shared, agent.own, agent.missing_links, agent.dead_links].map(|count| count.to_string());
                [vec![agent.name.clone()], counts.into(), vec![agent.folder.display().to_string()]].concat()
            };
            show::table(terminal, &heading, found.agents.iter().map(cells));
            terminal.remark(
                &text!(
                    "Found <>. Skills: {} shared, {} DSH only.",
                    "发现 <>。技能：{} 个已共享，{} 个仅 DSH 使用。",
                    found.shared,
                    found.dsh_only
                )
                .with(&Text::count(found.agents.len(), "tool", "个工具")),
            );
            for agents::Importable { name, folder, skills } in &found.importable {
                terminal.remark(
                    &text!(
                        "{name} has <>: skillhelm add {} --list",
                        "{name} 有 <>：skillhelm add {} --list",
                        shell_words::quote(&folder.to_string_lossy())
                    )
                    .with(&Text::count(*skills, "skill", "个技能")),
                );
            }
        })
    }
}

#[derive(Args)]
#[command(group = some_skill())]
pub struct Audience {
    #[command(flatten)]
    skills: SomeSkills,
}

impl Audience {
    pub fn run(self, terminal: &Terminal, all_agents: bool) -> Result<()> {
        let request = || SetAudience { skills: self.skills.targets(), all_agents };
        let change = terminal
            .change(|call| audience::set(call, request()), |change| show::effects(terminal, &change.effects))?;
        terminal.fail_if(change.failed > 0);
        Ok(())
    }
}
