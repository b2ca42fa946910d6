//! Finding or installing what the tasks need. Downloads go to a cache outside the checkout and the temp folder,
//! where DSH's sandbox could not see them.

use std::{
    env::{self, consts::EXE_SUFFIX},
    ffi::OsString,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result, bail};

use crate::shell::{cargo, npm, output, program, root, run, target};

pub const WHEEL: &str = "deepseek-harness-runtime-bin==0.2.1rc2";
const PNPM: &str = "pnpm@10";
const RUST_PEER: &str = "skills-cli@0.7.0";

pub fn cache() -> PathBuf {
    let folder = env::var_os("XDG_CACHE_HOME").map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".cache")));
    folder.unwrap_or_else(target).join("skillhelm-xtask")
}

pub fn node_modules() -> Result<()> {
    let (lock, installed) =
        (fs_err::read(root().join("package-lock.json"))?, root().join("node_modules/installed-lock.json"));
    if std::fs::read(&installed).ok().as_ref() != Some(&lock) {
        run(npm().args(["ci", "--ignore-scripts", "--no-audit", "--no-fund"]))
            .context("Node 20.19 or later is needed")?;
        fs_err::write(installed, lock)?;
    }
    Ok(())
}

/// Returns the executable. A release build makes and embeds the plugin by itself.
pub fn build(release: bool) -> Result<PathBuf> {
    if !release {
        node_modules()?;
        run(npm().args(["run", "build"]))?;
    }
    run(cargo().args(["build", "--locked"]).args(release.then_some("--release")))?;
    Ok(target().join(if release { "release" } else { "debug" }).join(format!("skillhelm{EXE_SUFFIX}")))
}

/// The folder that holds the wheel's `dsh`, and nothing that would shadow the user's Python.
pub fn wheel() -> Result<PathBuf> {
    let environment = cache().join(WHEEL.replace("==", "-"));
    let scripts = environment.join(if cfg!(windows) { "Scripts" } else { "bin" });
    let (dsh, folder) = (format!("dsh{EXE_SUFFIX}"), environment.join("only-dsh"));
    if !folder.join(&dsh).exists() {
        let python = ["python3", "python"]
            .into_iter()
            .find(|name| which::which(name).is_ok())
            .context("Python 3 is needed to install DSH")?;
        run(program(python).args(["-m", "venv"]).arg(&environment))?;
        run(Command::new(scripts.join("python")).args(["-m", "pip", "install", "--quiet", WHEEL]))?;
        fs_err::create_dir_all(&folder)?;
        fs_err::copy(scripts.join(&dsh), folder.join(&dsh))?;
    }
    Ok(folder)
}

/// PATH with `dsh_folder` first, and with pnpm, which DSH installs plugins with.
pub fn path_with(dsh_folder: Option<&Path>) -> Result<OsString> {
    let (prefix, mut folders) = (cache().join("pnpm"), Vec::from_iter(dsh_folder.map(Path::to_owned)));
    if output(program("pnpm").arg("--version").env("COREPACK_ENABLE_NETWORK", "0")).is_err() || dsh_folder.is_some() {
        if !prefix.join("node_modules/.bin/pnpm").exists() {
            run(npm().args(["install", "--no-audit", "--no-fund", PNPM, "--prefix"]).arg(&prefix))?;
        }
        folders.push(prefix.join("node_modules").join(".bin"));
    }
    Ok(env::join_paths(folders.into_iter().chain(env::split_paths(&env::var_os("PATH").unwrap_or_default())))?)
}

/// Installs Debian packages where that needs no password. Returns whether it did.
fn apt_install(packages: &[&str]) -> bool {
    let apt = |arguments: &[&str]| {
        let is_root = output(program("id").arg("-u")).is_ok_and(|id| id.trim() == "0");
        let mut command = if is_root { program("env") } else { program("sudo") };
        run(command
            .args((!is_root).then_some("-n"))
            .args(["DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq", "-y"])
            .args(arguments))
        .is_ok()
    };
    which::which("apt-get").is_ok() && apt(&["update"]) && apt(&[&["install"], packages].concat())
}

fn chromium() -> Result<PathBuf> {
    let names = [
        "chromium",
        "chromium-browser",
        "google-chrome",
        "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
        "C:/Program Files/Google/Chrome/Application/chrome.exe",
    ];
    let find =
        || env::var_os("CHROMIUM").map(PathBuf::from).or_else(|| names.iter().find_map(|name| which::which(name).ok()));
    match find().or_else(|| apt_install(&["chromium", "fonts-noto-cjk"]).then(find).flatten()) {
        Some(path) => Ok(path),
        None => bail!(
            "Chromium is needed. Install it (`sudo apt-get install chromium`, `brew install --cask google-chrome`), or set CHROMIUM to its executable."
        ),
    }
}

/// Node, with all that the end-to-end tests and the benchmark look for.
pub fn node_for_tests(skillhelm: &Path) -> Result<Command> {
    node_modules()?;
    if cfg!(target_os = "linux") && which::which("bwrap").is_err() && !apt_install(&["bubblewrap"]) {
        bail!("DSH's shell and PTC tools need bubblewrap: `sudo apt-get install bubblewrap`.");
    }
    let mut node = program("node");
    node.env("PATH", path_with(Some(&wheel()?))?).env("CHROMIUM", chromium()?).env("SKILLHELM", skillhelm);
    Ok(node)
}

pub fn rust_peer() -> Result<PathBuf> {
    let folder = cache().join(RUST_PEER.replace('@', "-"));
    if !folder.join("bin").exists() {
        run(cargo().args(["install", "--quiet", RUST_PEER, "--root"]).arg(&folder))?;
    }
    Ok(fs_err::read_dir(folder.join("bin"))?.next().context("the peer installed no program")??.path())
}
