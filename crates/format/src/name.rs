use std::fmt;

use skillhelm_message::{Class, Result, text};

/// A name that both DSH and the Agent Skills specification accept.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SkillName(String);

impl SkillName {
    pub const MAX_LENGTH: usize = 64;

    pub fn new(name: &str) -> Result<Self> {
        if Self::dsh_accepts(name) && name.len() <= Self::MAX_LENGTH {
            return Ok(Self(name.to_owned()));
        }
        let error = Class::Invalid.error(
            "invalid-name",
            text!(
                "{name:?} is not a skill name: use up to 64 lowercase letters, digits and single hyphens.",
                "{name:?} 不是有效的技能名称：只能使用小写字母、数字和单个连字符，最多 64 个字符。"
            ),
        );
        Err(match Self::suggest(name) {
            Some(better) => error.hint(text!("Try {better}.", "可以试试 {better}。")),
            None => error,
        })
    }

    /// DSH has no limit on length.
    pub fn dsh_accepts(name: &str) -> bool {
        name.split('-').all(|word| !word.is_empty() && word.bytes().all(|b| matches!(b, b'a'..=b'z' | b'0'..=b'9')))
    }

    /// The nearest valid name. Chinese becomes pinyin, so that two Chinese names stay distinct.
    pub fn suggest(text: &str) -> Option<Self> {
        let ascii = deunicode::deunicode_with_tofu(text, " ").to_ascii_lowercase();
        let words: Vec<_> = ascii.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
        (!words.is_empty()).then(|| Self(cut(&words.join("-"), Self::MAX_LENGTH).to_owned()))
    }

    /// This name, or else the first of `name-2`, `name-3`… that is not taken.
    #[must_use]
    pub fn first_free(self, taken: impl Fn(&str) -> bool) -> Self {
        let mut candidate = self.0.clone();
        for number in 2.. {
            if !taken(&candidate) {
                break;
            }
            let suffix = format!("-{number}");
            candidate = format!("{}{suffix}", cut(&self.0, Self::MAX_LENGTH - suffix.len()));
        }
        Self(candidate)
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

fn cut(ascii: &str, length: usize) -> &str {
    ascii[..ascii.len().min(length)].trim_end_matches('-')
}

impl fmt::Display for SkillName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
