//! A throwaway home, and the engine's methods by name.
#![allow(dead_code)]

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use serde_json::{Value, json};
use skillhelm_engine::{Actor, Engine, Environment, methods};
use skillhelm_fs::Kind;
use skillhelm_message::Result;

pub fn skill(name: &str, body: &str) -> String {
    format!("---\nname: {name}\ndescription: About {name}.\n---\n{body}\n")
}

pub struct Home {
    pub path: PathBuf,
    pub engine: Engine,
    _folder: Option<tempfile::TempDir>,
}

impl Home {
    pub fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let home = Self::at(&skillhelm_fs::real_path(folder.path()).unwrap());
        Self { _folder: Some(folder), ..home }
    }

    /// As another process that starts in an existing home.
    pub fn at(path: &Path) -> Self {
        Self {
            path: path.to_owned(),
            engine: Engine::new(Environment::new(path.to_owned(), path.to_owned(), [].into())),
            _folder: None,
        }
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.path.join(name);
        skillhelm_fs::erase(&path).unwrap();
        skillhelm_fs::write_new(&path, content.as_ref(), name.ends_with(".sh")).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path.join(name)).unwrap()
    }

    pub fn link(&self, name: &str, target: &str) {
        let path = self.path.join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        skillhelm_fs::make_link(&skillhelm_fs::link_text(&path, &self.path.join(target)), &path).unwrap();
    }

    pub fn attempt(&self, method: &str, request: Value) -> Result<Value> {
        methods::dispatch(&self.engine.call(Actor::Page), method, &request.to_string())
            .map(|answer| serde_json::from_str(answer.get()).unwrap())
    }

    pub fn call(&self, method: &str, request: Value) -> Value {
        self.attempt(method, request).unwrap_or_else(|error| panic!("{method}: {error}"))
    }

    pub fn names(&self) -> Vec<String> {
        self.call("list", json!({}))["items"]
            .as_array()
            .unwrap()
            .iter()
            .map(|row| row["name"].as_str().unwrap().to_owned())
            .collect()
    }

    pub fn edit(&self, name: &str, file: &str, text: &str) -> Result<Value> {
        let base =
            self.attempt("file.read", json!({ "skill": { "name": name }, "file": file })).unwrap_or_default()["hash"]
                .clone();
        self.attempt("file.write", json!({ "skill": { "name": name }, "file": file, "text": text, "base": base }))
    }

    pub fn install(&self, folder: &str, destination: &str, replace: bool) -> Result<Value> {
        let id = self.attempt("source.open", json!({ "source": "./source" }))?["id"].clone();
        self.attempt(
            "source.install",
            json!({ "id": id, "picks": [{ "path": folder, "replace": replace }], "destination": destination }),
        )
    }

    pub fn update(&self) -> Result<Value> {
        let updates = self.attempt("update.preview", json!({}))?;
        let all: BTreeMap<_, _> = updates["skills"]
            .as_array()
            .unwrap()
            .iter()
            .map(|update| (update["id"].as_str().unwrap(), json!({})))
            .collect();
        self.attempt("update.apply", json!({ "id": updates["id"], "skills": all }))
    }

    /// Every byte, permission and link outside the state folder and the source.
    pub fn snapshot(&self) -> BTreeMap<String, String> {
        let describe = |node: skillhelm_fs::Node| {
            let content = match &node.kind {
                Kind::File => String::from_utf8_lossy(&std::fs::read(&node.path).unwrap()).into_owned(),
                other => format!("{other:?}"),
            };
            (node.name, format!("{:?} {content}", node.metadata.permissions()))
        };
        skillhelm_fs::walk(&self.path, &["skillhelm", "source"]).map(|node| describe(node.unwrap())).collect()
    }
}

/// A folder with a script and a private file, a flat skill, a linked one, broken ones, a tool and a source.
pub fn furnished() -> Home {
    let home = Home::new();
    for (name, content) in [
        (".dsh/skills/a/SKILL.md", skill("a", "A.").replace('\n', "\r\n")),
        (".dsh/skills/a/scripts/run.sh", "echo".to_owned()),
        (".dsh/skills/flat.md", skill("flat", "Flat.")),
        (".dsh/skills/bad/SKILL.md", skill("Bad Name", "Bad.")),
        (".dsh/skills/low/skill.md", skill("low", "Low.")),
        ("elsewhere/linked/SKILL.md", skill("linked", "Linked.")),
        (".claude/settings.json", "{}".to_owned()),
        ("source/a/SKILL.md", skill("a", "Upstream.")),
        ("source/b/SKILL.md", skill("b", "Upstream.")),
        ("source/b/notes/one.md", "one".to_owned()),
    ] {
        home.write(name, content);
    }
    home.link(".dsh/skills/linked", "elsewhere/linked");
    #[cfg(unix)]
    for (name, mode) in [(".dsh/skills/a/SKILL.md", 0o600), (".dsh/skills/a/scripts", 0o750)] {
        std::fs::set_permissions(home.path.join(name), std::os::unix::fs::PermissionsExt::from_mode(mode)).unwrap();
    }
    home
}
