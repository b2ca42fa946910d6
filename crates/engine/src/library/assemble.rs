//! Merging roots and providers as DSH does: in each mode, one winner for each name.

use std::{cmp::Ordering, collections::HashMap, path::PathBuf, sync::Arc};

use icu_collator::Collator;
use skillhelm_format::Header;

use super::{Library, Located, ModeSet, OTHER_MANAGERS, Root, Skill, Source};
use crate::{
    Engine,
    context::Situation,
    environment::project_of,
    host::profile::{ProvidedSkill, ReportedRoot, Standing},
    scan::{Entry, Scan},
};

const DEFAULT_ROOTS: [(&str, f64); 5] = [
    ("project-dsh", 100.0),
    ("project-agents", 200.0),
    ("user-dsh", 400.0),
    ("user-agents", 500.0),
    ("bundled", 600.0),
];

/// Lower wins: the negated layer, the rank, and the order of reporting.
type Priority = (i32, f64, usize);

/// A root or a provided skill, and its priority in each mode that has it.
struct Supply {
    root: Arc<Root>,
    scan: Arc<Scan>,
    priorities: Vec<Option<Priority>>,
}

impl PartialEq for Supply {
    fn eq(&self, other: &Self) -> bool {
        self.root == other.root && Arc::ptr_eq(&self.scan, &other.scan) && self.priorities == other.priorities
    }
}

/// By name, the modes in which another manager has turned a skill off, and those in which it has pinned one.
type Foreign = HashMap<String, [ModeSet; 2]>;

/// The last merge, which stands for as long as what went into it does.
pub(crate) struct Merged {
    supplies: Vec<Supply>,
    foreign: Foreign,
    skills: Arc<[Skill]>,
}

impl Engine {
    pub(crate) fn default_root(&self, source: Source) -> Option<PathBuf> {
        match source {
            Source::UserDsh => Some(self.environment.dsh_root()),
            Source::UserAgents => Some(self.environment.shared_root()),
            Source::Bundled => self.environment.path_variable("DSH_BUNDLED_SKILL_DIR"),
            _ => None,
        }
    }

    fn locate(&self, reported: &ReportedRoot, situation: &Situation) -> Option<Root> {
        let source = Source::of(&reported.standing.source);
        let in_project = |folder: &str| Some(project_of(situation.folder.as_ref()?).join(folder).join("skills"));
        let path = reported.path.clone().or_else(|| match source {
            Source::ProjectDsh => in_project(".dsh"),
            Source::ProjectAgents => in_project(".agents"),
            _ => self.default_root(source),
        })?;
        // From the home folder, the project's roots are the user's own.
        let own = [Source::UserDsh, Source::UserAgents]
            .into_iter()
            .find(|own| self.default_root(*own).as_ref() == Some(&path));
        let is_packaged = source == Source::Custom && path.iter().any(|part| part == "node_modules");
        let source = own.unwrap_or(if is_packaged { Source::Package } else { source });
        Some(Root { path, source, provider: reported.standing.provider.clone() })
    }

    fn provided_supply(&self, skill: &ProvidedSkill) -> (Root, Arc<Scan>) {
        let source = match Source::of(&skill.standing.source) {
            Source::Bundled => Source::Bundled,
            _ if skill.root.is_some() => Source::Package,
            _ => Source::Provider,
        };
        let header = Header {
            name: skill.name.clone(),
            description: skill.description.clone(),
            when_to_use: skill.when_to_use.clone(),
            model_invocable: skill.model_invocable,
            user_invocable: skill.user_invocable,
            ..Header::default()
        };
        // Kept, so that its token count is.
        let key = format!("{header:?}{:?}", skill.path);
        let scan = || {
            Arc::new(Scan { entries: vec![Arc::new(Entry::provided(header, skill.path.clone()))], ..Scan::default() })
        };
        let root = Root { path: PathBuf::new(), source, provider: skill.standing.provider.clone() };
        (root, self.provided.lock().entry(key).or_insert_with(scan).clone())
    }

