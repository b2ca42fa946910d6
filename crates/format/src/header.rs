//! Whether DSH loads a file, with its checks in DSH's own order.

use serde::{Deserialize, Serialize};
use skillhelm_message::text;

use crate::{
    Problem, SkillName,
    document::{self, BOM, as_text, decode, line_of},
    yaml::{self, Value},
};

pub(crate) const MODEL_SWITCH: &str = "disable-model-invocation";
pub(crate) const MENU_SWITCH: &str = "user-invocable";

/// Spellings that DSH refuses, the field that replaces each, and whether the meaning flips.
pub(crate) const OLD_FIELDS: [(&str, &str, bool); 3] = [
    ("disableModelInvocation", MODEL_SWITCH, false),
    ("modelInvocable", MODEL_SWITCH, true),
    ("userInvocable", MENU_SWITCH, false),
];

/// The frontmatter of a skill that DSH loads.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Header {
    pub name: String,
    pub description: String,
    pub when_to_use: Option<String>,
    pub model_invocable: bool,
    pub user_invocable: bool,
    pub intro: Option<String>,
    pub detail: Option<String>,
}

/// Reads a SKILL.md, or says why DSH skips it.
pub fn read(bytes: &[u8]) -> Result<Header, Problem> {
    let text = as_text(bytes).ok_or_else(|| not_text(bytes))?;
    let data = frontmatter(text)?;
    let name = required(text, &data, "name")?;
    let description = required(text, &data, "description")?;
    if !SkillName::dsh_accepts(name) {
        let message = text!(
            "The name {name:?} is not valid: DSH takes only lowercase letters, digits and single hyphens.",
            "名称 {name:?} 无效：DSH 只接受小写字母、数字和单个连字符。"
        );
        return Err(Problem::new("invalid-name", message).at(line_of(text, "name")));
    }
    if let Some((old, new, _)) = OLD_FIELDS.iter().find(|(old, ..)| data.get(old).is_some()) {
        let message = text!("DSH refuses the old field {old}; use {new}.", "DSH 不接受旧字段 {old}，请改用 {new}。");
        return Err(Problem::new("old-field", message).at(line_of(text, old)));
    }
    let metadata = |key| data.get("metadata")?.text(key).map(str::to_owned);
    Ok(Header {
        name: name.to_owned(),
        description: description.to_owned(),
        when_to_use: data.text("whenToUse").map(str::to_owned),
        model_invocable: switch(text, &data, MODEL_SWITCH)? != Some(true),
        user_invocable: switch(text, &data, MENU_SWITCH)? != Some(false),
        intro: metadata("intro"),
        detail: metadata("detail"),
    })
}

fn not_text(bytes: &[u8]) -> Problem {
    match decode(bytes) {
        (text, _) if text.contains('\0') => Problem::new(
            "binary",
            text!(
                "The file holds NUL bytes (binary, or UTF-16 without a byte-order mark); DSH reads only UTF-8 text.",
                "文件含有 NUL 字节（二进制文件，或没有字节顺序标记的 UTF-16）；DSH 只读取 UTF-8 文本。"
            ),
        ),
        (_, encoding) => Problem::new(
            "encoding",
            text!(
                "The file is not valid UTF-8 (it reads as {encoding}); DSH reads only UTF-8.",
                "文件不是有效的 UTF-8（识别为 {encoding}）；DSH 只读取 UTF-8。"
            ),
        ),
    }
}

pub(crate) fn frontmatter(text: &str) -> Result<Value, Problem> {
    let layout = document::layout(text).ok_or_else(|| no_frontmatter(text))?;
    let source = &text[layout.yaml];
    match yaml::parse(source) {
        Ok(data @ Value::Map(_)) => Ok(data),
        Ok(_) => Err(Problem::new(
            "no-fields",
            text!(
                "The frontmatter has no fields. Write each as `name: value`, with a space after the colon.",
                "前置元数据中没有字段。请按 `name: value` 书写，半角冒号后要有空格。"
            ),
        )
        .at(2)),
        Err(mistake) => Err(yaml_problem(source, &mistake).at(mistake.line + 1)),
    }
}

