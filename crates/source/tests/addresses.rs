use std::path::Path;

use proptest::prelude::*;
use skillhelm_source::{Address, Place};

fn parse(typed: &str) -> Option<Address> {
    Address::parse(typed, &|path| Path::new("/nowhere").join(path)).ok()
}

/// `place ref:folder|ref:folder skills`
fn meaning(typed: &str) -> String {
    let Some(Address { place, readings, skills }) = parse(typed) else { return "invalid".to_owned() };
    let readings: Vec<_> =
        readings.iter().map(|(reference, folder)| format!("{}:{folder}", reference.as_deref().unwrap_or(""))).collect();
    format!("{} {} {}", place.title(), readings.join("|"), skills.join(",")).trim_end().to_owned()
}

#[test]
fn every_form_that_people_paste() {
    for (typed, expected) in [
        ("o/r", "o/r :"),
        ("  github.com/o/r/  ", "o/r :"),
        ("https://www.github.com/o/r.git?tab=readme#readme", "o/r :"),
        ("git@github.com:o/r.git", "o/r :"),
        ("github:o/r#v1@pdf", "o/r v1: pdf"),
        ("o/r@pdf", "o/r : pdf"),
        ("o/r/skills/pdf", "o/r :skills/pdf"),
        ("https://github.com/o/r/tree/feature/x/pdf", "o/r feature:x/pdf|feature/x:pdf|feature/x/pdf:"),
        ("https://github.com/o/r/blob/main/my%20skill/SKILL.md#L3", "o/r main:my skill"),
        ("https://raw.githubusercontent.com/o/r/refs/heads/main/SKILL.md", "o/r main:"),
        ("https://skills.sh/o/r/pdf", "o/r : pdf"),
        ("$ npx -y skills@latest add -g https://github.com/o/r --skill a 'B c' -a codex -y", "o/r : a,B c"),
        ("https://gitlab.com/g/sub/r/-/tree/main/pdf", "https://gitlab.com/g/sub/r main:pdf|main/pdf:"),
        ("https://gitee.com/o/r/tree/master", "https://gitee.com/o/r master:"),
        ("https://user:secret@git.example/o/r.git#dev", "https://git.example/o/r.git dev:"),
        ("git@git.example:o/r.git", "git@git.example:o/r.git :"),
        ("file:///srv/r.git", "file:///srv/r.git :"),
        ("https://files.example/s.zip?key=secret", "https://files.example/s.zip :"),
        ("ext::sh -c x", "invalid"),
        ("o/r#--upload-pack=x", "invalid"),
        ("o/r/../x", "invalid"),
        ("ssh://-oProxyCommand=x/r", "invalid"),
        ("https://github.com/o", "invalid"),
        ("word", "invalid"),
    ] {
        assert_eq!(meaning(typed), expected, "{typed}");
    }
}

#[test]
fn a_path_may_be_pasted_with_quotes() {
    assert_eq!(parse("\"./My Skills\"").unwrap().place, Place::Local("/nowhere/My Skills".into()));
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(3000))]

    #[test]
    fn no_text_gives_an_option_or_a_way_out_and_a_stored_place_parses_again(
        start in prop::sample::select(&["", "https://github.com/", "https://h.example/", "git@", "npx skills add ", "o/r", "ssh://"][..]),
        rest in "([a-c/]{1,4}|[-.:@#% \\\\'周]|\\.\\.|%2e|%2f|/tree/|/-/|SKILL\\.md){0,10}",
    ) {
        if let Some(address) = parse(&format!("{start}{rest}")) {
            for (reference, folder) in &address.readings {
                prop_assert!(!reference.as_deref().unwrap_or("").starts_with('-') && !folder.split('/').any(|part| part == ".."));
            }
            let stored = address.place.public();
            prop_assert!(!stored.starts_with('-'));
            prop_assert!(matches!(address.place, Place::Local(_)) || parse(&stored).is_some(), "{}", stored);
        }
    }
}
