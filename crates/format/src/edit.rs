//! Changes to single fields that leave every other byte alone.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use skillhelm_message::{Class, Result, text};
use ts_rs::TS;

use crate::{
    SkillName,
    document::{self, field_lines, line_end, match_line_ends},
    header::{self, MENU_SWITCH, MODEL_SWITCH},
    yaml,
};

/// A skill as the form shows it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Form {
    pub name: String,
    pub description: String,
    pub when_to_use: String,
    pub instructions: String,
    pub model_invocable: bool,
    pub user_invocable: bool,
}

impl Default for Form {
    fn default() -> Self {
        Self {
            name: String::new(),
            description: String::new(),
            when_to_use: String::new(),
            instructions: String::new(),
            model_invocable: true,
            user_invocable: true,
        }
    }
}

impl Form {
    pub fn of(text: &str) -> Result<Self> {
        let header = header::read(text.as_bytes())?;
        Ok(Self {
            name: header.name,
            description: header.description,
            when_to_use: header.when_to_use.unwrap_or_default(),
            instructions: document::body(text).trim_start_matches(['\r', '\n']).trim_end().replace("\r\n", "\n"),
            model_invocable: header.model_invocable,
            user_invocable: header.user_invocable,
        })
    }

    pub fn to_new_file(&self) -> Result<String> {
        self.write(&Self::default(), "---\n---\n".to_owned(), true)
    }

    /// `text` with only those parts rewritten that differ from this form.
    pub fn apply_to(&self, text: &str) -> Result<String> {
        self.write(&Self::of(text)?, text.to_owned(), false)
    }

    fn write(&self, old: &Self, mut text: String, is_new: bool) -> Result<String> {
        if is_new || self.name != old.name {
            SkillName::new(&self.name)?;
        }
        if self.description.trim().is_empty() {
            let message =
                text!("Write a description: the model chooses skills by it.", "请填写描述：模型依据描述来选择技能。");
            return Err(Class::Invalid.error("no-description", message));
        }
        for ((key, before), (_, after)) in old.fields().into_iter().zip(self.fields()) {
            if before != after {
                text = set_field(&text, key, after.as_deref());
            }
        }
        if self.instructions != old.instructions {
            let head = &text[..text.len() - document::body(&text).len()];
            let body = match_line_ends(&format!("\n\n{}\n", self.instructions.trim_end()), &text);
            text = format!("{}{body}", head.trim_end());
        }
        if Self::of(&text).is_ok_and(|written| written.fields() == self.fields()) {
            return Ok(text);
        }
        let message = text!(
            "This frontmatter is laid out in a way that the form cannot change. Edit it as text.",
            "表单无法修改这种写法的前置元数据，请以文本方式编辑。"
        );
        Err(Class::Invalid.error("form-unsuitable", message))
    }

    /// Each field as YAML, or `None` where the default applies.
    fn fields(&self) -> [(&'static str, Option<String>); 5] {
        let optional = |value: &str| (!value.is_empty()).then(|| yaml::quote(value));
        [
            ("name", optional(&self.name)),
            ("description", optional(&self.description)),
            ("whenToUse", optional(&self.when_to_use)),
            (MODEL_SWITCH, (!self.model_invocable).then(|| "true".to_owned())),
            (MENU_SWITCH, (!self.user_invocable).then(|| "false".to_owned())),
        ]
    }
}

pub fn rename(text: &str, name: &SkillName) -> Result<String> {
    Form { name: name.to_string(), ..Form::of(text)? }.apply_to(text)
}

/// Sets a top-level field to a piece of YAML, or removes it.
pub(crate) fn set_field(text: &str, key: &str, value: Option<&str>) -> String {
    let mut text = text.to_owned();
    let newline = line_end(&text);
    match (field_lines(&text, key).map(|lines| without_comments(&text, lines)), value) {
        (Some(span), Some(value)) => text.replace_range(span, &format!("{key}: {value}")),
        (Some(span), None) => {
            let rest = text[span.end..].trim_start_matches(' ');
            let end = text.len() - rest.strip_prefix(newline).unwrap_or(rest).len();
            text.replace_range(span.start..end, "");
        }
        (None, Some(value)) => {
            if let Some(layout) = document::layout(&text) {
                let at = if key == "name" { layout.yaml.start } else { layout.yaml.end };
                text.insert_str(at, &format!("{key}: {value}{newline}"));
            }
        }
        (None, None) => {}
    }
    text
}

/// The shortest start of a field's lines that still means the same; what follows is comments and blank lines.
fn without_comments(text: &str, lines: Range<usize>) -> Range<usize> {
    let field = text[lines.clone()].trim_end();
    let meaning = |source: &str| yaml::parse(&format!("{source}\n")).ok();
    let whole = meaning(field);
    let comments = field.match_indices('#').map(|(at, _)| field[..at].trim_end());
    let kept = comments.take(64).find(|start| whole.is_some() && meaning(start) == whole).unwrap_or(field);
    lines.start..lines.start + kept.len()
}
