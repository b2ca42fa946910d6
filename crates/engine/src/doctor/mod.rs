//! What DSH skips and why, what it loads that still hurts, and the repairs that are mechanical.

mod examine;
mod treatment;
mod warnings;

use std::path::PathBuf;

pub(crate) use examine::{DISABLED_FILE, problems};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use skillhelm_format::Problem;
use skillhelm_message::{Result, Text, text};
use ts_rs::TS;
pub(crate) use warnings::advice;

use crate::{
    Call, Context, Outcome,
    files::{changes::FileDiff, labels, versions},
};

#[derive(Clone, Debug, Serialize, TS)]
#[ts(rename = "ProblemReport")]
pub struct Report {
    pub path: PathBuf,
    #[serde(flatten)]
    pub problem: Problem,
    pub fixable: bool,
    /// It keeps DSH from listing any skill.
    pub blocking: bool,
    /// The entry that it concerns, if that can be opened in the editor or removed.
    pub skill: Option<String>,
}

impl Report {
    pub(crate) fn describe(&self) -> Text {
        text!("{}: <>", "{}：<>", self.path.display()).with(&self.problem.message)
    }

    fn new(path: PathBuf, problem: Problem) -> Self {
        Self { path, problem, fixable: false, blocking: false, skill: None }
    }
}

#[derive(Debug, Serialize, TS)]
pub struct Diagnosis {
    pub problems: Vec<Report>,
    pub warnings: Vec<Report>,
}

#[derive(Debug, Default, Deserialize, TS)]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
pub struct Diagnose {
    #[ts(as = "Option<_>", optional)]
    pub context: Context,
    /// Warnings take a reading of every skill, which problems do not.
    #[ts(as = "Option<_>", optional)]
    pub skip_warnings: bool,
}

pub fn diagnose(call: &Call<'_>, Diagnose { context, skip_warnings }: Diagnose) -> Result<Diagnosis> {
    let state = call.store.verify().err().map(|error| Report {
        fixable: error.code == "state-damaged" && call.store.has_good_copy(),
        ..Report::new(call.store.database_file(), Problem::new(error.code, error.message))
    });
    let library = call.fresh_library(&call.situation(&Context { session: None, ..context })?);
    let mut warnings: Vec<Report> = library
        .skills
        .par_iter()
        .filter(|skill| !skip_warnings && !skill.is_read_only())
        .flat_map_iter(warnings::of)
        .collect();
    warnings.sort_by_key(|report| report.problem.code == "specification");
    let rescued = text!(
        "Files that were changed or in the way after a crash were kept here. Take what you need, then delete the folder.",
        "崩溃后被改动或无法放回的文件保存在此处。取回所需内容后即可删除该文件夹。"
    );
    warnings.splice(
        0..0,
        call.store.rescued().into_iter().map(|path| Report::new(path, Problem::new("rescued", rescued.clone()))),
    );
    Ok(Diagnosis {
        problems: state.into_iter().chain(problems(&library).into_iter().map(|found| found.report)).collect(),
        warnings,
    })
}

#[derive(Debug, Default, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
#[ts(optional_fields)]
pub struct Fix {
    /// The problems' paths; absent for all that can be fixed.
    pub paths: Option<Vec<PathBuf>>,
    #[ts(as = "Option<_>")]
    pub context: Context,
}

#[derive(Debug, Serialize, TS)]
pub struct Repair {
    pub path: PathBuf,
    pub action: Text,
    pub diff: Option<FileDiff>,
}

#[derive(Debug, Serialize, TS)]
pub struct Repaired {
    #[serde(flatten)]
    pub outcome: Outcome,
    pub repairs: Vec<Repair>,
}

/// Repairs in one operation. A dry run gives the diffs to review.
pub fn fix(call: &Call<'_>, Fix { paths, context }: Fix) -> Result<Repaired> {
    call.refuse_model_shell(None)?;
    if let Err(damage) = call.store.verify() {
        return restore_state(call, damage);
    }
    let mut plan = call.store.plan()?;
    let library = call.fresh_library(&call.situation(&context)?);
    let (mut repairs, mut records) = (Vec::new(), Vec::new());
    for found in problems(&library) {
        let Some(treatment) =
            found.treatment.filter(|_| paths.as_ref().is_none_or(|paths| paths.contains(&found.report.path)))
        else {
            continue;
        };
        let kept = match &found.located {
            Some(skill) if treatment.only_rewrites() => {
                versions::keep_before(call, &plan, skill, text!("Before a repair", "修复之前"))?
            }
            _ => versions::Kept::default(),
        };
        treatment.plan(&mut plan)?;
        repairs.push(Repair { path: found.report.path, action: treatment.describe(), diff: treatment.diff() });
        records.push((treatment, kept));
    }
    let summary = text!("Repaired <>", "已修复 <>").with(&Text::count(repairs.len(), "problem", "个问题"));
    let outcome = call.commit_files(plan, "repair", summary, |writer| {
        records.iter().try_for_each(|(treatment, kept)| {
            let id = treatment.entry.to_string_lossy();
            let original = treatment.original_name();
            labels::change(writer, &id, |label| label.display_name = label.display_name.take().or(original))?;
            kept.record(writer, &id)
        })
    })?;
    Ok(Repaired { outcome, repairs })
}

fn restore_state(call: &Call<'_>, damage: skillhelm_message::Error) -> Result<Repaired> {
    if damage.code != "state-damaged" || !call.store.has_good_copy() {
        return Err(damage.hint(text!(
            "There is no good copy to restore. Move the file away to start with no settings; skills are not affected.",
            "没有可恢复的完好副本。将该文件移走即可从空白设置重新开始，技能不受影响。"
        )));
    }
    let action = text!(
        "Set the damaged state file aside and restore the last good copy",
        "另存损坏的状态文件，并恢复最近一份完好的副本"
    );
    let aside = (!call.dry_run).then(|| call.store.restore_good_copy()).transpose()?;
    let notes = aside
        .iter()
        .map(|path| text!("The damaged file is now {}.", "损坏的文件已另存为 {}。", path.display()))
        .collect();
    Ok(Repaired {
        outcome: Outcome {
            changed: true,
            summary: text!("Restored the last good copy of the state", "已恢复最近一份完好的状态副本"),
            notes,
            ..Outcome::default()
        },
        repairs: vec![Repair { path: call.store.database_file(), action, diff: None }],
    })
}
