use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

use skillhelm_fs::real_path_of_missing;

/// All that the engine knows of the machine. It is handed this, so tests can run side by side.
#[derive(Clone, Debug)]
pub struct Environment {
    pub home: PathBuf,
    pub dsh_home: PathBuf,
    pub agents_home: PathBuf,
    /// What relative paths start from.
    pub current_folder: PathBuf,
    variables: HashMap<String, String>,
}

impl Environment {
    pub fn new(home: PathBuf, current_folder: PathBuf, variables: HashMap<String, String>) -> Self {
        let (dsh_home, agents_home) = (home.join(".dsh"), home.join(".agents"));
        let mut environment = Self { home, dsh_home, agents_home, current_folder, variables };
        // Real paths, so that one skill has one identity however its home was spelled.
        let folder =
            |name, default: &Path| real_path_of_missing(&environment.path_variable(name).unwrap_or(default.to_owned()));
        (environment.dsh_home, environment.agents_home) =
            (folder("DSH_HOME", &environment.dsh_home), folder("DSH_AGENTS_HOME", &environment.agents_home));
        environment
    }

    /// A variable's value, unless it is blank.
    pub fn variable(&self, name: &str) -> Option<&str> {
        self.variables.get(name).map(String::as_str).filter(|value| !value.trim().is_empty())
    }

    pub fn path_variable(&self, name: &str) -> Option<PathBuf> {
        self.variable(name).map(|value| self.path(value))
    }

    /// A path as people type or paste it: perhaps quoted, relative, or starting with `~`.
    pub fn path(&self, typed: &str) -> PathBuf {
        let path = Path::new(
            ['"', '\''].iter().find_map(|q| typed.trim().strip_prefix(*q)?.strip_suffix(*q)).unwrap_or(typed),
        );
        let full = path.strip_prefix("~").map_or_else(|_| self.current_folder.join(path), |rest| self.home.join(rest));
        full.components().collect()
    }

    pub fn dsh_root(&self) -> PathBuf {
        self.dsh_home.join("skills")
    }

    pub fn shared_root(&self) -> PathBuf {
        self.agents_home.join("skills")
    }

    pub fn state_folder(&self) -> PathBuf {
        self.dsh_home.join("skillhelm")
    }
}

/// The project that DSH sees from a folder: the nearest ancestor with a `.git`, or else the folder itself.
pub(crate) fn project_of(folder: &Path) -> &Path {
    folder.ancestors().find(|ancestor| ancestor.join(".git").exists()).unwrap_or(folder)
}
