use clap::{Args, Subcommand};
use skillhelm_engine::{
    files::{
        remove,
        trash::{self, TrashRefs},
    },
    methods::Nothing,
};
use skillhelm_message::{Result, text};

use crate::{
    arguments::{SomeSkills, some_skill},
    show,
    terminal::Terminal,
};

#[derive(Args)]
#[command(group = some_skill())]
pub struct Remove {
    #[command(flatten)]
    skills: SomeSkills,
}

impl Remove {
    pub fn run(self, terminal: &Terminal) -> Result<()> {
        terminal.change(|call| remove::remove(call, self.skills.targets()), |_| ()).map(drop)
    }
}

#[derive(Args)]
pub struct Trash {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(Subcommand)]
enum Action {
    /// List what is in the trash | 列出回收站中的内容
    List,
    /// Put skills back, with their settings | 恢复技能及其设置
    Restore(Entries),
    /// Delete skills for good, with their versions | 永久删除技能及其版本
    Erase(Entries),
}

#[derive(Args)]
struct Entries {
    /// Names, or paths in the trash | 技能名称，或其在回收站中的路径
    #[arg(value_name = "NAME", required_unless_present = "all")]
    ids: Vec<String>,
    /// Everything in the trash | 回收站中的全部内容
    #[arg(long, conflicts_with = "ids")]
    all: bool,
}

impl Trash {
    pub fn run(self, terminal: &Terminal) -> Result<()> {
        let listed = trash::list(&terminal.call(), Nothing {})?;
        let chosen = |entries: &Entries| TrashRefs {
            ids: if entries.all {
                listed.entries.iter().map(|entry| entry.id.clone()).collect()
            } else {
                entries.ids.clone()
            },
        };
        match &self.action {
            Some(Action::Restore(entries)) => {
                terminal.change(|call| trash::restore(call, chosen(entries)), |_| ()).map(drop)
            }
            Some(Action::Erase(entries)) => {
                let warning = text!("Deleting for good cannot be undone.", "永久删除无法撤销。");
                terminal.change(|call| trash::erase(call, chosen(entries)), |_| terminal.say(&warning)).map(drop)
            }
            Some(Action::List) | None => terminal.answer(&listed, |listed| {
                let cells =
                    listed.entries.iter().map(|entry| vec![entry.name.clone(), show::time(entry.at), entry.id.clone()]);
                show::table(
                    terminal,
                    &[text!("NAME", "名称"), text!("REMOVED", "移除时间"), text!("KEPT AT", "保存位置")],
                    cells,
                );
            }),
        }
    }
}
