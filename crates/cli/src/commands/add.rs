use clap::Args;
use skillhelm_engine::install::{
    add::{self, Install, Pick},
    offers::{self, ListSource, Offer, Preview},
    preview::{self, OpenSource},
};
use skillhelm_message::{Class, Result, Text, text};

use crate::{
    arguments::{Place, here},
    show,
    terminal::{Terminal, wrong_usage},
};

#[derive(Args)]
pub struct Add {
    /// owner/repo, a link, a git address, a folder, an archive, or a quoted `npx skills add` command | owner/repo、链接、git 地址、文件夹、压缩包，或加引号的 `npx skills add` 命令
    source: String,
    /// Only list what the source offers | 只列出来源中的技能
    #[arg(long)]
    list: bool,
    /// Install every skill in it | 安装其中的全部技能
    #[arg(long, conflicts_with = "skills")]
    all: bool,
    /// Install these, by name or by folder | 按名称或文件夹安装指定技能
    #[arg(long = "skill", value_name = "NAME", num_args = 1..)]
    skills: Vec<String>,
    /// Look only in this folder of the source | 只在来源的该文件夹中查找
    #[arg(long, value_name = "DIR")]
    folder: Option<String>,
    /// Install one skill under this name | 以该名称安装单个技能
    #[arg(long = "as", value_name = "NAME", conflicts_with = "all")]
    name: Option<String>,
    /// Replace a skill of the same name, keeping a version of it | 替换同名技能，并保留其版本
    #[arg(long)]
    replace: bool,
    /// Confirm high findings; -y alone does not | 确认接受高风险发现；仅有 -y 不算确认
    #[arg(long)]
    accept_risk: bool,
    #[command(flatten)]
    place: Place,
}

fn has_high_finding(offer: &Offer) -> bool {
    offer.findings.iter().any(|finding| finding.is_high())
}

fn list(terminal: &Terminal, offers: &[&Offer]) {
    let remarks = |offer: &Offer| {
        let scripts = offer.scripts.len();
        let remarks = [
            offer.obstacle.as_ref().map(|cause| text!("cannot be installed: <>", "无法安装：<>").with(cause)),
            has_high_finding(offer).then(|| text!("HIGH FINDING", "高风险")),
            offer
                .already_in_dsh
                .then(|| text!("already a DSH skill", "已是 DSH 技能"))
                .or(offer.installed.then(|| text!("installed", "已安装")))
                .or(offer.clash.as_ref().map(|_| text!("name taken", "名称已占用"))),
            offer.repaired.as_ref().map(|_| text!("repaired", "已修复")),
            (scripts > 0).then(|| Text::count(scripts, "script", "个脚本")),
        ];
        remarks.iter().flatten().map(|remark| format!("[{}] ", terminal.pick(remark))).collect::<String>()
    };
    let cells = |offer: &&Offer| {
        vec![
            offer.name.clone(),
            offer.files.to_string(),
            indicatif::HumanBytes(offer.size).to_string(),
            remarks(offer) + &offer.description,
        ]
    };
    show::fitted_table(
        terminal,
        &[text!("NAME", "名称"), text!("FILES", "文件数"), text!("SIZE", "大小"), text!("DESCRIPTION", "描述")],
        offers.iter().map(cells),
    );
}

