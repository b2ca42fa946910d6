//! What a repair does to files.

use std::path::PathBuf;

use skillhelm_format::{Repair, SKILL_FILE};
use skillhelm_message::{Result, Text, text};
use skillhelm_state::Plan;

use crate::files::changes::FileDiff;

pub(super) enum Step {
    Stay,
    Unlink(PathBuf),
    /// Each `(from, to)`, all into the entry.
    Gather(Vec<(PathBuf, PathBuf)>),
    /// The entry becomes a link to this folder.
    Link(PathBuf),
}

pub(super) struct Treatment {
    /// The entry that DSH loads afterwards.
    pub entry: PathBuf,
    pub step: Step,
    /// The skill file, its bytes, and its repair.
    pub rewrite: Option<(PathBuf, Vec<u8>, Repair)>,
}

impl Treatment {
    pub fn only_rewrites(&self) -> bool {
        matches!(self.step, Step::Stay)
    }

    pub fn original_name(&self) -> Option<String> {
        self.rewrite.as_ref()?.2.original_name.clone()
    }

    pub fn describe(&self) -> Text {
        let entry = self.entry.display();
        match &self.step {
            Step::Stay => text!("Save the file like this, in UTF-8", "按如下内容保存文件（UTF-8 编码）"),
            Step::Unlink(_) => text!("Remove the link", "移除该链接"),
            Step::Gather(_) => text!("Move it to {entry}/{SKILL_FILE}", "移动为 {entry}/{SKILL_FILE}"),
            Step::Link(_) => text!("Link it into the root as {entry}", "在技能目录中建立链接 {entry}"),
        }
    }

    pub fn diff(&self) -> Option<FileDiff> {
        let (_, bytes, repair) = self.rewrite.as_ref()?;
        let hunks = skillhelm_format::diff(&skillhelm_format::decode(bytes).0, &repair.text);
        Some(FileDiff { path: SKILL_FILE.to_owned(), action: "replace", hunks })
    }

    pub fn plan(&self, plan: &mut Plan<'_>) -> Result<()> {
        let mut destination = self.rewrite.as_ref().map(|(file, ..)| file);
        match &self.step {
            Step::Stay => {}
            Step::Unlink(link) => plan.displace(link),
            Step::Link(folder) => plan.link(&self.entry, &skillhelm_fs::link_text(&self.entry, folder))?,
            Step::Gather(moves) => {
                for (from, to) in moves {
                    if destination == Some(from) {
                        plan.displace(from);
                        destination = Some(to);
                    } else {
                        plan.relocate(from, to);
                    }
                    from.parent().inspect(|folder| plan.prune(folder));
                }
            }
        }
        destination
            .zip(self.rewrite.as_ref())
            .map_or(Ok(()), |(file, (_, _, repair))| plan.write(file, repair.text.as_bytes(), None))
    }
}
