//! Rules: the state of named skills at one scope.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use skillhelm_message::{Class, Result, Text, text};
use skillhelm_policy::{Policy, Scope, State};
use ts_rs::TS;

use super::{
    facts,
    missing::note_sightings,
    mode_manager::{self, ModeManagerChange},
};
use crate::{
    Call, Context, Outcome,
    context::Situation,
    library::{Library, filter::Filter},
};

/// A state by name, or what a switch asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Wish {
    On,
    Model,
    Manual,
    OnDemand,
    Off,
    /// Remove the rule.
    Inherit,
    /// Flip the switch on: remove the rule, and write `on` only if the skill would stay off.
    Enable,
    AllowModel,
    DenyModel,
    AllowMenu,
    DenyMenu,
}

impl Wish {
    fn state(self) -> Option<State> {
        match self {
            Self::On => Some(State::On),
            Self::Model => Some(State::Model),
            Self::Manual => Some(State::Manual),
            Self::OnDemand => Some(State::OnDemand),
            Self::Off => Some(State::Off),
            _ => None,
        }
    }

    /// The rule that this wish leaves at the first of `chain`.
    fn rule(self, policy: &Policy, chain: &[Scope], name: &str, own: State) -> Option<State> {
        let resolver = policy.resolver(chain);
        let now = || resolver.resolve(name, own).state;
        match self {
            Self::Enable => resolver.rule_to_turn_on(&chain[0], name, own),
            Self::AllowModel | Self::DenyModel => Some(State::from_channels(self == Self::AllowModel, now().in_menu())),
            Self::AllowMenu | Self::DenyMenu => {
                Some(State::from_channels(now().model_can_load(), self == Self::AllowMenu))
            }
            wish => wish.state(),
        }
    }

