mod support;

use std::collections::BTreeSet;

use proptest::prelude::*;
use serde_json::json;
use support::{Home, skill};

fn share(home: &Home, all_agents: bool) -> skillhelm_message::Result<serde_json::Value> {
    home.attempt("audience", json!({ "skills": { "names": ["a"] }, "allAgents": all_agents }))
}

fn with_skill() -> Home {
    let home = Home::new();
    home.write(".dsh/skills/a/SKILL.md", skill("a", "Mine."));
    home
}

#[test]
fn each_tool_gets_what_the_preview_says_and_no_other_gets_a_folder() {
    let home = with_skill();
    home.write(".claude/skills/a/SKILL.md", skill("a", "Mine."));
    home.write(".qwen/skills/a/SKILL.md", skill("a", "Qwen's own."));
    for tool in [".cursor", ".codex"] {
        home.write(&format!("{tool}/config"), "");
    }
    let effects = share(&home, true).unwrap()["effects"]
        .as_array()
        .unwrap()
        .iter()
        .map(|effect| format!("{} {}", effect["tool"], effect["action"]).replace('"', ""))
        .collect::<Vec<_>>();
    assert_eq!(effects, ["Claude Code replace-copy", "Codex reads-shared", "Cursor link", "Qwen Code leave-own"]);
    assert_eq!(
        [".claude", ".cursor", ".qwen"].map(|tool| home.path.join(tool).join("skills/a").is_symlink()),
        [true, true, false]
    );
    assert_eq!(std::fs::read_dir(&home.path).unwrap().count(), 6);

    home.call("remove", json!({ "names": ["a"] }));
    assert!(!skillhelm_fs::exists(&home.path.join(".cursor/skills/a")));
    home.call("trash.restore", json!({ "ids": ["a"] }));
    assert_eq!(home.read(".cursor/skills/a/SKILL.md"), skill("a", "Mine."));
}

#[test]
fn a_tool_whose_folder_links_to_the_shared_one_gets_no_link() {
    let home = with_skill();
    std::fs::create_dir_all(home.path.join(".agents/skills")).unwrap();
    home.link(".claude/skills", ".agents/skills");
    assert_eq!(share(&home, true).unwrap()["files"].as_array().unwrap().len(), 2);
    assert_eq!(share(&home, true).unwrap()["changed"], false);
}

#[test]
fn the_only_real_copy_stays_in_its_tool_even_when_linking_fails() {
    let home = Home::new();
    home.write(".claude/skills/a/SKILL.md", skill("a", "Only."));
    home.link(".agents/skills/a", ".claude/skills/a");
    home.write(".cursor/skills", "a file where the folder should be");
    home.write(".dsh/settings.yaml", "");
    let before = home.snapshot();
    assert_eq!(share(&home, true).unwrap()["effects"][1]["action"], "unusable");
    assert_eq!(home.snapshot(), before);
}

#[test]
fn a_new_tool_changes_nothing_until_the_links_are_mended() {
    let home = Home::new();
    home.write("source/a/SKILL.md", skill("a", "One."));
    home.install("a", "all-agents", false).unwrap();
    home.link(".claude/skills/dead", ".agents/skills/dead");
    home.link(".claude/skills/not-ours", "nowhere");
    home.write("source/a/SKILL.md", skill("a", "Two."));
    home.update().unwrap();
    let agent = home.call("agents.list", json!({}))["agents"][0].clone();
    assert_eq!(json!([agent["missingLinks"], agent["deadLinks"]]), json!([1, 1]));
    home.call("agents.mend", json!({}));
    assert_eq!(
        ["a", "dead", "not-ours"].map(|name| home.path.join(".claude/skills").join(name).is_symlink()),
        [true, false, true]
    );
}

#[test]
fn other_tools_skills_are_offered_and_a_link_to_ours_is_known() {
    let home = with_skill();
    for tool in [".somebot", ".linksonly"] {
        home.link(&format!("{tool}/skills/a"), ".dsh/skills/a");
    }
    home.write(".somebot/skills/b/SKILL.md", skill("b", ""));
    home.write("cache/plugin/skills/p/SKILL.md", skill("p", ""));
    home.write(
        ".claude/plugins/installed_plugins.json",
        json!({ "plugins": { "p@market": [{ "installPath": home.path.join("cache/plugin") }] } }).to_string(),
    );
    let importable = home.call("agents.list", json!({}))["importable"].clone();
    assert_eq!(json!([importable[0]["name"], importable[1]["name"]]), json!(["somebot", "Claude Code · p@market"]));
    let id = home.call("source.open", json!({ "source": importable[0]["folder"] }))["id"].clone();
    assert_eq!(home.call("source.list", json!({ "id": id }))["skills"][0]["alreadyInDsh"], true);
}

const FOLDERS: [&str; 5] = ["elsewhere", ".dsh/skills", ".agents/skills", ".claude/skills", ".cursor/skills"];

/// The distinct contents of real files, wherever they are kept, and whether any link loops.
fn survey(home: &Home) -> (BTreeSet<Vec<u8>>, bool) {
    let nodes = || skillhelm_fs::walk(&home.path, &["operations"]).flatten();
    let contents =
        nodes().filter(|node| node.name.ends_with("SKILL.md")).map(|node| std::fs::read(node.path).unwrap()).collect();
    (
        contents,
        nodes().any(|node| {
            !node.name.contains("skillhelm")
                && node.path.metadata().is_err_and(|error| skillhelm_fs::is_link_loop(&error))
        }),
    )
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, failure_persistence: None, ..ProptestConfig::default() })]

    /// Each folder is real or a link to another, and holds nothing, a copy, a different skill, or a link.
    #[test]
    fn no_arrangement_loses_a_file_or_makes_a_loop(
        folders in prop::array::uniform5((prop::option::weighted(0.2, 0..5usize), 0..9usize)),
        actions in prop::collection::vec((0..4u8, 1..3usize), 1..4),
    ) {
        let home = Home::new();
        for (index, (linked_to, entry)) in folders.into_iter().enumerate() {
            match (linked_to.filter(|other| *other != index && folders[*other].0.is_none()), entry) {
                (Some(other), _) => home.link(FOLDERS[index], FOLDERS[other]),
                (None, 0..5) if entry != index => home.link(&format!("{}/a", FOLDERS[index]), &format!("{}/a", FOLDERS[entry])),
                (None, 5..8) => home.write(&format!("{}/a/SKILL.md", FOLDERS[index]), skill("a", if entry == 7 { FOLDERS[index] } else { "Same." })),
                _ => std::fs::create_dir_all(home.path.join(FOLDERS[index])).unwrap(),
            }
        }
        let (before, original) = (survey(&home), home.snapshot());
        prop_assume!(!before.1);
        for (action, root) in actions {
            let (skills, was_loaded) = (json!({ "paths": [home.path.join(FOLDERS[root]).join("a")] }), !home.names().is_empty());
            match action {
                0 | 1 => home.attempt("audience", json!({ "skills": skills, "allAgents": action == 0 })),
                2 => home.attempt("agents.mend", json!({})),
                _ => home.attempt("remove", skills),
            }
            .ok();
            prop_assert_eq!(survey(&home), before.clone());
            prop_assert!(action == 3 || !was_loaded || home.names() == ["a"]);
        }
        while home.attempt("undo", json!({})).is_ok() {}
        let mut undone = home.snapshot();
        undone.retain(|name, _| original.contains_key(name) || name != ".dsh");
        prop_assert_eq!(undone, original);
    }
}
