use proptest::prelude::*;
use skillhelm_format::{Form, Merged, SkillName, header_advice, local_links, merge, read, repair, to_html, tokens};

fn skill(frontmatter: &str) -> String {
    format!("---\n{frontmatter}\n---\nBody.\n")
}

#[test]
fn reads_what_dsh_reads() {
    for (text, description) in [
        (format!("\u{feff}{}", skill("name: a\ndescription: d")), "d"),
        (skill("name: a\ndescription: d").replace('\n', "\r\n"), "d"),
        (skill("name: a\ndescription: yes"), "yes"),
        (skill("name: a\ndescription: >-\n  two\n  lines"), "two lines"),
        (skill("name: a\ndescription: d\ntags: [\n  x,\n]"), "d"),
        (skill("x: &d shared\nname: a\ndescription: *d"), "shared"),
        (skill("name: a\ndescription: 1_000"), "1_000"),
        ("---\nname: a\ndescription: d\n---".to_owned(), "d"),
    ] {
        assert_eq!(read(text.as_bytes()).map(|header| header.description), Ok(description.to_owned()), "{text}");
    }
    let header = read(skill("name: a\ndescription: d\ndisable-model-invocation: 'Yes'\nuser-invocable: 0").as_bytes());
    assert_eq!(header.map(|header| (header.model_invocable, header.user_invocable)), Ok((false, false)));
}

#[test]
fn names_the_cause_and_repairs_what_is_mechanical() {
    let good = skill("name: a\ndescription: d");
    for (broken, code, line, repaired) in [
        (skill("name: Upper Name\ndescription: d"), "invalid-name", 2, Some(skill("name: upper-name\ndescription: d"))),
        (skill("name: 周报\ndescription: d"), "invalid-name", 2, Some(skill("name: zhou-bao\ndescription: d"))),
        (
            skill("name: a\ndescription: Use when: x"),
            "yaml-colon",
            3,
            Some(skill("name: a\ndescription: \"Use when: x\"")),
        ),
        (
            skill("name: a\ndescription: d\nm:\n\tk: v"),
            "yaml-tab",
            5,
            Some(skill("name: a\ndescription: d\nm:\n  k: v")),
        ),
        (skill("name: 2024\ndescription: d"), "not-text", 2, Some(skill("name: \"2024\"\ndescription: d"))),
        (skill("Name: a\nDescription: d"), "no-name", 1, Some(good.clone())),
        (skill("name：a\ndescription：d"), "no-fields", 2, Some(good.clone())),
        (skill("name: a"), "no-description", 1, Some(skill("name: a\ndescription: Body."))),
        (
            skill("name: a\nmodelInvocable: false # mine\ndescription: d"),
            "old-field",
            3,
            Some(skill("name: a\ndisable-model-invocation: true # mine\ndescription: d")),
        ),
        (
            skill("name: a\ndescription: d\nuser-invocable: n"),
            "not-boolean",
            4,
            Some(skill("name: a\ndescription: d\nuser-invocable: false")),
        ),
        (skill("name: a\ndescription: d\nuser-invocable: maybe"), "not-boolean", 4, None),
        (skill("name: a\ndescription: d\nname: b"), "yaml", 4, None),
        (skill("name: a\ndescription：d\nx: y"), "yaml-separator", 3, Some(skill("name: a\ndescription: d\nx: y"))),
        (format!("\n{good}"), "opening-fence", 1, Some(good.clone())),
        (good.replace("---\nBody", "--- \nBody"), "closing-fence", 1, Some(good.clone())),
        (good.replace('\n', "\r"), "line-ends", 1, Some(good.clone())),
        (
            "# Title\n\nDoes x.\n".to_owned(),
            "no-frontmatter",
            1,
            Some("---\nname: entry\ndescription: Does x.\n---\n\n# Title\n\nDoes x.\n".to_owned()),
        ),
    ] {
        let problem = read(broken.as_bytes()).unwrap_err();
        assert_eq!((problem.code.as_str(), problem.line), (code, Some(line)), "{broken}");
        assert_eq!(repair(broken.as_bytes(), "entry").map(|repair| repair.text), repaired, "{broken}");
    }
}

