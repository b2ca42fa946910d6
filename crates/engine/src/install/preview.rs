//! Reading a source without installing anything.

use std::collections::{BTreeMap, HashSet};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use skillhelm_format::{Problem, SKILL_FILE, SkillName};
use skillhelm_message::{Class, Error, Result, text};
use skillhelm_review::Finding;
use skillhelm_source::{Fetched, File, Found};
use skillhelm_state::Tree;
use ts_rs::TS;

use super::delivered;
use crate::{
    Call,
    files::{browse::FileInfo, content::tree_of},
    review::{self, Review},
};

/// A skill of a source, as it was when it was read.
pub(crate) struct Candidate {
    pub folder: String,
    pub name: String,
    pub original_name: Option<String>,
    pub description: String,
    /// Why DSH would have refused it as delivered.
    pub repaired: Option<Problem>,
    pub obstacle: Option<Error>,
    pub files: BTreeMap<String, File>,
    pub tree: Tree,
    pub findings: Vec<Finding>,
}

pub(crate) struct Previewed {
    pub fetched: Fetched,
    pub candidates: Vec<Candidate>,
    pub is_upload: bool,
    /// The skills that the address names.
    pub named: Vec<String>,
}

impl Candidate {
    fn read(fetched: &Fetched, Found { folder, files }: Found) -> Self {
        let title = fetched.place.title();
        let last = folder
            .rsplit('/')
            .next()
            .filter(|name| !name.is_empty())
            .unwrap_or_else(|| title.rsplit(['/', '\\']).next().unwrap_or_default());
        let name = last.trim_end_matches(".git").trim_end_matches(".zip").trim_end_matches(".md").to_owned();
        let (original_name, description, repaired, obstacle, files_read, tree, findings) = Default::default();
        let mut candidate =
            Self { folder, name, original_name, description, repaired, obstacle, files: files_read, tree, findings };
        candidate.obstacle = files.and_then(|files| candidate.fill(fetched, files)).err();
        candidate
    }

    fn fill(&mut self, fetched: &Fetched, files: BTreeMap<String, File>) -> Result<()> {
        let mut blobs = delivered::read(fetched, &files)?;
        (self.tree, self.files) = (tree_of(&blobs), files);
        let repair = delivered::loadable(&blobs, &self.name)?;
        if let Some(blob) = blobs.get_mut(SKILL_FILE).filter(|blob| blob.bytes != repair.text.as_bytes()) {
            self.repaired = skillhelm_format::read(&blob.bytes).err();
            // Reviewed as it will be installed: an encoding must not hide anything.
            blob.bytes = repair.text.into_bytes();
        }
        self.name = SkillName::suggest(&repair.header.name).map_or(repair.header.name, |name| name.to_string());
        (self.original_name, self.description, self.findings) =
            (repair.original_name, repair.header.description, review::findings(&blobs));
        Ok(())
    }

    pub fn has_high_finding(&self) -> bool {
        self.findings.iter().any(|finding| finding.is_high())
    }

    pub fn scripts(&self) -> Vec<String> {
        self.findings
            .iter()
            .filter(|finding| ["script", "program"].contains(&finding.code))
            .map(|finding| finding.path.clone())
            .collect()
    }

    pub fn is_called(&self, word: &str) -> bool {
        let slug = SkillName::suggest(word).map(|name| name.to_string());
        word == "*"
            || word == self.folder
            || Some(&self.name) == slug.as_ref()
            || self.original_name.as_deref() == Some(word)
    }
}

#[derive(Debug, Default, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct OpenSource {
    pub source: String,
    /// Only this folder of it.
    pub folder: Option<String>,
    /// More skills to start selected, by name or folder.
    #[serde(default)]
    #[ts(as = "Option<_>")]
    pub skills: Vec<String>,
}

#[derive(Debug, Serialize, TS)]
pub struct Opened {
    pub id: String,
}

