//! Mechanical fixes for files that DSH skips. Each round fixes the first problem and reads the file again.

use crate::{
    Header, Problem, SkillName,
    document::{self, BOM, as_text, decode, field_lines, fields, layout, line_end, line_number, match_line_ends},
    edit::set_field,
    header::{self, MENU_SWITCH, MODEL_SWITCH, OLD_FIELDS, as_boolean, frontmatter},
    yaml::{self, Value},
};

const MAX_ROUNDS: usize = 32;

#[derive(Debug)]
pub struct Repair {
    pub text: String,
    pub header: Header,
    /// The name that the author wrote, when it had to change.
    pub original_name: Option<String>,
}

/// A version of the file that DSH loads, if one follows without guessing. `entry` names a skill that has no name.
pub fn repair(bytes: &[u8], entry: &str) -> Option<Repair> {
    let mut text = as_text(bytes).map_or_else(|| decode(bytes).0.into_owned(), str::to_owned);
    let mut original_name = None;
    for _ in 0..MAX_ROUNDS {
        let problem = match header::read(text.as_bytes()) {
            Ok(header) => return Some(Repair { text, header, original_name }),
            Err(problem) => problem,
        };
        if problem.code == "invalid-name" {
            original_name = frontmatter(&text).ok()?.text("name").map(|name| name.trim().to_owned());
        }
        text = fix(&text, &problem, entry).filter(|fixed| *fixed != text)?;
    }
    None
}

fn fix(text: &str, problem: &Problem, entry: &str) -> Option<String> {
    let line = problem.line.unwrap_or(1);
    match problem.code.as_str() {
        "line-ends" => Some(text.replace("\r\n", "\n").replace('\r', "\n")),
        "opening-fence" => {
            let rest = text.trim_start_matches(|c: char| c.is_whitespace() || c == BOM).trim_start_matches('-');
            Some(format!("---{}", rest.trim_start_matches(is_blank)))
        }
        "closing-fence" => close_frontmatter(text),
        "no-frontmatter" => add_frontmatter(text, entry),
        "yaml-tab" => Some(map_frontmatter_lines(text, |line| {
            let content = line.trim_start_matches([' ', '\t']);
            line[..line.len() - content.len()].replace('\t', "  ") + content
        })),
        "no-fields" => Some(map_frontmatter_lines(text, tidy_key)),
        "yaml" | "yaml-colon" | "yaml-separator" => tidied(text).or_else(|| quote_field_at(text, line)),
        "not-text" => quote_field_at(text, line),
        "no-name" | "invalid-name" => tidied(text).or_else(|| {
            let written = frontmatter(text).ok()?.text("name").and_then(SkillName::suggest);
            Some(set_field(text, "name", Some(&yaml::quote(written.or(SkillName::suggest(entry))?.as_str()))))
        }),
        "no-description" => tidied(text)
            .or_else(|| Some(set_field(text, "description", Some(&yaml::quote(&summary(document::body(text))?))))),
        "old-field" => replace_old_field(text),
        "not-boolean" => fix_switch(text),
        _ => None,
    }
}

fn is_blank(c: char) -> bool {
    c.is_whitespace() && c != '\r' && c != '\n'
}

fn map_frontmatter_lines(text: &str, change: impl Fn(&str) -> String) -> String {
    let Some(layout) = layout(text) else { return text.to_owned() };
    let lines: String = text[layout.yaml.clone()].split_inclusive('\n').map(change).collect();
    format!("{}{lines}{}", &text[..layout.yaml.start], &text[layout.yaml.end..])
}

fn tidied(text: &str) -> Option<String> {
    Some(map_frontmatter_lines(text, tidy_key)).filter(|tidy| tidy != text)
}

/// Mends how people type the two required keys: `Name:`, `name：x`, `name:x`.
fn tidy_key(line: &str) -> String {
    match line.split_once([':', '：']) {
        Some((key, value)) if ["name", "description"].contains(&key.trim_end().to_lowercase().as_str()) => {
            let value = value.trim_start_matches(is_blank);
            let space = if value.trim().is_empty() { "" } else { " " };
            format!("{}:{space}{value}", key.trim_end().to_lowercase())
        }
        _ => line.to_owned(),
    }
}

fn close_frontmatter(text: &str) -> Option<String> {
    let mut lines: Vec<String> = text.split_inclusive('\n').map(str::to_owned).collect();
    let fence = format!("---{}", line_end(text));
    let is_near_fence = |line: &str| line.trim().len() >= 3 && line.trim().chars().all(|c| c == '-' || c == '.');
    match lines.iter().skip(1).position(|line| is_near_fence(line)) {
        Some(index) => lines[index + 1] = fence,
        None => lines.insert(lines.iter().position(|line| line.trim().is_empty() || line.starts_with("# "))?, fence),
    }
    Some(lines.concat())
}

