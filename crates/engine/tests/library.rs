mod support;
#[path = "support/undo_property.rs"]
mod undo_property;

use serde_json::{Value, json};
use support::{Home, furnished, skill};

fn code(result: skillhelm_message::Result<Value>) -> &'static str {
    result.unwrap_err().code
}

#[test]
fn any_sequence_undone_leaves_every_byte_and_mode_bit() {
    undo_property::any_sequence_undone_leaves_everything_as_it_was(64);
}

#[test]
fn undo_refuses_a_result_that_no_longer_stands_and_an_undo_can_be_undone() {
    let home = furnished();
    let edit = home.edit("a", "SKILL.md", &skill("a", "Edited.")).unwrap()["operation"].clone();
    let edited = home.read(".dsh/skills/a/SKILL.md");
    let undo = home.call("undo", json!({ "id": edit }))["operation"].clone();
    assert_eq!(code(home.attempt("undo", json!({ "id": edit }))), "already-undone");
    home.call("undo", json!({ "id": undo }));
    assert_eq!(home.read(".dsh/skills/a/SKILL.md"), edited);
    home.write(".dsh/skills/a/SKILL.md", skill("a", "By hand."));
    assert_eq!(code(home.attempt("undo", json!({}))), "superseded");
    assert_eq!(home.read(".dsh/skills/a/SKILL.md"), skill("a", "By hand."));
}

#[test]
fn a_flat_or_linked_skill_is_versioned_exported_and_removed_alone() {
    let home = furnished();
    let mut expected = home.snapshot();
    for name in ["flat", "linked"] {
        home.call("version.save", json!({ "skill": { "name": name } }));
        assert_eq!(
            home.call("version.show", json!({ "skill": { "name": name }, "number": 1 }))["files"],
            json!(["SKILL.md"])
        );
        let exported = tempfile::TempPath::try_from_path(
            home.call("host.export", json!({ "name": name }))["file"].as_str().unwrap(),
        )
        .unwrap();
        assert_eq!(zip::ZipArchive::new(std::fs::File::open(&exported).unwrap()).unwrap().len(), 1);
        home.call("remove", json!({ "names": [name] }));
    }
    expected.retain(|name, _| ![".dsh/skills/flat.md", ".dsh/skills/linked"].contains(&name.as_str()));
    assert_eq!(home.snapshot(), expected);
}

#[test]
fn a_restore_brings_back_rules_labels_and_versions_and_numbers_are_not_reused() {
    let home = furnished();
    let a = json!({ "name": "a" });
    home.call("set", json!({ "names": ["a"], "to": "off" }));
    home.call("label", json!({ "skills": { "names": ["a"] }, "displayName": "甲" }));
    for _ in 0..2 {
        home.call("version.save", json!({ "skill": a }));
    }
    home.call("version.delete", json!({ "skill": a, "number": 2 }));
    home.call("remove", json!({ "names": ["a"] }));
    home.call("missing.clear", json!({ "names": ["a"] }));
    home.call("trash.restore", json!({ "ids": ["a"] }));
    home.call("version.save", json!({ "skill": a }));
    let (shown, versions) = (home.call("show", a.clone()), home.call("version.list", a)["versions"].clone());
    assert_eq!(
        json!([shown["state"], shown["displayName"], versions[0]["number"], versions[1]["number"]]),
        json!(["off", "甲", 3, 1])
    );
}

#[test]
fn deleting_for_good_leaves_no_trace_and_spares_the_other_skills_history() {
    let home = furnished();
    home.write("source/secret/SKILL.md", skill("secret", "zebra-one").replace("About", "zebra-about"));
    let id = home.call("source.open", json!({ "source": "./source" }))["id"].clone();
    home.call("source.install", json!({ "id": id, "picks": [{ "path": "secret" }, { "path": "b" }] }));
    home.edit("secret", "SKILL.md", &skill("secret", "zebra-two")).unwrap();
    home.call("audience", json!({ "skills": { "names": ["secret"] }, "allAgents": true }));
    home.edit("secret", "SKILL.md", &skill("secret", "zebra-three")).unwrap();
    home.call("undo", json!({}));
    home.call("search", json!({ "text": "two" }));
    home.engine.finish();
    let removal = home.call("remove", json!({ "names": ["secret", "b"] }))["operation"].clone();
    home.call("trash.erase", json!({ "ids": ["secret"] }));
    home.engine.finish();

    let has_trace = |node: &skillhelm_fs::Node| {
        std::fs::read(&node.path).is_ok_and(|bytes| memchr::memmem::find(&bytes, b"zebra").is_some())
    };
    assert_eq!(
        skillhelm_fs::walk(&home.path, &["source"])
            .flatten()
            .filter(has_trace)
            .map(|node| node.name)
            .collect::<Vec<_>>(),
        [""; 0]
    );
    home.call("undo", json!({ "id": removal }));
    home.write("source/b/SKILL.md", skill("b", "Newer."));
    assert_eq!(home.update().unwrap()["updated"], json!(["b"]));
    assert_eq!(home.names(), ["a", "b", "flat", "linked"]);
}

