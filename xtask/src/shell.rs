use std::{
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result, ensure};

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is inside the workspace")
}

pub fn target() -> PathBuf {
    root().join(std::env::var_os("CARGO_TARGET_DIR").unwrap_or_else(|| "target".into()))
}

/// A program from PATH, run at the top of the checkout. Looking it up first finds `npm.cmd` on Windows.
pub fn program(name: &str) -> Command {
    let mut command = Command::new(which::which(name).unwrap_or_else(|_| name.into()));
    command.current_dir(root());
    command
}

/// Without what `cargo run` says about xtask itself, which would make build scripts run again.
pub fn cargo() -> Command {
    let mut command = program("cargo");
    for (name, _) in std::env::vars_os() {
        if ["CARGO_PKG_", "CARGO_MANIFEST_"].iter().any(|prefix| name.to_string_lossy().starts_with(prefix)) {
            command.env_remove(name);
        }
    }
    command
}

pub fn npm() -> Command {
    program("npm")
}

fn title(command: &Command) -> String {
    let name = Path::new(command.get_program()).file_name().into_iter();
    name.chain(command.get_args()).map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ")
}

pub fn run(command: &mut Command) -> Result<()> {
    let title = title(command);
    eprintln!("$ {title}");
    let status = command.status().with_context(|| format!("cannot run `{title}`"))?;
    ensure!(status.success(), "`{title}` failed ({status})");
    Ok(())
}

pub fn output(command: &mut Command) -> Result<String> {
    let output = command.output().with_context(|| format!("cannot run `{}`", title(command)))?;
    ensure!(output.status.success(), "`{}` failed: {}", title(command), String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8(output.stdout)?)
}