fn add_frontmatter(text: &str, entry: &str) -> Option<String> {
    let body = text.trim_start_matches(BOM);
    // Frontmatter further down is the author's; which text belongs above it is theirs to say.
    if body.lines().take(20).any(|line| line.starts_with("name:") || line.starts_with("description:")) {
        return None;
    }
    let (name, description) = (yaml::quote(SkillName::suggest(entry)?.as_str()), yaml::quote(&summary(body)?));
    Some(match_line_ends(&format!("---\nname: {name}\ndescription: {description}\n---\n\n"), body) + body)
}

/// The first line of prose, or else the first heading.
fn summary(body: &str) -> Option<String> {
    let lines = || body.lines().map(str::trim).filter(|line| !line.is_empty());
    let line = lines().find(|line| line.starts_with(char::is_alphanumeric)).or_else(|| lines().next())?;
    Some(line.trim_start_matches(['#', ' ']).chars().take(300).collect::<String>()).filter(|text| !text.is_empty())
}

/// Takes the value of the field at `line` as the literal text that its author meant.
fn quote_field_at(text: &str, line: usize) -> Option<String> {
    let all = fields(text, &layout(text)?);
    let is_broken = |lines: &std::ops::Range<usize>| yaml::parse(&text[lines.clone()]).is_err();
    // A parser often notices a mistake only on a later line.
    let field = all.iter().find(|field| is_broken(&field.lines));
    let field = field.or_else(|| all.iter().rfind(|field| line_number(text, field.lines.start) <= line))?;
    let source = &text[field.lines.clone()];
    let value = source.split_once(':')?.1;
    let first = value.lines().next()?.trim();
    let is_text_already = yaml::parse(source).is_ok_and(|parsed| parsed.text(field.key).is_some());
    if is_text_already || first.is_empty() || first.starts_with(['|', '>']) {
        return None;
    }
    let lines = value.lines().take_while(|line| !line.starts_with('#'));
    let words = lines.clone().map(str::trim).filter(|line| !line.is_empty()).collect::<Vec<_>>().join(" ");
    let inner = ['"', '\''].iter().find_map(|quote| words.strip_prefix(*quote)?.strip_suffix(*quote));
    let comments: String = value.split_inclusive('\n').skip(lines.count()).collect();
    let quoted = serde_json::Value::from(inner.unwrap_or(&words));
    let rewritten = format!("{}: {quoted}{}{comments}", field.key, line_end(text));
    yaml::parse(&rewritten).ok()?;
    let mut fixed = text.to_owned();
    fixed.replace_range(field.lines.clone(), &rewritten);
    Some(fixed)
}

/// A switch as people write it; an ambiguous value has no repair.
fn meant_boolean(value: &Value) -> Option<bool> {
    let Value::Text(word) = value else { return as_boolean(value) };
    match word.trim().trim_end_matches([',', ';', '.']).to_lowercase().as_str() {
        "y" | "t" | "是" => Some(true),
        "n" | "f" | "否" => Some(false),
        word => as_boolean(&Value::Text(word.to_owned())),
    }
}

fn replace_old_field(text: &str) -> Option<String> {
    let data = frontmatter(text).ok()?;
    let (old, new, flips) = OLD_FIELDS.into_iter().find(|(old, ..)| data.get(old).is_some())?;
    let flag = meant_boolean(data.get(old)?)? != flips;
    match data.get(new) {
        Some(value) => (meant_boolean(value) == Some(flag)).then(|| set_field(text, old, None)),
        None => {
            let mut renamed = text.to_owned();
            let start = field_lines(text, old)?.start;
            renamed.replace_range(start..start + text[start..].find(':')?, new);
            Some(set_field(&renamed, new, Some(&flag.to_string())))
        }
    }
}

fn fix_switch(text: &str) -> Option<String> {
    let data = frontmatter(text).ok()?;
    let (key, value) = [MODEL_SWITCH, MENU_SWITCH]
        .into_iter()
        .find_map(|key| data.get(key).filter(|value| as_boolean(value).is_none()).map(|value| (key, value)))?;
    Some(match value {
        Value::Null => set_field(text, key, None),
        value => set_field(text, key, Some(&meant_boolean(value)?.to_string())),
    })
}
