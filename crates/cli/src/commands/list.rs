use clap::Args;
use serde::Serialize;
use skillhelm_engine::{
    library::{
        filter::Filter,
        listing::{self, Item, Row, Sort},
        search,
    },
    policy::judge::Cost,
};
use skillhelm_message::{Result, Text, text};
use skillhelm_policy::State;

use crate::{
    arguments::{Scopes, here, named},
    show::{self, word},
    terminal::Terminal,
};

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
