use clap::Args;
use skillhelm_engine::install::store::{self, SearchStore};
use skillhelm_message::{Result, text};

use crate::{show, terminal::Terminal};

#[derive(Args)]
pub struct Store {
    /// What to look for; without it, some well-known repositories | 要搜索的内容；留空则列出一些知名仓库
    text: Vec<String>,
}

impl Store {
    pub fn run(self, terminal: &Terminal) -> Result<()> {
        terminal.answer(&store::search(&terminal.call(), SearchStore { text: self.text.join(" ") })?, |found| {
            let featured = found
                .featured
                .iter()
                .map(|entry| vec![entry.source.to_owned(), terminal.pick(&entry.about).to_owned()]);
            show::table(terminal, &[text!("SOURCE", "来源"), text!("ABOUT", "简介")], featured);
            let listed = found
                .skills
                .iter()
                .map(|skill| vec![skill.name.clone(), skill.installs.to_string(), skill.source.clone()]);
            show::table(
                terminal,
                &[text!("NAME", "名称"), text!("INSTALLS", "安装量"), text!("SOURCE", "来源")],
                listed,
            );
            terminal.remark(&match (found.is_address, found.skills.len() + found.featured.len()) {
                (true, _) => text!(
                    "That is an address: `skillhelm add ADDRESS --list` opens it.",
                    "这是一个地址：可用 `skillhelm add 地址 --list` 打开。"
                ),
                (_, 0) => text!("Nothing matches.", "没有匹配的结果。"),
                _ => text!(
                    "Install one with `skillhelm add SOURCE --skill NAME`.",
                    "可用 `skillhelm add 来源 --skill 名称` 安装。"
                ),
            });
        })
    }
}
