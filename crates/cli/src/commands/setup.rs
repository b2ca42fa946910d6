use std::{path::PathBuf, process::Command};

use clap::Args;
use serde_json::json;
use skillhelm_message::{Class, Result, text};

use crate::{
    package::{self, NAME, VERSION},
    terminal::Terminal,
};

#[derive(Args)]
pub struct Setup {
    /// The DSH profile to install into | 要安装到的 DSH 配置
    #[arg(long, default_value = "web")]
    profile: String,
}

impl Setup {
    pub fn run(self, terminal: &Terminal) -> Result<()> {
        let find = |program: &str, hint| {
            which::which(program).map_err(|_| {
                Class::NotFound
                    .error("not-on-path", text!("{program} is not on PATH.", "PATH 中找不到 {program}。"))
                    .hint(hint)
            })
        };
        let dsh = find("dsh", text!("Install DeepSeek Harness first.", "请先安装 DeepSeek Harness。"))?;
        find(
            "pnpm",
            text!("DSH installs plugins with it: `npm install -g pnpm`.", "DSH 用它安装插件：`npm install -g pnpm`。"),
        )?;
        let (environment, profile, bytes) = (&terminal.engine.environment, &self.profile, package::self_contained()?);
        // The profile names this file for good, and pnpm ignores new bytes at a path that it has seen.
        let tarball = environment
            .state_folder()
            .join("packages")
            .join(format!("{NAME}-{VERSION}-{}.tgz", &blake3::hash(&bytes).to_hex()[..12]));
        let mut summary =
            text!("Would install {} into the profile {profile}.", "将把 {} 安装到配置 {profile}。", tarball.display());
        if !terminal.flags.dry_run {
            skillhelm_fs::replace_own_file(&tarball, &bytes)?;
            let mut install = Command::new(dsh);
            install.args(["plugin", "--profile", profile, "add"]).arg(&tarball).env("DSH_HOME", &environment.dsh_home);
            let status = install.stdout(std::io::stderr()).status()?;
            if !status.success() {
                return Err(Class::Failed.error(
                    "setup-failed",
                    text!("`dsh plugin add` failed ({status}).", "`dsh plugin add` 失败（{status}）。"),
                ));
            }
            summary = text!(
                "Skillhelm {VERSION} is in the profile {profile}. Start DSH again, and open Skills in its sidebar.",
                "Skillhelm {VERSION} 已安装到配置 {profile}。重新启动 DSH，然后在侧边栏打开“技能”。"
            );
        }
        terminal
            .answer(&json!({ "profile": profile, "tarball": tarball, "version": VERSION }), |_| terminal.say(&summary))
    }
}

#[derive(Args)]
pub struct Pack {
    folder: PathBuf,
}

impl Pack {
    pub fn run(self, terminal: &Terminal) -> Result<()> {
        let platform = package::platform();
        for (name, bytes) in [
            (format!("{NAME}-{VERSION}-{platform}.tgz"), package::self_contained()?),
            (format!("registry/{NAME}-{VERSION}.tgz"), package::for_registry()?),
            (format!("registry/{NAME}-{platform}-{VERSION}.tgz"), package::binary_package()?),
        ] {
            let path = self.folder.join(name);
            skillhelm_fs::erase(&path)?;
            skillhelm_fs::write_new(&path, &bytes, false)?;
            terminal.line(path.display());
        }
        Ok(())
    }
}
