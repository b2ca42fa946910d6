//! `cargo xtask`: every task gets for itself the tools that it needs.

mod notices;
mod shell;
mod start;
mod tools;

use std::process::ExitCode;

use anyhow::{Result, bail};
use shell::{cargo, npm, root, run};

const USAGE: &str = "cargo xtask TASK
  run [--demo] [-- DSH_ARGS]   build, install the plugin, and open DSH
  test [VITEST_ARGS]           run every check and test; with arguments, only those end-to-end tests
  dist                         pack the plugin into target/dist
  bench [ARGS]                 measure against the peers (see docs/performance.md)
  screenshots                  draw every screen into target/screens, and check it with axe
  generate                     rewrite the generated types, command reference and notices";

fn main() -> ExitCode {
    task().inspect_err(|error| eprintln!("error: {error:#}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn task() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match arguments.split_first().map(|(task, rest)| (task.as_str(), rest)) {
        Some(("run", rest)) => start::start(rest),
        Some(("test", [])) => check().and_then(|()| end_to_end(&[])),
        Some(("test", rest)) => end_to_end(rest),
        Some(("dist", [])) => {
            run(std::process::Command::new(tools::build(true)?).arg("pack").arg(shell::target().join("dist")))
        }
        Some(("bench", rest)) => {
            let mut node = tools::node_for_tests(&tools::build(true)?)?;
            run(node.env("SKILLS_CLI", tools::rust_peer()?).arg("e2e/bench/main.mjs").args(rest))
        }
        Some(("screenshots", [])) => end_to_end(&["e2e/screens.test.mjs".to_owned()]),
        Some(("generate", [])) => {
            run(cargo().args(["test", "generated"]).env("SKILLHELM_GENERATE", "1"))?;
            Ok(fs_err::write(root().join(notices::FILE), notices::text()?)?)
        }
        _ => bail!("{USAGE}"),
    }
}

fn check() -> Result<()> {
    tools::node_modules()?;
    run(cargo().args(["fmt", "--all", "--check"]))?;
    run(cargo().args(["clippy", "--locked", "--workspace", "--all-targets", "--", "--deny", "warnings"]))?;
    run(npm().args(["run", "lint"]))?;
    run(npm().args(["run", "types"]))?;
    if fs_err::read_to_string(root().join(notices::FILE))? != notices::text()? {
        bail!("{} is stale: run `cargo xtask generate`", notices::FILE);
    }
    run(cargo().args(["test", "--locked", "--no-fail-fast"]))
}

/// The page's own tests, and those against the real DSH.
fn end_to_end(arguments: &[String]) -> Result<()> {
    let mut node = tools::node_for_tests(&tools::build(false)?)?;
    run(node.args(["node_modules/vitest/vitest.mjs", "run", "--config", "e2e/vitest.config.mjs"]).args(arguments))
}
