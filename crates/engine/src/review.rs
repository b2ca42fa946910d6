//! Reviewing installed skills and sources.

use rayon::prelude::*;
use serde::Serialize;
use skillhelm_message::Result;
use skillhelm_review::Finding;
use ts_rs::TS;

use crate::{Call, files::content::Blobs, library::targets::Targets};

#[derive(Clone, Debug, Serialize, TS)]
pub struct SkillFinding {
    pub skill: String,
    #[serde(flatten)]
    pub finding: Finding,
}

#[derive(Debug, Serialize, TS)]
pub struct Review {
    /// Each skill's gravest first.
    pub findings: Vec<SkillFinding>,
    pub skills: usize,
}

pub(crate) fn findings(blobs: &Blobs) -> Vec<Finding> {
    let files = blobs.iter().filter(|(_, blob)| !blob.link);
    let mut findings: Vec<Finding> =
        files.flat_map(|(path, blob)| skillhelm_review::review(path, &blob.bytes, blob.executable)).collect();
    findings.sort_by_key(|finding| std::cmp::Reverse(finding.severity));
    findings
}

pub(crate) fn of_skill(skill: &str, findings: Vec<Finding>) -> impl Iterator<Item = SkillFinding> + use<> {
    let skill = skill.to_owned();
    findings.into_iter().map(move |finding| SkillFinding { skill: skill.clone(), finding })
}

pub fn installed(call: &Call<'_>, targets: Targets) -> Result<Review> {
    let (_, skills) = targets.locate(call)?;
    let each: Vec<Vec<SkillFinding>> = skills
        .par_iter()
        .map(|skill| Ok(of_skill(skill.name(), findings(&skill.blobs()?)).collect()))
        .collect::<Result<_>>()?;
    Ok(Review { findings: each.concat(), skills: skills.len() })
}
