//! Display names and tags, which stay out of the skill's file.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use skillhelm_message::{Class, Result, Text, text};
use skillhelm_state::{Fact, Writer};
use ts_rs::TS;

use crate::{Call, Outcome, library::targets::Targets};

const LONGEST: usize = 100;

#[derive(Clone, Debug, Default, PartialEq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub(crate) struct Label {
    pub display_name: Option<String>,
    pub tags: BTreeSet<String>,
}

impl Fact for Label {
    const KIND: &'static str = "label";
}

pub(crate) fn change(writer: &mut Writer<'_>, id: &str, change: impl FnOnce(&mut Label)) -> Result<()> {
    let mut label: Label = writer.get(id, "")?.unwrap_or_default();
    change(&mut label);
    writer.set(id, "", Some(&label).filter(|label| **label != Label::default()))
}

#[derive(Debug, Default, Deserialize, TS)]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
#[ts(optional_fields)]
pub struct SetLabel {
    pub skills: Targets,
    /// Empty to remove it.
    pub display_name: Option<String>,
    #[ts(as = "Option<_>")]
    pub add_tags: Vec<String>,
    #[ts(as = "Option<_>")]
    pub remove_tags: Vec<String>,
}

pub fn set(call: &Call<'_>, request: SetLabel) -> Result<Outcome> {
    let tidy = |text: &String| text.split_whitespace().collect::<Vec<_>>().join(" ");
    if request.add_tags.iter().chain(&request.display_name).any(|text| text.chars().count() > LONGEST) {
        let message =
            text!("A display name or tag has at most {LONGEST} characters.", "显示名称或标签最多 {LONGEST} 个字符。");
        return Err(Class::TooLarge.error("label-too-long", message));
    }
    let (_, skills) = request.skills.locate(call)?;
    let mut writer = call.store.write()?;
    for skill in &skills {
        change(&mut writer, &skill.id(), |label| {
            if let Some(name) = request.display_name.as_ref().map(tidy) {
                label.display_name = (!name.is_empty()).then_some(name);
            }
            label.tags.extend(request.add_tags.iter().map(tidy).filter(|tag| !tag.is_empty()));
            label.tags.retain(|tag| !request.remove_tags.iter().any(|gone| tidy(gone) == *tag));
        })?;
    }
    let summary = match request.display_name {
        Some(_) => text!("Changed the display name of <>", "已修改 <> 的显示名称"),
        None => text!("Changed the tags of <>", "已修改 <> 的标签"),
    };
    call.commit_settings(
        writer,
        "label",
        summary.with(&Text::skills(&skills.iter().map(|skill| skill.name()).collect::<Vec<_>>())),
    )
}
