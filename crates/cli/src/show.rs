//! Tables, diffs and findings, for a person. None of it depends on colour.

use anstyle::{AnsiColor, Style};
use skillhelm_engine::{Finding, Hunk, Severity, agents::links::Effect, files::changes::FileDiff};
use skillhelm_message::{Text, text};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::terminal::Terminal;

/// However narrow the terminal, this much of a description is shown.
const NARROWEST_PROSE: usize = 20;
/// One very long name does not push every other row apart.
const WIDEST_PADDING: usize = 44;

pub fn table(terminal: &Terminal, heading: &[Text], rows: impl IntoIterator<Item = Vec<String>>) {
    table_within(terminal, heading, rows, None);
}

/// For a last column of prose, which is cut at the terminal's edge. In a pipe it is whole.
pub fn fitted_table(terminal: &Terminal, heading: &[Text], rows: impl IntoIterator<Item = Vec<String>>) {
    let edge = terminal_size::terminal_size_of(std::io::stdout()).map(|(width, _)| width.0.into());
    table_within(terminal, heading, rows, edge);
}

fn table_within(
    terminal: &Terminal,
    heading: &[Text],
    rows: impl IntoIterator<Item = Vec<String>>,
    edge: Option<usize>,
) {
    let heading: Vec<String> = heading.iter().map(|title| terminal.pick(title).to_owned()).collect();
    let rows: Vec<Vec<String>> = rows.into_iter().collect();
    let width = |column: usize| {
        rows.iter().chain([&heading]).map(|row| row[column].width().min(WIDEST_PADDING)).max().unwrap_or(0)
    };
    let widths: Vec<usize> = (0..heading.len() - 1).map(width).collect();
    let format = |row: &Vec<String>| {
        let mut line = String::new();
        for (cell, width) in row.iter().zip(&widths) {
            line.extend([cell, &" ".repeat(width.saturating_sub(cell.width()) + 2)].map(String::as_str));
        }
        let room = edge.map_or(usize::MAX, |edge| edge.saturating_sub(line.width() + 1).max(NARROWEST_PROSE));
        let mut used = 0;
        let last = row[widths.len()].chars().map(|c| if c.is_whitespace() { ' ' } else { c });
        line.extend(last.take_while(|c| {
            used += c.width().unwrap_or(0);
            used <= room
        }));
        line.truncate(line.trim_end().len());
        line + if used > room { "…" } else { "" }
    };
    if !rows.is_empty() {
        terminal.styled(Style::new().bold(), format(&heading));
    }
    rows.iter().for_each(|row| terminal.line(format(row)));
}

/// A name from the JSON, such as `on-demand`.
pub fn word(value: &impl serde::Serialize) -> String {
    serde_json::to_value(value).ok().and_then(|value| value.as_str().map(str::to_owned)).unwrap_or_default()
}

pub fn time(milliseconds: i64) -> String {
    let local =
        jiff::Timestamp::from_millisecond(milliseconds).map(|at| at.to_zoned_datetime(jiff::tz::TimeZone::system()));
    local.map(|at| at.strftime("%Y-%m-%d %H:%M").to_string()).unwrap_or_default()
}

pub fn sign(action: &str) -> char {
    match action {
        "add" => '+',
        "remove" => '-',
        _ => '~',
    }
}

pub fn hunks(terminal: &Terminal, hunks: &[Hunk]) {
    for line in hunks.iter().flat_map(|hunk| std::iter::once(&hunk.header).chain(&hunk.lines)) {
        let colour = match line.as_bytes().first() {
            Some(b'+') => Some(AnsiColor::Green),
            Some(b'-') => Some(AnsiColor::Red),
            Some(b'@') => Some(AnsiColor::Cyan),
            _ => None,
        };
        terminal.styled(Style::new().fg_color(colour.map(Into::into)), line);
    }
}

pub fn diffs(terminal: &Terminal, diffs: &[FileDiff]) {
    for diff in diffs {
        terminal.styled(Style::new().bold(), format_args!("{} {}", sign(diff.action), diff.path));
        hunks(terminal, &diff.hunks);
    }
}

pub fn finding(terminal: &Terminal, skill: &str, Finding { severity, path, line, message, excerpt, .. }: &Finding) {
    let style = if *severity == Severity::High { AnsiColor::Red.on_default() } else { Style::new() };
    terminal.styled(style, format_args!("{:4}  {skill}/{path}:{line}  {}", word(severity), terminal.pick(message)));
    if *severity > Severity::Info && !excerpt.is_empty() {
        terminal.line(format_args!("      {excerpt}"));
    }
}

pub fn effects(terminal: &Terminal, effects: &[Effect]) {
    for Effect { tool, description, skills, .. } in effects {
        terminal.say(&text!("{tool} (<>): <>", "{tool}（<>）：<>").with(skills).with(description));
    }
}
