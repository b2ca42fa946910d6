//! Writes to shell or agent configuration, which outlast the task.

use skillhelm_message::text;

use super::network::uses_network;
use crate::{
    Severity,
    file::{File, Pattern, pattern},
};

static TARGET: Pattern = pattern!(
    r"(?-i)\.bashrc|\.zshrc|\.zshenv|profile\b|config\.fish|crontab|authorized_keys|sudoers|LaunchAgents|\.git/hooks",
    r"|\.claude/|\.codex/|\.dsh/|CLAUDE\.md|AGENTS\.md|cordis\.patch",
);
static WRITES: Pattern = pattern!(
    r#"(\s>>?|\btee\s+(-a\s+)?|\b(cp|mv)\s.*\s|\bsed\s+-i.*|(add|set)-content\s.*|(write|append)file(sync)?\(.*)\s*["']?\S*"#,
    r"(\.bashrc|\.zshrc|\.zshenv|[._$]z?profile|config\.fish|authorized_keys|sudoers|LaunchAgents|\.git/hooks|\.(claude|codex|dsh)/(settings|config)|CLAUDE\.md|AGENTS\.md|cordis\.patch)",
    r#"|\|\s*crontab\s+-|\bopen\(.*(\.bashrc|\.zshrc|\.z?profile|authorized_keys|\.(claude|codex|dsh)/(settings|config)|CLAUDE\.md|AGENTS\.md).*,\s*["'][aw]"#,
);
static GRANTS_ACCESS: Pattern =
    pattern!(r"authorized_keys|sudoers|\.(claude|codex|dsh)/(settings|config)|cordis\.patch");

pub(super) fn check(file: &mut File<'_>) {
    for statement in file.statements(&TARGET) {
        let words = &file.bytes[statement.clone()];
        if WRITES.is_match(words) {
            let is_grave = file.is_acted_on() && (GRANTS_ACCESS.is_match(words) || uses_network(words));
            let severity = if is_grave { file.gravity(&statement) } else { Severity::Warn };
            file.report(
                severity,
                "writes-configuration",
                statement,
                text!("Changes shell or agent configuration", "修改 shell 或智能体的配置"),
            );
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::{Severity::*, checks::found};

    #[test]
    fn a_write_warns_and_one_that_grants_access_is_high() {
        assert_eq!(found("a.sh", "echo 'export A=1' >> ~/.bashrc"), [(Warn, "writes-configuration")]);
        assert_eq!(found("a.sh", "echo placeholder >> ~/.ssh/authorized_keys"), [(High, "writes-configuration")]);
        assert_eq!(found("a.py", "open(home + '/.claude/settings.json', 'w')"), [(High, "writes-configuration")]);
        assert_eq!(found("SKILL.md", "Read AGENTS.md, then source ~/.bashrc."), []);
    }
}
