//! YAML with the choices of npm's `yaml`, which DSH uses: the 1.2 core schema, unique keys, few aliases.

use std::{collections::HashMap, rc::Rc};

use granit_parser::{Event, Parser, ScalarStyle, Tag, options};

const MAX_ALIASES: usize = 99;

/// npm takes control characters as text, which YAML forbids. They pass the parser as private-use ones from here up.
const DISGUISE: u32 = 0x10_ff00;

fn disguised(c: char) -> char {
    let is_forbidden = c.is_control() && !matches!(c, '\t' | '\n' | '\r');
    char::from_u32(DISGUISE + c as u32).filter(|_| is_forbidden).unwrap_or(c)
}

fn revealed(c: char) -> char {
    (c as u32).checked_sub(DISGUISE).and_then(char::from_u32).filter(|plain| plain.is_control()).unwrap_or(c)
}

/// Collections are shared, so that aliases cannot multiply memory.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Value {
    Null,
    Bool(bool),
    Number(f64),
    Text(String),
    List(Rc<Vec<Value>>),
    Map(Rc<Vec<(Value, Value)>>),
}

impl Value {
    pub fn get(&self, key: &str) -> Option<&Value> {
        let Value::Map(entries) = self else { return None };
        entries.iter().find(|(name, _)| matches!(name, Value::Text(name) if name == key)).map(|(_, value)| value)
    }

    /// A field that is a non-empty string, which is all that DSH takes for text.
    pub fn text(&self, key: &str) -> Option<&str> {
        match self.get(key) {
            Some(Value::Text(text)) if !text.is_empty() => Some(text),
            _ => None,
        }
    }
}

#[derive(Debug)]
pub(crate) struct Mistake {
    pub line: usize,
    pub detail: String,
}

#[derive(Default)]
struct Collection {
    is_map: bool,
    anchor: usize,
    items: Vec<Value>,
    keys: std::collections::HashSet<String>,
}

pub(crate) fn parse(source: &str) -> Result<Value, Mistake> {
    // npm lets a flow collection close in column 0, which strict indentation does not.
    let source: String = source.replace("\n]", "\n ]").replace("\n}", "\n }").chars().map(disguised).collect();
    let mut open: Vec<Collection> = Vec::new();
    let mut anchors = HashMap::new();
    let (mut aliases, mut root) = (0, None);
    for step in Parser::new_from_str_with_options(&source, options! { strict_indentation: true }) {
        let (event, span) = step.map_err(|error| Mistake { line: error.marker().line(), detail: error.info() })?;
        let mistake = |detail: &str| Mistake { line: span.start.line(), detail: detail.to_owned() };
        let (value, anchor) = match event {
            Event::Scalar { value, style, anchor_id, tag, .. } => {
                (scalar(&value.chars().map(revealed).collect::<String>(), style, tag.as_deref()), anchor_id)
            }
            Event::Alias { anchor_id, .. } => {
                aliases += 1;
                if aliases > MAX_ALIASES {
                    return Err(mistake("too many aliases"));
                }
                (anchors.get(&anchor_id).cloned().unwrap_or(Value::Null), 0)
            }
            Event::SequenceStart { anchor_id, .. } | Event::MappingStart { anchor_id, .. } => {
                let is_map = matches!(event, Event::MappingStart { .. });
                open.push(Collection { is_map, anchor: anchor_id, ..Collection::default() });
                continue;
            }
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => match open.pop() {
                Some(Collection { is_map: true, anchor, items, .. }) => {
                    let mut items = items.into_iter();
                    (Value::Map(Rc::new(std::iter::from_fn(|| items.next().zip(items.next())).collect())), anchor)
                }
                Some(Collection { anchor, items, .. }) => (Value::List(Rc::new(items)), anchor),
                None => continue,
            },
            _ => continue,
        };
        if anchor != 0 {
            anchors.insert(anchor, value.clone());
        }
        match open.last_mut() {
            Some(parent) => {
                let is_key = parent.is_map && parent.items.len() % 2 == 0;
                if is_key
                    && !matches!(value, Value::List(_) | Value::Map(_))
                    && !parent.keys.insert(format!("{value:?}"))
                {
                    return Err(mistake("this key appears twice"));
                }
                parent.items.push(value);
            }
            None if root.is_some() => return Err(mistake("a second document starts here")),
            None => root = Some(value),
        }
    }
    Ok(root.unwrap_or(Value::Null))
}

fn scalar(text: &str, style: ScalarStyle, tag: Option<&Tag>) -> Value {
    let is_typed = match tag {
        Some(tag) => matches!(tag.core_suffix(), Some("null" | "bool" | "int" | "float")),
        None => matches!(style, ScalarStyle::Plain { .. }),
    };
    match text {
        _ if !is_typed => Value::Text(text.to_owned()),
        "" | "~" | "null" | "Null" | "NULL" => Value::Null,
        "true" | "True" | "TRUE" => Value::Bool(true),
        "false" | "False" | "FALSE" => Value::Bool(false),
        _ => number(text).map_or_else(|| Value::Text(text.to_owned()), Value::Number),
    }
}

fn number(text: &str) -> Option<f64> {
    for (prefix, radix) in [("0x", 16), ("0o", 8)] {
        if let Some(digits) = text.strip_prefix(prefix).filter(|digits| !digits.is_empty()) {
            return digits.chars().try_fold(0.0, |sum, c| Some(sum * f64::from(radix) + f64::from(c.to_digit(radix)?)));
        }
    }
    match text.strip_prefix(['+', '-']).unwrap_or(text) {
        ".inf" | ".Inf" | ".INF" | ".nan" | ".NaN" | ".NAN" => Some(f64::INFINITY),
        digits if digits.starts_with(|c: char| c.is_ascii_digit() || c == '.') => text.parse().ok(),
        _ => None,
    }
}

/// `text` as a scalar that every YAML reader takes for that same string.
pub(crate) fn quote(text: &str) -> String {
    let is_old_boolean = ["y", "n", "yes", "no", "on", "off"].contains(&text.to_lowercase().as_str());
    let reads_back = parse(&format!("key: {text}\n")).is_ok_and(|parsed| parsed.text("key") == Some(text));
    if reads_back && !is_old_boolean && !text.starts_with(|c: char| c.is_ascii_digit()) {
        text.to_owned()
    } else {
        serde_json::Value::from(text).to_string()
    }
}

/// Any YAML document as JSON, for reading what other plugins have stored. The error is a line and a cause.
pub fn yaml_to_json(source: &str) -> Result<serde_json::Value, String> {
    fn convert(value: &Value, allowance: &mut u32) -> Option<serde_json::Value> {
        *allowance = allowance.checked_sub(1)?;
        Some(match value {
            Value::Null => serde_json::Value::Null,
            Value::Bool(flag) => (*flag).into(),
            Value::Number(number) => (*number).into(),
            Value::Text(text) => text.as_str().into(),
            Value::List(items) => items.iter().map(|item| convert(item, allowance)).collect::<Option<_>>()?,
            Value::Map(entries) => {
                let named = entries
                    .iter()
                    .filter_map(|(key, value)| if let Value::Text(key) = key { Some((key, value)) } else { None });
                serde_json::Value::Object(
                    named.map(|(key, value)| Some((key.clone(), convert(value, allowance)?))).collect::<Option<_>>()?,
                )
            }
        })
    }
    let parsed = parse(source).map_err(|mistake| format!("line {}: {}", mistake.line, mistake.detail))?;
    convert(&parsed, &mut 1_000_000).ok_or_else(|| "its aliases expand too far".to_owned())
}
