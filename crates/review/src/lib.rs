//! What a skill contains, by file and line. It is offline and deterministic, and it never concludes "safe".

mod checks;
mod file;

use serde::Serialize;
use skillhelm_message::Text;
use ts_rs::TS;

use crate::file::File;

/// A file gives no more findings of one kind and severity than this; nobody reads further.
const MOST_OF_A_KIND: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Info,
    Warn,
    High,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct Finding {
    pub severity: Severity,
    pub code: &'static str,
    /// Inside the skill.
    pub path: String,
    pub line: usize,
    pub message: Text,
    /// The words in question, with anything invisible spelled out.
    pub excerpt: String,
}

impl Finding {
    /// It needs a confirmation of its own.
    pub fn is_high(&self) -> bool {
        self.severity == Severity::High
    }

    /// The same thing said of the same words, wherever in the file they have moved.
    pub fn is_like(&self, other: &Self) -> bool {
        (self.severity, self.code, &self.path, &self.excerpt)
            == (other.severity, other.code, &other.path, &other.excerpt)
    }
}

pub fn is_script(path: &str, bytes: &[u8], executable: bool) -> bool {
    File::new(path, bytes, executable).is_script
}

/// The findings in one file of a skill, in line order.
pub fn review(path: &str, bytes: &[u8], executable: bool) -> Vec<Finding> {
    let mut file = File::new(path, bytes, executable);
    checks::run(&mut file);
    file.findings.sort_by_key(|finding| finding.line);
    file.findings
}
