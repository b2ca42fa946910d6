//! The newest release of Skillhelm's own package.

use semver::Version;
use serde::{Deserialize, Serialize};
use skillhelm_message::{Class, Result, text};
use ts_rs::TS;

use crate::http;

pub const PACKAGE: &str = "dsh-skillhelm";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Release {
    pub version: String,
    pub tarball: String,
    /// What changed, from the package's `releaseNotes` field.
    pub notes: Option<String>,
}

impl Release {
    pub fn is_newer_than(&self, current: &str) -> bool {
        Version::parse(&self.version)
            .ok()
            .zip(Version::parse(current).ok())
            .is_some_and(|(new, old)| new.pre.is_empty() && new > old)
    }
}

/// The release tagged `latest`, provided that its tarball is this package's own file on this registry.
pub fn latest(registry: &str) -> Result<Option<Release>> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Manifest {
        version: Version,
        dist: Distribution,
        release_notes: Option<String>,
    }
    #[derive(Deserialize)]
    struct Distribution {
        tarball: String,
    }
    let package = format!("{}/{PACKAGE}", registry.trim_end_matches('/'));
    let Some(Manifest { version, dist, release_notes }) = http::get_json(&format!("{package}/latest"))? else {
        return Ok(None);
    };
    let expected = crate::address::without_credentials(&format!("{package}/-/{PACKAGE}-{version}.tgz"));
    if dist.tarball != expected {
        let message = text!(
            "The registry offers {version} from an address that is not this package's file there, so it was ignored.",
            "注册表提供的 {version} 下载地址不是本软件包在该注册表上的文件，已忽略。"
        );
        return Err(Class::Unreachable.error("foreign-tarball", message));
    }
    Ok(Some(Release { version: version.to_string(), tarball: expected, notes: release_notes }))
}
