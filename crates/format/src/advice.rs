//! What DSH loads but still hurts.

use pulldown_cmark::{Event, Parser, Tag};
use skillhelm_message::text;

use crate::{
    Header, Problem, SkillName,
    document::{self, line_number, line_of},
    header::frontmatter,
    tokens::{CATALOG_DESCRIPTION_LIMIT, collapse_spaces},
    yaml::Value,
};

const SPECIFIED_FIELDS: [&str; 6] = ["name", "description", "license", "compatibility", "metadata", "allowed-tools"];
const DSH_FIELDS: [&str; 3] = ["whenToUse", "disable-model-invocation", "user-invocable"];

/// Warnings about the frontmatter. `folder` is the name of the skill's folder, if it has one.
pub fn header_advice(text: &str, header: &Header, folder: Option<&str>) -> Vec<Problem> {
    let mut advice = Vec::new();
    let mut warn = |code, key, message| advice.push(Problem::new(code, message).at(line_of(text, key)));
    let length = collapse_spaces(&header.description).encode_utf16().count();
    if length > CATALOG_DESCRIPTION_LIMIT {
        let message = text!(
            "The description has {length} characters; the model sees only the first {CATALOG_DESCRIPTION_LIMIT}.",
            "描述有 {length} 个字符，模型只能看到前 {CATALOG_DESCRIPTION_LIMIT} 个。"
        );
        warn("description-cut", "description", message);
    }
    let mut departs = |key, what| {
        let message = text!("By the Agent Skills specification, <>.", "按照 Agent Skills 规范，<>。");
        warn("specification", key, message.with(&what));
    };
    if header.description.chars().count() > 1024 {
        departs("description", text!("a description has at most 1,024 characters", "描述最多 1,024 个字符"));
    }
    if header.name.len() > SkillName::MAX_LENGTH {
        departs("name", text!("a name has at most 64 characters", "名称最多 64 个字符"));
    }
    if let Some(folder) = folder.filter(|folder| *folder != header.name) {
        departs("name", text!("the name equals the folder's, which is {folder:?}", "名称应与文件夹名 {folder:?} 一致"));
    }
    let Ok(data) = frontmatter(text) else { return advice };
    if data.text("compatibility").is_some_and(|value| value.chars().count() > 500) {
        departs("compatibility", text!("compatibility has at most 500 characters", "compatibility 最多 500 个字符"));
    }
    match data.get("metadata") {
        None => {}
        Some(Value::Map(entries)) if entries.iter().all(|(_, value)| matches!(value, Value::Text(_))) => {}
        Some(_) => departs("metadata", text!("metadata maps text to text", "metadata 的键和值都应是文本")),
    }
    if data.get("allowed-tools").is_some_and(|value| !matches!(value, Value::Text(_))) {
        departs("allowed-tools", text!("allowed-tools is one line of text", "allowed-tools 应是一行文本"));
    }
    let keys = document::layout(text).map(|layout| document::fields(text, &layout)).unwrap_or_default();
    let is_unknown = |key: &&str| !SPECIFIED_FIELDS.contains(key) && !DSH_FIELDS.contains(key);
    let unknown: Vec<&str> = keys.iter().map(|field| field.key).filter(is_unknown).collect();
    if let Some(first) = unknown.first() {
        let list = unknown.join(", ");
        departs(
            first,
            text!("these are not fields, and DSH ignores them: {list}", "以下字段不存在，DSH 也会忽略：{list}"),
        );
    }
    advice
}

/// The relative paths that the instructions link to, each with its line.
pub fn local_links(text: &str) -> Vec<(String, usize)> {
    let body = document::body(text);
    let (mut offset, mut line) = (0, line_number(text, text.len() - body.len()));
    let mut links = Vec::new();
    for (event, span) in Parser::new(body).into_offset_iter() {
        let Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) = event else { continue };
        let path = dest_url.split(['#', '?']).next().unwrap_or_default();
        // A bare word or a template is a placeholder in an example, not a file.
        if path.contains(['.', '/']) && !path.starts_with(['/', '~']) && !path.contains([':', '{', '$', '<', '*']) {
            line += body[offset..span.start.max(offset)].matches('\n').count();
            offset = span.start.max(offset);
            links.push((percent_encoding::percent_decode_str(path).decode_utf8_lossy().into_owned(), line));
        }
    }
    links
}
