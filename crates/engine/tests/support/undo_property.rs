//! The property that both ways of moving files must have.

use proptest::{
    prelude::*,
    test_runner::{Config, RngSeed, TestRunner},
};
use serde_json::json;

use crate::support::{Home, furnished, skill};

const NAMES: [&str; 6] = ["a", "b", "flat", "linked", "bad-name", "new"];

/// Many of these are refused in a given state, which must change nothing.
fn act(home: &Home, action: u8, name: &str, step: usize) -> Option<i64> {
    let (skill_ref, skills) = (json!({ "name": name }), json!({ "names": [name] }));
    let form = json!({ "name": name, "description": "New.", "whenToUse": "", "instructions": "Do.", "modelInvocable": true, "userInvocable": true });
    let answer = match action {
        0 => home.attempt("create", json!({ "form": form, "replace": true, "modes": ["ptc"] })),
        1 => home.edit(name, "SKILL.md", &skill(name, &format!("Edit {step}."))),
        2 => home.edit(name, &format!("docs/{}/more.md", step % 2), &step.to_string()),
        3 => home.attempt("file.delete", json!({ "skill": skill_ref, "file": "scripts/run.sh" })),
        4 => home.attempt("remove", skills),
        5 => home.attempt("trash.restore", json!({ "ids": [name] })),
        6 => home.attempt("version.restore", json!({ "skill": skill_ref, "number": 1 })),
        7 => home.attempt("version.save", json!({ "skill": skill_ref })),
        8 => home.attempt("doctor.fix", json!({})),
        9 | 10 => home.attempt("audience", json!({ "skills": skills, "allAgents": action == 9 })),
        11 => home.install(name, ["dsh", "all-agents"][step % 2], true),
        12 => {
            home.write(&format!("source/b/notes/{step}.md"), "more");
            home.update()
        }
        13 => home.attempt("label", json!({ "skills": skills, "addTags": [step.to_string()] })),
        14 => home.attempt("set", json!({ "names": [name], "to": (["off", "manual"][step % 2]) })),
        _ => home.attempt("undo", json!({})),
    };
    answer.ok()?["operation"].as_i64()
}

pub fn any_sequence_undone_leaves_everything_as_it_was(cases: u32) {
    let config = Config {
        cases,
        rng_seed: RngSeed::Fixed(2027),
        failure_persistence: None,
        max_shrink_iters: 60,
        ..Config::default()
    };
    let sequences = prop::collection::vec((0..16u8, prop::sample::select(&NAMES[..])), 8..24);
    let outcome = TestRunner::new(config).run(&sequences, |sequence| {
        let home = furnished();
        let observe =
            || (home.snapshot(), home.call("trash.list", json!({})), home.call("overview", json!({}))["tags"].clone());
        let mut done = Vec::new();
        for (step, (action, name)) in sequence.into_iter().enumerate() {
            let before = observe();
            match act(&home, action, name, step) {
                Some(_) if action == 15 => prop_assert_eq!(observe(), done.pop().map(|(_, before)| before).unwrap()),
                Some(operation) => done.push((operation, before)),
                None => prop_assert_eq!(observe(), before),
            }
        }
        for (operation, before) in done.into_iter().rev() {
            home.call("undo", json!({ "id": operation }));
            prop_assert_eq!(observe(), before);
        }
        Ok(())
    });
    outcome.unwrap();
}