    fn describe(self, skills: &Text, place: &Text) -> Text {
        let action = match self {
            Self::Enable => text!("Turned on <>", "开启 <>"),
            Self::Off => text!("Turned off <>", "关闭 <>"),
            Self::Inherit => text!("Removed the rule for <>", "移除 <> 的规则"),
            Self::AllowModel => text!("Let the model use <>", "允许模型使用 <>"),
            Self::DenyModel => text!("Kept the model from using <>", "禁止模型使用 <>"),
            Self::AllowMenu => text!("Put <> in the / menu", "将 <> 加入 / 菜单"),
            Self::DenyMenu => text!("Took <> out of the / menu", "将 <> 移出 / 菜单"),
            named => {
                let state = named.state().unwrap_or(State::On).describe();
                Text { en: format!("Set <> to {}", state.en), zh: format!("将 <> 设为{}", state.zh) }
            }
        }
        .with(skills);
        Text { en: format!("{} {}", action.en, place.en), zh: format!("已{}{}", place.zh, action.zh) }
    }
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[ts(optional_fields)]
#[ts(rename = "SetStates")]
pub struct Set {
    #[serde(default)]
    #[ts(as = "Option<_>")]
    pub names: Vec<String>,
    /// Adds every skill that a list with this filter shows.
    pub matching: Option<Filter>,
    pub to: Wish,
    #[serde(default)]
    #[ts(as = "Option<_>")]
    pub scope: Scope,
    #[serde(default)]
    #[ts(as = "Option<_>")]
    pub context: Context,
    /// With the global scope: turn on in each mode too.
    #[serde(default)]
    #[ts(as = "Option<_>")]
    pub all_modes: bool,
}

impl Set {
    pub fn new(names: Vec<String>, to: Wish, scope: Scope, context: Context) -> Self {
        Self { names, matching: None, to, scope, context, all_modes: false }
    }
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Switched {
    #[serde(flatten)]
    pub outcome: Outcome,
    /// Whether some context now gets more than it did.
    pub loosens: bool,
    /// What the page is to save through Mode Manager.
    pub for_mode_manager: Vec<ModeManagerChange>,
}

/// The names given and those that a filter shows. Each must be a skill, or already have a setting.
pub(crate) fn targets(
    call: &Call<'_>,
    situation: &Situation,
    names: Vec<String>,
    matching: Option<&Filter>,
) -> Result<(Library, BTreeSet<String>)> {
    let stored = call.stored()?;
    let is_set = |name: &str| {
        stored
            .policy
            .scopes
            .values()
            .any(|settings| settings.rules.contains_key(name) || settings.selection.chooses(name))
    };
    let unknown = |library: &Library| names.iter().find(|name| library.named(name).next().is_none() && !is_set(name));
    let mut library = call.library(situation);
    if unknown(&library).is_some() {
        library = call.fresh_library(situation);
    }
    if let Some(name) = unknown(&library) {
        return Err(library.unknown(name));
    }
    let mut names: BTreeSet<String> = names.into_iter().collect();
    if let Some(filter) = matching {
        names.extend(filter.names(call, &stored, &library, situation)?);
    }
    Ok((library, names))
}

pub fn set(call: &Call<'_>, request: Set) -> Result<Switched> {
    let scope = call.checked_scope(request.scope)?;
    let situation = call.situation(&request.context.at(&scope))?;
    let (library, names) = targets(call, &situation, request.names, request.matching.as_ref())?;
    let mut places = vec![(scope.clone(), situation.clone())];
    if request.all_modes && scope == Scope::Global {
        places.extend(library.columns().map(|mode| (Scope::Mode(mode.id.clone()), situation.in_mode(&mode.id))));
    }

    let mut writer = call.store.write()?;
    let stored = call.stored_in(&writer)?;
    let (mut changed, mut loosens, mut for_mode_manager) = (BTreeSet::new(), false, Vec::new());
    for (index, (place, situation)) in places.iter().enumerate() {
        // Each mode is judged by what the global change has left.
        let updated = if index == 0 { None } else { Some(facts::load(&writer)?) };
        let policy = updated.as_ref().unwrap_or(&stored.policy);
        for name in &names {
            let skill = library.in_mode(name, situation.mode.as_deref());
            if let (None, Scope::Mode(id), Some(_)) = (skill, place, library.named(name).next()) {
                if index == 0 && names.len() == 1 && request.to != Wish::Inherit {
                    let message =
                        text!("<> mode does not have {name}.", "<>模式中没有 {name}。").with(&Scope::mode_name(id));
                    return Err(Class::Conflict.error("not-in-mode", message));
                } else if request.to != Wish::Inherit {
                    continue;
                }
            }
            let own = skill.map_or(State::On, |skill| skill.own_state());
            let now = policy.resolver(situation.from(place)).resolve(name, own).state;
            // Turning on what is not off must not flatten a manual or a model.
            let is_on_already = request.to == Wish::Enable && now != State::Off;
            let rule = if is_on_already {
                policy.rule(place, name).map(|rule| rule.state)
            } else {
                request.to.rule(policy, situation.from(place), name, own)
            };
            let delegated = mode_manager::route(call, &library, skill, place, request.to)?;
            let is_left_to_it = delegated.as_ref().is_some_and(|change| !change.enabled);
            for_mode_manager.extend(delegated);
            let is_same =
                rule.map_or(policy.rule(place, name).is_none(), |state| policy.already_has(place, name, state));
            if !is_same && !is_on_already && !is_left_to_it {
                loosens |= policy.rule_loosens(place, name, rule, own);
                facts::set_rule(&mut writer, place, name, rule)?;
                changed.insert(name.clone());
            }
        }
    }
    if loosens {
        call.refuse_model_shell(Some("skills_manager_set_enabled"))?;
    }
    note_sightings(&writer, &library, &changed)?;
    changed.extend(for_mode_manager.iter().map(|change| change.skill.clone()));
    let summary = request.to.describe(&Text::skills(&Vec::from_iter(&changed)), &library.describe(&scope));
    let mut outcome = call.commit_settings(writer, "set", summary.clone())?;
    if !for_mode_manager.is_empty() {
        (outcome.changed, outcome.summary) = (true, summary);
    }
    Ok(Switched { outcome, loosens, for_mode_manager })
}

#[derive(Debug, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct ReplaceOff {
    pub names: Vec<String>,
    #[serde(default)]
    #[ts(as = "Option<_>", optional)]
    pub context: Context,
}

/// Makes exactly these skills the ones that are off everywhere.
pub fn replace_off(call: &Call<'_>, request: ReplaceOff) -> Result<Outcome> {
    let (library, names) = targets(call, &call.situation(&request.context)?, request.names, None)?;
    let mut writer = call.store.write()?;
    let stored = call.stored_in(&writer)?;
    let rules = stored.policy.scopes.get(&Scope::Global).into_iter().flat_map(|global| &global.rules);
    let off: BTreeSet<String> =
        rules.filter(|(_, rule)| rule.state == State::Off).map(|(name, _)| name.clone()).collect();
    for name in off.symmetric_difference(&names) {
        facts::set_rule(&mut writer, &Scope::Global, name, names.contains(name).then_some(State::Off))?;
    }
    note_sightings(&writer, &library, &names)?;
    let summary = text!("Set the skills that are off everywhere to <>", "已将全局关闭的技能设为 <>");
    call.commit_settings(writer, "set", summary.with(&Text::skills(&Vec::from_iter(names))))
}
