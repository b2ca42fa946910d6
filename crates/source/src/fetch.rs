//! From an address to its files.

use std::{
    io::{self, Seek},
    path::{Path, PathBuf},
};

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use skillhelm_format::SKILL_FILE;
use skillhelm_message::{Class, Error, Monitor, Result, text};

use crate::{
    Address, Files, Place,
    archive::{Origin, Unpacker},
    folder,
    git::Repository,
    http::{self, Download},
};

const IN_PATH: &AsciiSet = &CONTROLS.add(b'#').add(b'%').add(b'"').add(b'<').add(b'>').add(b'`').add(b'{').add(b'}');

/// Where requests go. It has no `Debug`, so that the token cannot reach a log.
pub struct Network {
    /// GitHub's archive host or a mirror of it. It never gets the token.
    pub github_archives: String,
    pub github_api: String,
    pub github_token: Option<String>,
    pub store: String,
    /// For temporary files, on a real disk.
    pub scratch: PathBuf,
}

pub struct Fetched {
    pub place: Place,
    pub reference: Option<String>,
    pub folder: String,
    pub commit: Option<String>,
    pub files: Files,
}

impl Network {
    pub fn new(scratch: PathBuf) -> Self {
        Self {
            github_archives: "https://codeload.github.com".to_owned(),
            github_api: "https://api.github.com".to_owned(),
            github_token: None,
            store: "https://skills.sh".to_owned(),
            scratch,
        }
    }

    pub fn fetch(&self, address: &Address, monitor: &dyn Monitor) -> Result<Fetched> {
        let fetched = |(reference, folder): &(Option<String>, String), (files, commit)| Fetched {
            place: address.place.clone(),
            reference: reference.clone(),
            folder: folder.clone(),
            commit,
            files,
        };
        let first = &address.readings[0];
        match &address.place {
            Place::Local(path) => self.local(path, &first.1, monitor),
            Place::Download(url) => Ok(fetched(first, self.download(url, monitor)?)),
            Place::Git(url) => self.git(url, address, monitor),
            Place::GitHub { repository, clone_url } => {
                for token in [None].into_iter().chain(self.github_token.as_deref().map(Some)) {
                    for reading in &address.readings {
                        if let Some(content) = self.github_archive(repository, reading.0.as_deref(), token, monitor)? {
                            return Ok(fetched(reading, content));
                        }
                    }
                }
                self.git(clone_url, address, monitor).map_err(|error| match error.code {
                    "git-failed" | "no-git" => not_on_github(repository, first.0.as_deref()),
                    _ => error,
                })
            }
        }
    }

    fn github_archive(
        &self,
        repository: &str,
        reference: Option<&str>,
        token: Option<&str>,
        monitor: &dyn Monitor,
    ) -> Result<Option<(Files, Option<String>)>> {
        let reference = utf8_percent_encode(reference.unwrap_or("HEAD"), IN_PATH);
        let url = match token {
            Some(_) => format!("{}/repos/{repository}/tarball/{reference}", self.github_api),
            None => format!("{}/{repository}/tar.gz/{reference}", self.github_archives.trim_end_matches('/')),
        };
        let Some(response) = http::get(&url, token)? else { return Ok(None) };
        let mut unpacker = Unpacker::new(Origin::Repository, &self.scratch, monitor)?;
        unpacker.tar(flate2::read::MultiGzDecoder::new(Download::new(&url, response, monitor)?))?;
        let commit = unpacker.commit.take();
        Ok(Some((unpacker.finish()?, commit)))
    }

    fn git(&self, url: &str, address: &Address, monitor: &dyn Monitor) -> Result<Fetched> {
        let repository = Repository::new(url, &self.scratch, monitor)?;
        let mut attempts = address
            .readings
            .iter()
            .map(|(reference, folder)| Ok((repository.fetch(reference.as_deref(), folder)?, reference, folder)));
        let is_settled =
            |attempt: &Result<_>| !attempt.as_ref().is_err_and(|error: &Error| error.code == "unknown-ref");
        let first = attempts.next().unwrap_or_else(|| Err(Error::cancelled()));
        let (commit, reference, folder) =
            if is_settled(&first) { first } else { attempts.find(is_settled).unwrap_or(first) }?;
        let mut files = repository.files(&commit, folder)?;
        // A link may lead out of the folder, or be the folder.
        let leads_elsewhere =
            files.links.keys().any(|link| files.resolve(link).is_some_and(|target| !files.has(&target)));
        if !folder.is_empty() && (leads_elsewhere || files.files.is_empty()) {
            files = repository.files(&commit, "")?;
        }
        Ok(Fetched {
            place: address.place.clone(),
            reference: reference.clone(),
            folder: folder.clone(),
            commit: Some(commit),
            files,
        })
    }

    fn download(&self, url: &str, monitor: &dyn Monitor) -> Result<(Files, Option<String>)> {
        let shown = crate::address::without_credentials(url);
        let response = http::get(url, None)?.ok_or_else(|| {
            Class::NotFound.error("no-such-source", text!("Nothing is at {shown}.", "{shown} 不存在。"))
        })?;
        fs_err::create_dir_all(&self.scratch)?;
        let mut file = tempfile::tempfile_in(&self.scratch)?;
        io::copy(&mut Download::new(url, response, monitor)?, &mut file)?;
        file.rewind()?;
        self.unpack(file, monitor)
    }

    fn unpack(&self, file: impl io::Read + Seek, monitor: &dyn Monitor) -> Result<(Files, Option<String>)> {
        let mut unpacker = Unpacker::new(Origin::Handmade, &self.scratch, monitor)?;
        unpacker.file(file)?;
        let commit = unpacker.commit.take();
        Ok((unpacker.finish()?, commit))
    }

    fn local(&self, typed: &Path, folder: &str, monitor: &dyn Monitor) -> Result<Fetched> {
        let shown = typed.display();
        let mut path = skillhelm_fs::real_path(typed).map_err(|error| match skillhelm_fs::is_absent(&error) {
            true => Class::NotFound.error("no-such-source", text!("Nothing is at {shown}.", "{shown} 不存在。")),
            false => error.into(),
        })?;
        if path.file_name().is_some_and(|name| name.eq_ignore_ascii_case(SKILL_FILE)) {
            path.pop();
        }
        let (files, commit) = if path.is_dir() {
            (folder::read(&path, folder, monitor)?, None)
        } else if !path.is_file() {
            return Err(Class::Invalid.error(
                "invalid-address",
                text!("{shown} is neither a folder nor a file.", "{shown} 既不是文件夹也不是文件。"),
            ));
        } else if path.extension().is_some_and(|extension| extension == "md") {
            (folder::read_flat(&path)?, None)
        } else {
            self.unpack(fs_err::File::open(&path)?, monitor)?
        };
        Ok(Fetched { place: Place::Local(path), reference: None, folder: folder.to_owned(), commit, files })
    }
}

fn not_on_github(repository: &str, reference: Option<&str>) -> Error {
    let name = reference.map_or_else(|| repository.to_owned(), |reference| format!("{repository}#{reference}"));
    Class::NotFound
        .error("no-such-source", text!("{name} was not found on GitHub.", "在 GitHub 上找不到 {name}。"))
        .hint(text!(
            "For a private repository, set GITHUB_TOKEN or sign in with git.",
            "如果是私有仓库，请设置 GITHUB_TOKEN 或让 git 登录。"
        ))
}
