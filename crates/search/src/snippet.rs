//! The line of a text that shows best why it matched.

use aho_corasick::AhoCorasick;

/// In characters.
const LENGTH: usize = 160;
const LEAD: usize = 36;
/// A term is looked for as it was typed, and as its stem.
const FORMS: usize = 2;

pub struct Snippets(AhoCorasick);

impl Snippets {
    /// Takes at most 64 terms, in lower case.
    pub(crate) fn new<'a>(terms: impl Iterator<Item = [&'a str; FORMS]>) -> Self {
        Self(AhoCorasick::new(terms.flatten()).expect("a query is short"))
    }

    /// The part of `body` around the first line that has the most of the terms.
    pub fn of(&self, body: &str) -> Option<String> {
        let mut best = (0, None);
        for line in body.lines() {
            let lower = line.to_lowercase();
            let matches = || self.0.find_overlapping_iter(&lower);
            let terms = matches().fold(0u64, |terms, found| terms | 1 << (found.pattern().as_usize() / FORMS));
            if terms.count_ones() > best.0 {
                let start = matches().map(|found| found.start()).min()?;
                best = (terms.count_ones(), Some((line, lower[..start].chars().count())));
            }
            if best.0 as usize * FORMS == self.0.patterns_len() {
                break;
            }
        }
        best.1.map(|(line, column)| excerpt(line, column))
    }
}

/// A line from shortly before `column`, starting at a word and without Markdown's list and heading marks.
fn excerpt(line: &str, column: usize) -> String {
    let start = column.saturating_sub(LEAD);
    let shown: String = line.chars().skip(start).take(LENGTH).collect();
    let partial_word = shown.chars().take(column - start).position(char::is_whitespace).filter(|_| start > 0);
    let shown: String = shown.chars().skip(partial_word.unwrap_or(0)).collect();
    let shown = shown.trim_start_matches(|c: char| c.is_whitespace() || "-*#>|".contains(c)).replace("**", "");
    format!("{}{}", if start > 0 { "…" } else { "" }, shown.trim_end())
}
