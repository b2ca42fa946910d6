use std::collections::BTreeMap;

use clap::Args;
use serde::Serialize;
use skillhelm_engine::{
    Outcome,
    install::{
        apply::{self, ApplyUpdates, Decision, Resolution, Updated},
        check::{self, Standing},
        origin::Status,
        update::{self, SkillUpdate},
    },
};
use skillhelm_message::{Result, Text, text};
use tempfile::TempPath;

use crate::{
    arguments::SomeSkills,
    editor,
    show::{self, word},
    terminal::Terminal,
};

#[derive(Args)]
pub struct Outdated {
    #[command(flatten)]
    skills: SomeSkills,
}

impl Outdated {
    pub fn run(self, terminal: &Terminal) -> Result<()> {
        let outdated = check::outdated(&terminal.call(), self.skills.targets())?;
        terminal.fail_if(outdated.skills.iter().any(|skill| skill.status == Status::Unknown));
        terminal.answer(&outdated, |outdated| {
            let cells = |Standing { name, status, source, pinned, .. }: &Standing| {
                let pinned = if *pinned { text!(" (pinned)", "（已固定）") } else { Text::default() };
                vec![name.clone(), word(status) + terminal.pick(&pinned), source.clone()]
            };
            show::table(
                terminal,
                &[text!("NAME", "名称"), text!("STATUS", "状态"), text!("SOURCE", "来源")],
                outdated.skills.iter().map(cells),
            );
            causes(terminal, outdated.skills.iter());
            if outdated.skills.is_empty() {
                terminal.remark(&text!("No skill was installed from a source.", "没有从来源安装的技能。"));
            }
        })
    }
}

/// Each reason why a source could not be checked, once.
fn causes<'a>(terminal: &Terminal, skills: impl Iterator<Item = &'a Standing>) {
    let unknown = skills.filter(|skill| skill.status == Status::Unknown).filter_map(|skill| skill.cause.as_ref());
    unknown
        .map(|cause| (&cause.en, cause))
        .collect::<BTreeMap<_, _>>()
        .values()
        .for_each(|cause| terminal.remark(cause));
}

#[derive(Args)]
pub struct Update {
    #[command(flatten)]
    skills: SomeSkills,
    /// Where a file is in conflict, keep yours | 文件冲突时保留本地版本
    #[arg(long, conflicts_with = "theirs")]
    mine: bool,
    /// Where a file is in conflict, take the source's; yours is kept as a version | 文件冲突时采用来源的版本；本地版本会被保留
    #[arg(long)]
    theirs: bool,
    /// Confirm new high findings; -y alone does not | 确认接受新的高风险发现；仅有 -y 不算确认
    #[arg(long)]
    accept_risk: bool,
}

#[derive(Serialize)]
struct Answer<'a> {
    #[serde(flatten)]
    updated: Updated,
    skills: &'a [SkillUpdate],
}

impl AsRef<Outcome> for Answer<'_> {
    fn as_ref(&self) -> &Outcome {
        &self.updated.outcome
    }
}

fn describe(terminal: &Terminal, update: &SkillUpdate) {
    let name = &update.standing.name;
    terminal.styled(anstyle::Style::new().bold().underline(), name);
    show::diffs(terminal, &update.changes);
    for conflict in &update.conflicts {
        terminal.say(&text!(
            "! {} is in conflict (- yours, + the source's)",
            "! {} 有冲突（- 本地，+ 来源）",
            conflict.path
        ));
        show::hunks(terminal, &conflict.hunks);
    }
    update.findings.iter().for_each(|finding| show::finding(terminal, name, finding));
}

impl Update {
    pub fn run(self, terminal: &Terminal) -> Result<()> {
        let updates = update::preview(&terminal.call(), self.skills.targets())?;
        causes(terminal, updates.skills.iter().map(|update| &update.standing));
        let is_named = |update: &SkillUpdate| self.skills.names.contains(&update.standing.name);
        for Standing { name, status, .. } in updates
            .skills
            .iter()
            .map(|update| &update.standing)
            .filter(|skill| matches!(skill.status, Status::Gone | Status::Unknown))
        {
            terminal.fail_if(*status == Status::Unknown || self.skills.names.contains(name));
            if *status == Status::Gone {
                terminal.remark(&text!(
                    "{name} is gone from its source, and stays as it is.",
                    "{name} 已从来源中消失，本地保持不变。"
                ));
            }
        }
        let (mut skills, mut drafts) = (BTreeMap::new(), Vec::new());
        let wanted = || {
            updates.skills.iter().filter(|update| {
                update.standing.status == Status::Changed && (!update.standing.pinned || is_named(update))
            })
        };
        for update in wanted() {
            skills.insert(update.standing.id.clone(), self.decide(terminal, update, &mut drafts)?);
        }
        let request = ApplyUpdates { id: updates.id.clone(), skills };
        let apply = |call: &skillhelm_engine::Call<'_>| {
            Ok(Answer { updated: apply::apply(call, request.clone())?, skills: &updates.skills })
        };
        let done = terminal.change(apply, |_| wanted().for_each(|update| describe(terminal, update)));
        let is_applied = |name: &String| done.as_ref().is_ok_and(|done| done.updated.updated.contains(name));
        drafts.into_iter().filter(|(name, _)| !is_applied(name)).for_each(|(_, draft)| editor::keep(terminal, draft));
        let done = done?;
        terminal.fail_if(!done.updated.failed.is_empty());
        if wanted().any(|update| request.skills[&update.standing.id].resolutions.len() < update.conflicts.len()) {
            terminal.remark(&text!(
                "hint: --mine or --theirs settles a conflict; on a terminal, without -y, you can also edit it.",
                "提示：可用 --mine 或 --theirs 解决冲突；在终端中不加 -y 时还可以手动编辑。"
            ));
        }
        Ok(())
    }

    /// `drafts` gets each file that the user edits, with its skill's name.
    fn decide(
        &self,
        terminal: &Terminal,
        update: &SkillUpdate,
        drafts: &mut Vec<(String, TempPath)>,
    ) -> Result<Decision> {
        let can_ask = !terminal.flags.yes && !terminal.flags.dry_run && terminal.is_interactive();
        let mut decision = Decision::default();
        for conflict in &update.conflicts {
            let mut reply = self.mine.then_some("m").or(self.theirs.then_some("t")).unwrap_or_default().to_owned();
            if reply.is_empty() && can_ask {
                terminal.aside(|| show::hunks(terminal, &conflict.hunks));
                let file = format!("{}/{}", update.standing.name, conflict.path);
                reply = terminal.ask(&text!(
                    "{file}: keep [m]ine, take [t]heirs, [e]dit, or [s]kip the skill?",
                    "{file}：保留本地 [m]、采用来源 [t]、编辑 [e]，还是跳过此技能 [s]？"
                ))?;
            }
            let resolution = match (reply.as_str(), &conflict.marked) {
                ("m", _) => Resolution::Mine,
                ("t", _) => Resolution::Theirs,
                ("e", Some(marked)) => {
                    let draft = editor::open(terminal, &conflict.path, marked)?;
                    let text = fs_err::read_to_string(&draft)?;
                    drafts.push((update.standing.name.clone(), draft));
                    Resolution::Text(text)
                }
                _ => break,
            };
            decision.resolutions.insert(conflict.path.clone(), resolution);
        }
        let is_risky = update.findings.iter().any(|finding| finding.is_high());
        decision.accept_risk = is_risky
            && (self.accept_risk
                || terminal.flags.dry_run
                || terminal.accepts_risk(&update.standing.name, &update.findings)?);
        Ok(decision)
    }
}
