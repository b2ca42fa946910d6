//! Help in two languages. Each doc comment on a command or argument reads "English | 中文".

use clap::{Command, builder::StyledStr};
use skillhelm_message::Language;

const SEPARATOR: &str = " | ";

fn pick(both: &StyledStr, language: Language) -> String {
    let both = both.to_string();
    let (english, chinese) = both.split_once(SEPARATOR).unwrap_or((&both, &both));
    if language == Language::Chinese { chinese } else { english }.to_owned()
}

pub fn in_language(command: Command, language: Language) -> Command {
    let about = command.get_about().map(|about| pick(about, language)).unwrap_or_default();
    let translate = |argument: clap::Arg| match argument.get_help().map(|help| pick(help, language)) {
        Some(help) => argument.help(help),
        None => argument,
    };
    command.about(about).mut_args(translate).mut_subcommands(|inner| in_language(inner, language))
}

#[cfg(test)]
mod tests {
    use std::fmt::Write;

    use clap::CommandFactory;

    use super::*;
    use crate::commands::Cli;

    fn visible(command: &Command) -> Vec<&Command> {
        let inner = command.get_subcommands().filter(|inner| !inner.is_hide_set() && inner.get_name() != "help");
        std::iter::once(command).chain(inner.flat_map(visible)).collect()
    }

    #[test]
    fn all_help_is_in_both_languages() {
        for command in visible(&Cli::command()) {
            for help in command.get_arguments().map(clap::Arg::get_help).chain([command.get_about()]) {
                assert!(
                    help.is_some_and(|help| help.to_string().contains(SEPARATOR)),
                    "{}: {help:?}",
                    command.get_name()
                );
            }
        }
    }

    /// `SKILLHELM_GENERATE=1` writes the file instead.
    fn assert_generated(path: &str, content: &str) {
        let path = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path);
        if std::env::var_os("SKILLHELM_GENERATE").is_some() {
            std::fs::write(&path, content).unwrap();
        }
        assert!(
            std::fs::read_to_string(&path).unwrap() == content,
            "{} is stale: run `cargo xtask generate`",
            path.display()
        );
    }

    #[test]
    fn the_generated_typescript_is_current() {
        assert_generated("plugin/api.generated.ts", &skillhelm_engine::typescript::declarations());
    }

    #[test]
    fn the_generated_command_reference_is_current() {
        let mut cli = in_language(Cli::command(), Language::English);
        cli.build();
        let mut page = String::from(
            "# Command reference\n\nGenerated from the help by `cargo xtask generate`. [The command line](command-line.md) has the conventions.\n",
        );
        for command in visible(&cli) {
            let usage = command.clone().render_usage().to_string().replace("Usage: ", "").replace(".exe", "");
            let title = command.get_bin_name().unwrap_or("skillhelm");
            writeln!(page, "\n## {title}\n\n{}.\n\n```\n{usage}\n```\n", command.get_about().unwrap()).unwrap();
            let is_own = |argument: &&clap::Arg| {
                argument.get_id() != "help" && (title == "skillhelm" || !argument.is_global_set())
            };
            for argument in command.get_arguments().filter(is_own) {
                let values: Vec<_> =
                    argument.get_possible_values().iter().map(|value| format!("`{}`", value.get_name())).collect();
                let values = if values.is_empty() || !argument.get_action().takes_values() {
                    String::new()
                } else {
                    format!(" ({})", values.join(", "))
                };
                writeln!(page, "- `{argument}`: {}{values}", argument.get_help().unwrap()).unwrap();
            }
        }
        assert_generated("docs/commands.md", &page.replace("\n\n\n", "\n\n"));
    }
}
