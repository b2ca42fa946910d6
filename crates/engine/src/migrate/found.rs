//! What each other manager stores, read into things that can be brought over.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

use serde_json::Value;
use skillhelm_format::{SKILL_FILE, SkillName};
use skillhelm_message::{Class, Result, Text, text};
use skillhelm_policy::{Scope, State};

use crate::{
    Call,
    doctor::DISABLED_FILE,
    files::{
        content::{Blobs, inner_path, nodes_in, read_nodes},
        placement::Placement,
        seed::Seed,
    },
    install::origin::Origin,
    library::Library,
    scan::Content,
};

pub(super) enum Thing {
    Rule { scope: Scope, name: String, state: State },
    Label { id: String, display_name: Option<String>, tags: Vec<String> },
    Source { id: String, origin: Origin },
    Version { id: String, folder: PathBuf, at: i64, note: Option<String> },
    Skill { name: String, path: PathBuf, files: Blobs, is_off: bool, origin: Option<Origin> },
    Disabled { name: String, file: PathBuf },
}

pub(super) struct Finding {
    pub manager: &'static str,
    pub key: String,
    pub description: Text,
    pub thing: Thing,
}

struct Survey<'a> {
    library: &'a Library,
    done: &'a HashSet<(String, String)>,
    manager: &'static str,
    findings: Vec<Finding>,
    skipped: Vec<Text>,
}

fn string(value: &Value) -> Option<String> {
    value.as_str().filter(|text| !text.is_empty()).map(str::to_owned)
}

fn strings(value: &Value) -> Vec<String> {
    value.as_array().into_iter().flatten().filter_map(string).collect()
}

fn fields(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}

pub(super) fn survey(
    call: &Call<'_>,
    library: &Library,
    placement: &Placement,
    done: &HashSet<(String, String)>,
) -> (Vec<Finding>, Vec<Text>) {
    let home = &call.environment.dsh_home;
    let mut survey = Survey { library, done, manager: "", findings: Vec::new(), skipped: Vec::new() };
    for profile in std::fs::read_dir(home.join("profiles")).into_iter().flatten().flatten() {
        survey.read("dsh-mode-skills", |survey| survey.mode_skills(&profile.path().join(".dsh-mode-skills")));
    }
    survey.read("dsh-skills-manager", |survey| survey.settings_list(home, placement));
    survey
        .read("dsh-skills-management", |survey| survey.switches(&home.join("skills-management").join("disabled.json")));
    survey.read("SKILL.md.disabled", Survey::renamed_files);
    let unpublished = home.join("plugin-data").join("skill-manager").join("state.json");
    if unpublished.exists() {
        let path = unpublished.display();
        survey.skipped.push(text!(
            "{path} was found and not imported: its format is not published.",
            "发现了 {path}，但其格式未公开，因此没有导入。"
        ));
    }
    (survey.findings, survey.skipped)
}

