//! Loads counted for each skill and mode.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, HashMap},
};

use serde::{Deserialize, Serialize};
use skillhelm_message::{Class, Result, text};
use skillhelm_policy::State;
use ts_rs::TS;

use super::DAY_MS;
use crate::{Call, Context};

/// The bars of a chart, at most.
const BARS: i64 = 30;

#[derive(Debug, Default, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
#[ts(optional_fields)]
pub struct CountUsage {
    /// 30 by default.
    pub days: Option<u32>,
    /// With a mode, only loads in that mode count.
    #[ts(as = "Option<_>")]
    pub context: Context,
    #[ts(as = "Option<_>")]
    pub sort: UsageSort,
    /// Only this skill.
    pub name: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum UsageSort {
    /// Those that cost the most for their use come first.
    #[default]
    Cost,
    Loads,
}

#[derive(Clone, Debug, Default, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct SkillUsage {
    pub name: String,
    /// Absent, as `state` is, if it is no longer installed.
    pub id: Option<String>,
    /// Loads by the `skill` tool, and by `/name`.
    pub model: u32,
    pub user: u32,
    pub last: Option<i64>,
    pub by_mode: BTreeMap<String, u32>,
    /// Oldest first; empty if it was never loaded.
    pub chart: Vec<u32>,
    pub state: Option<State>,
    /// What it adds to every request.
    pub tokens: u32,
}

#[derive(Debug, Serialize, TS)]
pub struct Usage {
    pub days: u32,
    /// When the charts begin.
    pub since: i64,
    pub skills: Vec<SkillUsage>,
    pub chart: Vec<u32>,
    pub sessions: usize,
    /// Logs that are damaged or in an unknown format. While there are any, no skill is called unused.
    pub unread: usize,
    /// In the catalog, and never loaded in these days.
    pub unused: Vec<String>,
}

pub fn usage(call: &Call<'_>, CountUsage { days, context, sort, name }: CountUsage) -> Result<Usage> {
    let days = days.unwrap_or(30);
    if !(1..=3650).contains(&days) {
        return Err(Class::Invalid
            .error("invalid-days", text!("The number of days is from 1 to 3,650.", "天数须在 1 到 3,650 之间。")));
    }
    context.mode.as_deref().map(|id| call.check_mode(id)).transpose()?;
    let (stored, situation) = (call.stored()?, call.situation(&context)?);
    // Not joined on the pool: each holds a lock while it waits for the pool, so two requests could deadlock.
    let (digests, library) = (call.read_logs_now(), call.library(&situation));
    call.count_lines_of(&library);
    let judge = call.judge(&stored, &library, &situation)?;
    let is_asked = |other: &str| name.as_ref().is_none_or(|name| name == other);
    let installed = library.skills.iter().filter(|skill| judge.has(skill) && is_asked(skill.name())).map(|skill| {
        let state = judge.verdict(skill).state;
        let tokens = if state.in_catalog() { skill.line_tokens() } else { 0 };
        (
            skill.name(),
            SkillUsage {
                name: skill.name().to_owned(),
                id: Some(skill.id()),
                state: Some(state),
                tokens,
                ..SkillUsage::default()
            },
        )
    });
    let mut skills: HashMap<&str, SkillUsage> = installed.collect();

    let span = i64::from(days) * DAY_MS;
    let (since, bars) = (skillhelm_state::now() - span, BARS.min(days.into()));
    let mut chart = vec![0; bars as usize];
    let recent: Vec<_> = digests
        .values()
        .filter(|(stamp, _)| (stamp[1] / 1_000_000).cast_signed() >= since)
        .map(|(_, digest)| digest)
        .collect();
    let loads = digests.values().flat_map(|(_, digest)| &digest.loads).filter(|load| is_asked(&load.name));
    for load in loads.filter(|load| load.at >= since && context.mode.as_ref().is_none_or(|mode| *mode == load.mode)) {
        let usage =
            skills.entry(&load.name).or_insert_with(|| SkillUsage { name: load.name.clone(), ..SkillUsage::default() });
        let bar = ((load.at - since).min(span - 1) * bars / span) as usize;
        *if load.by_user { &mut usage.user } else { &mut usage.model } += 1;
        *usage.by_mode.entry(load.mode.clone()).or_default() += 1;
        usage.last = usage.last.max(Some(load.at));
        usage.chart.resize(chart.len(), 0);
        usage.chart[bar] += 1;
        chart[bar] += 1;
    }
    let mut skills: Vec<SkillUsage> = skills.into_values().collect();
    let waste = |usage: &SkillUsage| f64::from(usage.tokens) / f64::from(usage.model + usage.user + 1);
    skills.sort_by(|a, b| waste(b).total_cmp(&waste(a)).then_with(|| a.name.cmp(&b.name)));
    if let UsageSort::Loads = sort {
        skills.sort_by_key(|usage| Reverse(usage.model + usage.user));
    }
    let unread = recent.iter().filter(|digest| digest.is_unread).count();
    let sessions = recent.iter().filter(|digest| digest.has_turn && !digest.is_unread).count();
    let unused = skills
        .iter()
        .filter(|usage| unread == 0 && sessions > 0 && usage.tokens > 0 && usage.last.is_none())
        .map(|usage| usage.name.clone())
        .collect();
    Ok(Usage { days, since, skills, chart, sessions, unread, unused })
}
