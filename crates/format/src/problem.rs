use serde::{Deserialize, Serialize};
use skillhelm_message::{Class, Error, Text, text};
use ts_rs::TS;

/// Something wrong with one skill, with the line of SKILL.md where it is.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Problem {
    pub code: String,
    pub line: Option<usize>,
    pub message: Text,
}

impl Problem {
    pub fn new(code: &str, message: Text) -> Self {
        Self { code: code.to_owned(), line: None, message }
    }

    #[must_use]
    pub fn at(self, line: usize) -> Self {
        Self { line: Some(line), ..self }
    }
}

impl From<Problem> for Error {
    fn from(problem: Problem) -> Self {
        let message = match problem.line {
            Some(line) => text!("DSH would not load this. Line {line}: <>", "DSH 无法加载此内容。第 {line} 行：<>"),
            None => text!("DSH would not load this. <>", "DSH 无法加载此内容。<>"),
        };
        Class::Invalid.error("not-loadable", message.with(&problem.message))
    }
}