impl Survey<'_> {
    /// One manager's unreadable file does not stop the others.
    fn read(&mut self, manager: &'static str, read: impl FnOnce(&mut Self) -> Result<()>) {
        self.manager = manager;
        if let Err(error) = read(self) {
            self.skipped.push(text!("{manager}: <>", "{manager}：<>").with(&error.message));
        }
    }

    fn is_done(&self, key: &str) -> bool {
        self.done.contains(&(self.manager.to_owned(), key.to_owned()))
    }

    fn add(&mut self, key: String, description: Text, thing: Thing) {
        if !self.is_done(&key) {
            self.findings.push(Finding { manager: self.manager, key, description, thing });
        }
    }

    fn rule(&mut self, scope: Scope, name: String, state: State) {
        let description = text!("{name}: <> <>", "{name}：<>（<>）").with(&state.describe()).with(&scope.describe());
        self.add(format!("rule {} {name}", scope.key()), description, Thing::Rule { scope, name, state });
    }

    fn mode_skills(&mut self, folder: &Path) -> Result<()> {
        let state = crate::outside_file::read_json(&folder.join("state.json"))?;
        for (mode, lists) in fields(&state["presets"]) {
            for (list, state) in [("off", State::Off), ("manual", State::Manual), ("model", State::Model)] {
                strings(&lists[list]).into_iter().for_each(|name| self.rule(Scope::Mode(mode.clone()), name, state));
            }
        }
        for (name, skill) in fields(&state["skills"]) {
            let (display_name, tags, imported) = (string(&skill["alias"]), strings(&skill["tags"]), &skill["imported"]);
            let Some(id) = self.library.named(name).next().map(|skill| skill.id()) else {
                if display_name.is_some() || !tags.is_empty() || skill["versions"][0].is_object() {
                    self.skipped.push(text!(
                        "{name} is not installed, so its labels and versions wait.",
                        "{name} 未安装，其标签和版本暂不迁入。"
                    ));
                }
                continue;
            };
            if display_name.is_some() || !tags.is_empty() {
                self.add(
                    format!("label {name}"),
                    text!("{name}: display name and tags", "{name}：显示名称和标签"),
                    Thing::Label { id: id.clone(), display_name, tags },
                );
            }
            let github = &imported["github"];
            if let Some(source) = string(&github["repo"])
                .map(|repository| format!("https://github.com/{repository}"))
                .or_else(|| string(&imported["from"]))
            {
                let description = text!("{name}: from {source}", "{name}：来自 {source}");
                let origin = Origin {
                    source,
                    reference: string(&github["ref"]),
                    folder: string(&github["path"]).unwrap_or_default(),
                    commit: string(&github["commit"]),
                    ..Origin::default()
                };
                self.add(format!("source {name}"), description, Thing::Source { id: id.clone(), origin });
            }
            for version in skill["versions"].as_array().into_iter().flatten() {
                let number = string(&version["id"]).unwrap_or_default();
                let (files, at) = (
                    inner_path(&format!("skill-versions/{name}/{number}/files"))?.under(folder),
                    version["at"].as_i64().unwrap_or_default(),
                );
                if files.is_dir() {
                    let thing = Thing::Version { id: id.clone(), folder: files, at, note: string(&version["note"]) };
                    self.add(
                        format!("version {name} {number} {at}"),
                        text!("{name}: version {number}", "{name}：版本 {number}"),
                        thing,
                    );
                }
            }
        }
        Ok(())
    }

    fn settings_list(&mut self, home: &Path, placement: &Placement) -> Result<()> {
        let Ok(bytes) = std::fs::read(home.join("settings.yaml")) else { return Ok(()) };
        let text = skillhelm_format::decode(&bytes).0;
        let unreadable = |cause| {
            Class::Invalid
                .error("yaml", text!("settings.yaml cannot be read: {cause}.", "无法读取 settings.yaml：{cause}。"))
        };
        let settings = if text.contains("skills-manager") {
            skillhelm_format::yaml_to_json(&text).map_err(unreadable)?
        } else {
            Value::Null
        };
        for entry in settings["skills-manager"]["skills"].as_array().into_iter().flatten() {
            self.read(self.manager, |survey| survey.listed_skill(home, placement, entry));
        }
        Ok(())
    }

    fn listed_skill(&mut self, home: &Path, placement: &Placement, entry: &Value) -> Result<()> {
        let seed: Seed = serde_json::from_value(entry.clone())?;
        let (name, key) = (SkillName::new(&seed.name)?.to_string(), format!("skill {}", seed.name));
        if self.is_done(&key) {
            return Ok(());
        }
        placement.check_free(&name)?;
        let others = string(&entry["installed"]["directory"])
            .map(|folder| inner_path(&folder))
            .transpose()?
            .map(|folder| folder.under(&home.join("skills-manager")));
        let mut files = others
            .filter(|folder| folder.is_dir())
            .map(|folder| read_nodes(nodes_in(&folder)?))
            .transpose()?
            .unwrap_or_default();
        files.extend(seed.blobs()?);
        let origin = &entry["origin"];
        let origin = string(&origin["repository"]).filter(|_| origin["kind"] == "github").map(|repository| Origin {
            source: format!("https://github.com/{repository}"),
            reference: string(&origin["ref"]),
            folder: string(&origin["directory"]).unwrap_or_default(),
            ..Origin::default()
        });
        let thing = Thing::Skill {
            path: placement.root.join(&name),
            name: name.clone(),
            files,
            is_off: seed.enabled == Some(false),
            origin,
        };
        self.add(key, text!("{name}: becomes a folder in your skills", "{name}：转为你的技能文件夹"), thing);
        Ok(())
    }

    fn switches(&mut self, file: &Path) -> Result<()> {
        for (name, entry) in
            fields(&crate::outside_file::read_json(file)?["skills"]).filter(|(_, entry)| entry["liveFile"] == true)
        {
            self.rule(
                Scope::Global,
                name.clone(),
                State::from_channels(entry["modelInvocable"] != false, entry["userInvocable"] != false),
            );
        }
        Ok(())
    }

    fn renamed_files(&mut self) -> Result<()> {
        for located in self
            .library
            .entries()
            .filter(|located| located.entry.content == Content::NoSkillFile && !located.is_read_only())
        {
            let file = located.path().join(DISABLED_FILE);
            if let Some(header) = std::fs::read(&file).ok().and_then(|bytes| skillhelm_format::read(&bytes).ok()) {
                let name = header.name;
                let description = text!(
                    "{name}: gets its {SKILL_FILE} back, and is off everywhere",
                    "{name}：恢复 {SKILL_FILE}，并设为全局关闭"
                );
                self.add(format!("disabled {}", located.id()), description, Thing::Disabled { name, file });
            }
        }
        Ok(())
    }
}
