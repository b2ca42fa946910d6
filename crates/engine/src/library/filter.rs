//! Which skills a list shows, and in which groups.

use std::collections::BTreeMap;

use serde::Deserialize;
use skillhelm_message::{Result, text};
use skillhelm_policy::State;
use ts_rs::TS;

use super::{Library, Located, Skill, Source, listing::Item};
use crate::{Call, context::Situation, policy::judge::Judge, stored::Stored};

#[derive(Clone, Debug, Default, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
#[ts(optional_fields)]
pub struct Filter {
    pub text: Option<String>,
    pub source: Option<Source>,
    pub tag: Option<String>,
    /// In the context's mode or, without one, in any mode.
    pub state: Option<State>,
    /// When given, built-in skills come last in groups, and only these groups are open. Any other filter opens all.
    pub unfolded: Option<Vec<String>>,
}

/// A skill that passed the filter, and whether only its text matched.
pub(super) type Match<'a> = (&'a Skill, bool);

pub(super) enum Slot<'a> {
    Skill(Match<'a>),
    Group(Item),
}

/// The context's own judge, and one for each mode unless the context has a mode.
pub(super) struct Judges<'a> {
    pub own: Judge<'a>,
    pub modes: Vec<(Situation, Judge<'a>)>,
}

impl<'a> Judges<'a> {
    pub(super) fn new(
        call: &Call<'_>,
        stored: &'a Stored,
        library: &Library,
        situation: &Situation,
        per_mode: bool,
    ) -> Result<Self> {
        let situations = library.columns().filter(|_| per_mode).map(|mode| situation.in_mode(&mode.id));
        let modes = situations.map(|situation| call.judge(stored, library, &situation).map(|judge| (situation, judge)));
        Ok(Self { own: call.judge(stored, library, situation)?, modes: modes.collect::<Result<_>>()? })
    }

    pub(super) fn shows(&self, skill: &Skill) -> bool {
        !self.modes.is_empty() || self.own.has(skill)
    }

    fn has_state(&self, skill: &Skill, state: State) -> bool {
        let is_it = |judge: &Judge<'_>| judge.has(skill) && judge.verdict(skill).state == state;
        if self.modes.is_empty() { is_it(&self.own) } else { self.modes.iter().any(|(_, judge)| is_it(judge)) }
    }
}

impl Filter {
    pub(super) fn query(&self) -> Option<&str> {
        self.text.as_deref().filter(|text| !text.trim().is_empty())
    }

    fn is_narrowing(&self) -> bool {
        self.query().is_some() || self.source.is_some() || self.tag.is_some() || self.state.is_some()
    }

    pub(super) fn apply<'a>(
        &self,
        call: &Call<'_>,
        stored: &Stored,
        library: &'a Library,
        judges: &Judges<'_>,
    ) -> Result<Vec<Match<'a>>> {
        let passes = |skill: &Skill| {
            judges.shows(skill)
                && self.source.is_none_or(|source| skill.root.source == source)
                && self
                    .tag
                    .as_ref()
                    .is_none_or(|tag| stored.labels.get(&skill.id()).is_some_and(|label| label.tags.contains(tag)))
                && self.state.is_none_or(|state| judges.has_state(skill, state))
        };
        Ok(match self.query() {
            Some(text) => call
                .search(stored, library, text, passes)?
                .iter()
                .map(|hit| (&library.skills[hit.position], hit.in_text))
                .collect(),
            None => library.skills.iter().filter(|skill| passes(skill)).map(|skill| (skill, false)).collect(),
        })
    }

    pub(super) fn arrange<'a>(&self, matches: Vec<Match<'a>>) -> Vec<Slot<'a>> {
        let Some(unfolded) = self.unfolded.as_ref().filter(|_| self.query().is_none()) else {
            return matches.into_iter().map(Slot::Skill).collect();
        };
        let (mut slots, mut groups) = (Vec::with_capacity(matches.len()), BTreeMap::<_, Vec<_>>::new());
        for found in matches {
            match found.0.root.source {
                source if source.is_built_in() => groups.entry(group_of(found.0)).or_default().push(found),
                _ => slots.push(Slot::Skill(found)),
            }
        }
        for (id, members) in groups {
            let open = self.is_narrowing() || unfolded.contains(&id);
            let title = text!("<> · {id}", "<> · {id}").with(&members[0].0.root.source.describe());
            slots.push(Slot::Group(Item::Group { id, title, count: members.len(), open }));
            slots.extend(members.into_iter().filter(|_| open).map(Slot::Skill));
        }
        slots
    }

    /// The skills that a list with this filter shows, which leaves out folded groups.
    pub(crate) fn shown<'a>(
        &self,
        call: &Call<'_>,
        stored: &Stored,
        library: &'a Library,
        situation: &Situation,
    ) -> Result<Vec<&'a Skill>> {
        let judges = Judges::new(call, stored, library, situation, situation.mode.is_none() && self.state.is_some())?;
        let slots = self.arrange(self.apply(call, stored, library, &judges)?);
        Ok(slots
            .into_iter()
            .filter_map(|slot| if let Slot::Skill((skill, _)) = slot { Some(skill) } else { None })
            .collect())
    }

    pub(crate) fn names(
        &self,
        call: &Call<'_>,
        stored: &Stored,
        library: &Library,
        situation: &Situation,
    ) -> Result<Vec<String>> {
        Ok(self.shown(call, stored, library, situation)?.iter().map(|skill| skill.name().to_owned()).collect())
    }
}

/// The package that a built-in skill lies in, or else its provider or folder.
fn group_of(skill: &Located) -> String {
    let path = skill.path().to_string_lossy().replace('\\', "/");
    match path.rsplit_once("/node_modules/") {
        Some((_, inside)) => {
            inside.split('/').take(if inside.starts_with('@') { 2 } else { 1 }).collect::<Vec<_>>().join("/")
        }
        None => {
            skill.root.path.file_name().map_or(skill.root.provider.clone(), |name| name.to_string_lossy().into_owned())
        }
    }
}
