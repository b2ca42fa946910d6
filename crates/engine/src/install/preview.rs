//! Reading a source without installing anything.

use std::collections::{BTreeMap, HashMap, HashSet};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use skillhelm_format::{Problem, SKILL_FILE, SkillName};
use skillhelm_fs::real_path;
use skillhelm_message::{Class, Error, Result, Text, text};
use skillhelm_review::{Finding, Severity};
use skillhelm_source::{Fetched, File, Found, Place};
use skillhelm_state::Tree;
use ts_rs::TS;

use super::{check::Tracked, delivered};
use crate::{
    Call, Context,
    files::{
        browse::FileInfo,
        content::tree_of,
        placement::{Destination, Placement},
    },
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
    named: Vec<String>,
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
        self.findings.iter().any(|finding| finding.severity == Severity::High)
    }

    pub fn scripts(&self) -> Vec<String> {
        self.findings
            .iter()
            .filter(|finding| ["script", "program"].contains(&finding.code))
            .map(|finding| finding.path.clone())
            .collect()
    }

    fn is_called(&self, word: &str) -> bool {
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

#[derive(Debug, Default, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct ListSource {
    pub id: String,
    #[serde(default)]
    #[ts(as = "Option<_>", optional)]
    pub destination: Destination,
    #[serde(default)]
    #[ts(as = "Option<_>", optional)]
    pub context: Context,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Offer {
    /// Its folder in the source, by which it is picked.
    pub path: String,
    pub name: String,
    pub original_name: Option<String>,
    pub description: String,
    pub files: usize,
    pub size: u64,
    pub scripts: Vec<String>,
    /// Its warnings and high findings.
    pub findings: Vec<Finding>,
    /// What DSH would have refused, and installing repairs.
    pub repaired: Option<Text>,
    /// Why it cannot be installed.
    pub obstacle: Option<Text>,
    /// The skill that has its name already, and a name that is free.
    pub clash: Option<String>,
    pub free_name: String,
    /// The skill that has its name was installed from here.
    pub installed: bool,
    /// An earlier skill of this source has the same files.
    pub duplicate: bool,
    /// An earlier skill of this source has the same name, and other files.
    pub namesake: bool,
    /// It is a link to a skill that DSH loads.
    pub already_in_dsh: bool,
    pub selected: bool,
    /// Choosing all takes it: it can be installed as it is, under its own name.
    pub in_all: bool,
}

#[derive(Debug, Serialize, TS)]
pub struct Preview {
    pub id: String,
    pub title: String,
    pub commit: Option<String>,
    pub skills: Vec<Offer>,
    /// Skills that were asked for and that the source does not have.
    pub absent: Vec<String>,
}

pub fn list(call: &Call<'_>, ListSource { id, destination, context }: ListSource) -> Result<Preview> {
    let (previewed, situation) = (call.source_previews.get(&id)?, call.situation(&context)?);
    let library = call.fresh_library(&situation);
    let placement = Placement::new(call, &library, &situation, destination)?;
    let Previewed { fetched, candidates, named, is_upload } = &*previewed;
    let (mut selected, mut absent) = (HashSet::new(), Vec::new());
    for word in named {
        let by_folder_name = || candidates.iter().find(|skill| skill.folder.rsplit('/').next() == Some(word));
        let mut found: Vec<_> = candidates.iter().filter(|skill| skill.is_called(word)).collect();
        found.sort_by_key(|skill| skill.folder != *word);
        found.truncate(if word == "*" { usize::MAX } else { 1 });
        let found = if found.is_empty() { by_folder_name().into_iter().collect() } else { found };
        absent.extend(found.is_empty().then(|| word.clone()));
        selected.extend(found.into_iter().map(|skill| &skill.folder));
    }
    let is_the_addressed =
        |skill: &Candidate| candidates.len() == 1 || (!fetched.folder.is_empty() && skill.folder == fetched.folder);
    let is_in_dsh = |skill: &Candidate| match &fetched.place {
        Place::Local(top) if destination != Destination::Project => library.named(&skill.name).any(|loaded| {
            real_path(&loaded.path()).is_ok_and(|real| real_path(&top.join(&skill.folder)).ok() == Some(real))
        }),
        _ => false,
    };
    let origins = call.tracked(&*call.stored()?, candidates.iter().filter_map(|skill| placement.holder(&skill.name)));
    let from_here = origins.iter().filter(|tracked| tracked.origin.source == fetched.place.public());
    let installed: HashSet<_> =
        from_here.map(|Tracked { skill, origin }| (skill.name(), origin.folder.as_str())).collect();
    let mut names: HashSet<String> = candidates.iter().map(|skill| skill.name.clone()).collect();
    let mut earlier: HashMap<&str, Vec<&Tree>> = HashMap::new();
    let offer = |skill| {
        let skill: &Candidate = skill;
        let (holder, already_in_dsh) = (placement.holder(&skill.name), is_in_dsh(skill));
        let is_wanted = selected.contains(&skill.folder) || (named.is_empty() && is_the_addressed(skill));
        let is_taken = |name: &str| placement.holder(name).is_some() || names.contains(name);
        let free_name =
            SkillName::new(&skill.name).map(|name| name.first_free(is_taken).to_string()).unwrap_or_default();
        let (mut duplicate, mut namesake) = (false, false);
        if skill.obstacle.is_none() {
            let trees = earlier.entry(&skill.name).or_default();
            duplicate = trees.contains(&&skill.tree);
            namesake = !duplicate && !trees.is_empty();
            trees.extend((!duplicate).then_some(&skill.tree));
        }
        if holder.is_some() || duplicate || namesake {
            names.insert(free_name.clone());
        }
        Offer {
            path: skill.folder.clone(),
            name: skill.name.clone(),
            original_name: skill.original_name.clone(),
            description: skill.description.clone(),
            files: skill.tree.len(),
            size: skill.tree.values().map(|item| item.size).sum(),
            scripts: skill.scripts(),
            findings: skill.findings.iter().filter(|finding| finding.severity > Severity::Info).cloned().collect(),
            repaired: skill.repaired.as_ref().map(|problem| problem.message.clone()),
            obstacle: skill.obstacle.as_ref().map(|error| error.message.clone()),
            clash: holder.map(|holder| holder.id()),
            free_name,
            installed: installed.contains(&(skill.name.as_str(), skill.folder.as_str())),
            duplicate,
            namesake,
            in_all: skill.obstacle.is_none() && holder.is_none() && !(duplicate || namesake || already_in_dsh),
            already_in_dsh,
            selected: is_wanted && !already_in_dsh,
        }
    };
    Ok(Preview {
        title: if *is_upload { String::new() } else { fetched.place.title() },
        commit: fetched.commit.clone(),
        skills: candidates.iter().map(offer).collect(),
        absent,
        id,
    })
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
