//! The commands. Each turns its arguments into one request of the engine, and prints the answer.

mod add;
mod agents;
mod budget;
mod completions;
mod details;
mod doctor;
mod edit;
mod export;
mod history;
mod list;
mod migrate;
mod missing;
mod new;
mod pin;
mod review;
mod settings;
mod setup;
mod states;
mod store;
mod sync;
mod tag;
mod trash;
mod update;
mod usage;
mod versions;
mod why;

use clap::{Parser, Subcommand};
use skillhelm_message::Result;

use crate::{arguments::Flags, terminal::Terminal};

/// The skill manager for DeepSeek Harness | DeepSeek Harness 的技能管理器
#[derive(Parser)]
#[command(name = "skillhelm", version, max_term_width = 110)]
pub struct Cli {
    #[command(flatten)]
    pub flags: Flags,
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Install the plugin into DSH | 将插件安装到 DSH
    Setup(setup::Setup),
    /// List the skills that DSH loads | 列出 DSH 加载的技能
    List(list::List),
    /// Show one skill, or one of its files | 显示一个技能或其中的文件
    Show(details::Show),
    /// Search the installed skills | 搜索已安装的技能
    Search(list::Search),
    /// Set skills' state, everywhere or in one scope | 设置技能的状态，可以是全局或某个范围
    Set(states::Set),
    /// Make all skills available in a scope, or only some | 在某个范围内启用全部技能，或仅启用指定技能
    Select(states::Select),
    /// Explain a skill's state | 解释技能为何处于当前状态
    Why(why::Why),
    /// List or clear the rules whose skills are gone | 列出或清除技能已不存在的规则
    Missing(missing::Missing),
    /// Limit what the catalog costs; the rest goes on demand | 限制技能目录的开销，其余技能改为按需
    Budget(budget::Budget),
    /// Count how often each skill was loaded | 统计各技能的加载次数
    Usage(usage::Usage),
    /// Find what DSH skips, and repair it | 找出 DSH 跳过的文件并修复
    Doctor(doctor::Doctor),
    /// Create a skill | 创建技能
    New(new::New),
    /// Edit a skill or one of its files | 编辑技能或其中的文件
    Edit(edit::Edit),
    /// Copy a read-only skill to your own | 将只读技能复制为你自己的技能
    Copy(new::Copy),
    /// Set skills' tags or display name | 设置技能的标签或显示名称
    Tag(tag::Tag),
    /// Save a skill as a zip | 将技能导出为 zip
    Export(export::Export),
    /// Move skills to the trash | 将技能移入回收站
    Remove(trash::Remove),
    /// List, restore or erase what is in the trash | 查看、恢复或永久删除回收站中的内容
    Trash(trash::Trash),
    /// List, save, show, restore or delete a skill's versions | 查看、保存、恢复或删除技能的版本
    Versions(versions::Versions),
    /// List the operations | 列出操作记录
    Log(history::Log),
    /// Undo an operation | 撤销一个操作
    Undo(history::Undo),
    /// Install skills from a repository, a folder or an archive | 从仓库、文件夹或压缩包安装技能
    Add(add::Add),
    /// Search skills.sh | 搜索 skills.sh
    Store(store::Store),
    /// Check installed skills against their sources | 检查已安装技能的来源是否有更新
    Outdated(update::Outdated),
    /// Update skills, keeping your edits | 更新技能，并保留你的修改
    Update(update::Update),
    /// Keep skills from being updated | 固定技能，使其不被更新
    Pin(pin::Pin),
    /// Show what a skill or a source contains | 审查技能或来源包含的内容
    Review(review::Review),
    /// Make this project's skills match its lock | 使当前项目的技能与锁文件一致
    Sync(sync::Sync),
    /// List the other agent tools and what each can use | 列出其他智能体工具及其可用的技能
    Agents(agents::Agents),
    /// Share skills with all agent tools | 将技能共享给所有智能体工具
    Share(agents::Audience),
    /// Make skills DSH only | 将技能设为仅 DSH 使用
    Unshare(agents::Audience),
    /// Move in from other skill managers | 从其他技能管理器迁入
    Migrate,
    /// Show or change the settings | 查看或修改设置
    Settings(settings::Settings),
    /// Print a completion script | 输出命令补全脚本
    Completions(completions::Completions),
    #[command(hide = true)]
    Pack(setup::Pack),
    #[command(hide = true)]
    Engine,
}

impl Command {
    pub fn run(self, terminal: &Terminal) -> Result<()> {
        match self {
            Self::Setup(command) => command.run(terminal),
            Self::List(command) => command.run(terminal),
            Self::Show(command) => command.run(terminal),
            Self::Search(command) => command.run(terminal),
            Self::Set(command) => command.run(terminal),
            Self::Select(command) => command.run(terminal),
            Self::Why(command) => command.run(terminal),
            Self::Missing(command) => command.run(terminal),
            Self::Budget(command) => command.run(terminal),
            Self::Usage(command) => command.run(terminal),
            Self::Doctor(command) => command.run(terminal),
            Self::New(command) => command.run(terminal),
            Self::Edit(command) => command.run(terminal),
            Self::Copy(command) => command.run(terminal),
            Self::Tag(command) => command.run(terminal),
            Self::Export(command) => command.run(terminal),
            Self::Remove(command) => command.run(terminal),
            Self::Trash(command) => command.run(terminal),
            Self::Versions(command) => command.run(terminal),
            Self::Log(command) => command.run(terminal),
            Self::Undo(command) => command.run(terminal),
            Self::Add(command) => command.run(terminal),
            Self::Store(command) => command.run(terminal),
            Self::Outdated(command) => command.run(terminal),
            Self::Update(command) => command.run(terminal),
            Self::Pin(command) => command.run(terminal),
            Self::Review(command) => command.run(terminal),
            Self::Sync(command) => command.run(terminal),
            Self::Agents(command) => command.run(terminal),
            Self::Share(command) => command.run(terminal, true),
            Self::Unshare(command) => command.run(terminal, false),
            Self::Migrate => migrate::run(terminal),
            Self::Settings(command) => command.run(terminal),
            Self::Completions(command) => command.run(terminal),
            Self::Pack(command) => command.run(terminal),
            Self::Engine => Ok(()),
        }
    }
}
