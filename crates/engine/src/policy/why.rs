//! One skill's state in one context, with every setting that bears on it.

use serde::{Deserialize, Serialize};
use skillhelm_message::{Result, Text, text};
use skillhelm_policy::{Reason, Scope, Selection, State, Verdict};
use ts_rs::TS;

use super::judge::Cell;
use crate::{Call, Context};

#[derive(Debug, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct Why {
    pub name: String,
    #[serde(default)]
    #[ts(as = "Option<_>", optional)]
    pub context: Context,
}

#[derive(Debug, Serialize, TS)]
pub struct Explanation {
    pub name: String,
    #[serde(flatten)]
    pub cell: Cell,
    /// Narrowest first, ending with the skill's own file.
    pub considered: Vec<Text>,
    /// Rules for it in scopes that do not apply here.
    pub elsewhere: Vec<Text>,
}

pub fn why(call: &Call<'_>, Why { name, context }: Why) -> Result<Explanation> {
    context.mode.as_deref().map(|id| call.check_mode(id)).transpose()?;
    let (stored, situation) = (call.stored()?, call.situation(&context)?);
    let library = call.library(&situation);
    let skill = library.in_mode(&name, situation.mode.as_deref()).ok_or_else(|| library.unknown(&name))?;
    let describe_rule = |scope, state| Verdict { state, reason: Reason::Rule(scope) }.explain();
    let mut considered = Vec::new();
    for scope in &situation.chain {
        if let Some(rule) = stored.policy.rule(scope, &name) {
            let masked = text!("<> A later global off masks this.", "<>此规则被之后的全局关闭所覆盖。");
            let said = describe_rule(scope, rule.state);
            considered.push(if stored.policy.is_masked(&name, rule) { masked.with(&said) } else { said });
        }
        let selected = match stored.policy.selection(scope) {
            Selection::Inherit => continue,
            Selection::All => text!("All skills are available <>.", "<>启用了全部技能。"),
            only if only.chooses(&name) => text!("Among the skills chosen <>.", "属于<>选定的技能。"),
            _ => text!("Not among the skills chosen <>.", "不在<>选定的技能之列。"),
        };
        considered.push(selected.with(&scope.describe()));
    }
    let own: State = skill.own_state();
    considered.push(Verdict { state: own, reason: Reason::Frontmatter }.explain());
    let is_elsewhere = |scope: &Scope| !situation.chain.contains(scope) && !matches!(scope, Scope::Session(_));
    let elsewhere = stored.policy.rules_for(&name).filter(|(scope, _)| is_elsewhere(scope));
    Ok(Explanation {
        cell: call.judge(&stored, &library, &situation)?.cell(skill, &situation.chain[0], &situation),
        elsewhere: elsewhere.map(|(scope, rule)| describe_rule(scope, rule.state)).collect(),
        considered,
        name: name.clone(),
    })
}
