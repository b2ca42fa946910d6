use clap::Args;
use skillhelm_engine::{
    InContext,
    team::{
        adopt,
        status::{self, Difference},
        sync::{self, Synced},
    },
};
use skillhelm_message::{Result, text};

use crate::{arguments::here, show, terminal::Terminal};

#[derive(Args)]
pub struct Sync {
    /// Change nothing, and fail on any difference | 不做更改；存在任何差异即失败
    #[arg(long)]
    check: bool,
    /// Write skillhelm.lock from a skills-lock.json | 根据 skills-lock.json 生成 skillhelm.lock
    #[arg(long, conflicts_with = "check")]
    adopt: bool,
    /// Confirm high findings; -y alone does not | 确认接受高风险发现；仅有 -y 不算确认
    #[arg(long)]
    accept_risk: bool,
}

fn list(terminal: &Terminal, differences: &[Difference]) {
    differences.iter().for_each(|difference| {
        terminal.line(format_args!("{}: {}", difference.name, terminal.pick(&difference.description)))
    });
}

impl Sync {
    pub fn run(self, terminal: &Terminal) -> Result<()> {
        if self.adopt {
            let adopted = terminal.change(|call| adopt::adopt(call, InContext { context: here() }), |_| ())?;
            terminal.fail_if(!adopted.failed.is_empty());
            return Ok(());
        }
        let status = status::status(&terminal.call(), InContext { context: here() })?;
        if self.check && status.has_lock {
            terminal.fail_if(!status.differences.is_empty());
            return terminal.answer(&status, |status| {
                list(terminal, &status.differences);
                terminal.remark(&text!(
                    "{} locked, {} differ.",
                    "已锁定 {} 个，其中 {} 个不一致。",
                    status.locked,
                    status.differences.len()
                ));
            });
        }
        let request = |accept_risk: &[String]| sync::Sync { context: here(), accept_risk: accept_risk.to_vec() };
        let mut accepted: Vec<String> =
            status.differences.iter().filter(|_| self.accept_risk).map(|difference| difference.name.clone()).collect();
        let describe = |synced: &Synced| {
            list(terminal, &synced.differences);
            synced.findings.iter().for_each(|found| show::finding(terminal, &found.skill, &found.finding));
        };
        if !self.accept_risk && !terminal.flags.yes && !terminal.flags.dry_run && terminal.is_interactive() {
            let findings = sync::sync(&terminal.call().dry(), request(&[]))?.findings;
            for of_one in findings
                .chunk_by(|a, b| a.skill == b.skill)
                .filter(|of_one| of_one.iter().any(|found| found.finding.is_high()))
            {
                if terminal.accepts_risk(
                    &of_one[0].skill,
                    &of_one.iter().map(|found| found.finding.clone()).collect::<Vec<_>>(),
                )? {
                    accepted.push(of_one[0].skill.clone());
                }
            }
        }
        let synced = terminal.change(|call| sync::sync(call, request(&accepted)), describe)?;
        terminal.fail_if(!synced.failed.is_empty());
        Ok(())
    }
}
