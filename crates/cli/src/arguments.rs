//! Arguments that several commands share.

use clap::Args;
use skillhelm_engine::{
    Context,
    files::placement::Destination,
    library::{SkillRef, filter::Filter, targets::Targets},
};
use skillhelm_policy::Scope;

#[derive(Args, Clone, Copy)]
pub struct Flags {
    /// Print JSON | 以 JSON 输出
    #[arg(long, global = true, display_order = 100)]
    pub json: bool,
    /// Do not ask; needed without a terminal | 不再询问；没有终端时必须提供
    #[arg(short, long, global = true, display_order = 101)]
    pub yes: bool,
    /// Show what would change, and change nothing | 只显示将做的更改，不实际执行
    #[arg(long, global = true, display_order = 102)]
    pub dry_run: bool,
}

/// An argument whose values are the names that the JSON uses.
pub fn named<T: serde::de::DeserializeOwned + Clone + Send + Sync + 'static>(
    names: &[&'static str],
) -> impl clap::builder::TypedValueParser<Value = T> {
    use clap::builder::TypedValueParser;
    clap::builder::PossibleValuesParser::new(names).try_map(|name| serde_json::from_value(name.into()))
}

/// Skills are looked for from the current folder, as DSH would if it started here.
pub fn here() -> Context {
    Context { folder: Some(".".to_owned()), ..Context::default() }
}

#[derive(Args)]
pub struct Scopes {
    /// A mode's id, such as standard | 模式的 ID，例如 standard
    #[arg(long, value_name = "ID")]
    mode: Option<String>,
    /// A workspace folder | 工作区文件夹
    #[arg(long, value_name = "DIR")]
    workspace: Option<String>,
    /// A conversation's id | 对话的 ID
    #[arg(long, value_name = "ID")]
    session: Option<String>,
}

/// A change goes to one scope, so the commands that write allow only one of the three.
pub fn one_scope() -> clap::ArgGroup {
    clap::ArgGroup::new("scope").args(["mode", "workspace", "session"])
}

impl Scopes {
    pub fn context(&self) -> Context {
        let folder = here().folder.filter(|_| self.workspace.is_none() && self.session.is_none());
        Context { mode: self.mode.clone(), workspace: self.workspace.clone(), session: self.session.clone(), folder }
    }

    pub fn scope(&self) -> Scope {
        let narrow = self.session.clone().map(Scope::Session).or(self.workspace.clone().map(Scope::Workspace));
        narrow.or(self.mode.clone().map(Scope::Mode)).unwrap_or_default()
    }
}

#[derive(Args)]
pub struct OneSkill {
    /// The skill's name | 技能名称
    #[arg(required_unless_present = "path")]
    name: Option<String>,
    /// Its folder or file, when several roots hold the name | 技能的文件夹或文件；多个目录中有同名技能时使用
    #[arg(long)]
    path: Option<String>,
}

impl OneSkill {
    pub fn reference(&self) -> SkillRef {
        SkillRef { name: self.name.clone(), path: self.path.clone(), context: context_for(self.path.iter()) }
    }
}

/// A path into another project brings that project's roots into view.
fn context_for<'a>(mut paths: impl Iterator<Item = &'a String>) -> Context {
    let project = |path: &String| {
        let mut folders = std::path::Path::new(path).ancestors();
        let root = folders.find(|folder| folder.ends_with(".agents/skills") || folder.ends_with(".dsh/skills"))?;
        Some(root.ancestors().nth(2)?.join(".").to_string_lossy().into_owned())
    };
    Context { folder: paths.find_map(project).or(here().folder), ..Context::default() }
}

#[derive(Args)]
pub struct SomeSkills {
    /// Skills by name | 技能名称
    #[arg(value_name = "NAME")]
    pub names: Vec<String>,
    /// A skill's folder or file, when several roots hold its name | 技能的文件夹或文件；多个目录中有同名技能时使用
    #[arg(long = "path", value_name = "PATH")]
    pub paths: Vec<String>,
    /// Every skill | 全部技能
    #[arg(long, conflicts_with_all = ["names", "paths"])]
    pub all: bool,
}

/// For commands that must not take silence to mean every skill.
pub fn some_skill() -> clap::ArgGroup {
    clap::ArgGroup::new("skills").args(["names", "paths", "all"]).multiple(true).required(true)
}

impl SomeSkills {
    pub fn targets(&self) -> Targets {
        Targets {
            names: self.names.clone(),
            paths: self.paths.clone(),
            matching: self.all.then(Filter::default),
            context: context_for(self.paths.iter()),
        }
    }
}

#[derive(Args)]
pub struct Place {
    /// Share it with every agent tool | 共享给所有智能体工具
    #[arg(long, conflicts_with = "project")]
    all_agents: bool,
    /// Put it in this project's .agents/skills | 放入当前项目的 .agents/skills
    #[arg(long)]
    project: bool,
}

impl Place {
    pub fn destination(&self) -> Destination {
        match (self.all_agents, self.project) {
            (true, _) => Destination::AllAgents,
            (_, true) => Destination::Project,
            _ => Destination::Dsh,
        }
    }
}
