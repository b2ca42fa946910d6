//! Against loopback stand-ins that serve real `git archive` output, and against real repositories.

use std::{
    io::Read,
    path::Path,
    process::Command,
    sync::{Arc, Mutex},
    time::Duration,
};

use skillhelm_message::{Error, Monitor, Progress, Result, Unwatched};
use skillhelm_source::{Address, Fetched, Network, discover};
use tiny_http::{Header, Response, ResponseBox};

fn git(folder: &Path, arguments: &str) -> Vec<u8> {
    let identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"];
    let output = Command::new("git").arg("-C").arg(folder).args(identity).args(arguments.split(' ')).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

/// A small skill beside 3 MB that does not compress, with a branch whose name has a slash.
fn repository() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    let noise: Vec<u8> =
        std::iter::successors(Some(1u64), |x| Some(x.wrapping_mul(6364136223846793005).wrapping_add(1)))
            .map(|x| (x >> 56) as u8)
            .take(3 << 20)
            .collect();
    for (name, bytes) in [
        ("skills/a/SKILL.md", &b"a"[..]),
        ("skills/a/run.sh", b"x"),
        ("skills/a/.gitattributes", b"run.sh export-subst\n"),
        ("huge.bin", &noise),
    ] {
        skillhelm_fs::write_new(&folder.path().join(name), bytes, false).unwrap();
    }
    for arguments in [
        "init -q",
        "add -A",
        "update-index --chmod=+x skills/a/run.sh",
        "commit -qm one",
        "branch feature/x",
        "config uploadpack.allowFilter true",
    ] {
        git(folder.path(), arguments);
    }
    folder
}

/// Each request's path and `Authorization`.
type Seen = Arc<Mutex<Vec<(String, Option<String>)>>>;

fn serve(answer: impl Fn(&str) -> ResponseBox + Send + 'static) -> (String, Seen) {
    let server = tiny_http::Server::http("127.0.0.1:0").unwrap();
    let (url, seen) = (format!("http://{}", server.server_addr()), Seen::default());
    let noted = seen.clone();
    std::thread::spawn(move || {
        for request in server.incoming_requests() {
            let token = request
                .headers()
                .iter()
                .find(|header| header.field.equiv("authorization"))
                .map(|header| header.value.to_string());
            noted.lock().unwrap().push((request.url().to_owned(), token));
            let response = answer(request.url());
            request.respond(response).ok();
        }
    });
    (url, seen)
}

fn status(code: u16, header: &str) -> ResponseBox {
    Response::empty(code).with_header(header.parse::<Header>().unwrap()).boxed()
}

fn archive() -> Vec<u8> {
    git(repository().path(), "archive --format=tar.gz --prefix=r-main/ HEAD")
}

fn fetch(typed: &str, change: impl FnOnce(&mut Network), monitor: &dyn Monitor) -> Result<Fetched> {
    let scratch = tempfile::tempdir().unwrap();
    let mut network = Network::new(scratch.path().to_owned());
    change(&mut network);
    network.fetch(&Address::parse(typed, &|path| scratch.path().join(path)).unwrap(), monitor)
}

#[test]
fn public_github_is_one_archive_even_for_a_branch_with_a_slash() {
    let archive = archive();
    let (url, seen) = serve(move |path| {
        if path == "/o/r/tar.gz/feature/x" {
            Response::from_data(archive.clone()).boxed()
        } else {
            Response::empty(404).boxed()
        }
    });
    let fetched =
        fetch("https://github.com/o/r/tree/feature/x/skills/a", |network| network.github_archives = url, &Unwatched)
            .unwrap();
    assert_eq!((fetched.reference.as_deref(), fetched.commit.as_ref().map(String::len)), (Some("feature/x"), Some(40)));
    assert!(discover(&fetched)[0].files.as_ref().unwrap()["run.sh"].executable);
    assert_eq!(seen.lock().unwrap().len(), 2);
}