    /// The skills in a situation. Call [`Self::fresh_library`] instead before changing files.
    pub(crate) fn library(&self, situation: &Situation) -> Library {
        let profile = self.profile();
        let modes = &profile.modes[..profile.modes.len().min(ModeSet::CAPACITY)];
        let defaults = DEFAULT_ROOTS.map(|(source, rank)| ReportedRoot {
            path: None,
            standing: Standing { provider: "filesystem".to_owned(), source: source.to_owned(), layer: 0, rank },
        });
        let of_session = |id| self.live.lock().as_ref()?.sessions.get(id).cloned();
        let of_session = situation.session.as_ref().and_then(of_session).unwrap_or_default();
        let mut supplies: Vec<Supply> = Vec::new();
        let mut positions = HashMap::new();
        let mut foreign = Foreign::new();
        for (position, mode) in modes.iter().enumerate().filter(|(_, mode)| mode.has_skill_tool) {
            let mut order = 0;
            let mut add = |key, standing: &Standing, make: &mut dyn FnMut() -> (Root, Arc<Scan>)| {
                let index = *positions.entry(key).or_insert_with(|| {
                    let (root, scan) = make();
                    supplies.push(Supply { root: Arc::new(root), scan, priorities: vec![None; modes.len()] });
                    supplies.len() - 1
                });
                order += 1;
                supplies[index].priorities[position].get_or_insert((-standing.layer, standing.rank, order));
            };
            for reported in mode.roots.as_deref().unwrap_or(&defaults) {
                let Some(Root { path, source, provider }) = self.locate(reported, situation) else { continue };
                let root = || Root { path: path.clone(), source, provider: provider.clone() };
                // One root may be a link to another, and its skills are then not duplicates.
                let key = (skillhelm_fs::real_path_of_missing(&path), String::new());
                add(key, &reported.standing, &mut || (root(), self.scan(&path)));
            }
            for skill in mode.provided.iter().chain(&of_session) {
                if OTHER_MANAGERS.contains(&skill.standing.provider.as_str()) {
                    let is_off = !skill.model_invocable && !skill.user_invocable;
                    if is_off || skill.standing.provider == OTHER_MANAGERS[0] {
                        foreign.entry(skill.name.clone()).or_default()[usize::from(!is_off)]
                            .add(ModeSet::single(position));
                        continue;
                    }
                }
                let key = (PathBuf::new(), format!("{}:{}", skill.standing.provider, skill.name));
                add(key, &skill.standing, &mut || self.provided_supply(skill));
            }
        }
        let roots = supplies.iter().filter(|supply| !supply.root.path.as_os_str().is_empty());
        let roots = roots.map(|supply| (supply.root.clone(), supply.scan.clone())).collect();
        Library { roots, skills: self.merge(supplies, foreign, modes.len()), profile: profile.clone() }
    }

    fn merge(&self, supplies: Vec<Supply>, foreign: Foreign, modes: usize) -> Arc<[Skill]> {
        let mut last = self.merged.lock();
        if let Some(last) = last.as_ref().filter(|last| last.supplies == supplies && last.foreign == foreign) {
            return last.skills.clone();
        }
        let mut skills = winners(&supplies, modes);
        for skill in skills.iter_mut().filter(|_| !foreign.is_empty()) {
            [skill.off_elsewhere, skill.pinned_elsewhere] = foreign.get(skill.name()).copied().unwrap_or_default();
        }
        last.insert(Merged { supplies, foreign, skills: skills.into() }).skills.clone()
    }

    pub(crate) fn fresh_library(&self, situation: &Situation) -> Library {
        self.distrust_scans();
        self.library(situation)
    }
}

fn winners(supplies: &[Supply], modes: usize) -> Vec<Skill> {
    let mut candidates: Vec<(&str, &Supply, &Arc<Entry>)> = Vec::new();
    for supply in supplies {
        let entries = supply.scan.entries.iter().filter(|entry| supply.root.is_read_by_dsh(entry));
        candidates.extend(entries.filter_map(|entry| Some((entry.header()?.name.as_str(), supply, entry))));
    }
    candidates.sort_by_key(|(name, ..)| *name);
    let located = |(_, supply, entry): &(&str, &Supply, &Arc<Entry>)| Located {
        root: supply.root.clone(),
        entry: Arc::clone(entry),
    };
    let mut skills: Vec<Skill> = Vec::with_capacity(candidates.len());
    let mut won: Vec<(usize, ModeSet)> = Vec::new();
    for rivals in candidates.chunk_by(|a, b| a.0 == b.0) {
        won.clear();
        for mode in 0..modes {
            let present = rivals
                .iter()
                .enumerate()
                .filter_map(|(index, rival)| Some((index, rival.1.priorities[mode]?, &rival.2.name)));
            let best = present
                .min_by(|a, b| a.1.partial_cmp(&b.1).unwrap_or(Ordering::Equal).then_with(|| locale_order()(a.2, b.2)));
            let Some((index, ..)) = best else { continue };
            match won.iter_mut().find(|(winner, _)| *winner == index) {
                Some((_, modes)) => modes.add(ModeSet::single(mode)),
                None => won.push((index, ModeSet::single(mode))),
            }
        }
        for (place, (index, modes)) in won.iter().enumerate() {
            let losers = rivals
                .iter()
                .enumerate()
                .filter(|(other, _)| place == 0 && won.iter().all(|(winner, _)| winner != other));
            skills.push(Skill {
                located: located(&rivals[*index]),
                modes: *modes,
                is_first_of_name: place == 0,
                off_elsewhere: ModeSet::default(),
                pinned_elsewhere: ModeSet::default(),
                shadowed: losers.map(|(_, rival)| located(rival)).collect(),
            });
        }
    }
    skills
}

/// JavaScript's `localeCompare`, by which DSH orders a root's entries. It puts hidden folders first.
pub(crate) fn locale_order() -> impl Fn(&str, &str) -> Ordering {
    let collator = Collator::try_new(Default::default(), Default::default());
    move |a, b| collator.as_ref().map_or_else(|_| a.cmp(b), |collator| collator.compare(a, b))
}
