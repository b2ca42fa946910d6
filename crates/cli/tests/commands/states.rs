use crate::{Home, skill};

fn with_skills() -> Home {
    let home = Home::default();
    for name in ["alpha", "beta"] {
        home.write(&format!(".dsh/skills/{name}/SKILL.md"), skill(name, "Do."));
    }
    home
}

#[test]
fn a_session_at_the_terminal() {
    let home = with_skills();
    let lines = [
        "set alpha on --mode ptc",
        "set alpha off",
        "why alpha --mode ptc",
        "undo",
        "select only beta --workspace .",
        "list --workspace . --mode ptc",
        "set alhpa off",
        "set beta off --mode minimal",
    ];
    let transcript: String = lines
        .map(|line| (line, home.run(line)))
        .map(|(line, ran)| format!("$ {line}\n{}{}", ran.out, ran.err))
        .concat();
    assert_eq!(
        transcript.replace('\\', "/"),
        "$ set alpha on --mode ptc
Set alpha to on in PTC mode  (skillhelm undo 1)
$ set alpha off
Turned off alpha everywhere  (skillhelm undo 2)
$ why alpha --mode ptc
alpha: off. Set to off everywhere.
Narrowest first:
  Set to on in PTC mode. A later global off masks this.
  Set to off everywhere.
  On by default.
$ undo
Undid: Turned off alpha everywhere  (skillhelm undo 3)
$ select only beta --workspace .
Chose only beta in the workspace ~/work  (skillhelm undo 4)
$ list --workspace . --mode ptc
NAME   STATE  TOKENS  SOURCE    DESCRIPTION
alpha  off    7       user-dsh  About it.
beta   on     7       user-dsh  About it.
2 listed. The catalog holds 1, at 152 tokens a request.
$ set alhpa off
error: DSH loads no skill named \"alhpa\".
hint: Did you mean alpha?
$ set beta off --mode minimal
error: Minimal mode does not load skills: it has no skill tool.
"
    );
}

#[test]
fn wrong_usage_exits_with_2_and_a_change_of_files_needs_a_yes() {
    let home = with_skills();
    for line in ["set alpha sideways", "set alpha off --mode ptc --session s", "remove", "budget lots", "remove alpha"]
    {
        assert_eq!(home.run(line).code, 2, "{line}");
    }
    assert!(home.run("remove alpha --dry-run").out.contains("Dry run"));
    assert_eq!(home.column("list", "name"), ["alpha", "beta"]);
}

#[test]
fn switches_never_touch_a_file() {
    let home = with_skills();
    let text = skill("shy", "Do.").replace("---\nDo", "disable-model-invocation: true\n---\nDo");
    home.write(".dsh/skills/shy/SKILL.md", &text);
    for state in ["off", "enable"] {
        home.json(&format!("set shy {state}"));
    }
    assert_eq!(
        (home.read(".dsh/skills/shy/SKILL.md"), home.column("list", "state")),
        (text, ["on", "on", "manual"].map(String::from).into())
    );
}

#[test]
fn the_model_may_tighten_but_not_loosen_install_or_undo() {
    let home = with_skills();
    home.push("o/r", &[("SKILL.md", &skill("new", ""))]);
    let by_model = |line: &str| home.finish(home.command(line).env("DSH_SHELL", "1"));
    for line in ["set alpha off", "set beta manual", "select only beta"] {
        assert_eq!(by_model(line).code, 0, "{line}");
    }
    for line in ["set alpha inherit", "set beta on --session s", "select all --mode ptc", "undo", "add o/r -y"] {
        let ran = by_model(line);
        assert!(ran.code == 1 && ran.err.contains("skills_manager"), "{line}: {}", ran.err);
    }
}

#[test]
fn many_processes_write_at_once() {
    let home = with_skills();
    let children: Vec<_> = (0..16)
        .map(|session| {
            home.command(&format!("set alpha off --session s{session}"))
                .stdout(std::process::Stdio::null())
                .spawn()
                .unwrap()
        })
        .collect();
    assert!(children.into_iter().all(|mut child| child.wait().unwrap().success()));
    assert_eq!(home.json("log")["operations"].as_array().unwrap().len(), 16);
}

#[test]
fn it_speaks_chinese_and_a_skill_cannot_command_the_terminal() {
    let home = with_skills();
    home.write(".dsh/skills/loud/SKILL.md", "---\nname: loud\ndescription: \"\\e]0;title\\a\"\n---\n");
    assert!(!home.finish(home.command("list").env("CLICOLOR_FORCE", "1")).out.contains("\u{1b}]"));
    if cfg!(target_os = "linux") {
        let in_chinese = |line| home.finish(home.command(line).env("LANG", "zh_CN.UTF-8")).out;
        assert!(
            in_chinese("set alpha off").starts_with("已全局关闭 alpha") && in_chinese("--help").contains("技能管理器")
        );
    }
}

#[test]
fn a_skill_is_written_found_tagged_exported_and_removed() {
    let home = with_skills();
    home.write("work/.dsh/skills/alpha/SKILL.md", skill("alpha", "The project's."));
    for line in [
        "new notes --description 'Use when: 周报' --modes ptc",
        "edit notes --instructions 'Feed the quokka.'",
        "tag notes --add work",
        "export notes",
    ] {
        home.json(line);
    }
    for query in ["周报", "quokka", "work", "ntoes"] {
        assert_eq!(home.json(&format!("search {query}"))["results"][0]["name"], "notes", "{query}");
    }
    assert_eq!(home.json("why notes --mode standard")["state"], "off");
    assert!(home.fails("export notes").contains("notes.zip"));
    assert!(home.fails("remove alpha -y").contains("--path"));
    assert!(home.run("remove --path .dsh/skills/alpha -y").err.contains("not in your own folders"));
    assert_eq!(home.json("trash")["entries"][0]["name"], "alpha");
    assert!(home.run("completions bash").out.contains("unshare"));
}
