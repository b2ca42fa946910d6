//! Each operation is run in a child process that dies, or finds the disk full, at its first step, then at its
//! second, and so on until it gets through.

mod support;

use std::{
    path::Path,
    process::Command,
    sync::atomic::{AtomicUsize, Ordering::SeqCst},
};

use serde_json::json;
use support::{Home, furnished, skill};

fn prepare(operation: &str) -> Home {
    let home = furnished();
    match operation {
        "restore" | "undo" => drop(home.call("remove", json!({ "names": ["a"] }))),
        "unshare" => drop(home.call("audience", json!({ "skills": { "names": ["a"] }, "allAgents": true }))),
        "version" => drop(home.edit("a", "more.md", "More.").unwrap()),
        "update" => {
            home.install("b", "dsh", false).unwrap();
            home.write("source/b/SKILL.md", skill("b", "Newer."));
            home.write("source/b/two.md", "two");
        }
        _ => {}
    }
    home
}

fn perform(home: &Home, operation: &str) -> bool {
    let form = json!({ "name": "new", "description": "New.", "whenToUse": "", "instructions": "", "modelInvocable": true, "userInvocable": true });
    match operation {
        "create" => home.attempt("create", json!({ "form": form, "destination": "all-agents" })),
        "edit" => home.edit("a", "SKILL.md", &skill("a", "Edited.")),
        "remove" => home.attempt("remove", json!({ "names": ["a", "flat", "linked"] })),
        "restore" => home.attempt("trash.restore", json!({ "ids": ["a"] })),
        "undo" => home.attempt("undo", json!({})),
        "repair" => home.attempt("doctor.fix", json!({})),
        "version" => home.attempt("version.restore", json!({ "skill": { "name": "a" }, "number": 1 })),
        "replace" => home.install("a", "dsh", true),
        "update" => home.update(),
        audience => home.attempt("audience", json!({ "skills": { "names": ["a"] }, "allAgents": audience == "share" })),
    }
    .is_ok()
}

/// The child's part, which does nothing in an ordinary run.
#[test]
#[ignore = "run by the other tests, as a child process"]
fn child() {
    let Ok(order) = std::env::var("CRASH_ORDER") else { return };
    let [operation, fault, way, step, home] = order.splitn(5, ' ').collect::<Vec<_>>()[..] else { panic!("{order}") };
    let step: usize = step.parse().unwrap();
    fail::cfg("rename", if way == "file-by-file" { "return" } else { "off" }).unwrap();
    if fault == "disk-full" {
        fail::cfg("step", &format!("{step}*off->return")).unwrap();
    } else {
        static STEPS: AtomicUsize = AtomicUsize::new(0);
        for point in ["step", "logged"] {
            fail::cfg_callback(point, move || {
                if STEPS.fetch_add(1, SeqCst) == step {
                    std::process::abort();
                }
            })
            .unwrap();
        }
    }
    let home = Home::at(Path::new(home));
    assert!(operation == "recover" || perform(&home, operation));
}

fn run_child(order: String) -> bool {
    let mut child = Command::new(std::env::current_exe().unwrap());
    child
        .args(["--ignored", "--exact", "child"])
        .env("CRASH_ORDER", order)
        .env("RUST_BACKTRACE", "0")
        .output()
        .unwrap()
        .status
        .success()
}

fn survives(fault: &str, way: &str) {
    for operation in
        ["create", "edit", "remove", "restore", "undo", "repair", "version", "replace", "update", "share", "unshare"]
    {
        let observe =
            |home: &Home| (home.snapshot(), home.call("log", json!({}))["operations"].as_array().unwrap().len());
        let finished = prepare(operation);
        assert!(perform(&finished, operation));
        let (new, home) = (observe(&finished), prepare(operation));
        let old = observe(&home);
        let mut interruptions = 0;
        for step in 0.. {
            let path = home.path.display();
            let got_through = run_child(format!("{operation} {fault} {way} {step} {path}"));
            // Recovery may be interrupted too.
            run_child(format!("recover abort {way} {} {path}", step % 4));
            let state = observe(&Home::at(&home.path));
            assert!(state == new || (state == old && !got_through), "{operation}, step {step}: {state:#?}");
            assert!(!home.path.join(".dsh/skillhelm/rescued").exists(), "{operation}, step {step}");
            if state == new {
                break;
            }
            interruptions += 1;
        }
        assert!(interruptions > 1, "{operation}");
    }
}

#[test]
fn an_abort_while_renaming_leaves_the_old_state_or_the_new() {
    survives("abort", "rename");
}

#[test]
fn an_abort_while_moving_file_by_file_leaves_the_old_state_or_the_new() {
    survives("abort", "file-by-file");
}

#[test]
fn a_full_disk_while_renaming_leaves_the_old_state_or_the_new() {
    survives("disk-full", "rename");
}

#[test]
fn a_full_disk_while_moving_file_by_file_leaves_the_old_state_or_the_new() {
    survives("disk-full", "file-by-file");
}

#[test]
fn an_edit_made_between_a_crash_and_its_recovery_is_rescued() {
    let interrupted_with_the_new_file_in_place = |step| {
        let home = furnished();
        run_child(format!("replace abort rename {step} {}", home.path.display()));
        std::fs::read_to_string(home.path.join(".dsh/skills/a/SKILL.md"))
            .is_ok_and(|text| text.contains("Upstream"))
            .then_some(home)
    };
    let home = (0..20).find_map(interrupted_with_the_new_file_in_place).unwrap();
    home.write(".dsh/skills/a/SKILL.md", skill("a", "Precious."));
    let restarted = Home::at(&home.path);
    assert!(home.read(".dsh/skills/a/SKILL.md").contains("A."));
    let rescued = restarted.call("doctor", json!({}))["warnings"][0]["path"].as_str().unwrap().to_owned();
    assert!(
        skillhelm_fs::walk(Path::new(&rescued), &[])
            .flatten()
            .any(|node| std::fs::read_to_string(node.path).is_ok_and(|text| text.contains("Precious")))
    );
}
