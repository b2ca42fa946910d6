use skillhelm_search::{Document, Index, Query};

const SKILLS: [(&str, &str, &str); 4] = [
    ("kubernetes-deploy", "Deploys services to a cluster", "Run the rollout.\nThen watch the canary metrics."),
    ("weekly-report", "把本周的提交整理成周报", "Collect commits."),
    ("pdf", "Reads and fills PDF forms", "Mention a report when the deploy is done."),
    ("spreadsheet", "Edits workbooks", "Formulas and charts."),
];

fn search(text: &str) -> Vec<(&'static str, bool)> {
    search_in(SKILLS, text)
}

fn search_in<const N: usize>(skills: [(&'static str, &str, &str); N], text: &str) -> Vec<(&'static str, bool)> {
    let mut index = Index::default();
    index.update(&skills.map(|(name, ..)| (name.to_owned(), 0)), |position| {
        let (names, summary, body) = skills[position];
        Document { names: names.into(), summary: summary.into(), body: body.into() }
    });
    let hits = Query::new(text).run(&index, skills.iter().map(|skill| skill.0));
    hits.iter().map(|hit| (skills[hit.position].0, hit.in_text)).collect()
}

#[test]
fn a_name_outranks_a_mention_which_is_marked_as_text() {
    assert_eq!(search("report"), [("weekly-report", false), ("pdf", true)]);
}

#[test]
fn copes_with_order_stems_parts_and_typos() {
    for (query, name) in [
        ("forms pdf", "pdf"),
        ("filling", "pdf"),
        ("kube", "kubernetes-deploy"),
        ("sheet", "spreadsheet"),
        ("kuberentes", "kubernetes-deploy"),
        ("周报", "weekly-report"),
        ("报", "weekly-report"),
    ] {
        assert_eq!(search(query), [(name, false)], "{query}");
    }
    assert_eq!(search("zebra"), []);
    assert_eq!(search("?!"), []);
}

#[test]
fn the_snippet_is_the_line_that_matches() {
    assert_eq!(Query::new("Canary").snippets().of(SKILLS[0].2).as_deref(), Some("Then watch the canary metrics."));
    let snippet = |line: &str| Query::new("canary").snippets().of(line).unwrap();
    assert_eq!(snippet("- **Canary** first"), "Canary first");
    assert_eq!(snippet(&format!("{}a canary", "unbroken words ".repeat(4))), "…unbroken words unbroken words a canary");
}

#[test]
fn of_equal_matches_for_a_task_the_one_like_the_best_comes_first() {
    let skills = [
        ("a", "trim silence audio", "ffmpeg waveform"),
        ("b", "trim silence", "ffmpeg waveform"),
        ("c", "silence audio", "ffmpeg waveform"),
        ("hedge", "trim audio", "garden shears"),
        ("clip", "trim audio", "ffmpeg waveform"),
    ];
    assert_eq!(search_in(skills, "trim silence from audio")[3..], [("clip", false), ("hedge", false)]);
}
