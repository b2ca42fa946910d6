//! The layout of a SKILL.md: its encoding, its line ends, and where its frontmatter and fields lie.

use std::{borrow::Cow, ops::Range};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

pub(crate) const BOM: char = '\u{feff}';

/// The bytes as text, by DSH's own test: UTF-8 with no NUL near the start.
pub fn as_text(bytes: &[u8]) -> Option<&str> {
    if bytes[..bytes.len().min(8192)].contains(&0) { None } else { str::from_utf8(bytes).ok() }
}

/// The bytes as text in whatever encoding they were saved, and that encoding's name.
pub fn decode(bytes: &[u8]) -> (Cow<'_, str>, &'static str) {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    let (text, encoding, _) = detector.guess(Some(b"cn"), Utf8Detection::Allow).decode(bytes);
    (text, encoding.name())
}

pub(crate) fn line_end(text: &str) -> &'static str {
    if text.split_inclusive('\n').next().is_some_and(|line| line.ends_with("\r\n")) { "\r\n" } else { "\n" }
}

/// `text` with the line ends of `model`.
pub fn match_line_ends(text: &str, model: &str) -> String {
    text.replace("\r\n", "\n").replace('\n', line_end(model))
}

/// Byte ranges of a file that has frontmatter.
pub(crate) struct Layout {
    pub yaml: Range<usize>,
    pub body_start: usize,
}

pub(crate) fn is_fence(line: &str) -> bool {
    matches!(line, "---" | "---\r" | "---\n" | "---\r\n")
}

pub(crate) fn layout(text: &str) -> Option<Layout> {
    let mut lines = text.split_inclusive('\n');
    let first = lines.next().filter(|line| is_fence(line.strip_prefix(BOM).unwrap_or(line)))?;
    let mut offset = first.len();
    for line in lines {
        if is_fence(line) {
            return Some(Layout { yaml: first.len()..offset, body_start: offset + line.len() });
        }
        offset += line.len();
    }
    None
}

/// The instructions, without the frontmatter.
pub fn body(text: &str) -> &str {
    &text[layout(text).map_or(0, |layout| layout.body_start)..]
}

/// A top-level key and the lines up to the next one.
pub(crate) struct Field<'a> {
    pub key: &'a str,
    pub lines: Range<usize>,
}

/// Splits frontmatter by eye rather than by parser, so that it also works on YAML that does not parse.
pub(crate) fn fields<'a>(text: &'a str, layout: &Layout) -> Vec<Field<'a>> {
    let mut fields: Vec<Field<'a>> = Vec::new();
    let mut offset = layout.yaml.start;
    for line in text[layout.yaml.clone()].split_inclusive('\n') {
        let end = offset + line.len();
        match (key_of(line), fields.last_mut()) {
            (Some(key), _) => fields.push(Field { key, lines: offset..end }),
            (None, Some(field)) => field.lines.end = end,
            (None, None) => {}
        }
        offset = end;
    }
    fields
}

fn key_of(line: &str) -> Option<&str> {
    let key = line.split_once(':')?.0.trim_end().trim_matches(['"', '\'']);
    let is_word = key.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c));
    (is_word && key.starts_with(|c: char| c.is_alphanumeric() || c == '_')).then_some(key)
}

pub(crate) fn field_lines(text: &str, key: &str) -> Option<Range<usize>> {
    fields(text, &layout(text)?).into_iter().find(|field| field.key == key).map(|field| field.lines)
}

pub(crate) fn line_number(text: &str, offset: usize) -> usize {
    text[..offset].matches('\n').count() + 1
}

/// The line of a key, or of the opening fence when the key is absent.
pub(crate) fn line_of(text: &str, key: &str) -> usize {
    field_lines(text, key).map_or(1, |lines| line_number(text, lines.start))
}
