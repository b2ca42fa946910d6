//! The command line, as a user or a script meets it.

mod install;
mod states;
mod team;
mod update;

use std::{
    path::{Path, PathBuf},
    process::{Command, Stdio},
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::SeqCst},
    },
};

use serde_json::Value;

pub fn skill(name: &str, body: &str) -> String {
    format!("---\nname: {name}\ndescription: About it.\n---\n{body}\n")
}

pub fn git(folder: &Path, arguments: &[&str]) -> Option<Vec<u8>> {
    let identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"];
    let output = Command::new("git").arg("-C").arg(folder).args(identity).args(arguments).output().unwrap();
    output.status.success().then_some(output.stdout)
}

pub struct Ran {
    pub code: i32,
    pub out: String,
    pub err: String,
}

/// A throwaway home, with a stand-in for GitHub's archive host that serves the repositories under `github/`.
pub struct Home {
    pub path: PathBuf,
    pub mirror: String,
    pub downloads: Arc<AtomicUsize>,
    _folder: tempfile::TempDir,
}

impl Default for Home {
    fn default() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let path = skillhelm_fs::real_path(folder.path()).unwrap();
        std::fs::create_dir_all(path.join("work/.git")).unwrap();
        let server = tiny_http::Server::http("127.0.0.1:0").unwrap();
        let home = Self {
            mirror: format!("http://{}", server.server_addr()),
            path: path.clone(),
            downloads: Arc::default(),
            _folder: folder,
        };
        let downloads = home.downloads.clone();
        std::thread::spawn(move || {
            for request in server.incoming_requests() {
                downloads.fetch_add(1, SeqCst);
                let has_token = request.headers().iter().any(|header| header.field.equiv("authorization"));
                let wanted = request.url()[1..].split_once("/tar.gz/").filter(|_| !has_token);
                let archive = wanted.and_then(|(repository, at)| {
                    git(&path.join("github").join(repository), &["archive", "--format=tar.gz", "--prefix=top/", at])
                });
                let status = if archive.is_some() { 200 } else { 503 };
                request
                    .respond(tiny_http::Response::from_data(archive.unwrap_or_default()).with_status_code(status))
                    .ok();
            }
        });
        home
    }
}

impl Home {
    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        skillhelm_fs::erase(&self.path.join(name)).unwrap();
        skillhelm_fs::write_new(&self.path.join(name), content.as_ref(), name.ends_with(".sh")).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path.join(name)).unwrap()
    }

    pub fn erase(&self, name: &str) {
        skillhelm_fs::erase(&self.path.join(name)).unwrap();
    }

    /// Commits files to `owner/name`.
    pub fn push(&self, repository: &str, files: &[(&str, &str)]) {
        files.iter().for_each(|(name, content)| self.write(&format!("github/{repository}/{name}"), content));
        for arguments in [&["init", "-q"][..], &["add", "-A"], &["commit", "-qm", "change"]] {
            git(&self.path.join("github").join(repository), arguments).unwrap();
        }
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_skillhelm"));
        command
            .args(shell_words::split(line).unwrap())
            .current_dir(self.path.join("work"))
            .stdin(Stdio::null())
            .env_clear();
        command.envs(["PATH", "SYSTEMROOT", "TEMP"].iter().filter_map(|name| Some((name, std::env::var_os(name)?))));
        command.envs([("HOME", &self.path), ("USERPROFILE", &self.path)]);
        command.envs([
            ("SKILLHELM_GITHUB_MIRROR", &*self.mirror),
            ("GIT_ALLOW_PROTOCOL", "file"),
            ("LANG", "en_US.UTF-8"),
        ]);
        command
    }

    pub fn finish(&self, command: &mut Command) -> Ran {
        let output = command.output().unwrap();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).replace(self.path.to_str().unwrap(), "~");
        Ran { code: output.status.code().unwrap(), out: text(&output.stdout), err: text(&output.stderr) }
    }

    pub fn run(&self, line: &str) -> Ran {
        self.finish(&mut self.command(line))
    }

    /// The JSON of a command that must succeed.
    pub fn json(&self, line: &str) -> Value {
        let ran = self.run(&format!("{line} --json -y"));
        assert_eq!(ran.code, 0, "{line}: {}", ran.err);
        serde_json::from_str(&ran.out).unwrap()
    }

    /// What a command that must fail says.
    pub fn fails(&self, line: &str) -> String {
        let ran = self.run(line);
        assert_eq!(ran.code, 1, "{line}: {}{}", ran.out, ran.err);
        ran.out + &ran.err
    }

    /// One field of each of a command's `skills`.
    pub fn column(&self, line: &str, field: &str) -> Vec<String> {
        let answer: Value = serde_json::from_str(&self.run(&format!("{line} --json")).out).unwrap();
        answer["skills"]
            .as_array()
            .unwrap()
            .iter()
            .map(|skill| skill[field].as_str().unwrap_or_default().to_owned())
            .collect()
    }
}