fn no_frontmatter(text: &str) -> Problem {
    let start = text.trim_start_matches(|c: char| c.is_whitespace() || c == BOM);
    let first_line = text.split_inclusive('\n').next().unwrap_or_default();
    let (code, message) = if !start.starts_with("---") {
        let message = text!(
            "There is no frontmatter: the file must start with name and description between two --- lines.",
            "缺少前置元数据：文件开头需要在两行 --- 之间写明 name 和 description。"
        );
        ("no-frontmatter", message)
    } else if first_line.trim_end().contains('\r') {
        let message = text!("Lines end in a bare CR; DSH needs LF or CRLF.", "行尾只有 CR；DSH 需要 LF 或 CRLF。");
        ("line-ends", message)
    } else if !document::is_fence(first_line.strip_prefix(BOM).unwrap_or(first_line)) {
        let message = text!(
            "The first line must be exactly ---, with no blank line or space before or after it.",
            "第一行必须恰好是 ---，前后不能有空行或空格。"
        );
        ("opening-fence", message)
    } else {
        let message = text!(
            "The frontmatter never ends: it needs a closing line that is exactly ---.",
            "前置元数据没有结束：需要一行恰好是 --- 的结束标记。"
        );
        ("closing-fence", message)
    };
    Problem::new(code, message).at(1)
}

fn yaml_problem(source: &str, mistake: &yaml::Mistake) -> Problem {
    let line = source.lines().nth(mistake.line.saturating_sub(1)).unwrap_or_default();
    let value = line.split_once(": ").map_or("", |(_, value)| value.trim());
    if line.trim_start_matches(' ').starts_with('\t') {
        Problem::new("yaml-tab", text!("YAML does not allow a tab as indentation.", "YAML 不允许用制表符缩进。"))
    } else if line
        .split_once([':', '：'])
        .is_some_and(|(key, rest)| rest.starts_with(['\u{a0}', '\u{3000}']) || line[key.len()..].starts_with('：'))
        && !line.contains(": ")
    {
        let message = text!(
            "A field's name must be followed by a plain colon and a plain space, not a full-width or no-break one.",
            "字段名后必须是英文冒号和普通空格，不能是全角或不换行字符。"
        );
        Problem::new("yaml-separator", message)
    } else if !value.starts_with(['"', '\'', '[', '{']) && (value.contains(": ") || value.ends_with(':')) {
        let message = text!("A value that contains a colon must be in quotes.", "含有冒号的值必须加引号。");
        Problem::new("yaml-colon", message)
    } else {
        let detail = &mistake.detail;
        Problem::new(
            "yaml",
            text!("The frontmatter is not valid YAML: {detail}.", "前置元数据不是有效的 YAML：{detail}。"),
        )
    }
}

fn required<'a>(text: &str, data: &'a Value, key: &str) -> Result<&'a str, Problem> {
    data.text(key).ok_or_else(|| {
        let problem = match data.get(key) {
            None | Some(Value::Null | Value::Text(_)) => Problem::new(
                &format!("no-{key}"),
                text!(
                    "The field {key} is missing or empty (its key must be in lowercase).",
                    "缺少 {key} 字段或其值为空（字段名必须小写）。"
                ),
            ),
            Some(_) => Problem::new(
                "not-text",
                text!(
                    "YAML reads {key} as a number, a boolean or a list, not as text. Put it in quotes.",
                    "YAML 把 {key} 读成了数字、布尔值或列表，而不是文本。请加上引号。"
                ),
            ),
        };
        problem.at(line_of(text, key))
    })
}

pub(crate) fn as_boolean(value: &Value) -> Option<bool> {
    match value {
        Value::Bool(flag) => Some(*flag),
        Value::Number(number) if [0.0, 1.0].contains(number) => Some(*number == 1.0),
        Value::Text(word) => match word.to_lowercase().as_str() {
            "1" | "true" | "yes" | "on" => Some(true),
            "0" | "false" | "no" | "off" => Some(false),
            _ => None,
        },
        _ => None,
    }
}

fn switch(text: &str, data: &Value, key: &str) -> Result<Option<bool>, Problem> {
    let invalid = || {
        Problem::new("not-boolean", text!("{key} must be true or false.", "{key} 必须是 true 或 false。"))
            .at(line_of(text, key))
    };
    data.get(key).map(|value| as_boolean(value).ok_or_else(invalid)).transpose()
}
