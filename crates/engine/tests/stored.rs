//! What is on disk from before: other managers' data, and Skillhelm's own state.

mod support;

use std::path::Path;

use serde_json::json;
use support::{Home, skill};

#[test]
fn moving_in_is_previewed_undoable_and_repeatable_and_leaves_their_files() {
    let home = Home::new();
    for name in ["a", "b"] {
        home.write(&format!(".dsh/skills/{name}/SKILL.md"), skill(name, ""));
    }
    let mode_skills = json!({ "version": 1, "presets": { "ptc": { "off": ["a"], "manual": ["b"] } }, "skills": { "a": {
        "alias": "甲", "tags": ["work"], "versions": [{ "id": "v1", "at": 5, "note": "first" }],
        "imported": { "github": { "repo": "o/r", "path": "skills/a", "ref": "main" } } } } });
    let switches = json!({ "version": 2, "skills": {
        "b": { "modelInvocable": true, "userInvocable": false, "liveFile": true }, "a": { "modelInvocable": false, "userInvocable": false } } });
    let listed = "skills-manager:\n  skills:\n    - name: listed\n      description: 'Use: it'\n      content: |\n        Do.\n      enabled: false\n      installed: { directory: x }\n";
    for (name, content) in [
        (".dsh/profiles/web/.dsh-mode-skills/state.json", mode_skills.to_string()),
        (".dsh/profiles/web/.dsh-mode-skills/skill-versions/a/v1/files/SKILL.md", skill("a", "Old.")),
        (".dsh/skills-management/disabled.json", switches.to_string()),
        (".dsh/settings.yaml", listed.to_owned()),
        (".dsh/skills-manager/x/run.sh", "echo".to_owned()),
        (".dsh/plugin-data/skill-manager/state.json", "{}".to_owned()),
        (".dsh/skills/renamed/SKILL.md.disabled", skill("renamed", "")),
    ] {
        home.write(name, content);
    }
    let before = home.snapshot();
    let preview = home.call("migrate.preview", json!({}));
    assert_eq!((preview["items"].as_array().unwrap().len(), preview["skipped"].as_array().unwrap().len()), (8, 1));
    home.call("migrate.apply", json!({}));
    home.call("undo", json!({}));
    assert_eq!(home.snapshot(), before);

    home.call("migrate.apply", json!({}));
    let state = |name, mode| home.call("why", json!({ "name": name, "context": { "mode": mode } }))["state"].clone();
    let states =
        [("a", "ptc"), ("a", "standard"), ("b", "ptc"), ("b", "standard"), ("listed", "ptc"), ("renamed", "ptc")]
            .map(|(name, mode)| state(name, mode));
    assert_eq!(states, ["off", "on", "manual", "model", "off", "off"]);
    let a = home.call("show", json!({ "name": "a" }));
    assert_eq!(
        json!([a["displayName"], a["tags"], a["installedFrom"]["source"]]),
        json!(["甲", ["work"], "https://github.com/o/r"])
    );
    assert_eq!(home.call("version.show", json!({ "skill": { "name": "a" }, "number": 2 }))["text"], skill("a", "Old."));
    assert_eq!(home.read(".dsh/skills/listed/run.sh"), "echo");
    assert!(before.iter().all(|(name, content)| home.snapshot()[name] == *content));

    home.call("set", json!({ "names": ["b"], "to": "inherit" }));
    assert_eq!(home.call("migrate.apply", json!({}))["changed"], false);
}

#[test]
fn a_state_that_needs_a_newer_version_is_left_alone_and_one_that_only_adds_is_used() {
    let home = Home::new();
    home.write(".dsh/skills/a/SKILL.md", skill("a", ""));
    home.call("set", json!({ "names": ["a"], "to": "off" }));
    let file = home.path.join(".dsh/skillhelm/state.db");
    let alter = |statements| rusqlite::Connection::open(&file).unwrap().execute_batch(statements).unwrap();
    alter("CREATE TABLE later (x); PRAGMA user_version = 9");
    home.call("undo", json!({}));
    alter("UPDATE meta SET oldest_format = 9");
    let (bytes, files) = (std::fs::read(&file).unwrap(), home.snapshot());
    assert_eq!(home.attempt("remove", json!({ "names": ["a"] })).unwrap_err().code, "state-too-new");
    assert_eq!((std::fs::read(&file).unwrap(), home.snapshot()), (bytes, files));
}

/// The home that the fixture was written in. The state names skills by their full paths, so the test rewrites those.
const FIXTURE_HOME: &str = "/tmp/skillhelm-fixture";

/// Written by 0.1.0 and never to be written again: every later release must open it whole.
#[cfg(unix)]
#[test]
fn the_state_of_format_1_opens_whole() {
    let folder = Home::new();
    let fixture = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/format-1.zip");
    zip::ZipArchive::new(std::fs::File::open(fixture).unwrap()).unwrap().extract(&folder.path).unwrap();
    let database = rusqlite::Connection::open(folder.path.join(".dsh/skillhelm/state.db")).unwrap();
    for (table, columns) in
        [("fact", "owner value"), ("note", "key value"), ("change", "owner before after"), ("operation", "moves")]
    {
        for column in columns.split(' ') {
            database
                .execute(
                    &format!("UPDATE {table} SET {column} = replace({column}, ?, ?)"),
                    [FIXTURE_HOME, folder.path.to_str().unwrap()],
                )
                .unwrap();
        }
    }

    let home = Home::at(&folder.path);
    let state = |name, context| home.call("why", json!({ "name": name, "context": context }))["state"].clone();
    let states = [
        ("notes", json!({ "mode": "ptc" })),
        ("pdf", json!({ "workspace": "site" })),
        ("pdf", json!({ "session": "s1" })),
    ]
    .map(|(name, context)| state(name, context));
    assert_eq!(states, ["manual", "off", "on-demand"]);
    let notes = home.call("show", json!({ "name": "notes" }));
    assert_eq!(
        json!([notes["displayName"], notes["tags"], home.call("overview", json!({}))["budget"]]),
        json!(["笔记", ["work"], 1500])
    );
    assert_eq!(home.call("settings.get", json!({}))["checkForReleases"], false);
    assert!(
        home.call("version.show", json!({ "skill": { "name": "notes" }, "number": 1 }))["text"]
            .as_str()
            .unwrap()
            .contains("First.")
    );
    assert_eq!(home.call("trash.list", json!({}))["entries"][0]["name"], "draft");
    home.write("source/pdf/more.md", "More.");
    assert_eq!(home.update().unwrap()["updated"], json!(["pdf"]));
    while home.attempt("undo", json!({})).is_ok() {}
    assert_eq!(home.names(), [""; 0]);
}
