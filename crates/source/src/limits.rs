//! Past these, a source or a skill is refused.

use skillhelm_message::{Class, Error, Result, Text, text};

pub const FILE_BYTES: u64 = 100 << 20;
pub const SKILL_FILES: usize = 10_000;
pub const SKILL_BYTES: u64 = 200 << 20;
pub const SOURCE_FILES: usize = 100_000;
pub const SOURCE_BYTES: u64 = 1 << 30;
pub const SEARCH_DEPTH: usize = 10;

pub(crate) fn exceeded(message: Text) -> Error {
    Class::TooLarge.error("limit", message)
}

pub fn check_file(name: &str, size: u64) -> Result<()> {
    let limit = FILE_BYTES >> 20;
    if size > FILE_BYTES {
        return Err(exceeded(text!(
            "{name} is over the limit of {limit} MB for one file.",
            "{name} 超过了单个文件 {limit} MB 的上限。"
        )));
    }
    Ok(())
}

pub fn check_skill_file(size: u64) -> Result<()> {
    let limit = skillhelm_format::MAX_SKILL_FILE_BYTES >> 20;
    if size > skillhelm_format::MAX_SKILL_FILE_BYTES {
        return Err(exceeded(text!(
            "SKILL.md is over its limit of {limit} MB.",
            "SKILL.md 超过了 {limit} MB 的上限。"
        )));
    }
    Ok(())
}

pub fn check_skill(files: usize, bytes: u64) -> Result<()> {
    let limit = SKILL_BYTES >> 20;
    if files > SKILL_FILES || bytes > SKILL_BYTES {
        return Err(exceeded(text!(
            "The skill is over the limit of {SKILL_FILES} files or {limit} MB.",
            "该技能超过了 {SKILL_FILES} 个文件或 {limit} MB 的上限。"
        )));
    }
    Ok(())
}

pub(crate) fn check_source(files: usize, bytes: u64) -> Result<()> {
    if files > SOURCE_FILES || bytes > SOURCE_BYTES {
        let message = text!(
            "The source is over the limit of {SOURCE_FILES} files or 1 GB unpacked.",
            "来源超过了 {SOURCE_FILES} 个文件或解压后 1 GB 的上限。"
        );
        return Err(exceeded(message).hint(text!("Name a folder inside it.", "请指定其中的某个文件夹。")));
    }
    Ok(())
}
