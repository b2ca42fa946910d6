//! Which skills' files a request is about.

use std::collections::HashSet;

use serde::Deserialize;
use skillhelm_message::Result;
use ts_rs::TS;

use super::{Library, Located, SkillRef, listing::Filter};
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

    /// Each of them once, as it is on disk now.
    pub(crate) fn locate(&self, call: &Call<'_>) -> Result<(Library, Vec<Located>)> {
        let situation = call.situation(&self.context)?;
        let library = call.fresh_library(&situation);
        let by_name = self.names.iter().map(|name| SkillRef { name: Some(name.clone()), ..SkillRef::default() });
        let by_path = self.paths.iter().map(|path| SkillRef { path: Some(path.clone()), ..SkillRef::default() });
        let mut found: Vec<Located> =
            by_name.chain(by_path).map(|reference| library.locate(call, &reference)).collect::<Result<_>>()?;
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