#[test]
fn a_renamed_skill_stays_off() {
    let home = furnished();
    home.call("set", json!({ "names": ["a"], "to": "off" }));
    assert_eq!(code(home.edit("a", "SKILL.md", &skill("flat", ""))), "name-taken");
    home.edit("a", "SKILL.md", &skill("renamed", "")).unwrap();
    assert_eq!(home.call("why", json!({ "name": "renamed" }))["state"], "off");
}

#[test]
fn a_skill_file_that_links_to_something_else_is_never_read_out_or_repaired() {
    let home = Home::new();
    home.write(".bashrc", "export KEY=1\n");
    home.link(".dsh/skills/trap/SKILL.md", ".bashrc");
    assert_eq!(
        code(home.attempt("file.read", json!({ "skill": { "name": "trap" }, "file": "SKILL.md" }))),
        "outside-skill"
    );
    home.call("doctor.fix", json!({}));
    assert_eq!(home.read(".bashrc"), "export KEY=1\n");
}

#[test]
fn a_rule_is_missing_only_when_its_skill_is_proven_gone() {
    let home = furnished();
    home.write("site/.agents/skills/ours/SKILL.md", skill("ours", ""));
    home.call(
        "set",
        json!({ "names": ["a", "flat", "linked", "ours"], "to": "off", "context": { "workspace": "site" } }),
    );
    let missing = || {
        home.call("missing.list", json!({}))
            .as_array()
            .unwrap()
            .iter()
            .map(|skill| skill["name"].clone())
            .collect::<Value>()
    };
    for gone in [".dsh/skills/flat.md", "elsewhere"] {
        skillhelm_fs::erase(&home.path.join(gone)).unwrap();
    }
    home.write(".dsh/skills/a/SKILL.md", "broken");
    assert_eq!(missing(), json!(["flat"]));
    home.link(".dsh/skills/loop", ".dsh/skills/loop");
    assert_eq!(missing(), json!([]));
    for gone in [".dsh/skills/loop", "site/.agents/skills/ours"] {
        skillhelm_fs::erase(&home.path.join(gone)).unwrap();
    }
    assert_eq!(missing(), json!(["flat", "ours"]));
    // The whole project is away, as on a disk that is not mounted.
    skillhelm_fs::erase(&home.path.join("site")).unwrap();
    assert_eq!(missing(), json!(["flat"]));
}

#[test]
fn a_skill_over_the_limits_is_still_listed_switched_and_removed() {
    let home = Home::new();
    home.write(".dsh/skills/huge/SKILL.md", skill("huge", &"周".repeat(1 << 20)));
    home.call("set", json!({ "names": ["huge"], "to": "off" }));
    assert_eq!(
        code(home.attempt(
            "file.write",
            json!({ "skill": { "name": "huge" }, "file": "SKILL.md", "text": "x", "base": null })
        )),
        "changed-elsewhere"
    );
    home.call("remove", json!({ "names": ["huge"] }));
    assert_eq!(home.names(), [""; 0]);
}

#[test]
fn what_is_installed_is_what_was_previewed() {
    let home = furnished();
    let id = home.call("source.open", json!({ "source": "./source" }))["id"].clone();
    home.write("source/b/notes/one.md", "two");
    let before = home.snapshot();
    assert_eq!(
        code(
            home.attempt(
                "source.install",
                json!({ "id": id, "picks": [{ "path": "a", "name": "c" }, { "path": "b" }] })
            )
        ),
        "source-changed"
    );
    assert_eq!(home.snapshot(), before);
}
