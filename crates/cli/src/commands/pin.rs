use clap::Args;
use skillhelm_engine::install::pin;
use skillhelm_message::Result;

use crate::{
    arguments::{SomeSkills, some_skill},
    terminal::Terminal,
};

#[derive(Args)]
#[command(group = some_skill())]
pub struct Pin {
    #[command(flatten)]
    skills: SomeSkills,
    /// Let them be updated again | 取消固定，允许再次更新
    #[arg(long)]
    release: bool,
}

impl Pin {
    pub fn run(self, terminal: &Terminal) -> Result<()> {
        terminal.report(pin::pin(&terminal.call(), pin::Pin { skills: self.skills.targets(), pinned: !self.release })?)
    }
}
