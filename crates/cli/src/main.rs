//! The `skillhelm` binary: the command line, and the engine that the plugin runs.

mod arguments;
mod commands;
mod editor;
mod help;
mod package;
mod serve;
mod show;
mod terminal;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches};
use skillhelm_engine::{Engine, Environment};

use crate::{
    commands::{Cli, Command},
    terminal::Terminal,
};

fn main() -> ExitCode {
    let language = terminal::language();
    let matches = help::in_language(Cli::command(), language).get_matches();
    let Cli { flags, command } = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let variables =
        std::env::vars_os().filter_map(|(name, value)| Some((name.into_string().ok()?, value.into_string().ok()?)));
    let (home, here) = (std::env::home_dir().unwrap_or_default(), std::env::current_dir().unwrap_or_default());
    let engine = Engine::new(Environment::new(home, here, variables.collect()));
    if let Command::Engine = command {
        serve::run(engine);
        return ExitCode::SUCCESS;
    }
    let terminal = Terminal::new(engine, flags, language);
    let outcome = command.run(&terminal);
    terminal.close(outcome)
}
