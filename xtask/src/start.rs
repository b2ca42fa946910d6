//! `cargo xtask run`.

use std::{ffi::OsString, path::PathBuf, process::Command};

use anyhow::Result;

use crate::{
    shell::{root, run},
    tools,
};

/// Each is a name and a description.
const SAMPLES: [(&str, &str); 5] = [
    ("weekly-report", "Turns this week's commits into a short report for the team."),
    ("code-review", "Reviews a change for mistakes, missing tests and unclear names."),
    ("release-notes", "Writes release notes from the changes merged since the last tag."),
    ("sql-tuning", "Explains a slow query's plan and proposes indexes."),
    ("meeting-notes", "把会议记录整理成决议和待办事项。"),
];

pub fn start(arguments: &[String]) -> Result<()> {
    let skillhelm = tools::build(true)?;
    let on_path = which::which("dsh").ok();
    let wheel = on_path.is_none().then(tools::wheel).transpose()?;
    let path = tools::path_with(wheel.as_deref())?;
    let dsh = which::which_in("dsh", Some(&path), root())?;
    let mut variables: Vec<(&str, OsString)> = vec![("PATH", path)];

    // The wheel's launcher is a short script that names its package.
    let is_wheel = wheel.is_some()
        || (dsh.metadata()?.len() < 4096
            && std::fs::read_to_string(&dsh).is_ok_and(|script| script.contains("deepseek_harness_runtime")));
    if is_wheel {
        let preload = root().join("xtask").join("wheel-preload.cjs");
        variables.push((
            "NODE_OPTIONS",
            format!("{} --require {preload:?}", std::env::var("NODE_OPTIONS").unwrap_or_default()).into(),
        ));
    }
    let demo = arguments.iter().any(|argument| argument == "--demo").then(tempfile::tempdir).transpose()?;
    let home: Option<PathBuf> = match (&demo, &wheel) {
        (Some(demo), _) => {
            variables.extend(["HOME", "USERPROFILE"].map(|name| (name, demo.path().into())));
            variables.push(("DSH_AGENTS_HOME", demo.path().join(".agents").into()));
            Some(demo.path().join(".dsh"))
        }
        (None, Some(_)) => Some(tools::cache().join("dsh-home")),
        // The wheel will not start without being told its home.
        (None, None) => std::env::home_dir()
            .map(|home| home.join(".dsh"))
            .filter(|_| is_wheel && std::env::var_os("DSH_HOME").is_none()),
    };
    if wheel.is_some() {
        eprintln!(
            "No `dsh` is on PATH, so this uses DeepSeek's own wheel ({}), with a DSH home of its own.",
            tools::WHEEL
        );
    }
    if let Some(home) = home {
        eprintln!("DSH_HOME is {}", home.display());
        variables.push(("DSH_HOME", home.into()));
    }

    let command = |program: &PathBuf| {
        let mut command = Command::new(program);
        command.envs(variables.clone());
        command
    };
    for (name, description) in SAMPLES.iter().filter(|_| demo.is_some()) {
        run(command(&skillhelm).args([
            "new",
            name,
            "--yes",
            "--description",
            description,
            "--instructions",
            description,
        ]))?;
    }
    run(command(&skillhelm).arg("setup"))?;
    run(command(&dsh)
        .args(["--profile", "web"])
        .args(arguments.iter().filter(|argument| !["--demo", "--"].contains(&argument.as_str()))))
}
