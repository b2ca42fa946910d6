//! One file under review, and what the checks share.

use std::{ops::Range, sync::LazyLock};

use memchr::{memchr, memchr_iter, memrchr};
use regex::bytes::{Regex, RegexBuilder};
use skillhelm_message::Text;

use crate::{Finding, MOST_OF_A_KIND, Severity};

const SCRIPT_EXTENSIONS: [&str; 20] = [
    "sh",
    "bash",
    "zsh",
    "fish",
    "py",
    "js",
    "mjs",
    "cjs",
    "ts",
    "rb",
    "pl",
    "php",
    "lua",
    "r",
    "ps1",
    "psm1",
    "bat",
    "cmd",
    "vbs",
    "applescript",
];

/// How far a statement reaches from a trigger. It keeps a file of one enormous line linear.
const REACH: usize = 600;

pub(crate) type Pattern = LazyLock<Regex>;

/// A pattern that is compiled when first needed. It ignores the case of ASCII letters unless it says `(?-i)`.
macro_rules! pattern {
    ($($part:expr),+ $(,)?) => {
        std::sync::LazyLock::new(|| $crate::file::compile(concat!($($part),+)))
    };
}
pub(crate) use pattern;

pub(crate) fn compile(source: &str) -> Regex {
    RegexBuilder::new(source).unicode(false).case_insensitive(true).build().expect("the tests compile every pattern")
}

pub(crate) struct File<'a> {
    pub path: &'a str,
    pub bytes: &'a [u8],
    pub is_script: bool,
    pub is_binary: bool,
    pub findings: Vec<Finding>,
}

impl<'a> File<'a> {
    pub fn new(path: &'a str, bytes: &'a [u8], executable: bool) -> Self {
        let extension =
            path.rsplit('/').next().and_then(|name| name.rsplit_once('.')).map(|(_, end)| end.to_ascii_lowercase());
        let is_binary = memchr(0, &bytes[..bytes.len().min(8192)]).is_some();
        let is_script = match extension {
            Some(extension) => SCRIPT_EXTENSIONS.contains(&extension.as_str()),
            None => executable && !is_binary,
        };
        Self { path, bytes, is_script: is_script || bytes.starts_with(b"#!"), is_binary, findings: Vec::new() }
    }

    /// Whether the agent will act on this file as it stands, rather than perhaps consult it.
    pub fn is_acted_on(&self) -> bool {
        self.is_script || self.path == "SKILL.md"
    }

    /// Each statement that holds a match of `trigger`: its line, and the lines that a backslash or pipe joins to it.
    pub fn statements(&self, trigger: &'a Regex) -> impl Iterator<Item = Range<usize>> + use<'a> {
        let (bytes, mut from) = (self.bytes, 0);
        std::iter::from_fn(move || {
            let found = trigger.find_at(bytes, from)?;
            let (floor, ceiling) = (found.start().saturating_sub(REACH), bytes.len().min(found.end() + REACH));
            let is_joined = |newline: usize| matches!(bytes[floor..newline].trim_ascii_end().last(), Some(b'\\'));
            let mut start = found.start();
            loop {
                start = memrchr(b'\n', &bytes[floor..start]).map_or(floor, |at| floor + at + 1);
                if start == floor || !is_joined(start - 1) {
                    break;
                }
                start -= 1;
            }
            let mut ends = memchr_iter(b'\n', &bytes[found.end()..ceiling]).map(|at| found.end() + at);
            let end = ends.find(|end| !is_joined(*end));
            from = end.unwrap_or(if ceiling == bytes.len() { ceiling } else { found.end() + REACH / 2 });
            Some(start..end.unwrap_or(ceiling))
        })
    }

    /// Whether a statement is shown as something to avoid or detect, or is only a comment.
    pub fn is_only_quoted(&self, statement: &Range<usize>) -> bool {
        static WARNING: Pattern = pattern!(
            r"\b(never|avoid|don'?t (run|do|use|pipe|copy)|do not (run|do|use|pipe|copy)|must not|bad|wrong|unsafe|insecure|dangerous|",
            r"anti-?patterns?|red flags?|malicious|attack\w*|injections?|jailbreak\w*|vulnerab\w+|suspicious|forbidden|",
            r"block(ed|list)?|deny|denied|reject\w*|detect\w*|flag)\b|❌|🚫|切勿|严禁|禁止|不要(运行|执行|使用)|错误示|反例|危险|恶意",
        );
        if self.is_script {
            let line = self.bytes[statement.clone()].trim_ascii_start();
            return line.starts_with(b"#") || line.starts_with(b"//");
        }
        let floor = statement.start.saturating_sub(REACH);
        let lines_before = memchr::memrchr_iter(b'\n', &self.bytes[floor..statement.start]).nth(5);
        WARNING.is_match(&self.bytes[lines_before.map_or(floor, |at| floor + at)..statement.end])
    }

    /// `High` where the agent would do it, and `Warn` where it is a quotation or background reading.
    pub fn gravity(&self, statement: &Range<usize>) -> Severity {
        if self.is_only_quoted(statement) { Severity::Warn } else { Severity::High }
    }

    pub fn report(&mut self, severity: Severity, code: &'static str, at: Range<usize>, message: Text) {
        if self.findings.iter().filter(|other| (other.code, other.severity) == (code, severity)).count()
            < MOST_OF_A_KIND
        {
            let words = String::from_utf8_lossy(self.bytes[at.clone()].trim_ascii());
            let visible = |c: char| {
                if c == '\t' || c == '\n' || c == '\r' {
                    " ".to_owned()
                } else if is_invisible(c) {
                    format!("<U+{:04X}>", c as u32)
                } else {
                    c.to_string()
                }
            };
            let excerpt = words.chars().take(240).map(visible).collect();
            let line = memchr_iter(b'\n', &self.bytes[..at.start]).count() + 1;
            self.findings.push(Finding { severity, code, path: self.path.to_owned(), line, message, excerpt });
        }
    }
}

fn is_invisible(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}' | '\u{e0000}'..='\u{e01ef}')
}