impl Add {
    pub fn run(self, terminal: &Terminal) -> Result<()> {
        let (call, destination) = (terminal.call(), self.place.destination());
        let id = preview::open(
            &call,
            OpenSource { source: self.source.clone(), folder: self.folder.clone(), skills: self.skills.clone() },
        )?
        .id;
        let preview = offers::list(&call, ListSource { id, destination, context: here() })?;
        if self.list {
            return terminal.answer(&preview, |preview| list(terminal, &preview.skills.iter().collect::<Vec<_>>()));
        }
        let mut picks = Vec::new();
        let (offers, mut left_out) = self.chosen(terminal, &preview)?;
        for offer in &offers {
            let accept_risk = has_high_finding(offer)
                && (self.accept_risk
                    || terminal.flags.dry_run
                    || terminal.accepts_risk(&offer.name, &offer.findings)?);
            if has_high_finding(offer) && !accept_risk {
                terminal.aside(|| {
                    offer
                        .findings
                        .iter()
                        .filter(|finding| finding.is_high())
                        .for_each(|finding| show::finding(terminal, &offer.name, finding))
                });
                if self.all {
                    left_out.push(text!(
                        "{} was left out: its high finding needs --accept-risk.",
                        "已跳过 {}：其高风险发现需要 --accept-risk。",
                        offer.name
                    ));
                    continue;
                }
            }
            picks.push(Pick { path: offer.path.clone(), name: self.name.clone(), replace: self.replace, accept_risk });
        }
        terminal.fail_if(!left_out.is_empty());
        let request = Install { id: preview.id.clone(), picks, destination, context: here() };
        let install = |call: &skillhelm_engine::Call<'_>| {
            let mut installed = add::install(call, request.clone())?;
            installed.outcome.notes.extend(left_out.iter().cloned());
            Ok(installed)
        };
        let describe = |_: &_| {
            if !terminal.flags.yes {
                list(terminal, &offers);
                offers.iter().for_each(|offer| {
                    offer.findings.iter().for_each(|finding| show::finding(terminal, &offer.name, finding))
                });
            }
        };
        terminal.change(install, describe).map(drop)
    }

    /// The skills to install, and why any that `--all` would have meant are not among them.
    fn chosen<'a>(&self, terminal: &Terminal, preview: &'a Preview) -> Result<(Vec<&'a Offer>, Vec<Text>)> {
        if let Some(name) = preview.absent.first() {
            let message = text!("{} has no skill {name}.", "{} 中没有技能 {name}。", preview.title);
            return Err(Class::NotFound
                .error("unknown-skill", message)
                .hint(text!("--list shows what it has.", "可用 --list 查看其中的技能。")));
        }
        if self.all {
            return Ok(self.all_of(preview));
        }
        let offers: Vec<&Offer> = preview.skills.iter().filter(|offer| offer.selected).collect();
        if offers.is_empty() {
            terminal.aside(|| list(terminal, &preview.skills.iter().collect::<Vec<_>>()));
            return Err(wrong_usage(text!(
                "Say which to install, with --skill NAME or --all.",
                "请用 --skill NAME 或 --all 指定要安装的技能。"
            )));
        }
        if self.name.is_some() && offers.len() > 1 {
            return Err(wrong_usage(text!(
                "--as names one skill, and several are chosen.",
                "--as 只能用于单个技能，但现在选择了多个。"
            )));
        }
        Ok((offers, Vec::new()))
    }

    fn all_of<'a>(&self, preview: &'a Preview) -> (Vec<&'a Offer>, Vec<Text>) {
        let (mut offers, mut left_out, mut installed) = (Vec::new(), Vec::new(), Vec::new());
        for offer in preview.skills.iter().filter(|offer| !offer.duplicate && !offer.already_in_dsh) {
            let Offer { name, path, obstacle, clash, .. } = offer;
            let mut leave_out =
                |cause| left_out.push(text!("{name} was left out. <>", "已跳过 {name}。<>").with(&cause));
            match (obstacle, clash) {
                (Some(obstacle), _) => leave_out(obstacle.clone()),
                _ if offer.installed && !self.replace => installed.push(name),
                _ if offer.namesake => leave_out(text!(
                    "Another skill in the source has that name; use --skill {path} --as NAME.",
                    "来源中另有同名技能；请使用 --skill {path} --as 新名称。"
                )),
                (_, Some(holder)) if !self.replace => leave_out(text!(
                    "{holder} has that name; use --replace, or --skill with --as.",
                    "{holder} 已使用该名称；请用 --replace，或配合 --skill 使用 --as。"
                )),
                _ => offers.push(offer),
            }
        }
        if !installed.is_empty() {
            let note = text!(
                "Left out as already installed from here: <>. `skillhelm update` keeps your edits; --replace starts afresh.",
                "已从此来源安装过，故跳过：<>。`skillhelm update` 会保留你的修改；--replace 则重新安装。"
            );
            left_out.push(note.with(&Text::skills(&installed)));
        }
        (offers, left_out)
    }
}
