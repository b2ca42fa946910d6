//! `skills_manager_import`: a preview without names, and an install with them.

use std::fmt::Write;

use serde::Deserialize;
use skillhelm_message::{Class, Result, Text, text};

use super::{
    ToolCall,
    answer::{Done, PAGE, brief, page_of, report},
};
use crate::{
    Call,
    install::{add, offers, preview},
};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ImportArguments {
    source: String,
    #[serde(default)]
    names: Vec<String>,
    #[serde(default)]
    replace: bool,
    page: Option<usize>,
}

pub(super) fn import(
    call: &Call<'_>,
    ImportArguments { source, names, replace, page }: ImportArguments,
    request: &mut ToolCall,
) -> Result<Done> {
    let folder = request.context.folder.as_ref().or(request.context.workspace.as_ref());
    // A relative path means the conversation's folder, not the engine's.
    let beside = folder
        .map(|folder| std::path::Path::new(folder).join(&source))
        .filter(|path| source.starts_with('.') || path.exists());
    let source = beside.map_or(source, |path| path.to_string_lossy().into_owned());
    let id = match request.preview.clone() {
        Some(id) => id,
        None => preview::open(call, preview::OpenSource { source, folder: None, skills: names.clone() })?.id,
    };
    request.preview = Some(id.clone());
    let context = request.context.clone();
    let preview =
        offers::list(call, offers::ListSource { id: id.clone(), context: context.clone(), ..Default::default() })?;
    if names.is_empty() {
        let (offset, mut text) = page_of(page, preview.skills.len());
        for offer in preview.skills.iter().skip(offset).take(PAGE) {
            let flags = [
                offer.obstacle.as_ref().map(|cause| format!("cannot be installed: {}", cause.en)),
                offer.clash.as_ref().map(|_| "name taken".to_owned()),
                (!offer.scripts.is_empty()).then(|| format!("{} scripts", offer.scripts.len())),
                offer
                    .findings
                    .first()
                    .filter(|finding| finding.is_high())
                    .map(|_| "high finding: only the user can install it".to_owned()),
            ];
            let flags: String = flags.into_iter().flatten().map(|flag| format!(" [{flag}]")).collect();
            writeln!(text, "- {}{flags} {}", offer.name, brief(&offer.description)).ok();
        }
        return Ok(Done::answer(text + "Nothing was installed. Call again with names to install."));
    }
    if let Some(name) = preview.absent.first() {
        return Err(
            Class::NotFound.error("unknown-skill", text!("The source has no skill {name}.", "来源中没有技能 {name}。"))
        );
    }
    let chosen: Vec<_> = preview.skills.iter().filter(|offer| offer.selected).collect();
    let describe = |offer: &&offers::Offer| {
        let (name, scripts) = (&offer.name, offer.scripts.join(", "));
        let skill = if scripts.is_empty() {
            text!("{name} (no scripts)", "{name}（无脚本）")
        } else {
            text!("{name} (scripts: {scripts})", "{name}（脚本：{scripts}）")
        };
        if offer.clash.is_some() {
            text!("<>, replacing yours", "<>，替换你的同名技能").with(&skill)
        } else {
            skill
        }
    };
    let (en, zh): (Vec<_>, Vec<_>) = chosen.iter().map(describe).map(|text| (text.en, text.zh)).unzip();
    let approval = text!("Install from {}: <>.", "从 {} 安装：<>。", preview.title)
        .with(&Text { en: en.join("; "), zh: zh.join("；") });
    let picks =
        chosen.iter().map(|offer| add::Pick { path: offer.path.clone(), replace, ..add::Pick::default() }).collect();
    let installed =
        add::install(call, add::Install { id, picks, context: context.clone(), ..add::Install::default() })?;
    report(call, &context, &installed.outcome, &installed.installed, approval)
}
