use clap::Args;
use skillhelm_engine::history;
use skillhelm_message::{Result, text};

use crate::{show, terminal::Terminal};

#[derive(Args)]
pub struct Log {
    /// The most operations to show | 最多显示的操作数
    #[arg(long, value_name = "N", default_value_t = 30)]
    limit: u32,
}

impl Log {
    pub fn run(self, terminal: &Terminal) -> Result<()> {
        terminal.answer(
            &history::log(&terminal.call(), history::Log { before: None, limit: Some(self.limit) })?,
            |history| {
                let cells = history.operations.iter().map(|operation| {
                    let summary = if operation.undone_by.is_some() {
                        text!("[undone] <>", "[已撤销] <>").with(&operation.summary)
                    } else {
                        operation.summary.clone()
                    };
                    vec![
                        operation.id.to_string(),
                        show::time(operation.at),
                        terminal.pick(&operation.actor_name).to_owned(),
                        terminal.pick(&summary).to_owned(),
                    ]
                });
                show::table(
                    terminal,
                    &[text!("ID", "ID"), text!("TIME", "时间"), text!("BY", "操作方"), text!("WHAT", "内容")],
                    cells,
                );
            },
        )
    }
}

#[derive(Args)]
pub struct Undo {
    /// An id from the log; the newest operation by default | 操作记录中的 ID；默认为最近一次操作
    id: Option<i64>,
}

impl Undo {
    pub fn run(self, terminal: &Terminal) -> Result<()> {
        // Fixed now, so that the operation undone is the one that was asked about.
        let (operation, moves_files) = history::undo_target(&terminal.call(), self.id)?;
        let undo = |call: &skillhelm_engine::Call<'_>| history::undo(call, history::Undo { id: Some(operation.id) });
        if moves_files { terminal.change(undo, |_| ()).map(drop) } else { terminal.report(undo(&terminal.call())?) }
    }
}
