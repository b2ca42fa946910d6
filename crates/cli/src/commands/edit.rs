use std::path::{Path, PathBuf};

use clap::Args;
use skillhelm_engine::{
    Form,
    files::{
        browse,
        draft::{self, Draft},
        edit::{self, FileRef, WriteFile},
    },
};
use skillhelm_message::Result;

use crate::{arguments::OneSkill, editor, show, terminal::Terminal};

#[derive(Args)]
pub struct Fields {
    /// When the model should use it | 模型应在何时使用它
    #[arg(long, value_name = "TEXT")]
    when_to_use: Option<String>,
    /// The instructions, in Markdown | 技能的指令，使用 Markdown
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    instructions: Option<String>,
    /// Whether the model may use it | 模型是否可以使用
    #[arg(long, value_name = "BOOL")]
    model_invocable: Option<bool>,
    /// Whether it is in the / menu | 是否出现在 / 菜单中
    #[arg(long, value_name = "BOOL")]
    user_invocable: Option<bool>,
}

impl Fields {
    pub fn over(&self, form: Form) -> Form {
        Form {
            when_to_use: self.when_to_use.clone().unwrap_or(form.when_to_use),
            instructions: self.instructions.clone().unwrap_or(form.instructions),
            model_invocable: self.model_invocable.unwrap_or(form.model_invocable),
            user_invocable: self.user_invocable.unwrap_or(form.user_invocable),
            ..form
        }
    }

    fn is_empty(&self) -> bool {
        self.when_to_use.is_none()
            && self.instructions.is_none()
            && self.model_invocable.is_none()
            && self.user_invocable.is_none()
    }
}

#[derive(Args)]
pub struct Edit {
    #[command(flatten)]
    skill: OneSkill,
    /// The file to edit or add | 要编辑或添加的文件
    #[arg(long, default_value = "SKILL.md")]
    file: String,
    /// Take the new text from this file, or - for stdin, instead of opening $EDITOR | 从该文件（- 表示标准输入）读取新内容，而不打开 $EDITOR
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// Delete the file | 删除该文件
    #[arg(long, requires = "file", conflicts_with = "from")]
    delete: bool,
    /// A new name; its rules go with it | 新名称；规则会随之迁移
    #[arg(long, value_name = "NAME")]
    rename: Option<String>,
    /// A new description | 新的描述
    #[arg(long, value_name = "TEXT")]
    description: Option<String>,
    #[command(flatten)]
    fields: Fields,
}

impl Edit {
    pub fn run(self, terminal: &Terminal) -> Result<()> {
        let file = || FileRef { skill: self.skill.reference(), file: self.file.clone() };
        if self.delete {
            return terminal.change(|call| edit::delete(call, file()), |_| ()).map(drop);
        }
        let (old, base) = match browse::read(&terminal.call(), file()) {
            Err(error) if error.code == "unknown-file" => (String::new(), None),
            Ok(read) if self.from.is_none() => (read.required_text()?.to_owned(), read.hash),
            read => read.map(|read| (read.text.unwrap_or_default(), read.hash))?,
        };
        let mut draft = None;
        let text = match &self.from {
            Some(path) if path == Path::new("-") => std::io::read_to_string(std::io::stdin())?,
            Some(path) => fs_err::read_to_string(path)?,
            None if self.rename.is_none() && self.description.is_none() && self.fields.is_empty() => {
                fs_err::read_to_string(draft.insert(editor::open(terminal, &self.file, &old)?))?
            }
            None => {
                let form = self.fields.over(Form::of(&old)?);
                let form = Form {
                    name: self.rename.clone().unwrap_or(form.name),
                    description: self.description.clone().unwrap_or(form.description),
                    ..form
                };
                let checked =
                    draft::check(&terminal.call(), Draft { text: Some(old.clone()), form: Some(form), place: None })?;
                checked.form_fault.map_or(Ok(checked.text), Err)?
            }
        };
        let request = || WriteFile {
            skill: self.skill.reference(),
            file: self.file.clone(),
            text: text.clone(),
            base: base.clone(),
        };
        let difference = draft::reconcile(
            &terminal.call(),
            draft::Reconcile { base: old.clone(), mine: text.clone(), theirs: old.clone() },
        )?;
        let written =
            terminal.change(|call| edit::write(call, request()), |_| show::hunks(terminal, &difference.hunks));
        if let Some(draft) = draft.filter(|_| written.is_err()) {
            editor::keep(terminal, draft);
        }
        written.map(drop)
    }
}
