//! The plugin's own settings.

use serde::{Deserialize, Serialize};
use skillhelm_message::{Class, Result, text};
use skillhelm_source::Network;
use skillhelm_state::Fact;
use ts_rs::TS;

use crate::{Call, Engine, Outcome, methods::Nothing};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase", default)]
pub struct Settings {
    /// Replaces GitHub's archive host. Empty for GitHub itself.
    pub github_mirror: String,
    /// Replaces skills.sh. Empty for skills.sh itself.
    pub store_url: String,
    pub check_for_releases: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self { github_mirror: String::new(), store_url: String::new(), check_for_releases: true }
    }
}

impl Fact for Settings {
    const KIND: &'static str = "settings";
}

pub fn get(call: &Call<'_>, _: Nothing) -> Result<Settings> {
    call.settings()
}

#[derive(Debug, Default, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[ts(optional_fields)]
pub struct ChangeSettings {
    pub github_mirror: Option<String>,
    pub store_url: Option<String>,
    pub check_for_releases: Option<bool>,
}

pub fn change(call: &Call<'_>, change: ChangeSettings) -> Result<Outcome> {
    call.refuse_model_shell(None)?;
    let address = |typed: Option<String>, old: String| match typed.as_deref().map(str::trim) {
        None => Ok(old),
        Some(url)
            if url.is_empty()
                || (["http://", "https://"].iter().any(|scheme| url.starts_with(scheme))
                    && !url.contains([' ', '@', '?'])) =>
        {
            Ok(url.to_owned())
        }
        Some(_) => Err(Class::Invalid.error(
            "invalid-setting",
            text!(
                "An address starts with http:// or https://, and holds no password.",
                "地址须以 http:// 或 https:// 开头，且不能包含密码。"
            ),
        )),
    };
    let mut writer = call.store.write()?;
    let old: Settings = writer.get("", "")?.unwrap_or_default();
    let new = Settings {
        github_mirror: address(change.github_mirror, old.github_mirror)?,
        store_url: address(change.store_url, old.store_url)?,
        check_for_releases: change.check_for_releases.unwrap_or(old.check_for_releases),
    };
    writer.set("", "", Some(&new).filter(|new| **new != Settings::default()))?;
    call.commit_settings(writer, "settings", text!("Changed the settings", "已修改设置"))
}

impl Engine {
    pub(crate) fn settings(&self) -> Result<Settings> {
        Ok(self.store.read()?.get("", "")?.unwrap_or_default())
    }

    /// A variable outranks its setting.
    pub(crate) fn network(&self) -> Result<Network> {
        let (settings, defaults) = (self.settings()?, Network::new(self.store.folder().join("scratch")));
        let choose = |variable, setting: String, default| {
            self.environment
                .variable(variable)
                .map(str::to_owned)
                .or(Some(setting).filter(|setting| !setting.is_empty()))
                .unwrap_or(default)
        };
        Ok(Network {
            github_archives: choose("SKILLHELM_GITHUB_MIRROR", settings.github_mirror, defaults.github_archives),
            store: choose("SKILLS_API_URL", settings.store_url, defaults.store),
            github_token: self
                .github_token
                .lock()
                .clone()
                .or_else(|| self.environment.variable("GITHUB_TOKEN").map(str::to_owned)),
            ..defaults
        })
    }
}
