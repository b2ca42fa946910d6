//! What DSH loads, but hurts.

use std::collections::HashSet;

use skillhelm_format::Problem;
use skillhelm_fs::real_path;
use skillhelm_message::text;

use super::Report;
use crate::{
    library::{Located, Skill},
    scan::Shape,
};

pub(crate) fn advice(skill: &Skill, text: &str) -> Vec<Problem> {
    let is_folder = skill.entry.shape == Shape::Folder;
    let mut advice = skillhelm_format::header_advice(text, skill.header(), is_folder.then_some(&skill.entry.name));
    let base = if is_folder { skill.path() } else { skill.root.path.clone() };
    let mut seen = HashSet::new();
    for (link, line) in skillhelm_format::local_links(text) {
        if seen.insert(link.clone()) && !base.join(&link).exists() {
            advice.push(
                Problem::new(
                    "missing-file",
                    text!("It links to {link}, which is not there.", "其中链接的 {link} 不存在。"),
                )
                .at(line),
            );
        }
    }
    advice
}

pub(super) fn of(skill: &Skill) -> Vec<Report> {
    let (name, winner) = (skill.name(), skill.id());
    let is_another = |loser: &&Located| real_path(&loser.path()).ok() != real_path(&skill.path()).ok();
    let shadowed = skill.shadowed.iter().filter(is_another).filter(|loser| !loser.is_read_only()).map(|loser| {
        let message = text!(
            "DSH never loads this: {winner} has the same name, {name}, and wins.",
            "DSH 不会加载此技能：{winner} 同样名为 {name}，且优先级更高。"
        );
        Report { skill: Some(loser.id()), ..Report::new(loser.skill_file(), Problem::new("shadowed", message)) }
    });
    let own = advice(skill, &skill.text())
        .into_iter()
        .map(|problem| Report { skill: Some(skill.id()), ..Report::new(skill.skill_file(), problem) });
    shadowed.chain(own).collect()
}
