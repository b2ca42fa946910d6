use clap::Args;
use skillhelm_engine::{
    Severity,
    install::preview::{self, OpenSource},
    review,
};
use skillhelm_message::{Result, text};

use crate::{
    arguments::{SomeSkills, some_skill},
    show,
    terminal::Terminal,
};

#[derive(Args)]
#[command(group = some_skill(), mut_arg("names", |names| names.value_name("NAME|SOURCE").help("Installed skills, or one source | 已安装的技能，或一个来源")))]
pub struct Review {
    #[command(flatten)]
    skills: SomeSkills,
}

impl Review {
    pub fn run(self, terminal: &Terminal) -> Result<()> {
        let call = terminal.call();
        let review = match (review::installed(&call, self.skills.targets()), self.skills.names.as_slice()) {
            (Err(unknown), [source]) if unknown.code == "unknown-skill" => {
                let as_source = preview::review(&call, OpenSource { source: source.clone(), ..OpenSource::default() });
                as_source.map_err(|error| if error.code == "invalid-address" { unknown } else { error })?
            }
            (review, _) => review?,
        };
        terminal.answer(&review, |review| {
            review.findings.iter().for_each(|found| show::finding(terminal, &found.skill, &found.finding));
            let count = |severity| review.findings.iter().filter(|found| found.finding.severity == severity).count();
            let (skills, high, warn) = (review.skills, count(Severity::High), count(Severity::Warn));
            terminal.remark(&text!(
                "{skills} reviewed: {high} high, {warn} warn. A review finds known patterns and cannot vouch for a skill.",
                "已审查 {skills} 个：{high} 条高风险，{warn} 条警告。审查只能发现已知模式，不能为技能担保。"
            ));
        })
    }
}
