//! What the page shows around the list: counts, choices for its filters, and anything that needs attention.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::PathBuf,
};

use serde::{Deserialize, Serialize};
use skillhelm_message::{Error, Result, Text};
use skillhelm_policy::Scope;
use skillhelm_state::Note;
use ts_rs::TS;

use super::{Source, mode_name, why_no_skills};
use crate::{
    Call, InContext, doctor,
    policy::{
        budget,
        mode_manager::{ModeManagerChange, offs_to_hand_over},
    },
};

const RECENT_PROJECTS: usize = 8;

#[derive(Default, PartialEq, Serialize, Deserialize)]
struct RecentProjects(Vec<PathBuf>);

impl Note for RecentProjects {
    const KIND: &'static str = "recent-projects";
}

#[derive(Debug, Serialize, TS)]
pub struct ModeChoice {
    pub id: String,
    pub name: Text,
    /// Why it cannot be set.
    pub unavailable: Option<Text>,
    pub budget: Option<u32>,
}

#[derive(Debug, Serialize, TS)]
pub struct SourceChoice {
    pub source: Source,
    pub name: Text,
    pub count: usize,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Overview {
    pub version: &'static str,
    pub skills: usize,
    pub not_loaded: usize,
    pub missing: usize,
    /// Files at which DSH gives up its scan.
    pub blocking: Vec<doctor::Report>,
    pub modes: Vec<ModeChoice>,
    pub sources: Vec<SourceChoice>,
    pub tags: BTreeSet<String>,
    /// Recently opened folders, then any other with settings.
    pub projects: Vec<PathBuf>,
    pub dsh_root: PathBuf,
    pub budget: Option<u32>,
    /// A budget worth offering, with catalogs as large as they are.
    pub suggested_budget: Option<u32>,
    pub installed_from_sources: usize,
    pub for_mode_manager: Vec<ModeManagerChange>,
    /// What went wrong with the plugin's options.
    pub start_fault: Option<Error>,
}

pub fn overview(call: &Call<'_>, InContext { context }: InContext) -> Result<Overview> {
    let (stored, situation) = (call.stored()?, call.situation(&context)?);
    let library = call.library(&situation);
    let budget_of = |scope: &Scope| stored.policy.scopes.get(scope).and_then(|settings| settings.budget);
    let mut sources = BTreeMap::<Source, usize>::new();
    library.skills.iter().for_each(|skill| *sources.entry(skill.root.source).or_default() += 1);
    let RecentProjects(mut projects) = call.store.read()?.note("")?.unwrap_or_default();
    for scope in stored.policy.scopes.keys() {
        if let Scope::Workspace(path) = scope
            && !projects.contains(&path.into())
        {
            projects.push(path.into());
        }
    }
    let default_mode = library.columns().next().map_or_else(|| situation.clone(), |mode| situation.in_mode(&mode.id));
    let cost = call.judge(&stored, &library, &default_mode)?.cost(&library);
    let problems = doctor::problems(&library);
    let modes = library.profile.modes.iter().filter(|mode| !mode.id.is_empty()).map(|mode| ModeChoice {
        id: mode.id.clone(),
        name: mode_name(mode),
        unavailable: (!mode.has_skill_tool).then(|| why_no_skills(mode)),
        budget: budget_of(&Scope::Mode(mode.id.clone())),
    });
    let ids = || library.skills.iter().map(|skill| skill.id());
    Ok(Overview {
        version: env!("CARGO_PKG_VERSION"),
        skills: library.skills.len(),
        not_loaded: problems.len(),
        missing: call.missing(&library)?.len(),
        blocking: problems.into_iter().map(|found| found.report).filter(|report| report.blocking).collect(),
        modes: modes.collect(),
        sources: sources
            .into_iter()
            .map(|(source, count)| SourceChoice { source, name: source.describe(), count })
            .collect(),
        tags: ids().filter_map(|id| stored.labels.get(&id)).flat_map(|label| label.tags.iter().cloned()).collect(),
        projects,
        dsh_root: call.environment.dsh_root(),
        budget: budget_of(&Scope::Global),
        suggested_budget: (cost.budget.is_none() && cost.tokens > Some(budget::WORTH_OFFERING))
            .then_some(budget::SUGGESTED),
        installed_from_sources: call.tracked(&stored, library.loadable()).len(),
        for_mode_manager: offs_to_hand_over(&stored, &library),
        start_fault: call.start_fault.lock().clone(),
    })
}

#[derive(Debug, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct OpenProject {
    pub path: String,
}

/// Checks a typed folder, remembers it, and returns its real path.
pub fn open_project(call: &Call<'_>, OpenProject { path }: OpenProject) -> Result<PathBuf> {
    let folder = call.existing_folder(&path)?;
    let RecentProjects(older) = call.store.read()?.note("")?.unwrap_or_default();
    let recent = std::iter::once(folder.clone()).chain(older.into_iter().filter(|other| *other != folder));
    call.store.remember("", &RecentProjects(recent.take(RECENT_PROJECTS).collect()))?;
    Ok(folder)
}

/// Looks at the disk again, for changes that no watcher saw.
pub fn refresh(call: &Call<'_>, InContext { context }: InContext) -> Result<()> {
    let (stored, library) = (call.stored()?, call.fresh_library(&call.situation(&context)?));
    call.check_local_sources(&stored, &library);
    // The page is open, so a search is likely.
    call.with_index(&stored, &library, |_, _| ());
    call.wake();
    Ok(())
}
