use clap::{Args, CommandFactory};
use serde_json::json;
use skillhelm_message::Result;

use crate::terminal::Terminal;

#[derive(Args)]
pub struct Completions {
    /// The shell | 所用的 shell
    shell: clap_complete::Shell,
}

impl Completions {
    pub fn run(self, terminal: &Terminal) -> Result<()> {
        let mut script = Vec::new();
        clap_complete::generate(
            self.shell,
            &mut crate::help::in_language(super::Cli::command(), terminal.language()),
            "skillhelm",
            &mut script,
        );
        terminal.answer(&json!({ "script": String::from_utf8_lossy(&script) }), |_| terminal.raw(&script))
    }
}