#[test]
fn a_token_goes_to_the_api_alone_and_not_across_a_redirect() {
    let archive = archive();
    let (elsewhere, after_redirect) = serve(move |_| Response::from_data(archive.clone()).boxed());
    let (mirror, at_mirror) = serve(|_| Response::empty(404).boxed());
    let (api, at_api) = serve(move |_| status(302, &format!("location: {elsewhere}/signed")));
    let configure = |network: &mut Network| {
        (network.github_archives, network.github_api, network.github_token) = (mirror, api, Some("secret".into()))
    };
    assert_eq!(discover(&fetch("o/private", configure, &Unwatched).unwrap()).len(), 1);
    let tokens = [at_mirror, at_api, after_redirect].map(|seen| seen.lock().unwrap().pop().unwrap().1);
    assert_eq!(tokens, [None, Some("Bearer secret".to_owned()), None]);
}

#[test]
fn a_refusal_says_when_to_retry_and_a_cut_download_is_no_source() {
    let (url, _) = serve(|_| status(429, "retry-after: 42"));
    let error = fetch("o/r", |network| network.github_archives = url, &Unwatched).err().unwrap();
    assert!(error.code == "rate-limited" && error.message.en.contains("42 seconds"), "{error}");
    let archive = archive();
    let (url, _) = serve(move |_| Response::from_data(&archive[..archive.len() / 2]).boxed());
    assert_eq!(fetch("o/r", |network| network.github_archives = url, &Unwatched).err().unwrap().code, "bad-archive");
}

struct Slow(std::io::Cursor<Vec<u8>>);

impl Read for Slow {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        std::thread::sleep(Duration::from_millis(1));
        self.0.read(buffer)
    }
}

#[derive(Default)]
struct Watcher {
    reports: Mutex<Vec<u64>>,
    cancels: bool,
}

impl Monitor for Watcher {
    fn progress(&self, progress: Progress) {
        self.reports.lock().unwrap().push(progress.bytes);
    }

    fn check_cancelled(&self) -> Result<()> {
        if self.cancels && !self.reports.lock().unwrap().is_empty() { Err(Error::cancelled()) } else { Ok(()) }
    }
}

#[test]
fn a_slow_download_finishes_with_progress_and_can_be_cancelled() {
    let archive = archive();
    let (url, _) = serve(move |_| {
        Response::new(200.into(), Vec::new(), Slow(std::io::Cursor::new(archive.clone())), None, None).boxed()
    });
    let watcher = Watcher::default();
    assert!(fetch("o/r", |network| network.github_archives = url.clone(), &watcher).is_ok());
    assert!(watcher.reports.lock().unwrap().len() > 1);
    let cancelling = Watcher { cancels: true, ..Watcher::default() };
    assert_eq!(fetch("o/r", |network| network.github_archives = url, &cancelling).err().unwrap().code, "cancelled");
}

#[test]
fn git_fetches_only_the_folder_that_was_asked_for() {
    let repository = repository();
    let url = url::Url::from_file_path(repository.path()).unwrap();
    // Without this blob, any attempt to fetch it fails.
    let huge = String::from_utf8(git(repository.path(), "rev-parse HEAD:huge.bin")).unwrap();
    let object = repository.path().join(".git/objects").join(&huge[..2]).join(huge[2..].trim());
    skillhelm_fs::erase(&object).unwrap();
    std::fs::write(object, "damaged").unwrap();

    let scratch = tempfile::tempdir().unwrap();
    let mut address = Address::parse(&format!("{url}#feature/x"), &|path| scratch.path().join(path)).unwrap();
    assert!(Network::new(scratch.path().into()).fetch(&address, &Unwatched).is_err());
    address.limit_to("skills/a").unwrap();
    let found = discover(&Network::new(scratch.path().into()).fetch(&address, &Unwatched).unwrap());
    assert_eq!((found[0].folder.as_str(), found[0].files.as_ref().unwrap()["run.sh"].executable), ("skills/a", true));
    assert_eq!(fetch(&format!("{url}#nothing"), |_| (), &Unwatched).err().unwrap().code, "unknown-ref");
}

#[test]
fn a_password_in_an_address_is_in_no_error() {
    let (url, _) = serve(|_| Response::empty(500).boxed());
    let error =
        fetch(&format!("{}/o/r.git", url.replace("://", "://user:hunter22@")), |_| (), &Unwatched).err().unwrap();
    assert!(error.code == "git-failed" && !format!("{error:?}").contains("hunter22"), "{error}");
}
