//! The user's own editor.

use std::path::Path;

use skillhelm_message::{Class, Result, text};

use crate::terminal::{Terminal, wrong_usage};

/// Lets the user edit a copy, so that the skill itself changes only by an operation.
pub fn open(terminal: &Terminal, file: &str, text: &str) -> Result<tempfile::TempPath> {
    let environment = &terminal.engine.environment;
    let chosen = environment.variable("VISUAL").or(environment.variable("EDITOR"));
    let usual = terminal.is_interactive().then_some(if cfg!(windows) { "notepad" } else { "vi" });
    let words = chosen.or(usual).and_then(|editor| shell_words::split(editor).ok()).unwrap_or_default();
    let (program, arguments) = words.split_first().ok_or_else(|| {
        wrong_usage(text!(
            "Set EDITOR, or give --from or a field such as --description.",
            "请设置 EDITOR，或使用 --from、--description 等参数。"
        ))
    })?;
    let name = Path::new(file).file_name().unwrap_or_default().to_string_lossy();
    let draft = tempfile::Builder::new().suffix(&format!("-{name}")).tempfile()?.into_temp_path();
    fs_err::write(&draft, text)?;
    match std::process::Command::new(program).args(arguments).arg(&*draft).status() {
        Ok(status) if status.success() => Ok(draft),
        Ok(_) => Err(skillhelm_message::Error::cancelled()),
        Err(error) => {
            Err(Class::Failed
                .error("no-editor", text!("Cannot run {program}: {error}.", "无法运行 {program}：{error}。")))
        }
    }
}

/// For a draft that could not be saved.
pub fn keep(terminal: &Terminal, draft: tempfile::TempPath) {
    if let Ok(path) = draft.keep() {
        terminal.remark(&text!("Your text is kept in {}.", "你的内容已保存在 {}。", path.display()));
    }
}
