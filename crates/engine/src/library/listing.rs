//! The list of skills: sorted and cut to a window here, so that a page costs the same at any size.

use std::{cmp::Reverse, collections::HashMap, path::PathBuf};

use serde::{Deserialize, Serialize};
use skillhelm_message::{Result, Text};
use skillhelm_policy::{Scope, Selection};
use skillhelm_search::Query;
use ts_rs::TS;

use super::{
    Skill, Source,
    filter::{Filter, Judges, Slot},
    mode_name, why_no_skills,
};
use crate::{
    Call, Context,
    context::Situation,
    install::origin::OriginBadge,
    policy::judge::{Cell, Cost, Judge},
    scan::Shape,
    stored::Stored,
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Sort {
    /// By name, or by relevance when searching.
    #[default]
    Name,
    Tokens,
    BodyTokens,
    Modified,
}

#[derive(Debug, Default, Deserialize, TS)]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
#[ts(optional_fields)]
pub struct List {
    #[ts(as = "Option<_>")]
    pub context: Context,
    /// The scope that the caller's switches change; the context's narrowest by default.
    pub scope: Option<Scope>,
    #[ts(as = "Option<_>")]
    pub filter: Filter,
    #[ts(as = "Option<_>")]
    pub sort: Sort,
    /// Adds a column for each mode.
    #[ts(as = "Option<_>")]
    pub per_mode: bool,
    #[ts(as = "Option<_>")]
    pub offset: usize,
    pub limit: Option<usize>,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Row {
    pub id: String,
    pub name: String,
    pub display_name: Option<String>,
    pub tags: Vec<String>,
    pub description: String,
    pub intro: Option<String>,
    pub source: Source,
    /// The skill file, if it is one.
    pub path: Option<PathBuf>,
    pub read_only: bool,
    /// Its entry in the root is a link or a junction.
    pub linked: bool,
    pub origin: Option<OriginBadge>,
    pub tokens: Option<u32>,
    pub body_tokens: Option<u32>,
    #[serde(flatten)]
    pub cell: Cell,
    /// Whether the scope's own `only` names it.
    pub chosen: bool,
    /// One for each column; `null` where that mode does not have the skill.
    pub modes: Vec<Option<Cell>>,
    /// Present for a text match.
    pub snippet: Option<String>,
}

#[derive(Debug, Serialize, TS)]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum Item {
    Skill(Box<Row>),
    Group { id: String, title: Text, count: usize, open: bool },
}

impl Item {
    pub fn into_row(self) -> Option<Row> {
        match self {
            Self::Skill(row) => Some(*row),
            Self::Group { .. } => None,
        }
    }
}

#[derive(Debug, Serialize, TS)]
pub struct Column {
    pub id: String,
    pub name: Text,
    pub cost: Cost,
    /// Why DSH gives this mode no catalog.
    pub fault: Option<Text>,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Listing {
    pub items: Vec<Item>,
    /// Of all the items, group headings included.
    pub length: usize,
    pub matched: usize,
    pub total: usize,
    pub cost: Cost,
    pub columns: Vec<Column>,
    #[ts(type = "'inherit' | 'all' | 'only'")]
    pub selection: &'static str,
    /// Why the context's mode has no skills.
    pub unavailable: Option<Text>,
    /// Why DSH cannot finish its scan, and so gives the model none of this.
    pub blocked: Option<Text>,
}

pub fn list(call: &Call<'_>, request: List) -> Result<Listing> {
    let scope = request.scope.map(|scope| call.checked_scope(scope.clone()).unwrap_or(scope));
    let context = scope.iter().fold(request.context, Context::at);
    let (stored, situation) = (call.stored()?, call.situation(&context)?);
    let library = call.library(&situation);
    let unavailable = match situation.mode.as_deref().map(|id| call.check_mode(id)) {
        Some(Err(error)) if error.code == "unknown-mode" => return Err(error),
        checked => checked.and_then(Result::err).map(|error| error.message),
    };
    // The page is told when the counts are in; a program that asks once gets them now.
    if call.actor != skillhelm_state::Actor::Page {
        call.count_lines_of(&library);
    }
    let target = scope.unwrap_or_else(|| situation.chain[0].clone());
    let per_mode = request.per_mode || (situation.mode.is_none() && request.filter.state.is_some());
    let judges = Judges::new(call, &stored, &library, &situation, per_mode)?;
    let mut matches = request.filter.apply(call, &stored, &library, &judges)?;
    match request.sort {
        Sort::Name => {}
        Sort::Tokens => matches.sort_by_key(|(skill, _)| Reverse(skill.entry.line_tokens.get())),
        Sort::BodyTokens => matches.sort_by_key(|(skill, _)| Reverse(skill.entry.body_tokens.get())),
        Sort::Modified => matches.sort_by_key(|(skill, _)| Reverse(skill.entry.stamp[1])),
    }
    let matched = matches.len();
    let slots = request.filter.arrange(matches);
    let (length, snippets) = (slots.len(), request.filter.query().map(|text| Query::new(text).snippets()));
    let selection = stored.policy.selection(&target);
    let mode_cell = |skill, (situation, judge): &(Situation, Judge<'_>)| {
        judge.has(skill).then(|| judge.cell(skill, &Scope::Mode(situation.mode.clone().unwrap_or_default()), situation))
    };
    let window: Vec<_> = slots.into_iter().skip(request.offset).take(request.limit.unwrap_or(usize::MAX)).collect();
    let shown =
        window.iter().filter_map(|slot| if let Slot::Skill((skill, _)) = slot { Some(&***skill) } else { None });
    let origins: HashMap<_, _> =
        call.tracked(&stored, shown).into_iter().map(|tracked| (tracked.skill.id(), tracked.origin)).collect();
    let item = |slot| match slot {
        Slot::Group(group) => group,
        Slot::Skill((skill, in_text)) => Item::Skill(Box::new(Row {
            origin: origins.get(&skill.id()).map(|origin| origin.badge(stored.checks.get(&skill.id()))),
            chosen: selection.chooses(skill.name()),
            modes: judges.modes.iter().filter(|_| request.per_mode).map(|mode| mode_cell(skill, mode)).collect(),
            snippet: snippets
                .as_ref()
                .filter(|_| in_text)
                .and_then(|snippets| snippets.of(skillhelm_format::body(&skill.text()))),
            ..Row::new(&stored, skill, judges.own.cell(skill, &target, &situation))
        })),
    };
    let columns = library.columns().zip(&judges.modes).filter(|_| request.per_mode).map(|(mode, (_, judge))| Column {
        id: mode.id.clone(),
        name: mode_name(mode),
        cost: judge.cost(&library),
        fault: mode.fault.as_ref().map(|_| why_no_skills(mode)),
    });
    Ok(Listing {
        items: window.into_iter().map(item).collect(),
        length,
        matched,
        total: library.skills.iter().filter(|skill| judges.shows(skill)).count(),
        cost: judges.own.cost(&library),
        columns: columns.collect(),
        selection: match selection {
            Selection::Inherit => "inherit",
            Selection::All => "all",
            Selection::Only(_) => "only",
        },
        unavailable,
        blocked: (!library.is_complete()).then(|| crate::doctor::problems(&library).swap_remove(0).report.describe()),
    })
}

impl Row {
    pub(crate) fn new(stored: &Stored, skill: &Skill, cell: Cell) -> Self {
        let (id, header) = (skill.id(), skill.header());
        let label = stored.labels.get(&id).cloned().unwrap_or_default();
        Self {
            name: header.name.clone(),
            display_name: label.display_name,
            tags: label.tags.into_iter().collect(),
            description: header.description.clone(),
            intro: header.intro.clone(),
            source: skill.root.source,
            path: (skill.entry.shape != Shape::Provided(None)).then(|| skill.skill_file()),
            read_only: skill.is_read_only(),
            linked: skill.entry.is_link,
            origin: None,
            tokens: skill.entry.line_tokens.get(),
            body_tokens: skill.entry.body_tokens.get(),
            cell,
            chosen: false,
            modes: Vec::new(),
            snippet: None,
            id,
        }
    }
}
