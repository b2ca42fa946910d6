//! Whether a newer Skillhelm is out. The adapter installs it, through DSH's own installer.

use serde::{Deserialize, Serialize};
use skillhelm_message::{Error, Result};
use skillhelm_source::registry::{self, PACKAGE, Release};
use skillhelm_state::{Note, now};
use ts_rs::TS;

use crate::Call;

const CHECK_EVERY_MS: i64 = 12 * 3600 * 1000;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct LastCheck {
    at: i64,
    latest: Option<Release>,
}

impl Note for LastCheck {
    const KIND: &'static str = "release-check";
}

/// Left before an upgrade, and shown once the new version runs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Upgrade {
    pub from: String,
    pub to: String,
    /// The command that goes back.
    pub back: String,
}

impl Note for Upgrade {
    const KIND: &'static str = "upgrade";
}

/// How the plugin is installed in a profile.
#[derive(Debug, Deserialize, TS)]
pub struct Installation {
    pub profile: String,
    /// The profile's dependency on the package.
    pub spec: String,
    pub version: String,
}

#[derive(Debug, Deserialize, TS)]
pub struct CheckRelease {
    pub installation: Installation,
    /// To ask in turn. Absent at first, since finding them costs the adapter a process: `due` then asks for them.
    pub registries: Option<Vec<String>>,
    /// The user asked, so neither the switch nor the interval applies.
    pub force: bool,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ReleaseStatus {
    pub current: String,
    pub available: Option<Release>,
    /// The command that upgrades by hand.
    pub command: String,
    pub upgraded: Option<Upgrade>,
    pub is_development: bool,
    pub due: bool,
    pub fault: Option<Error>,
}

fn add_command(profile: &str, spec: &str) -> String {
    format!("dsh plugin --profile {} add {}", shell_words::quote(profile), shell_words::quote(spec))
}

pub fn check(call: &Call<'_>, CheckRelease { installation, registries, force }: CheckRelease) -> Result<ReleaseStatus> {
    let mut last: LastCheck = call.store.read()?.note(&installation.profile)?.unwrap_or_default();
    let is_development = installation.spec.starts_with("link:");
    let is_wanted = !is_development && (force || call.settings()?.check_for_releases);
    let due = is_wanted && (force || !(0..CHECK_EVERY_MS).contains(&(now() - last.at)));
    let mut fault = None;
    if let Some(registries) = registries.filter(|_| due) {
        last.at = now();
        for registry in registries {
            fault = registry::latest(&registry).map(|latest| last.latest = latest).err();
            if fault.as_ref().is_none_or(|fault| fault.code == "foreign-tarball") {
                last.latest.take_if(|_| fault.is_some());
                break;
            }
        }
        call.store.remember(&installation.profile, &last)?;
    }
    Ok(ReleaseStatus {
        current: installation.version.clone(),
        available: last.latest.filter(|latest| is_wanted && latest.is_newer_than(&installation.version)),
        command: add_command(&installation.profile, &format!("{PACKAGE}@latest")),
        upgraded: call
            .store
            .read()?
            .note::<Upgrade>(&installation.profile)?
            .filter(|upgrade| upgrade.to == installation.version),
        is_development,
        due,
        fault,
    })
}

/// Notes the way back, and returns the release to install: the one that the last check verified.
pub fn begin_upgrade(
    call: &Call<'_>,
    Installation { profile, spec, version }: Installation,
) -> Result<Option<Release>> {
    let last: LastCheck = call.store.read()?.note(&profile)?.unwrap_or_default();
    let Some(release) = last.latest.filter(|latest| latest.is_newer_than(&version)) else { return Ok(None) };
    let old = if spec.contains(':') { spec } else { format!("{PACKAGE}@{version}") };
    call.store.remember(
        &profile,
        &Upgrade { from: version, to: release.version.clone(), back: add_command(&profile, &old) },
    )?;
    Ok(Some(release))
}

pub fn dismiss(call: &Call<'_>, Installation { profile, .. }: Installation) -> Result<()> {
    let writer = call.store.write()?;
    writer.remember::<Upgrade>(&profile, None)?;
    writer.commit_unlogged()
}