#[test]
fn other_encodings_are_named_and_converted() {
    let chinese = skill("name: a\ndescription: 把本周的提交整理成周报");
    let western = skill("name: a\ndescription: Résumé “polish” for a café’s menu");
    let utf16: Vec<u8> = [0xfeff].into_iter().chain(chinese.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    for (bytes, name, text) in [
        (utf16, "UTF-16LE", &chinese),
        (encoding_rs::GBK.encode(&chinese).0.into_owned(), "GBK", &chinese),
        (encoding_rs::WINDOWS_1252.encode(&western).0.into_owned(), "windows-1252", &western),
    ] {
        assert!(read(&bytes).unwrap_err().message.en.contains(name), "{name}");
        assert_eq!(&repair(&bytes, "a").unwrap().text, text);
    }
}

#[test]
fn the_form_keeps_unknown_fields_comments_and_line_ends() {
    let text = "---\r\n# top\r\nname: a\r\ndescription: old # why\r\n# between\r\nlicense: MIT\r\n---\r\nBody\r\n";
    let form = Form::of(text).unwrap();
    assert_eq!(form.apply_to(text).unwrap(), text);
    let edited = Form { description: "new: one".into(), user_invocable: false, ..form }.apply_to(text).unwrap();
    let expected = text.replace("old #", "\"new: one\" #").replace("MIT\r\n", "MIT\r\nuser-invocable: false\r\n");
    assert_eq!(edited, expected);
    assert_eq!(
        Form { user_invocable: true, description: "old".into(), ..Form::of(&edited).unwrap() }
            .apply_to(&edited)
            .unwrap(),
        text
    );
}

#[test]
fn edits_to_neighbouring_fields_merge_and_edits_to_one_line_conflict() {
    let base = skill("name: a\ndescription: d");
    let mine = skill("name: mine\ndescription: d").replace('\n', "\r\n");
    let theirs = skill("name: a\ndescription: better\nlicense: MIT");
    let merged = skill("name: mine\ndescription: better\nlicense: MIT").replace('\n', "\r\n");
    assert_eq!(merge(&base, &mine, &theirs), Merged::Clean(merged));
    assert!(matches!(
        merge(&base, &base.replace("Body", "Mine"), &base.replace("Body", "Theirs")),
        Merged::Conflict(_)
    ));
}

#[test]
fn rendered_markdown_runs_and_loads_nothing() {
    let html = to_html(
        "<script>x()</script>\n\n![alt](https://a.example/i.png) [a](javascript:x()) <img src=x> [b](https://b.example)",
    );
    assert!(!html.contains("<script") && !html.contains("<img") && !html.contains("javascript:"), "{html}");
    assert!(html.contains("alt") && html.contains("rel=\"noopener noreferrer\" href=\"https://b.example\""), "{html}");
}

#[test]
fn warns_of_cut_descriptions_and_finds_links_outside_code() {
    let text = skill(&format!("name: a\ndescription: {}\nversion: 1", "x".repeat(501)))
        + "[r](docs/a%20b.md#x)\n`[c](no.md)`\n";
    let advice = header_advice(&text, &read(text.as_bytes()).unwrap(), Some("b"));
    let found: Vec<_> = advice.iter().map(|problem| (problem.code.as_str(), problem.line.unwrap())).collect();
    assert_eq!(found, [("description-cut", 3), ("specification", 2), ("specification", 4)]);
    assert_eq!(local_links(&text), [("docs/a b.md".to_owned(), 7)]);
}

#[test]
fn the_catalog_line_is_collapsed_cut_and_escaped() {
    assert_eq!(tokens::catalog_line("a", " x\n <b> & y "), "- `a`: x &lt;b&gt; &amp; y\n");
    assert_eq!(tokens::catalog_line("a", &"字".repeat(501)), format!("- `a`: {}...\n", "字".repeat(497)));
}

proptest! {
    #[test]
    fn any_description_survives_the_form(description in "\\PC{0,20}[a-z:#'\"\\n-]{1,10}\\PC{0,20}x") {
        let form = Form { name: "a".into(), description, instructions: "Do.".into(), ..Form::default() };
        prop_assert_eq!(Form::of(&form.to_new_file().unwrap()).unwrap(), form);
    }

    #[test]
    fn a_repair_of_any_damage_loads_and_keeps_the_body(noise in "[-:#'\"\\[\\]{}&*!|>\\t\\r\\n a周]{0,12}", at in 0usize..40) {
        let mut text = skill("name: a\ndescription: some words\nx: 1");
        text.insert_str(at, &noise);
        if let Some(repair) = repair(text.as_bytes(), "entry") {
            prop_assert!(read(repair.text.as_bytes()).is_ok() && repair.text.contains("Body."));
        }
    }

    #[test]
    fn a_suggested_name_is_valid(text in "\\PC{0,90}") {
        if let Some(name) = SkillName::suggest(&text) {
            let second = name.clone().first_free(|taken| taken == name.as_str());
            prop_assert!(SkillName::new(name.as_str()).is_ok() && SkillName::new(second.as_str()).is_ok());
        }
    }
}
