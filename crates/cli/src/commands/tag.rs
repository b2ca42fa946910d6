use clap::Args;
use skillhelm_engine::files::labels::{self, SetLabel};
use skillhelm_message::Result;

use crate::{
    arguments::{SomeSkills, some_skill},
    terminal::Terminal,
};

#[derive(Args)]
#[command(group = some_skill(), group = clap::ArgGroup::new("change").args(["add", "remove", "display_name"]).multiple(true).required(true))]
pub struct Tag {
    #[command(flatten)]
    skills: SomeSkills,
    /// Tags to add | 要添加的标签
    #[arg(long, value_name = "TAG", value_delimiter = ',')]
    add: Vec<String>,
    /// Tags to remove | 要移除的标签
    #[arg(long, value_name = "TAG", value_delimiter = ',')]
    remove: Vec<String>,
    /// The name to show; empty to remove it | 显示名称；留空表示移除
    #[arg(long, value_name = "TEXT")]
    display_name: Option<String>,
}

impl Tag {
    pub fn run(self, terminal: &Terminal) -> Result<()> {
        let request = SetLabel {
            skills: self.skills.targets(),
            display_name: self.display_name,
            add_tags: self.add,
            remove_tags: self.remove,
        };
        terminal.report(labels::set(&terminal.call(), request)?)
    }
}
