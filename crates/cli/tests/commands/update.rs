use std::sync::atomic::Ordering::SeqCst;

use crate::{Home, git, skill};

fn body(first: &str, last: &str) -> String {
    format!("{first}\n\nThe middle.\n\n{last}")
}

fn installed() -> Home {
    let home = Home::default();
    home.push(
        "o/r",
        &[("a/SKILL.md", &skill("a", &body("1", "2"))), ("a/old.md", "old"), ("b/SKILL.md", &skill("b", "B"))],
    );
    home.json("add o/r --all");
    home
}

#[test]
fn checking_fetches_once_changes_nothing_and_tells_the_truth() {
    let home = installed();
    home.push("o/r", &[("b/SKILL.md", &skill("b", "Newer"))]);
    home.write(".dsh/skills/a/mine.md", "mine");
    let before = home.downloads.load(SeqCst);
    assert_eq!(home.column("outdated", "status"), ["current", "changed"]);
    assert_eq!((home.downloads.load(SeqCst) - before, home.read(".dsh/skills/b/SKILL.md")), (1, skill("b", "B")));
    home.erase("github/o/r/b");
    home.push("o/r", &[]);
    assert_eq!(home.column("outdated", "status"), ["current", "gone"]);
    home.erase("github");
    assert_eq!(home.column("outdated", "status"), ["unknown"; 2]);
    assert!(home.fails("outdated").contains("503"));
}

#[test]
fn edits_added_files_line_ends_a_new_name_and_a_repair_survive() {
    let home = Home::default();
    let upstream = |description: &str, last| skill("Upper Name", &body("1", last)).replace("About it.", description);
    home.push("o/r", &[("SKILL.md", &upstream("Use when: old", "2")), ("old.md", "old")]);
    home.json("add o/r --as mine");
    home.write(
        ".dsh/skills/mine/SKILL.md",
        home.read(".dsh/skills/mine/SKILL.md").replace("\n1\n", "\nEdited\n").replace('\n', "\r\n"),
    );
    home.write(".dsh/skills/mine/added.md", "added");
    home.erase("github/o/r/old.md");
    home.push("o/r", &[("SKILL.md", &upstream("Use when: new", "Better")), ("new/file.md", "new")]);
    home.json("update");
    let expected =
        skill("mine", &body("Edited", "Better")).replace("About it.", "\"Use when: new\"").replace('\n', "\r\n");
    assert_eq!(home.read(".dsh/skills/mine/SKILL.md"), expected);
    assert_eq!(
        ["added.md", "new/file.md", "old.md"].map(|name| home.path.join(".dsh/skills/mine").join(name).exists()),
        [true, true, false]
    );
    assert_eq!(home.column("outdated", "status"), ["current"]);
}

#[test]
fn a_conflict_leaves_that_skill_alone_until_it_is_decided_and_others_still_update() {
    let home = installed();
    let mine = skill("a", &body("Mine", "2"));
    home.write(".dsh/skills/a/SKILL.md", &mine);
    home.push(
        "o/r",
        &[("a/SKILL.md", &skill("a", &body("Theirs", "2"))), ("a/new.md", "new"), ("b/SKILL.md", &skill("b", "Newer"))],
    );
    assert!(home.fails("update -y").contains("--theirs"));
    assert_eq!(
        [home.read(".dsh/skills/a/SKILL.md"), home.read(".dsh/skills/b/SKILL.md")],
        [mine.clone(), skill("b", "Newer")]
    );
    assert!(!home.path.join(".dsh/skills/a/new.md").exists());

    home.json("pin a");
    assert!(home.fails("update a --theirs -y").contains("pinned"));
    home.json("pin a --release");
    home.json("update --theirs");
    assert_eq!(
        (home.read(".dsh/skills/a/SKILL.md"), home.json("versions a --show 1")["text"].clone()),
        (skill("a", &body("Theirs", "2")), mine.into())
    );
}

#[test]
fn a_skill_from_the_skills_command_updates_and_without_a_base_is_never_overwritten_unasked() {
    let home = Home::default();
    home.push("o/r", &[("a/SKILL.md", &skill("a", "1")), ("b/SKILL.md", &skill("b", "1"))]);
    let entry = |name: &str| {
        let tree =
            String::from_utf8(git(&home.path.join("github/o/r"), &["rev-parse", &format!("HEAD:{name}")]).unwrap())
                .unwrap();
        serde_json::json!({ "source": "o/r", "sourceType": "github", "skillPath": format!("{name}/SKILL.md"), "skillFolderHash": tree.trim() })
    };
    home.write(
        ".agents/.skill-lock.json",
        serde_json::json!({ "version": 3, "skills": { "a": entry("a"), "b": entry("b") } }).to_string(),
    );
    home.write(".agents/skills/a/SKILL.md", skill("a", "1"));
    home.write(".agents/skills/b/SKILL.md", skill("b", "Edited"));
    assert_eq!(home.column("outdated", "status"), ["current"; 2]);

    home.push("o/r", &[("a/SKILL.md", &skill("a", "2")), ("b/SKILL.md", &skill("b", "2"))]);
    assert!(home.fails("update -y").contains("-Edited\n+2"));
    assert_eq!(
        [home.read(".agents/skills/a/SKILL.md"), home.read(".agents/skills/b/SKILL.md")],
        [skill("a", "2"), skill("b", "Edited")]
    );
    assert!(home.read(".agents/.skill-lock.json").contains(entry("a")["skillFolderHash"].as_str().unwrap()));
}
