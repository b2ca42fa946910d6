use clap::Args;
use skillhelm_engine::files::versions::{self, SaveVersion, VersionRef};
use skillhelm_message::{Result, text};

use crate::{arguments::OneSkill, show, terminal::Terminal};

#[derive(Args)]
#[command(group = clap::ArgGroup::new("action").args(["save", "show", "diff", "restore", "delete"]))]
pub struct Versions {
    #[command(flatten)]
    skill: OneSkill,
    /// Save a version now, with a note if you like | 立即保存一个版本，可附备注
    #[arg(long, value_name = "NOTE", num_args = 0..=1, default_missing_value = "")]
    save: Option<String>,
    /// Print a version's SKILL.md | 输出某个版本的 SKILL.md
    #[arg(long, value_name = "N")]
    show: Option<u32>,
    /// Show what restoring a version would change | 显示恢复某个版本会带来的改动
    #[arg(long, value_name = "N")]
    diff: Option<u32>,
    /// Restore a version, keeping the present files as another | 恢复某个版本，当前文件会另存为新版本
    #[arg(long, value_name = "N")]
    restore: Option<u32>,
    /// Delete a version | 删除某个版本
    #[arg(long, value_name = "N")]
    delete: Option<u32>,
}

impl Versions {
    pub fn run(self, terminal: &Terminal) -> Result<()> {
        let (call, version) = (terminal.call(), |number| VersionRef { skill: self.skill.reference(), number });
        if self.save.is_some() {
            terminal
                .report(versions::save(&call, SaveVersion { skill: self.skill.reference(), note: self.save.clone() })?)
        } else if let Some(number) = self.show {
            terminal.answer(&versions::show(&call, version(number))?, |view| terminal.line(view.text.trim_end()))
        } else if let Some(number) = self.diff {
            terminal.answer(&versions::show(&call, version(number))?, |view| show::diffs(terminal, &view.changes))
        } else if let Some(number) = self.restore {
            terminal.change(|call| versions::restore(call, version(number)), |_| ()).map(drop)
        } else if let Some(number) = self.delete {
            terminal.report(versions::delete(&call, version(number))?)
        } else {
            terminal.answer(&versions::list(&call, self.skill.reference())?, |list| {
                let cells = |version: &versions::Version| {
                    vec![
                        version.number.to_string(),
                        show::time(version.at),
                        version.note.clone().unwrap_or_else(|| terminal.pick(&version.reason).to_owned()),
                    ]
                };
                show::table(
                    terminal,
                    &[text!("VERSION", "版本"), text!("SAVED", "保存时间"), text!("NOTE", "备注")],
                    list.versions.iter().map(cells),
                );
            })
        }
    }
}
