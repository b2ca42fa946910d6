use clap::Args;
use skillhelm_engine::{methods::Nothing, settings};
use skillhelm_message::Result;

use crate::terminal::Terminal;

#[derive(Args)]
pub struct Settings {
    /// A mirror of GitHub's archive host; empty for none | GitHub 压缩包主机的镜像；留空表示不使用
    #[arg(long, value_name = "URL")]
    github_mirror: Option<String>,
    /// A replacement for skills.sh; empty for none | skills.sh 的替代地址；留空表示不使用
    #[arg(long, value_name = "URL")]
    store_url: Option<String>,
    /// Whether the page looks for new releases of Skillhelm | 页面是否检查 Skillhelm 的新版本
    #[arg(long, value_name = "BOOL")]
    check_for_releases: Option<bool>,
}

impl Settings {
    pub fn run(self, terminal: &Terminal) -> Result<()> {
        let Self { github_mirror, store_url, check_for_releases } = self;
        if github_mirror.is_some() || store_url.is_some() || check_for_releases.is_some() {
            return terminal.report(settings::change(
                &terminal.call(),
                settings::ChangeSettings { github_mirror, store_url, check_for_releases },
            )?);
        }
        terminal.answer(&settings::get(&terminal.call(), Nothing {})?, |settings| {
            terminal.line(format_args!("github-mirror       {}", settings.github_mirror));
            terminal.line(format_args!("store-url           {}", settings.store_url));
            terminal.line(format_args!("check-for-releases  {}", settings.check_for_releases));
        })
    }
}
