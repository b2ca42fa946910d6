//! Each check looks for a cheap trigger first, and only then reads the statement around it.

mod concealment;
mod configuration;
mod content;
mod credentials;
mod hidden;
mod network;

use crate::file::File;

pub(crate) fn run(file: &mut File<'_>) {
    content::check(file);
    // A shell runs a script even if a NUL byte makes it look binary.
    if !file.is_binary || file.is_script {
        for check in [network::check, credentials::check, configuration::check, hidden::check, concealment::check] {
            check(file);
        }
    }
}

#[cfg(test)]
pub(crate) fn found(path: &str, text: &str) -> Vec<(crate::Severity, &'static str)> {
    let findings = crate::review(path, text.as_bytes(), false).into_iter();
    findings
        .filter(|finding| !["script", "host"].contains(&finding.code))
        .map(|finding| (finding.severity, finding.code))
        .collect()
}
