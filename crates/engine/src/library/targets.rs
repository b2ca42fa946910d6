//! Which skills' files a request is about.

use std::collections::HashSet;

use serde::Deserialize;
use skillhelm_message::Result;
use ts_rs::TS;

use super::{Library, Located, SkillRef, filter::Filter};
use crate::{Call, Context};

#[derive(Clone, Debug, Default, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
#[ts(optional_fields)]
pub struct Targets {
    #[ts(as = "Option<_>")]
    pub names: Vec<String>,
    /// Entries of roots, as a list gives them in `id`.
    #[ts(as = "Option<_>")]
    pub paths: Vec<String>,
    /// Adds every skill that a list with this filter shows.
    pub matching: Option<Filter>,
    #[ts(as = "Option<_>")]
    pub context: Context,
}

impl Targets {
    pub fn is_empty(&self) -> bool {
        self.names.is_empty() && self.paths.is_empty() && self.matching.is_none()
    }

    pub(crate) fn by_path(&self, call: &Call<'_>, library: &Library) -> Result<Vec<Located>> {
        let reference = |path: &String| SkillRef { path: Some(path.clone()), ..SkillRef::default() };
        self.paths.iter().map(|path| library.locate(call, &reference(path))).collect()
    }

    /// Each of them once, as it is on disk now.
    pub(crate) fn locate(&self, call: &Call<'_>) -> Result<(Library, Vec<Located>)> {
        let situation = call.situation(&self.context)?;
        let library = call.fresh_library(&situation);
        let mut found = self.by_path(call, &library)?;
        let placed: HashSet<String> = found.iter().map(|skill| skill.name().to_owned()).collect();
        // Beside a name, a path says which skill of that name is meant.
        for name in self.names.iter().filter(|name| !placed.contains(*name)) {
            found.push(library.locate(call, &SkillRef { name: Some(name.clone()), ..SkillRef::default() })?);
        }
        if let Some(filter) = &self.matching {
            found.extend(
                filter
                    .shown(call, &*call.stored()?, &library, &situation)?
                    .into_iter()
                    .map(|skill| skill.located.clone()),
            );
        }
        let mut seen = HashSet::new();
        found.retain(|located| seen.insert(located.id()));
        Ok((library, found))
    }
}
