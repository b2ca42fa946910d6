use std::path::PathBuf;

use clap::Args;
use serde_json::json;
use skillhelm_engine::files::browse;
use skillhelm_message::Result;

use crate::{arguments::OneSkill, terminal::Terminal};

#[derive(Args)]
pub struct Export {
    #[command(flatten)]
    skill: OneSkill,
    /// The zip to write, NAME.zip by default; it must not exist | 要写入的 zip，默认为 NAME.zip；不能是已有文件
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Export {
    pub fn run(self, terminal: &Terminal) -> Result<()> {
        let exported = browse::export(&terminal.call(), self.skill.reference())?;
        let temporary = tempfile::TempPath::try_from_path(exported.file)?;
        let output = self.output.map_or_else(
            || exported.name.clone().into(),
            |path| if path.is_dir() { path.join(&exported.name) } else { path },
        );
        if !terminal.flags.dry_run {
            std::io::copy(&mut fs_err::File::open(&temporary)?, &mut fs_err::File::create_new(&output)?)?;
        }
        terminal.answer(&json!({ "path": output }), |_| terminal.line(output.display()))
    }
}
