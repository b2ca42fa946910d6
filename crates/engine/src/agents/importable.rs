//! Other tools' folders that skills can be imported from.

use std::path::{Path, PathBuf};

use serde::Serialize;
use skillhelm_format::SKILL_FILE;
use skillhelm_fs::real_path_of_missing;
use ts_rs::TS;

use super::{
    entries,
    links::{Linker, target_of},
};
use crate::Call;

#[derive(Debug, Serialize, TS)]
pub struct Importable {
    pub name: String,
    pub folder: PathBuf,
    pub skills: usize,
}

/// The known tools' folders, any other `~/.<tool>/skills`, and Claude Code's plugins.
pub(super) fn find(call: &Call<'_>, linker: &Linker<'_>) -> Vec<Importable> {
    let environment = &call.environment;
    let known = linker.folders.iter().map(|folder| (folder.tools.clone(), folder.path.clone()));
    let codex = environment.path_variable("CODEX_HOME").unwrap_or_else(|| environment.home.join(".codex"));
    let by_convention = entries(&environment.home).filter_map(|folder| {
        Some((folder.file_name()?.to_str()?.strip_prefix('.')?.to_owned(), folder.join("skills")))
    });
    let claude = environment.path_variable("CLAUDE_CONFIG_DIR").unwrap_or_else(|| environment.home.join(".claude"));
    let installed =
        crate::outside_file::read_json(&claude.join("plugins").join("installed_plugins.json")).unwrap_or_default();
    let plugins = installed["plugins"].as_object().into_iter().flatten().flat_map(|(name, installs)| {
        let paths = installs.as_array().into_iter().flatten().filter_map(|install| install["installPath"].as_str());
        paths.map(move |path| (format!("Claude Code · {name}"), Path::new(path).join("skills")))
    });
    let roots = [environment.dsh_root(), environment.shared_root()].map(|root| real_path_of_missing(&root));
    let is_in_dsh =
        |entry: &Path| target_of(entry).is_some_and(|target| roots.iter().any(|root| target.parent() == Some(root)));
    let is_importable = |entry: &PathBuf| !is_in_dsh(entry) && entry.join(SKILL_FILE).is_file();
    let (mut seen, mut found) = (roots.to_vec(), Vec::new());
    for (name, folder) in known.chain([("Codex".to_owned(), codex.join("skills"))]).chain(by_convention).chain(plugins)
    {
        let real = real_path_of_missing(&folder);
        let skills = if seen.contains(&real) { 0 } else { entries(&real).filter(is_importable).count() };
        seen.push(real);
        found.extend((skills > 0).then_some(Importable { name, folder, skills }));
    }
    found
}
