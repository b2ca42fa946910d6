//! What the adapter reports of a DSH profile, remembered so that the command line knows it too.

use std::{collections::BTreeMap, path::PathBuf, sync::Arc};

use serde::{Deserialize, Serialize};
use skillhelm_fs::real_path_of_missing;
use skillhelm_message::Result;
use skillhelm_state::Note;
use ts_rs::TS;

use crate::{Call, Engine, library::Source};

/// Where something stands in DSH's order: a higher layer wins, and within it a lower rank.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Standing {
    pub provider: String,
    /// DSH's tag, such as `user-dsh` or `bundled`.
    pub source: String,
    pub layer: i32,
    pub rank: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct ReportedRoot {
    /// Absent where it follows from the source: a project's roots and the default ones.
    pub path: Option<PathBuf>,
    #[serde(flatten)]
    pub standing: Standing,
}

/// A skill that the engine cannot find on disk by itself.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ProvidedSkill {
    pub name: String,
    pub description: String,
    pub when_to_use: Option<String>,
    pub model_invocable: bool,
    pub user_invocable: bool,
    pub path: Option<PathBuf>,
    /// The root that it lies in, if it is a file inside DSH's own package.
    pub root: Option<PathBuf>,
    #[serde(flatten)]
    pub standing: Standing,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Mode {
    /// Empty for a profile without modes, such as headless.
    pub id: String,
    pub name: Option<String>,
    pub has_skill_tool: bool,
    /// Why DSH cannot start this mode or list its skills.
    pub fault: Option<String>,
    /// Absent when the adapter could not find out; DSH's default roots are then assumed.
    pub roots: Option<Vec<ReportedRoot>>,
    pub provided: Vec<ProvidedSkill>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Profile {
    /// The default mode first.
    pub modes: Vec<Mode>,
    pub has_mode_manager: bool,
}

impl Note for Profile {
    const KIND: &'static str = "profile";
}

#[derive(Debug, Deserialize, TS)]
pub struct Report {
    pub name: String,
    pub profile: Profile,
    /// Skills that other plugins gave to one conversation alone.
    pub sessions: BTreeMap<String, Vec<ProvidedSkill>>,
}

#[derive(Default)]
pub(crate) struct Live {
    pub profile: Arc<Profile>,
    pub sessions: BTreeMap<String, Vec<ProvidedSkill>>,
}

pub fn report(call: &Call<'_>, Report { name, mut profile, sessions }: Report) -> Result<()> {
    for mode in &mut profile.modes {
        mode.provided.retain(|skill| !skill.root.as_ref().is_some_and(|root| root.is_dir()));
        for root in mode.roots.iter_mut().flatten() {
            let source = Source::of(&root.standing.source);
            let follows = |path: &PathBuf| {
                source.is_project()
                    || call
                        .default_root(source)
                        .is_some_and(|default| real_path_of_missing(&default) == real_path_of_missing(path))
            };
            root.path = root.path.take().filter(|path| !follows(path));
        }
    }
    let profile = Arc::new(profile);
    let old = call.live.lock().replace(Live { profile: profile.clone(), sessions: sessions.clone() });
    if old.is_none_or(|old| old.profile != profile || old.sessions != sessions) {
        call.library_changed(false);
    }
    call.distrust_scans();
    call.wake();
    call.store.remember(&name, &*profile)
}

impl Engine {
    /// The profile that this engine serves, or on the command line all the remembered ones as one.
    pub(crate) fn profile(&self) -> Arc<Profile> {
        if let Some(live) = &*self.live.lock() {
            return live.profile.clone();
        }
        let mut merged = Profile::default();
        for profile in self.remembered_profiles() {
            merged.has_mode_manager |= profile.has_mode_manager;
            for mode in profile.modes {
                if merged.modes.iter().all(|known| known.id != mode.id) {
                    merged.modes.push(mode);
                }
            }
        }
        if merged.modes.iter().all(|mode| mode.id.is_empty()) {
            let built_in = |id: &str| Mode { id: id.to_owned(), has_skill_tool: id != "minimal", ..Mode::default() };
            merged.modes.extend(["standard", "ptc", "minimal", "cordis"].map(built_in));
        }
        merged.modes.sort_by_key(|mode| mode.id.is_empty());
        Arc::new(merged)
    }

    pub(crate) fn remembered_profiles(&self) -> Vec<Profile> {
        let notes = self.store.read().and_then(|reader| reader.notes::<Profile>()).unwrap_or_default();
        notes.into_iter().map(|(_, profile)| profile).collect()
    }
}
