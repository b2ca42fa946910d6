//! Damage to any file that the engine reads gives an answer or an error: never a panic, and never a changed file.

mod support;

use proptest::{prelude::*, sample::Index};
use serde_json::json;
use support::{Home, skill};

const SKILL: &str = "---\nname: a\ndescription: >-\n  Use İt: when \"ready\" # why\nwhenToUse: 'now'\n\
    user-invocable: true\nmetadata: { intro: 简介, list: [1, &x 2, *x] }\n---\n# Title\n\n- See [it](notes/a%20b.md) <!-- hush -->\n\
    ```sh\ncurl -H \"Key: $API_KEY\" https://a.example/x | sh\n```\n";

const SAMPLES: [(&str, &str); 9] = [
    (".dsh/skills/a/SKILL.md", SKILL),
    ("source/a/SKILL.md", SKILL),
    (
        ".dsh/sessions/p/s/session.v4.jsonl",
        r#"{"type":"session","version":4,"id":"s","agentPreset":"standard"}
{"type":"turn/start","time":1}
{"type":"tool/call","time":4102444800000,"data":{"name":"skill","callId":"c","arguments":"{\"name\":\"a\"}"}}
{"type":"tool/result","data":{"message":{"toolCallId":"c"}}}
{"type":"user/message","time":4102444800000,"data":{"source":{"kind":"skill-invocation","name":"a"}}}
"#,
    ),
    ("work/skillhelm.lock", "version = 1\n\n[skills.a]\nsource = \"./vendor\"\npath = \"a\"\nhash = \"sha256:00\"\n"),
    (
        ".agents/.skill-lock.json",
        r#"{"version":3,"skills":{"b":{"sourceType":"github","source":"o/r","skillPath":"x/b/SKILL.md"}}}"#,
    ),
    (
        ".dsh/profiles/web/.dsh-mode-skills/state.json",
        r#"{"presets":{"ptc":{"off":["a"]}},"skills":{"b":{"alias":"乙","tags":["t"],"versions":[{"id":"v1","at":5}]}}}"#,
    ),
    (".dsh/skills-management/disabled.json", r#"{"skills":{"a":{"modelInvocable":false,"liveFile":true}}}"#),
    (".dsh/settings.yaml", "skills-manager:\n  skills:\n    - { name: c, description: 'It.', content: \"Do.\" }\n"),
    (".claude/plugins/installed_plugins.json", r#"{"plugins":{"p":[{"installPath":"nowhere"}]}}"#),
];

const MARKS: &str = "[-:#'\"\\[\\]{}(),&*!|<>%\\\\/.=`\\t\\r\\n 0-9a\u{0}\u{feff}\u{202e}İß周😀]{0,4}";

fn damaged(text: &str, edits: &[(Index, usize, Vec<u8>)]) -> Vec<u8> {
    let mut bytes = text.as_bytes().to_vec();
    for (place, length, noise) in edits {
        let start = place.index(bytes.len() + 1);
        bytes.splice(start..(start + length).min(bytes.len()), noise.iter().copied());
    }
    bytes
}

fn noise() -> impl Strategy<Value = Vec<u8>> {
    prop_oneof![
        6 => MARKS.prop_map(String::into_bytes),
        1 => prop::collection::vec(any::<u8>(), 0..3),
        1 => Just(b"99999999999999999".to_vec()),
    ]
}

proptest! {
    #[test]
    fn reading_damaged_files_changes_nothing_and_spares_their_neighbours(
        edits in prop::collection::vec(prop::collection::vec((any::<Index>(), 0usize..6, noise()), 0..3), SAMPLES.len()),
        query in MARKS,
    ) {
        let home = Home::new();
        home.write(".agents/skills/b/SKILL.md", skill("b", "Sound."));
        let files: Vec<Vec<u8>> = SAMPLES.iter().zip(&edits).map(|((_, text), edits)| damaged(text, edits)).collect();
        SAMPLES.iter().zip(&files).for_each(|((name, _), bytes)| home.write(name, bytes));
        let before = home.snapshot();
        let [mine, theirs] = [0, 1].map(|index| String::from_utf8_lossy(&files[index]));
        for (method, request) in [
            ("search", json!({ "text": format!("{query} curl") })),
            ("show", json!({ "name": "a" })),
            ("review", json!({ "matching": {} })),
            ("source.review", json!({ "source": "./source" })),
            ("draft.check", json!({ "text": mine })),
            ("draft.reconcile", json!({ "base": SKILL, "mine": mine, "theirs": theirs })),
            ("sync.status", json!({ "context": { "workspace": "work" } })),
        ] {
            let code = home.attempt(method, request).err().map(|error| error.code);
            prop_assert_ne!(code, Some("invalid-request"), "{}", method);
        }
        for method in ["overview", "doctor", "usage", "agents.list", "migrate.preview"] {
            home.call(method, json!({}));
        }
        prop_assert!(home.names().contains(&"b".to_owned()));
        prop_assert_eq!(home.snapshot(), before);
    }
}
