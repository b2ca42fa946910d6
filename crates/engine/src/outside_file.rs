//! Reading a file that people, git or other tools also write: a lock, or another manager's settings.

use std::path::Path;

use skillhelm_message::{Class, Error, Result, Text, text};

const LARGEST: u64 = 16 << 20;

pub fn unreadable(path: &Path, line: Option<usize>, cause: &Text) -> Error {
    let place = line.map_or_else(|| path.display().to_string(), |line| format!("{}:{line}", path.display()));
    Class::Conflict.error(
        "lock-unreadable",
        text!("{place}: <>. The file was left as it is.", "{place}：<>。文件保持原样。").with(cause),
    )
}

/// Its text, or `None` if there is no such file.
pub fn read_text(path: &Path) -> Result<Option<String>> {
    match path.metadata() {
        Err(error) if skillhelm_fs::is_absent(&error) => return Ok(None),
        Ok(found) if !found.is_file() || found.len() > LARGEST => {
            return Err(unreadable(path, None, &text!("not a file of at most 16 MB", "不是文件，或超过了 16 MB")));
        }
        _ => {}
    }
    let text = skillhelm_format::decode(&fs_err::read(path)?).0.into_owned();
    match text.lines().position(|line| ["<<<<<<<", "=======", ">>>>>>>"].iter().any(|marker| line.starts_with(marker)))
    {
        None => Ok(Some(text)),
        Some(index) => {
            let (path, line) = (path.display(), index + 1);
            let message =
                text!("{path} has a merge conflict marker at line {line}.", "{path} 的第 {line} 行有合并冲突标记。");
            Err(Class::Conflict
                .error("lock-conflict", message)
                .hint(text!("Resolve the conflict first.", "请先解决冲突。")))
        }
    }
}

/// Another tool's JSON file; `null` if there is none.
pub fn read_json(path: &Path) -> Result<serde_json::Value> {
    let parse = |text: String| {
        serde_json::from_str(&text).map_err(|error| unreadable(path, Some(error.line()), &Text::verbatim(error)))
    };
    read_text(path)?.map_or(Ok(serde_json::Value::Null), parse)
}
