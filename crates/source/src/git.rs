//! Any git repository, through the user's own git and credentials. Nothing is checked out: git writes an archive.

use std::{
    io::{Seek, Write},
    path::Path,
    process::{Command, Stdio},
    time::Duration,
};

use skillhelm_message::{Class, Error, Monitor, Progress, Result, text};

use crate::{
    Files,
    address::without_credentials,
    archive::{Origin, Unpacker},
    limits,
};

/// Variables that would point git at another repository, as when Skillhelm runs from a hook.
const REPOSITORY_VARIABLES: [&str; 7] = [
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_COMMON_DIR",
    "GIT_NAMESPACE",
];

/// The repository's own attributes could leave files out, rewrite them, or run a filter.
const PLAIN_CONTENT: &str = "* -export-ignore -export-subst -text -eol -filter -ident -working-tree-encoding\n";

pub(crate) struct Repository<'a> {
    url: &'a str,
    folder: tempfile::TempDir,
    monitor: &'a dyn Monitor,
}

fn cannot_run(error: std::io::Error) -> Error {
    Class::Failed.error(
        "no-git",
        text!("This source needs git, which cannot be run: {error}.", "此来源需要 git，但无法运行：{error}。"),
    )
}

impl<'a> Repository<'a> {
    pub fn new(url: &'a str, scratch: &Path, monitor: &'a dyn Monitor) -> Result<Self> {
        fs_err::create_dir_all(scratch)?;
        let repository = Self { url, folder: tempfile::tempdir_in(scratch)?, monitor };
        repository.run(&["init", "--bare", "--quiet", "--template="], "")?;
        skillhelm_fs::write_new(&repository.folder.path().join("info/attributes"), PLAIN_CONTENT.as_bytes(), false)?;
        Ok(repository)
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new("git");
        // The address goes on the command line and never into a config file, since it may hold a password.
        let settings = [
            &format!("remote.origin.url={}", self.url),
            "http.lowSpeedLimit=1",
            "http.lowSpeedTime=30",
            "gc.auto=0",
            "maintenance.auto=false",
        ];
        command.arg("--git-dir").arg(self.folder.path()).args(settings.iter().flat_map(|setting| ["-c", setting]));
        REPOSITORY_VARIABLES.iter().fold(&mut command, |command, name| command.env_remove(name));
        command
            .args(arguments)
            .env("GIT_TERMINAL_PROMPT", "0")
            .env("GIT_LITERAL_PATHSPECS", "1")
            .env("LC_ALL", "C")
            .stdin(Stdio::null());
        command
    }

    /// Runs git to its end or until cancelled, and returns what it printed.
    fn run(&self, arguments: &[&str], input: &str) -> Result<String> {
        let [mut stdin, mut stdout, mut stderr] = [tempfile::tempfile()?, tempfile::tempfile()?, tempfile::tempfile()?];
        stdin.write_all(input.as_bytes())?;
        stdin.rewind()?;
        let mut child = self
            .command(arguments)
            .stdin(stdin)
            .stdout(stdout.try_clone()?)
            .stderr(stderr.try_clone()?)
            .spawn()
            .map_err(cannot_run)?;
        let mut pause = Duration::from_millis(1);
        let status = loop {
            if let Some(status) = child.try_wait()? {
                break status;
            }
            if let Err(error) = self.report() {
                child.kill().and_then(|()| child.wait()).ok();
                return Err(error);
            }
            std::thread::sleep(pause);
            pause = (pause * 2).min(Duration::from_millis(100));
        };
        let printed =
            |file: &mut std::fs::File| file.rewind().and_then(|()| std::io::read_to_string(file)).unwrap_or_default();
        if status.success() { Ok(printed(&mut stdout)) } else { Err(self.failure(&printed(&mut stderr))) }
    }

