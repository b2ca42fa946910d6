//! Embeds the plugin's JavaScript in a release binary. It is built in `OUT_DIR`, so the source tree stays clean.
//! Debug builds never run npm: they read `plugin/dist`, which `cargo xtask` builds.

use std::{env, fmt::Write, fs, io, path::Path, process::Command};

const INPUTS: [&str; 6] =
    ["package.json", "package-lock.json", "LICENSE", "THIRD-PARTY-NOTICES.md", "CHANGELOG.md", "plugin"];

fn main() -> io::Result<()> {
    let out = Path::new(&env::var_os("OUT_DIR").unwrap_or_default()).to_owned();
    let mut files = String::new();
    println!("cargo::rerun-if-changed=build.rs");
    if env::var("PROFILE").is_ok_and(|profile| profile == "release") {
        let dist = build_plugin(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../.."), &out.join("workspace"))?;
        for node in skillhelm_fs::walk(&dist, &[]) {
            let node = node?;
            if node.kind == skillhelm_fs::Kind::File {
                writeln!(files, "({:?}, include_bytes!({:?})),", node.name, node.path).ok();
            }
        }
    }
    fs::write(out.join("bundle.rs"), format!("&[{files}]"))
}

fn build_plugin(source: &Path, work: &Path) -> io::Result<std::path::PathBuf> {
    let installed = work.join("node_modules/installed-lock.json");
    let lock = fs::read(source.join("package-lock.json"))?;
    for input in INPUTS {
        skillhelm_fs::erase(&work.join(input))?;
        for node in skillhelm_fs::walk(&source.join(input), &["dist"]) {
            let node = node?;
            if node.kind == skillhelm_fs::Kind::File {
                println!("cargo::rerun-if-changed={}", node.path.display());
                let copy = if node.name.is_empty() { work.join(input) } else { work.join(input).join(&node.name) };
                skillhelm_fs::write_new(&copy, &fs::read(&node.path)?, false)?;
            }
        }
    }
    if fs::read(&installed).ok().as_ref() != Some(&lock) {
        npm(work, &["ci", "--omit=dev", "--ignore-scripts", "--no-audit", "--no-fund"])?;
        fs::write(installed, lock)?;
    }
    npm(work, &["run", "build"])?;
    Ok(work.join("plugin/dist"))
}

fn npm(folder: &Path, arguments: &[&str]) -> io::Result<()> {
    let status = Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" })
        .args(arguments)
        .current_dir(folder)
        .stdout(io::stderr())
        .status();
    match status {
        Ok(status) if status.success() => Ok(()),
        outcome => Err(io::Error::other(format!(
            "`npm {}` failed ({outcome:?}). Building needs Node 20.19 or later.",
            arguments.join(" ")
        ))),
    }
}
