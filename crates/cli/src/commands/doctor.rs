use clap::Args;
use serde::Serialize;
use skillhelm_engine::doctor::{self, Diagnose, Diagnosis, Fix, Repaired, Report};
use skillhelm_message::{Result, Text, text};

use crate::{arguments::here, show, terminal::Terminal};

#[derive(Args)]
pub struct Doctor {
    /// Repair what can be repaired | 修复可以自动修复的问题
    #[arg(long)]
    fix: bool,
    /// Repair only the problem at this path | 只修复该路径上的问题
    #[arg(long, requires = "fix")]
    path: Vec<String>,
    /// Also list what loads but hurts | 同时列出能加载但有隐患的内容
    #[arg(long)]
    warnings: bool,
}

/// The repairs, and the problems that are left.
#[derive(Serialize)]
struct Fixed {
    #[serde(flatten)]
    repaired: Repaired,
    #[serde(flatten)]
    left: Diagnosis,
}

impl AsRef<skillhelm_engine::Outcome> for Fixed {
    fn as_ref(&self) -> &skillhelm_engine::Outcome {
        &self.repaired.outcome
    }
}

fn list(terminal: &Terminal, reports: &[Report]) {
    for Report { path, problem, fixable, .. } in reports {
        let line = problem.line.map(|line| format!(":{line}")).unwrap_or_default();
        let fixable = if *fixable { text!(" (fixable)", "（可修复）") } else { text!("", "") };
        terminal.line(format_args!(
            "{}{line}: [{}] {}{}",
            path.display(),
            problem.code,
            terminal.pick(&problem.message),
            terminal.pick(&fixable)
        ));
    }
}

impl Doctor {
    pub fn run(self, terminal: &Terminal) -> Result<()> {
        let diagnose = || doctor::diagnose(&terminal.call(), Diagnose { context: here(), skip_warnings: false });
        if !self.fix {
            let diagnosis = diagnose()?;
            terminal.fail_if(!diagnosis.problems.is_empty());
            return terminal.answer(&diagnosis, |Diagnosis { problems, warnings }| {
                list(terminal, problems);
                list(terminal, if self.warnings { warnings } else { &[] });
                let (problems, fixable, warnings) =
                    (problems.len(), problems.iter().filter(|problem| problem.fixable).count(), warnings.len());
                terminal.remark(
                    &text!(
                        "{problems} not loaded, of which --fix repairs {fixable}. <> (--warnings).",
                        "{problems} 项未加载，其中 {fixable} 项可用 --fix 修复。另有 <>（--warnings）。"
                    )
                    .with(&Text::count(warnings, "warning", "条警告")),
                );
            });
        }
        let paths = (!self.path.is_empty())
            .then(|| self.path.iter().map(|path| terminal.engine.environment.path(path)).collect::<Vec<_>>());
        let fixed = terminal.change(
            |call| {
                Ok(Fixed {
                    repaired: doctor::fix(call, Fix { paths: paths.clone(), context: here() })?,
                    left: diagnose()?,
                })
            },
            |fixed| {
                for repair in &fixed.repaired.repairs {
                    terminal.line(format_args!("{}: {}", repair.path.display(), terminal.pick(&repair.action)));
                    repair.diff.iter().for_each(|diff| show::hunks(terminal, &diff.hunks));
                }
            },
        )?;
        terminal.fail_if(!fixed.left.problems.is_empty());
        if !terminal.flags.json && !terminal.flags.dry_run {
            list(terminal, &fixed.left.problems);
        }
        Ok(())
    }
}
