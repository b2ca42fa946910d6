use clap::Args;
use serde_json::json;
use skillhelm_engine::{
    files::{browse, edit::FileRef},
    library::{SkillRef, details},
};
use skillhelm_message::{Result, Text, text};

use crate::{
    arguments::{OneSkill, Scopes},
    show::{self},
    terminal::Terminal,
};

#[derive(Args)]
pub struct Show {
    #[command(flatten)]
    skill: OneSkill,
    #[command(flatten)]
    scopes: Scopes,
    /// Print this file of the skill, such as SKILL.md | 输出技能中的该文件，例如 SKILL.md
    #[arg(long)]
    file: Option<String>,
    /// List the skill's files | 列出技能中的文件
    #[arg(long, conflicts_with = "file")]
    files: bool,
}

impl Show {
    pub fn run(self, terminal: &Terminal) -> Result<()> {
        let (call, skill) = (terminal.call(), self.skill.reference());
        if let Some(file) = self.file {
            let read = browse::read(&call, FileRef { skill, file })?;
            let text = read.required_text()?;
            return terminal.answer(&read, |_| terminal.line(text.strip_suffix('\n').unwrap_or(text)));
        }
        if self.files {
            let files = browse::list(&call, skill)?;
            let cells = files.iter().map(|file| vec![file.size.to_string(), file.path.clone()]);
            return terminal.answer(&json!({ "files": files }), |_| {
                show::table(terminal, &[text!("BYTES", "字节"), text!("FILE", "文件")], cells)
            });
        }
        let context = if skill.path.is_some() { skill.context.clone() } else { self.scopes.context() };
        terminal.answer(&details::show(&call, SkillRef { context, ..skill })?, |details| describe(terminal, details))
    }
}

fn describe(terminal: &Terminal, details: &details::Details) {
    let (row, pick) = (&details.row, |text: &Text| terminal.pick(text).to_owned());
    let field = |label: Text, value: Option<String>| {
        value
            .filter(|value| !value.is_empty())
            .into_iter()
            .for_each(|value| terminal.line(format_args!("{}: {}", terminal.pick(&label), value.trim_end())))
    };
    terminal.styled(anstyle::Style::new().bold(), &row.name);
    field(text!("Display name", "显示名称"), row.display_name.clone());
    field(text!("Description", "描述"), Some(row.description.clone()));
    field(text!("When to use", "使用时机"), details.when_to_use.clone());
    field(text!("Intro", "简介"), row.intro.clone());
    field(text!("Detail", "详细介绍"), details.detail.clone());
    field(text!("Tags", "标签"), Some(row.tags.join(", ")));
    field(
        text!("Source", "来源"),
        Some(format!("{} · {} · {}", pick(&details.source_name), pick(&details.form_name), details.provider)),
    );
    field(text!("Path", "路径"), row.path.as_ref().map(|path| path.display().to_string()));
    field(text!("Links to", "链接到"), details.link_target.as_ref().map(|path| path.display().to_string()));
    field(
        text!("Installed from", "安装自"),
        details
            .installed_from
            .as_ref()
            .map(|from| format!("{} {} {}", from.source, from.folder, from.commit.as_deref().unwrap_or_default())),
    );
    field(text!("Shadows", "遮蔽了"), Some(details.shadows.join(", ")));
    let (line, body) = (row.tokens.unwrap_or_default(), row.body_tokens.unwrap_or_default());
    field(
        text!("Tokens", "Token"),
        Some(pick(&text!("{line} in the catalog, {body} when loaded", "目录中 {line} 个，加载时 {body} 个"))),
    );
    details.warnings.iter().for_each(|warning| field(text!("Warning", "警告"), Some(pick(&warning.message))));
    terminal.line("");
    let states = details.states.iter().map(|at| match (&at.cell, &at.unavailable) {
        (Some(cell), _) => vec![pick(&at.title), cell.state.as_str().to_owned(), pick(&cell.reason)],
        (None, why) => vec![pick(&at.title), "-".to_owned(), why.as_ref().map(pick).unwrap_or_default()],
    });
    show::table(terminal, &[text!("SCOPE", "范围"), text!("STATE", "状态"), text!("REASON", "原因")], states);
}
