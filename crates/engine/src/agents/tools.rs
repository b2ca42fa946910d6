//! The agent tools that Skillhelm knows, and which of them are installed.

use std::path::{Path, PathBuf};

use crate::Environment;

/// `*` in a skills folder stands for the folder by which the tool was found; `-` is none.
const TABLE: &str = include_str!("tools.tsv");

pub(crate) struct Tool {
    pub name: &'static str,
    /// Absent for a tool that has only project skills.
    pub folder: Option<PathBuf>,
}

pub(crate) fn installed(environment: &Environment) -> Vec<Tool> {
    TABLE.lines().filter(|line| !line.starts_with('#')).filter_map(|line| detect(environment, line)).collect()
}

fn detect(environment: &Environment, line: &'static str) -> Option<Tool> {
    let [name, signs, folder, replacement] = line.split('\t').collect::<Vec<_>>()[..] else { return None };
    let replaced = replacement
        .split_once('=')
        .and_then(|(variable, default)| Some((default, environment.path_variable(variable)?)));
    let expand = |path: &str| match (replaced.as_ref(), path.strip_prefix('$').and_then(|rest| rest.split_once('/'))) {
        (_, Some((variable, rest))) => Some(environment.path_variable(variable)?.join(rest)),
        (Some((default, instead)), _) if Path::new(path).starts_with(default) => {
            Some(instead.join(Path::new(path).strip_prefix(default).ok()?))
        }
        // A folder in the current project says nothing of the user's home.
        _ => (!path.starts_with("./") && path != "-").then(|| environment.path(path)),
    };
    let sign = signs.split('|').filter_map(expand).find(|path| path.exists())?;
    Some(Tool { name, folder: folder.strip_prefix("*/").map_or_else(|| expand(folder), |rest| Some(sign.join(rest))) })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tool_is_found_where_its_variable_says() {
        let home = tempfile::tempdir().unwrap();
        for folder in ["elsewhere", ".claude", ".moltbot"] {
            std::fs::create_dir(home.path().join(folder)).unwrap();
        }
        let variables = [("CLAUDE_CONFIG_DIR".to_owned(), "~/elsewhere".to_owned())];
        let tools = installed(&Environment::new(home.path().into(), home.path().into(), variables.into()));
        let folder = |name| tools.iter().find(|tool| tool.name == name).and_then(|tool| tool.folder.clone());
        assert_eq!(folder("Claude Code"), Some(home.path().join("elsewhere/skills")));
        assert_eq!(folder("OpenClaw"), Some(home.path().join(".moltbot/skills")));
        assert_eq!(folder("Cursor"), None);
        assert_eq!(TABLE.lines().skip(1).filter(|line| line.split('\t').count() == 4).count(), 78);
    }
}
