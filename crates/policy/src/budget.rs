use std::{cmp::Reverse, collections::BTreeSet};

/// A skill that is on by its frontmatter alone, and so may be moved on demand.
pub struct Contender<'a> {
    pub name: &'a str,
    pub tokens: u32,
    pub loads: u32,
}

/// The contenders that stay in a catalog with `room` tokens to spare: the most used first, then the cheapest.
pub fn fit_budget(mut contenders: Vec<Contender<'_>>, mut room: u32) -> BTreeSet<String> {
    contenders.sort_unstable_by_key(|skill| (Reverse(skill.loads), skill.tokens, skill.name));
    let mut kept = BTreeSet::new();
    for skill in contenders {
        if let Some(left) = room.checked_sub(skill.tokens) {
            room = left;
            kept.insert(skill.name.to_owned());
        }
    }
    kept
}
