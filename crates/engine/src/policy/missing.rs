//! Rules whose skills are proven gone.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap, HashSet},
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};
use skillhelm_message::{Class, Result, Text, text};
use skillhelm_policy::{Reason, Verdict};
use skillhelm_state::{Note, Writer};
use ts_rs::TS;

use super::facts;
use crate::{
    Call, Context, Engine, InContext, Outcome,
    library::{Library, Skill},
    scan::Shape,
};

/// One place where a skill with a rule has been seen.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Sighting {
    Entry(PathBuf),
    Provider(String),
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
struct Sightings(BTreeSet<Sighting>);

impl Note for Sightings {
    const KIND: &'static str = "sightings";
}

fn sightings<'a>(library: &'a Library, name: &'a str) -> impl Iterator<Item = Sighting> + 'a {
    library.named(name).flat_map(Skill::with_shadowed).map(|skill| match skill.entry.shape {
        Shape::Provided(_) => Sighting::Provider(skill.root.provider.clone()),
        _ => Sighting::Entry(skill.path()),
    })
}

pub(crate) fn note_sightings(writer: &Writer<'_>, library: &Library, names: &BTreeSet<String>) -> Result<()> {
    for name in names {
        let mut seen = writer.note::<Sightings>(name)?.unwrap_or_default();
        if sightings(library, name).filter(|sighting| seen.0.insert(sighting.clone())).count() > 0 {
            writer.remember(name, Some(&seen))?;
        }
    }
    Ok(())
}

#[derive(Debug, Serialize, TS)]
pub struct MissingSkill {
    pub name: String,
    pub rules: Vec<Text>,
}

/// What a root holds, if it could be read in full.
struct Evidence {
    entries: HashSet<String>,
    names: HashSet<String>,
}

impl Engine {
    fn evidence(&self, root: &Path) -> Option<Evidence> {
        let scan = self.scan(root);
        // A root whose project or home is absent too may be on a disk that is not mounted.
        let is_reachable = scan.exists || (!root.is_symlink() && root.ancestors().nth(2).is_some_and(Path::is_dir));
        (scan.is_complete() && is_reachable).then(|| Evidence {
            entries: scan
                .entries
                .iter()
                .filter(|entry| entry.header().is_none())
                .map(|entry| entry.name.clone())
                .collect(),
            names: scan.entries.iter().filter_map(|entry| Some(entry.header()?.name.clone())).collect(),
        })
    }

    /// Also notes where the skills with rules are now, since a later verdict depends on it.
    pub(crate) fn missing(&self, library: &Library) -> Result<Vec<MissingSkill>> {
        let stored = self.stored()?;
        let ruled: BTreeSet<&String> =
            stored.policy.scopes.values().flat_map(|settings| settings.rules.keys()).collect();
        let seen: BTreeMap<String, Sightings> = self.store.read()?.notes()?.into_iter().collect();
        let is_new = |name: &str| {
            sightings(library, name).any(|sighting| seen.get(name).is_none_or(|seen| !seen.0.contains(&sighting)))
        };
        let newly_seen: BTreeSet<String> =
            ruled.iter().filter(|name| is_new(name)).map(|name| (*name).clone()).collect();
        if !newly_seen.is_empty()
            && let Ok(writer) = self.store.write()
        {
            note_sightings(&writer, library, &newly_seen)?;
            writer.commit_unlogged()?;
        }
        if !library.is_complete() {
            return Ok(Vec::new());
        }
        let profiles = self.remembered_profiles();
        let modes = || profiles.iter().flat_map(|profile| &profile.modes);
        let mut roots = HashMap::new();
        let mut is_gone_from = |name: &str, sighting: &Sighting| match sighting {
            Sighting::Entry(path) => path.parent().zip(path.file_name()).is_some_and(|(root, entry)| {
                let evidence = roots.entry(root.to_owned()).or_insert_with(|| self.evidence(root));
                // An entry that is still there but does not load is broken, not gone.
                evidence
                    .as_ref()
                    .is_some_and(|seen| !seen.names.contains(name) && !seen.entries.contains(&*entry.to_string_lossy()))
            }),
            // A provider that lists nothing at all may have failed, or may serve single conversations.
            Sighting::Provider(provider) => {
                let listed =
                    || modes().flat_map(|mode| &mode.provided).filter(|skill| skill.standing.provider == *provider);
                listed().next().is_some() && listed().all(|skill| skill.name != name)
            }
        };
        let absent = ruled.into_iter().filter(|name| library.named(name).next().is_none());
        let gone = absent.filter(|name| {
            seen.get(*name).is_some_and(|seen| seen.0.iter().all(|sighting| is_gone_from(name, sighting)))
        });
        let describe = |name: &String| MissingSkill {
            name: name.clone(),
            rules: stored
                .policy
                .rules_for(name)
                .map(|(scope, rule)| Verdict { state: rule.state, reason: Reason::Rule(scope) }.explain())
                .collect(),
        };
        Ok(gone.map(describe).collect())
    }
}

pub fn list(call: &Call<'_>, InContext { context }: InContext) -> Result<Vec<MissingSkill>> {
    call.missing(&call.library(&call.situation(&context)?))
}

#[derive(Debug, Default, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
#[ts(optional_fields)]
pub struct ClearMissing {
    /// Absent for all that are missing.
    pub names: Option<Vec<String>>,
    #[ts(as = "Option<_>")]
    pub context: Context,
}

pub fn clear(call: &Call<'_>, ClearMissing { names, context }: ClearMissing) -> Result<Outcome> {
    call.refuse_model_shell(None)?;
    let missing = call.missing(&call.fresh_library(&call.situation(&context)?))?;
    let missing: BTreeSet<String> = missing.into_iter().map(|skill| skill.name).collect();
    let names = names.unwrap_or_else(|| missing.iter().cloned().collect());
    if let Some(name) = names.iter().find(|name| !missing.contains(*name)) {
        let message = text!(
            "{name} is not missing: it has come back, or cannot be proven gone. Its rules were kept.",
            "{name} 并未缺失：它已恢复，或无法确认已消失。其规则已保留。"
        );
        return Err(Class::Conflict.error("not-missing", message));
    }
    let mut writer = call.store.write()?;
    let stored = call.stored_in(&writer)?;
    for name in &names {
        stored.policy.rules_for(name).try_for_each(|(scope, _)| facts::put_rule(&mut writer, scope, name, None))?;
    }
    call.commit_settings(
        writer,
        "clear",
        text!("Cleared the rules for <>", "已清除 <> 的规则").with(&Text::skills(&names)),
    )
}
