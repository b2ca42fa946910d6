//! Living beside Mode Manager (`dsh-modes`), which has its own per-mode on and off.

use serde::{Deserialize, Serialize};
use skillhelm_message::{Class, Result, text};
use skillhelm_policy::{Scope, State};
use skillhelm_state::Actor;
use ts_rs::TS;

use super::{facts, set::Wish};
use crate::{
    Call, Outcome,
    library::{Library, Skill},
    stored::Stored,
};

/// One entry of Mode Manager's `setSkillModes`.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct ModeManagerChange {
    pub preset: String,
    pub skill: String,
    pub enabled: bool,
}

/// The part of a wish that is Mode Manager's to save. Only the page can reach it.
pub(crate) fn route(
    call: &Call<'_>,
    library: &Library,
    skill: Option<&Skill>,
    scope: &Scope,
    wish: Wish,
) -> Result<Option<ModeManagerChange>> {
    let (Scope::Mode(id), Some(skill)) = (scope, skill) else { return Ok(None) };
    let is_off_there = library.mode_set(id).is_some_and(|mode| skill.off_elsewhere.meets(mode));
    let can_reach = library.profile.has_mode_manager && call.actor == Actor::Page;
    let change = |enabled| Some(ModeManagerChange { preset: id.clone(), skill: skill.name().to_owned(), enabled });
    match wish {
        Wish::Off => Ok(change(false).filter(|_| can_reach && !is_off_there)),
        Wish::DenyMenu | Wish::DenyModel => Ok(None),
        _ if !is_off_there => Ok(None),
        _ if can_reach => Ok(change(true)),
        Wish::Inherit => Ok(None),
        _ => {
            let name = skill.name();
            let message = text!(
                "{name} is turned off in <> mode by another skill manager, such as Mode Manager.",
                "{name} 在<>模式中被其他技能管理器（如模式管理器）关闭。"
            );
            let hint = text!("Turn it on there, or on the Skills page.", "请在该管理器或“技能”页面中开启。");
            Err(Class::Conflict.error("other-manager", message.with(&Scope::mode_name(id))).hint(hint))
        }
    }
}

/// Skillhelm's own per-mode off rules that Mode Manager could hold instead.
pub(crate) fn offs_to_hand_over(stored: &Stored, library: &Library) -> Vec<ModeManagerChange> {
    let mut changes = Vec::new();
    for mode in library.columns().filter(|_| library.profile.has_mode_manager) {
        let rules =
            stored.policy.scopes.get(&Scope::Mode(mode.id.clone())).into_iter().flat_map(|settings| &settings.rules);
        let off =
            rules.filter(|(name, rule)| rule.state == State::Off && library.in_mode(name, Some(&mode.id)).is_some());
        changes.extend(off.map(|(name, _)| ModeManagerChange {
            preset: mode.id.clone(),
            skill: name.clone(),
            enabled: false,
        }));
    }
    changes
}

#[derive(Debug, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct HandedOver {
    pub changes: Vec<ModeManagerChange>,
}

/// Drops the off rules that Mode Manager has now saved.
pub fn handed_over(call: &Call<'_>, HandedOver { changes }: HandedOver) -> Result<Outcome> {
    let mut writer = call.store.write()?;
    let stored = call.stored_in(&writer)?;
    for change in &changes {
        let scope = Scope::Mode(change.preset.clone());
        if stored.policy.rule(&scope, &change.skill).is_some_and(|rule| rule.state == State::Off) {
            facts::put_rule(&mut writer, &scope, &change.skill, None)?;
        }
    }
    call.commit_settings(
        writer,
        "hand-over",
        text!("Handed the off rules over to Mode Manager", "已将关闭规则移交给模式管理器"),
    )
}