    fn report(&self) -> Result<()> {
        self.monitor.check_cancelled()?;
        let bytes = skillhelm_fs::walk(&self.folder.path().join("objects/pack"), &[])
            .flatten()
            .map(|node| node.metadata.len())
            .sum();
        self.monitor
            .progress(Progress { activity: text!("Fetching with git", "正在用 git 获取"), bytes, total: None });
        limits::check_source(0, bytes)
    }

    fn failure(&self, said: &str) -> Error {
        let address = without_credentials(self.url);
        let mut said = said
            .lines()
            .filter(|line| !line.trim().is_empty())
            .take(2)
            .collect::<Vec<_>>()
            .join(" ")
            .replace(self.url, &address);
        if let Some(url) = url::Url::parse(self.url).ok().filter(|url| url.scheme().starts_with("http")) {
            for secret in
                [url.password().unwrap_or_default(), url.username()].into_iter().filter(|secret| secret.len() > 3)
            {
                said = said.replace(secret, "…");
            }
        }
        if said.contains("couldn't find remote ref") || said.contains("not our ref") {
            return Class::NotFound.error(
                "unknown-ref",
                text!(
                    "{address} has no such branch, tag or commit ({said})",
                    "{address} 中没有该分支、标签或提交（{said}）"
                ),
            );
        }
        Class::Unreachable
            .error("git-failed", text!("git could not fetch {address}: {said}", "git 无法获取 {address}：{said}"))
    }

    /// Fetches one commit and returns its id. When a folder is given, only that folder's content comes with it.
    pub fn fetch(&self, reference: Option<&str>, folder: &str) -> Result<String> {
        let filter = if folder.is_empty() { "--no-filter" } else { "--filter=blob:none" };
        let reference = reference.unwrap_or("HEAD");
        self.run(
            &[
                "fetch",
                "--quiet",
                "--no-tags",
                "--no-recurse-submodules",
                "--depth=1",
                filter,
                "--",
                "origin",
                reference,
            ],
            "",
        )?;
        Ok(self.run(&["rev-parse", "FETCH_HEAD^{commit}"], "")?.trim().to_owned())
    }

    /// Gets the content that a filtered fetch left out, in one request rather than one for each file.
    fn fetch_content(&self, commit: &str, folder: &str) -> Result<bool> {
        let listing = self.run(&["ls-tree", "-r", commit, "--", if folder.is_empty() { "." } else { folder }], "")?;
        let absent = self.run(&["rev-list", "--objects", "--missing=print", commit], "")?;
        let absent: std::collections::HashSet<&str> =
            absent.lines().filter_map(|line| line.strip_prefix('?')).collect();
        let wanted: Vec<&str> = listing
            .lines()
            .filter_map(|line| line.split_whitespace().nth(2))
            .filter(|id| absent.contains(id))
            .collect();
        if !wanted.is_empty() {
            let arguments = [
                "-c",
                "fetch.negotiationAlgorithm=noop",
                "fetch",
                "--quiet",
                "--no-tags",
                "--no-write-fetch-head",
                "--filter=blob:none",
                "--stdin",
                "origin",
            ];
            self.run(&arguments, &(wanted.join("\n") + "\n"))?;
        }
        Ok(!listing.is_empty())
    }

    pub fn files(&self, commit: &str, folder: &str) -> Result<Files> {
        if !self.fetch_content(commit, folder)? {
            return Ok(Files::default());
        }
        // Archiving the folder's own tree keeps git from reading, and so fetching, anything outside it.
        let (tree, prefix) = (format!("{commit}:{folder}"), format!("--prefix={}/", crate::files::join("top", folder)));
        let mut child = self
            .command(&["archive", "--format=tar", &prefix, &tree])
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .map_err(cannot_run)?;
        let mut unpacker =
            Unpacker::new(Origin::Repository, self.folder.path().parent().unwrap_or(self.folder.path()), self.monitor)?;
        let unpacked = child.stdout.take().map_or(Ok(()), |output| unpacker.tar(output));
        let status = child.wait()?;
        unpacked?;
        if status.success() { unpacker.finish() } else { Ok(Files::default()) }
    }
}
