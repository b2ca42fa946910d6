use std::sync::atomic::Ordering::SeqCst;

use crate::{Home, skill};

const A: &str = "work/.agents/skills/a/SKILL.md";
const LOCK: &str = "work/skillhelm.lock";

fn locked_at_v1() -> Home {
    let home = Home::default();
    home.push(
        "o/r",
        &[("a/SKILL.md", &skill("a", "One.\n\nv1")), ("a/run.sh", "echo"), ("b/SKILL.md", &skill("b", "v1"))],
    );
    home.json("add o/r --all --project");
    home.push("o/r", &[("a/SKILL.md", &skill("a", "One.\n\nv2"))]);
    home
}

#[test]
fn a_clean_clone_gets_the_locked_commit_with_one_fetch_and_then_needs_none() {
    let home = locked_at_v1();
    let lock = home.read(LOCK);
    home.erase("work/.agents");
    home.erase(".dsh");
    assert!(home.fails("sync --check").contains("a: in the lock, but not installed"));
    let before = home.downloads.load(SeqCst);
    for line in ["sync", "sync", "sync --check"] {
        home.json(line);
    }
    assert_eq!(
        (home.read(A), home.read(LOCK), home.downloads.load(SeqCst) - before),
        (skill("a", "One.\n\nv1"), lock, 1)
    );
}

#[test]
fn line_ends_are_no_difference_and_edits_are_never_overwritten() {
    let home = locked_at_v1();
    for file in [A, LOCK] {
        home.write(file, home.read(file).replace('\n', "\r\n"));
    }
    home.json("sync --check");
    home.write(A, skill("a", "Mine.\n\nv1"));
    for line in ["sync --check", "sync -y"] {
        assert!(home.fails(line).contains("a: differs from the lock"));
    }
    // On a machine that never installed it, the base of the merge is the locked commit.
    home.erase(".dsh");
    home.json("update");
    assert_eq!(home.read(A), skill("a", "Mine.\n\nv2"));
}

#[test]
fn update_and_remove_move_the_lock_and_a_teammate_follows() {
    let home = locked_at_v1();
    let old = home.read(LOCK);
    home.json("update");
    home.json("remove --path .agents/skills/b");
    let new = home.read(LOCK);
    for _ in 0..2 {
        home.json("undo");
    }
    assert_eq!(home.read(LOCK), old);
    home.write(LOCK, &new);
    home.json("sync");
    assert_eq!((home.read(A), home.column("list", "name")), (skill("a", "One.\n\nv2"), vec!["a".to_owned()]));
}

#[test]
fn a_conflict_marker_is_refused_with_its_line() {
    let home = locked_at_v1();
    let conflicted = home.read(LOCK).replace("[skills.b]", "<<<<<<< HEAD\n[skills.b]");
    let line = conflicted.lines().position(|line| line.starts_with('<')).unwrap() + 1;
    home.write(LOCK, &conflicted);
    for command in ["sync --check", "sync -y", "add o/r --skill a --as c --project -y"] {
        assert!(home.fails(command).contains(&format!("conflict marker at line {line}")), "{command}");
    }
    assert_eq!(home.read(LOCK), conflicted);
}

#[test]
fn a_lock_cannot_write_outside_the_project_or_install_other_content() {
    let home = locked_at_v1();
    let lock = home.read(LOCK);
    home.erase("work/.agents");
    home.write(LOCK, lock.replace("[skills.a]", "[skills.\"../../../x\"]"));
    assert!(home.fails("sync -y").contains("is not a skill name"));
    home.write(LOCK, lock.replacen("sha256:", "sha256:0", 1));
    assert!(home.fails("sync -y").contains("does not hold the content") && !home.path.join(A).exists());

    home.erase("work/.agents");
    home.write(LOCK, lock);
    std::fs::create_dir(home.path.join("outside")).unwrap();
    skillhelm_fs::make_link(&home.path.join("outside"), &home.path.join("work/.agents")).unwrap();
    assert!(home.fails("sync -y").contains("leads outside the project"));
}
