use std::path::{Path, PathBuf};

use clap::Args;
use skillhelm_engine::{
    Form,
    files::{
        browse, create,
        edit::{self, Draft, FileRef, WriteFile},
        labels::{self, SetLabel},
    },
};
use skillhelm_message::{Class, Result, text};

use crate::{
    arguments::{OneSkill, Place, SomeSkills, here, some_skill},
    show,
    terminal::{Terminal, wrong_usage},
};

#[derive(Args)]
struct Fields {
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
    fn over(&self, form: Form) -> Form {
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
pub struct New {
    /// Lowercase letters, digits and hyphens | 只能包含小写字母、数字和连字符
    name: String,
    /// What it does; the model chooses by this | 它的用途；模型依据描述来选择技能
    #[arg(long, value_name = "TEXT")]
    description: String,
    #[command(flatten)]
    fields: Fields,
    /// Start it on only in these modes | 只在这些模式中开启
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    modes: Option<Vec<String>>,
    #[command(flatten)]
    place: Place,
}

impl New {
    pub fn run(self, terminal: &Terminal) -> Result<()> {
        let form = self.fields.over(Form { name: self.name, description: self.description, ..Form::default() });
        let request = || create::Create {
            form: form.clone(),
            destination: self.place.destination(),
            modes: self.modes.clone(),
            replace: false,
            context: here(),
        };
        terminal.change(|call| create::create(call, request()), |created| terminal.line(&created.id)).map(drop)
    }
}

#[derive(Args)]
pub struct Copy {
    #[command(flatten)]
    skill: OneSkill,
}

impl Copy {
    pub fn run(self, terminal: &Terminal) -> Result<()> {
        terminal.change(|call| create::copy(call, self.skill.reference()), |_| ()).map(drop)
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
            Ok(browse::FileText { text: None, .. }) if self.from.is_none() => {
                return Err(Class::Invalid.error(
                    "not-text",
                    text!(
                        "That file is binary, not UTF-8, or over 2 MB.",
                        "该文件是二进制文件、不是 UTF-8，或超过 2 MB。"
                    ),
                ));
            }
            read => read.map(|read| (read.text.unwrap_or_default(), read.hash))?,
        };
        let mut draft = None;
        let text = match &self.from {
            Some(path) if path == Path::new("-") => std::io::read_to_string(std::io::stdin())?,
            Some(path) => fs_err::read_to_string(path)?,
            None if self.rename.is_none() && self.description.is_none() && self.fields.is_empty() => {
                fs_err::read_to_string(draft.insert(in_editor(terminal, &self.file, &old)?))?
            }
            None => {
                let form = self.fields.over(Form::of(&old)?);
                let form = Form {
                    name: self.rename.clone().unwrap_or(form.name),
                    description: self.description.clone().unwrap_or(form.description),
                    ..form
                };
                let checked =
                    edit::check(&terminal.call(), Draft { text: Some(old.clone()), form: Some(form), place: None })?;
                checked.form_fault.map_or(Ok(checked.text), Err)?
            }
        };
        let request = || WriteFile {
            skill: self.skill.reference(),
            file: self.file.clone(),
            text: text.clone(),
            base: base.clone(),
        };
        let difference = edit::reconcile(
            &terminal.call(),
            edit::Reconcile { base: old.clone(), mine: text.clone(), theirs: old.clone() },
        )?;
        let written =
            terminal.change(|call| edit::write(call, request()), |_| show::hunks(terminal, &difference.hunks));
        if let Some(path) = draft.filter(|_| written.is_err()).and_then(|draft| draft.keep().ok()) {
            terminal.remark(&text!("Your text is kept in {}.", "你的内容已保存在 {}。", path.display()));
        }
        written.map(drop)
    }
}

/// Lets the user edit a copy, so that the skill itself changes only by an operation.
pub fn in_editor(terminal: &Terminal, file: &str, text: &str) -> Result<tempfile::TempPath> {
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

#[derive(Args)]
#[command(group = some_skill(), group = clap::ArgGroup::new("change").args(["add", "remove", "display_name"]).multiple(true).required(true))]
pub struct Tag {
    #[command(flatten)]
    skills: SomeSkills,
    /// Tags to add | 要添加的标签
    #[arg(long, value_name = "TAG", value_delimiter = ',')]
    add: Vec<String>,
    /// Tags to remove | 要移除的标签
    #[arg(long, value_name = "TAG", value_delimiter = ',')]
    remove: Vec<String>,
    /// The name to show; empty to remove it | 显示名称；留空表示移除
    #[arg(long, value_name = "TEXT")]
    display_name: Option<String>,
}

impl Tag {
    pub fn run(self, terminal: &Terminal) -> Result<()> {
        let request = SetLabel {
            skills: self.skills.targets(),
            display_name: self.display_name,
            add_tags: self.add,
            remove_tags: self.remove,
        };
        terminal.report(labels::set(&terminal.call(), request)?)
    }
}