fn open_as(call: &Call<'_>, request: OpenSource, is_upload: bool) -> Result<Opened> {
    let mut address = call.address(&request.source)?;
    address.limit_to(request.folder.as_deref().unwrap_or_default())?;
    let fetched = call.network()?.fetch(&address, call.monitor)?;
    let read = |found| call.monitor.check_cancelled().map(|()| Candidate::read(&fetched, found));
    let mut candidates: Vec<Candidate> =
        skillhelm_source::discover(&fetched).into_par_iter().map(read).collect::<Result<_>>()?;
    if candidates.is_empty() {
        let place = if is_upload { String::new() } else { format!("{} {}", fetched.place.title(), fetched.folder) };
        let (place, depth) = (place.trim(), skillhelm_source::limits::SEARCH_DEPTH);
        return Err(Class::NotFound.error(
            "no-skills",
            text!(
                "No SKILL.md was found, searching {depth} folders deep. {place}",
                "在 {depth} 层文件夹内没有找到 SKILL.md。{place}"
            ),
        ));
    }
    // A repair must not give one skill the name of another.
    let mut names: HashSet<String> =
        candidates.iter().filter(|skill| skill.original_name.is_none()).map(|skill| skill.name.clone()).collect();
    for candidate in candidates.iter_mut().filter(|skill| skill.original_name.is_some()) {
        candidate.name = SkillName::new(&candidate.name)?.first_free(|name| names.contains(name)).to_string();
        names.insert(candidate.name.clone());
    }
    let named = [address.skills, request.skills].concat();
    Ok(Opened { id: call.source_previews.hold(Previewed { fetched, candidates, is_upload, named }).0 })
}

/// Fetches a source and holds it, so that what is installed is exactly what was looked at.
pub fn open(call: &Call<'_>, request: OpenSource) -> Result<Opened> {
    open_as(call, request, false)
}

/// The same for an archive that the page sent, which is no source to remember.
pub fn open_upload(call: &Call<'_>, request: OpenSource) -> Result<Opened> {
    open_as(call, request, true)
}

#[derive(Debug, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct ReadOffer {
    pub id: String,
    pub path: String,
}

#[derive(Debug, Serialize, TS)]
pub struct OfferContent {
    pub text: String,
    pub files: Vec<FileInfo>,
    pub findings: Vec<Finding>,
}

impl Previewed {
    pub fn candidate(&self, path: &str) -> Result<&Candidate> {
        let found = self.candidates.binary_search_by(|skill| skill.folder.as_str().cmp(path)).ok();
        let unknown = || {
            Class::NotFound
                .error("unknown-skill", text!("The source has no skill at {path:?}.", "来源中 {path:?} 处没有技能。"))
        };
        found.map(|index| &self.candidates[index]).ok_or_else(unknown)
    }
}

pub fn read(call: &Call<'_>, ReadOffer { id, path }: ReadOffer) -> Result<OfferContent> {
    let previewed = call.source_previews.get(&id)?;
    let candidate = previewed.candidate(&path)?;
    let bytes =
        candidate.files.get(SKILL_FILE).map(|file| previewed.fetched.files.read(file)).transpose()?.unwrap_or_default();
    Ok(OfferContent {
        text: skillhelm_format::decode(&bytes).0.into_owned(),
        files: candidate
            .tree
            .iter()
            .map(|(path, item)| FileInfo { path: path.clone(), size: item.size, link: None })
            .collect(),
        findings: candidate.findings.clone(),
    })
}

/// Every finding in a source.
pub fn review(call: &Call<'_>, request: OpenSource) -> Result<Review> {
    let previewed = call.source_previews.get(&open(call, request)?.id)?;
    let is_wanted =
        |skill: &&Candidate| previewed.named.is_empty() || previewed.named.iter().any(|word| skill.is_called(word));
    let skills: Vec<_> = previewed.candidates.iter().filter(is_wanted).collect();
    Ok(Review {
        findings: skills.iter().flat_map(|skill| review::of_skill(&skill.name, skill.findings.clone())).collect(),
        skills: skills.len(),
    })
}
