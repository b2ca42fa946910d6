//! Everything about one skill.

use std::path::PathBuf;

use serde::Serialize;
use skillhelm_format::Problem;
use skillhelm_message::{Result, Text, text};
use skillhelm_policy::{Scope, State};
use ts_rs::TS;

use super::{Located, SkillRef, Source, listing::Row, mode_name, why_no_skills};
use crate::{Call, doctor, install::origin::OriginDetails, policy::judge::Cell, scan::Shape};

#[derive(Debug, Serialize, TS)]
pub struct ScopeState {
    pub scope: Scope,
    pub title: Text,
    pub cell: Option<Cell>,
    /// Why it cannot be set here.
    pub unavailable: Option<Text>,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Details {
    #[serde(flatten)]
    pub row: Row,
    pub source_name: Text,
    #[ts(type = "'folder' | 'flat' | 'link' | 'bundled' | 'not-a-file'")]
    pub form: &'static str,
    pub form_name: Text,
    pub link_target: Option<PathBuf>,
    pub provider: String,
    pub when_to_use: Option<String>,
    pub detail: Option<String>,
    /// What the skill's own frontmatter says.
    pub own_state: State,
    pub shadows: Vec<String>,
    pub states: Vec<ScopeState>,
    pub warnings: Vec<Problem>,
    pub installed_from: Option<OriginDetails>,
    /// The instructions, as HTML that runs and loads nothing.
    pub html: String,
}

fn form(skill: &Located) -> (&'static str, Text) {
    match skill.entry.shape {
        _ if skill.root.source.is_built_in() => ("bundled", text!("Bundled, read-only", "内置，只读")),
        Shape::Provided(_) => ("not-a-file", text!("Not a file, read-only", "非文件，只读")),
        _ if skill.entry.is_link => ("link", text!("Link", "链接")),
        Shape::Folder => ("folder", text!("Folder", "文件夹")),
        Shape::Flat => ("flat", text!("Flat file", "单个文件")),
    }
}

pub fn show(call: &Call<'_>, reference: SkillRef) -> Result<Details> {
    let (stored, situation) = (call.stored()?, call.situation(&reference.context)?);
    let library = call.library(&situation);
    let winner = reference
        .name
        .as_ref()
        .filter(|_| reference.path.is_none())
        .and_then(|name| library.in_mode(name, situation.mode.as_deref()));
    let skill = match winner {
        Some(skill) => skill,
        None => {
            let located = library.locate(call, &reference)?;
            library
                .named(located.name())
                .find(|skill| skill.id() == located.id())
                .ok_or_else(|| library.unknown(located.name()))?
        }
    };
    skill.line_tokens();
    skill.body_tokens();

    let state_at = |scope: Scope, title, situation: &crate::context::Situation| {
        let cell = call.judge(&stored, &library, situation)?.cell(skill, &scope, situation);
        Ok::<_, skillhelm_message::Error>(ScopeState { scope, title, cell: Some(cell), unavailable: None })
    };
    let outwards =
        |scope: &Scope| crate::context::Situation { chain: situation.from(scope).to_vec(), ..situation.clone() };
    let mut states = Vec::new();
    if let Some(scope @ Scope::Session(_)) = situation.chain.first() {
        states.push(state_at(scope.clone(), text!("This conversation", "此对话"), &situation)?);
    }
    if let Some(scope) = situation.chain.iter().find(|scope| matches!(scope, Scope::Workspace(_))) {
        states.push(state_at(scope.clone(), text!("This workspace", "此工作区"), &outwards(scope))?);
    }
    for mode in library.profile.modes.iter().filter(|mode| !mode.id.is_empty()) {
        let (scope, title) = (Scope::Mode(mode.id.clone()), mode_name(mode));
        let unavailable = match library.mode_set(&mode.id) {
            _ if !mode.has_skill_tool => why_no_skills(mode),
            Some(set) if skill.modes.meets(set) => {
                states.push(state_at(scope, title, &situation.in_mode(&mode.id))?);
                continue;
            }
            _ => text!("This mode does not have this skill.", "此模式中没有该技能。"),
        };
        states.push(ScopeState { scope, title, cell: None, unavailable: Some(unavailable) });
    }
    let global = crate::context::Situation { mode: None, session: None, ..outwards(&Scope::Global) };
    states.push(state_at(Scope::Global, text!("Everywhere", "全局"), &global)?);

    let (text, header, (form, form_name)) = (skill.text(), skill.header(), form(skill));
    let source: Source = skill.root.source;
    let origin = call.tracked(&stored, [&skill.located].into_iter()).pop().map(|tracked| tracked.origin);
    let check = stored.checks.get(&skill.id());
    let cell = call.judge(&stored, &library, &situation)?.cell(skill, &situation.chain[0], &situation);
    Ok(Details {
        row: Row { origin: origin.as_ref().map(|origin| origin.badge(check)), ..Row::new(&stored, skill, cell) },
        source_name: source.describe(),
        form,
        form_name,
        link_target: skill.entry.is_link.then(|| skillhelm_fs::real_path_of_missing(&skill.path())),
        provider: skill.root.provider.clone(),
        when_to_use: header.when_to_use.clone(),
        detail: header.detail.clone(),
        own_state: skill.own_state(),
        shadows: skill.shadowed.iter().map(Located::id).collect(),
        states,
        warnings: doctor::advice(skill, &text),
        installed_from: origin.map(|origin| origin.details(check)),
        html: skillhelm_format::to_html(skillhelm_format::body(&text)),
    })
}
