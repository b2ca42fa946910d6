use std::path::PathBuf;

use clap::Args;
use serde::Serialize;
use serde_json::json;
use skillhelm_engine::{
    files::{browse, edit::FileRef},
    library::{
        SkillRef, details,
        listing::{self, Filter, Item, Row, Sort},
        search,
    },
    policy::judge::Cost,
};
use skillhelm_message::{Class, Result, Text, text};
use skillhelm_policy::State;

use crate::{
    arguments::{OneSkill, Scopes, here},
    show::{self, word},
    terminal::Terminal,
};

/// An argument whose values are the names that the JSON uses.
pub fn named<T: serde::de::DeserializeOwned + Clone + Send + Sync + 'static>(
    names: &[&'static str],
) -> impl clap::builder::TypedValueParser<Value = T> {
    use clap::builder::TypedValueParser;
    clap::builder::PossibleValuesParser::new(names).try_map(|name| serde_json::from_value(name.into()))
}

#[derive(Args)]
pub struct List {
    #[command(flatten)]
    scopes: Scopes,
    /// Only skills in this state | 只列出处于该状态的技能
    #[arg(long, value_parser = named::<State>(&State::ALL.map(State::as_str)))]
    state: Option<State>,
    /// Only skills with this tag | 只列出带有该标签的技能
    #[arg(long)]
    tag: Option<String>,
    /// The order | 排序方式
    #[arg(long, default_value = "name", value_parser = named::<Sort>(&["name", "tokens", "modified"]))]
    sort: Sort,
}

#[derive(Serialize)]
struct Listed {
    skills: Vec<Row>,
    cost: Cost,
}

fn rows(terminal: &Terminal, rows: &[Row]) {
    let heading = [
        text!("NAME", "名称"),
        text!("STATE", "状态"),
        text!("TOKENS", "TOKEN"),
        text!("SOURCE", "来源"),
        text!("DESCRIPTION", "描述"),
    ];
    let cells = |row: &Row| {
        let about = row.snippet.as_ref().map_or_else(
            || row.description.clone(),
            |snippet| terminal.pick(&text!("[text] {snippet}", "[正文] {snippet}")).to_owned(),
        );
        vec![
            row.name.clone(),
            row.cell.state.as_str().to_owned(),
            row.tokens.unwrap_or_default().to_string(),
            word(&row.source),
            about,
        ]
    };
    show::fitted_table(terminal, &heading, rows.iter().map(cells));
}

impl List {
    pub fn run(self, terminal: &Terminal) -> Result<()> {
        let filter = Filter { state: self.state, tag: self.tag, ..Filter::default() };
        let listing = listing::list(
            &terminal.call(),
            listing::List { context: self.scopes.context(), filter, sort: self.sort, ..Default::default() },
        )?;
        let listed =
            Listed { skills: listing.items.into_iter().filter_map(Item::into_row).collect(), cost: listing.cost };
        terminal.answer(&listed, |Listed { skills, cost }| {
            rows(terminal, skills);
            let (count, in_catalog, tokens) = (skills.len(), cost.in_catalog, cost.tokens.unwrap_or_default());
            terminal.remark(&listing.unavailable.unwrap_or(text!(
                "{count} listed. The catalog holds {in_catalog}, at {tokens} tokens a request.",
                "共列出 {count} 个。技能目录包含 {in_catalog} 个，每次请求 {tokens} 个 token。"
            )));
        })?;
        listing.blocked.iter().for_each(|cause| terminal.remark(cause));
        Ok(())
    }
}

#[derive(Args)]
pub struct Search {
    /// What to look for | 要搜索的内容
    #[arg(required = true)]
    text: Vec<String>,
    /// The most results to show | 最多显示的结果数
    #[arg(long, value_name = "N", default_value_t = 20)]
    limit: usize,
}

impl Search {
    pub fn run(self, terminal: &Terminal) -> Result<()> {
        let found = search::search(
            &terminal.call(),
            search::Search { text: self.text.join(" "), limit: Some(self.limit), context: here() },
        )?;
        terminal.answer(&found, |found| {
            rows(terminal, &found.results);
            terminal.remark(&text!("Found <>.", "找到 <>。").with(&Text::count(found.total, "skill", "个技能")));
        })
    }
}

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
            let not_text = || {
                Class::Invalid.error(
                    "not-text",
                    text!(
                        "That file is binary, not UTF-8, or over 2 MB.",
                        "该文件是二进制文件、不是 UTF-8，或超过 2 MB。"
                    ),
                )
            };
            let text = read.text.clone().ok_or_else(not_text)?;
            return terminal.answer(&read, |_| terminal.line(text.strip_suffix('\n').unwrap_or(&text)));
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

#[derive(Args)]
pub struct Export {
    #[command(flatten)]
    skill: OneSkill,
    /// The zip to write, NAME.zip by default; it must not exist | 要写入的 zip，默认为 NAME.zip；不能是已有文件
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Export {
    pub fn run(self, terminal: &Terminal) -> Result<()> {
        let exported = browse::export(&terminal.call(), self.skill.reference())?;
        let temporary = tempfile::TempPath::try_from_path(exported.file)?;
        let output = self.output.map_or_else(
            || exported.name.clone().into(),
            |path| if path.is_dir() { path.join(&exported.name) } else { path },
        );
        if !terminal.flags.dry_run {
            std::io::copy(&mut fs_err::File::open(&temporary)?, &mut fs_err::File::create_new(&output)?)?;
        }
        terminal.answer(&json!({ "path": output }), |_| terminal.line(output.display()))
    }
}
