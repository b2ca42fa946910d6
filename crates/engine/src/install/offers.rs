//! What a fetched source offers to this library: clashes, duplicates, and what starts selected.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use skillhelm_format::SkillName;
use skillhelm_fs::real_path;
use skillhelm_message::{Result, Text};
use skillhelm_review::{Finding, Severity};
use skillhelm_source::Place;
use ts_rs::TS;

use super::{
    check::Tracked,
    preview::{Candidate, Previewed},
};
use crate::{
    Call, Context,
    files::placement::{Destination, Placement},
};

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
    let names: HashSet<&str> = candidates.iter().map(|skill| skill.name.as_str()).collect();
    let (mut earlier_names, mut earlier_contents) = (HashSet::new(), HashSet::new());
    let mut skills = Vec::with_capacity(candidates.len());
    for skill in candidates {
        let (holder, already_in_dsh) = (placement.holder(&skill.name), is_in_dsh(skill));
        let is_wanted = selected.contains(&skill.folder) || (named.is_empty() && is_the_addressed(skill));
        let is_taken = |name: &str| placement.holder(name).is_some() || names.contains(name);
        let free_name =
            SkillName::new(&skill.name).map(|name| name.first_free(is_taken).to_string()).unwrap_or_default();
        let (is_whole, hashes) = (skill.obstacle.is_none(), skill.tree.values().map(|item| &item.hash));
        let duplicate = is_whole && !earlier_contents.insert((&skill.name, Vec::from_iter(hashes)));
        let namesake = is_whole && !duplicate && !earlier_names.insert(&skill.name);
        skills.push(Offer {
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
            in_all: is_whole && holder.is_none() && !(duplicate || namesake || already_in_dsh),
            already_in_dsh,
            selected: is_wanted && !already_in_dsh,
        });
    }
    Ok(Preview {
        title: if *is_upload { String::new() } else { fetched.place.title() },
        commit: fetched.commit.clone(),
        skills,
        absent,
        id,
    })
}
