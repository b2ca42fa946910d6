//! What the engine says to people: every text in both languages, every error with a stable code.

use std::{cell::Cell, fmt, io};

use serde::{Deserialize, Serialize, Serializer, ser::SerializeStruct};
use ts_rs::TS;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Language {
    #[default]
    English,
    Chinese,
}

/// Both languages travel together, so that the reader chooses and a stored text outlives a change of language.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, TS)]
pub struct Text {
    pub en: String,
    pub zh: String,
}

thread_local! {
    static SERIALIZED_LANGUAGE: Cell<Option<Language>> = const { Cell::new(None) };
}

impl Language {
    /// While `serialize` runs, each [`Text`] is written as a plain string in this language.
    pub fn serialize_texts<T>(self, serialize: impl FnOnce() -> T) -> T {
        SERIALIZED_LANGUAGE.set(Some(self));
        let result = serialize();
        SERIALIZED_LANGUAGE.set(None);
        result
    }
}

impl Serialize for Text {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if let Some(language) = SERIALIZED_LANGUAGE.get() {
            return serializer.serialize_str(self.get(language));
        }
        let mut both = serializer.serialize_struct("Text", 2)?;
        both.serialize_field("en", &self.en)?;
        both.serialize_field("zh", &self.zh)?;
        both.end()
    }
}

/// Formats a [`Text`] from an English and a Chinese template with the same arguments.
#[macro_export]
macro_rules! text {
    ($en:literal, $zh:literal $(, $($arguments:tt)*)?) => {
        $crate::Text { en: format!($en $(, $($arguments)*)?), zh: format!($zh $(, $($arguments)*)?) }
    };
}

impl Text {
    pub fn get(&self, language: Language) -> &str {
        match language {
            Language::English => &self.en,
            Language::Chinese => &self.zh,
        }
    }

    /// Something that reads the same in both languages, such as a name or a path.
    pub fn verbatim(value: impl fmt::Display) -> Self {
        text!("{value}", "{value}")
    }

    /// Puts `inner` in place of `<>`, each language in its own.
    #[must_use]
    pub fn with(self, inner: &Text) -> Self {
        Self { en: self.en.replacen("<>", &inner.en, 1), zh: self.zh.replacen("<>", &inner.zh, 1) }
    }

    /// "1 skill", "2 skills".
    pub fn count(count: usize, noun: &str, zh: &str) -> Self {
        let plural = if count == 1 { "" } else { "s" };
        text!("{count} {noun}{plural}", "{count} {zh}")
    }

    /// A few skills by name, or many by number.
    pub fn skills<S: AsRef<str>>(names: &[S]) -> Self {
        match names.iter().take(4).map(AsRef::as_ref).collect::<Vec<_>>() {
            few if (1..=3).contains(&few.len()) => Self { en: few.join(", "), zh: few.join("、") },
            _ => Self::count(names.len(), "skill", "个技能"),
        }
    }
}

/// The class of an error, which decides its HTTP status.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Invalid = 400,
    Refused = 403,
    NotFound = 404,
    Conflict = 409,
    TooLarge = 413,
    Cancelled = 499,
    Failed = 500,
    Unreachable = 502,
    Unavailable = 503,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
#[ts(rename = "Failure")]
pub struct Error {
    pub status: u16,
    pub code: &'static str,
    pub message: Text,
    pub hint: Option<Box<Text>>,
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Class {
    pub fn error(self, code: &'static str, message: Text) -> Error {
        Error { status: self as u16, code, message, hint: None }
    }
}

impl Error {
    #[must_use]
    pub fn hint(self, hint: Text) -> Self {
        Self { hint: Some(Box::new(hint)), ..self }
    }

    pub fn cancelled() -> Self {
        Class::Cancelled.error("cancelled", text!("Cancelled. Nothing was changed.", "已取消，未做任何更改。"))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message.en)
    }
}

impl std::error::Error for Error {}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        match error.downcast::<Error>() {
            Ok(ours) => ours,
            Err(error) if error.kind() == io::ErrorKind::StorageFull => {
                Class::Failed.error("disk-full", text!("The disk is full: {error}", "磁盘已满：{error}"))
            }
            Err(error) => Class::Failed.error("io", text!("{error}", "文件操作失败：{error}")),
        }
    }
}

impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        Class::Failed.error("json", text!("Stored data is unreadable: {error}", "无法读取已保存的数据：{error}"))
    }
}

/// How a slow call reports on itself and learns that it should stop.
pub trait Monitor: Sync {
    fn progress(&self, _progress: Progress) {}

    fn check_cancelled(&self) -> Result<()> {
        Ok(())
    }
}

/// A monitor for calls that nobody is watching.
pub struct Unwatched;

impl Monitor for Unwatched {}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Progress {
    pub activity: Text,
    pub bytes: u64,
    pub total: Option<u64>,
}
