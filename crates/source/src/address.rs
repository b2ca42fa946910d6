//! Everything that people paste to mean "these skills".

use std::path::PathBuf;

use percent_encoding::percent_decode_str;
use skillhelm_format::SKILL_FILE;
use skillhelm_message::{Class, Error, Result, text};
use url::Url;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    /// `clone_url` is what git uses when the repository is not public.
    GitHub {
        repository: String,
        clone_url: String,
    },
    Git(String),
    /// An archive on the web.
    Download(String),
    /// A folder, an archive or a skill file.
    Local(PathBuf),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Address {
    pub place: Place,
    /// Each `(ref, folder)` that it may mean, likeliest first: a link does not show where a branch's name ends.
    pub readings: Vec<(Option<String>, String)>,
    /// The skills that it names.
    pub skills: Vec<String>,
}

/// How many segments of a link are tried as the name of a branch.
const LONGEST_BRANCH: usize = 4;

impl Place {
    /// Free of credentials, so it can be shown and stored; parsing it gives this place again.
    pub fn public(&self) -> String {
        match self {
            Self::GitHub { clone_url: url, .. } | Self::Git(url) | Self::Download(url) => without_credentials(url),
            Self::Local(path) => path.to_string_lossy().into_owned(),
        }
    }

    pub fn title(&self) -> String {
        match self {
            Self::GitHub { repository, .. } => repository.clone(),
            other => other.public(),
        }
    }
}

pub(crate) fn without_credentials(address: &str) -> String {
    let Ok(mut url) = Url::parse(address) else { return address.to_owned() };
    url.set_password(None).ok();
    if url.scheme().starts_with("http") {
        url.set_username("").ok();
        url.set_query(None);
    }
    url.into()
}

fn invalid(typed: &str) -> Error {
    let typed = without_credentials(typed);
    Class::Invalid.error("invalid-address", text!("{typed:?} is not a source of skills.", "{typed:?} 不是有效的技能来源。")).hint(text!(
        "Give owner/repo, a repository or skills.sh link, a git address, an `npx skills add` command, or a folder or archive.",
        "请提供 owner/repo、仓库或 skills.sh 链接、git 地址、`npx skills add` 命令，或者文件夹或压缩包。"
    ))
}

impl Address {
    /// `local` turns typed text into a full path.
    pub fn parse(typed: &str, local: &dyn Fn(&str) -> PathBuf) -> Result<Self> {
        let typed = typed.trim();
        let address = match install_command(typed) {
            Some((source, skills)) => parse_source(&source, local).map(|mut address| {
                address.skills.extend(skills);
                address
            }),
            None => parse_source(typed, local),
        };
        address.filter(Self::is_sound).ok_or_else(|| invalid(typed))
    }

    /// One folder at one ref.
    pub fn exact(place: Place, reference: Option<String>, folder: String) -> Result<Self> {
        let address = Self { place, readings: vec![(reference, folder)], skills: Vec::new() };
        if address.is_sound() { Ok(address) } else { Err(invalid(&address.place.public())) }
    }

    /// No part can be taken for an option, a refspec, or a way out of the source.
    fn is_sound(&self) -> bool {
        let is_ref = |name: &String| {
            !name.is_empty()
                && !name.starts_with(['-', '+', '/'])
                && !name.contains("..")
                && !name.contains(|c: char| c.is_control() || " ~^:?*[\\".contains(c))
        };
        let is_folder = |folder: &String| {
            folder.is_empty() || skillhelm_fs::InnerPath::new(folder).is_ok_and(|path| path.as_str() == folder)
        };
        self.readings.iter().all(|(reference, folder)| reference.as_ref().is_none_or(is_ref) && is_folder(folder))
    }

    fn whole(place: Place) -> Self {
        Self { place, readings: vec![(None, String::new())], skills: Vec::new() }
    }

    /// `tail` is a ref followed by a path.
    fn within(place: Place, tail: &[String]) -> Self {
        let tail = match tail {
            [refs, kind, rest @ ..] if refs == "refs" && (kind == "heads" || kind == "tags") => rest,
            tail => tail,
        };
        let tail = without_skill_file(tail);
        let reading = |length: usize| (Some(tail[..length].join("/")), tail[length..].join("/"));
        let mut readings: Vec<_> = (1..=tail.len().min(LONGEST_BRANCH)).map(reading).collect();
        // A folder's name may hold what a branch's cannot.
        let is_sound = |reading: &(Option<String>, String)| {
            Self::exact(place.clone(), reading.0.clone(), reading.1.clone()).is_ok()
        };
        let sound = readings.iter().take_while(|reading| is_sound(reading)).count();
        readings.truncate(sound.max(1));
        if readings.is_empty() { Self::whole(place) } else { Self { place, readings, skills: Vec::new() } }
    }

    /// Narrows the address to a folder inside what it names.
    pub fn limit_to(&mut self, folder: &str) -> Result<()> {
        let folder = folder.trim().trim_matches('/');
        if !folder.is_empty() {
            let inner = skillhelm_fs::InnerPath::new(folder).map_err(|_| invalid(folder))?;
            self.readings.iter_mut().for_each(|(_, outer)| *outer = crate::files::join(outer, inner.as_str()));
        }
        Ok(())
    }
}

fn without_skill_file(segments: &[String]) -> &[String] {
    match segments {
        [folder @ .., file] if file.eq_ignore_ascii_case(SKILL_FILE) => folder,
        all => all,
    }
}

/// The source and the skills of `npx skills add SOURCE --skill NAME…`.
fn install_command(typed: &str) -> Option<(String, Vec<String>)> {
    let words = shell_words::split(typed).ok()?;
    let is_tool = |word: &str| word == "skills" || word.starts_with("skills@");
    let start = words
        .windows(2)
        .position(|pair| is_tool(&pair[0]) && ["add", "a", "install", "i"].contains(&pair[1].as_str()))?;
    let (mut source, mut skills, mut option) = (None, Vec::new(), "");
    for word in &words[start + 2..] {
        match word.split_once('=') {
            Some(("--skill", name)) => skills.push(name.to_owned()),
            _ if word.starts_with('-') => option = word,
            _ if source.is_none() && (word.contains('/') || !["-s", "--skill", "-a", "--agent"].contains(&option)) => {
                (source, option) = (Some(word.clone()), "");
            }
            _ if ["-s", "--skill"].contains(&option) => skills.push(word.clone()),
            _ => {}
        }
    }
    Some((source?, skills))
}

fn parse_source(typed: &str, local: &dyn Fn(&str) -> PathBuf) -> Option<Address> {
    let unwrapped = |(open, close)| typed.strip_prefix(open)?.strip_suffix(close);
    let bare = [('"', '"'), ('\'', '\''), ('<', '>')].into_iter().find_map(unwrapped).unwrap_or(typed);
    let has_drive = matches!(bare.as_bytes(), [letter, b':', b'\\' | b'/', ..] if letter.is_ascii_alphabetic());
    if bare.is_empty() {
        return None;
    }
    if has_drive || bare.starts_with(['/', '\\', '.', '~']) || local(bare).exists() {
        return Some(Address::whole(Place::Local(local(bare))));
    }
    let (remote, fragment) = bare.split_once('#').unwrap_or((bare, ""));
    let mut address = parse_remote(remote)?;
    // On a page of files, the fragment is a line or a heading.
    if !fragment.is_empty() && fragment != "readme" && address.readings[0].0.is_none() {
        let fragment = percent_decode_str(fragment).decode_utf8().ok()?;
        let (reference, skill) = fragment.split_once('@').unwrap_or((&fragment, ""));
        address.readings[0].0 = (!reference.is_empty()).then(|| reference.to_owned());
        address.skills.extend((!skill.is_empty()).then(|| skill.to_owned()));
    }
    Some(address)
}

fn github(owner: &str, name: &str, clone_url: Option<&str>) -> Option<Place> {
    let name = name.strip_suffix(".git").unwrap_or(name);
    let is_word = |word: &str| {
        !word.trim_matches('.').is_empty() && word.bytes().all(|b| b.is_ascii_alphanumeric() || b"-_.".contains(&b))
    };
    let clone_url = clone_url.map_or_else(|| format!("https://github.com/{owner}/{name}"), str::to_owned);
    (is_word(owner) && is_word(name) && !owner.starts_with('-'))
        .then(|| Place::GitHub { repository: format!("{owner}/{name}"), clone_url })
}

fn parse_remote(typed: &str) -> Option<Address> {
    if let Some(path) = typed.strip_prefix("gitlab:") {
        return parse_url(&format!("https://gitlab.com/{path}"));
    }
    let typed = typed.strip_prefix("github:").unwrap_or(typed);
    if typed.contains("://") {
        return parse_url(typed.strip_prefix("git+").unwrap_or(typed));
    }
    if let Some((login, path)) = typed.split_once(':').filter(|(login, _)| login.contains('@') && !login.contains('/'))
    {
        let is_plain = !typed.contains(char::is_whitespace)
            && !path.starts_with([':', '-'])
            && !login.split('@').any(|part| part.starts_with('-'));
        let on_github = path.split_once('/').filter(|_| login.ends_with("@github.com"));
        let place = on_github
            .map_or_else(|| Some(Place::Git(typed.to_owned())), |(owner, name)| github(owner, name, Some(typed)));
        return place.filter(|_| is_plain).map(Address::whole);
    }
    let (first, rest) = typed.split_once('/')?;
    if first.contains('.') {
        return parse_url(&format!("https://{typed}"));
    }
    let (path, skill) = rest.split_once('@').unwrap_or((rest, ""));
    let segments: Vec<String> = path.split('/').filter(|part| !part.is_empty()).map(str::to_owned).collect();
    let (name, folder) = segments.split_first()?;
    Some(Address {
        place: github(first, name, None)?,
        readings: vec![(None, without_skill_file(folder).join("/"))],
        skills: (!skill.is_empty()).then(|| skill.to_owned()).into_iter().collect(),
    })
}

fn parse_url(typed: &str) -> Option<Address> {
    let url = Url::parse(typed).ok().filter(|url| ["http", "https", "ssh", "git", "file"].contains(&url.scheme()))?;
    let decode = |segment| percent_decode_str(segment).decode_utf8().ok().map(String::from);
    let segments: Vec<String> =
        url.path_segments()?.filter(|segment| !segment.is_empty()).map(decode).collect::<Option<_>>()?;
    let host = url.host_str().unwrap_or_default().trim_start_matches("www.");
    let is_web = url.scheme().starts_with("http");
    let is_archive = [".zip", ".tar.gz", ".tgz"].iter().any(|end| url.path().ends_with(end));
    let is_page = |word: &String| ["tree", "blob", "raw"].contains(&word.as_str());
    match (host, segments.as_slice()) {
        _ if host.starts_with('-') || url.username().starts_with('-') => None,
        _ if is_archive && is_web => Some(Address::whole(Place::Download(url.into()))),
        _ if is_archive => url.to_file_path().ok().map(|path| Address::whole(Place::Local(path))),
        ("github.com", [owner, name, rest @ ..]) => {
            let place = github(
                owner,
                name,
                (!is_web || !url.username().is_empty()).then_some(typed).filter(|_| rest.is_empty()),
            )?;
            Some(match rest {
                [page, tail @ ..] if is_page(page) || page == "commit" => Address::within(place, tail),
                _ => Address::whole(place),
            })
        }
        ("raw.githubusercontent.com", [owner, name, tail @ ..]) => {
            Some(Address::within(github(owner, name, None)?, tail))
        }
        ("skills.sh", [owner, name, skill @ ..]) => Some(Address {
            skills: skill.iter().take(1).cloned().collect(),
            ..Address::whole(github(owner, name, None)?)
        }),
        ("github.com" | "raw.githubusercontent.com" | "skills.sh", _) | (_, []) => None,
        _ if !is_web => Some(Address::whole(Place::Git(url.into()))),
        _ => {
            // GitLab writes `/-/tree/`, Gitee `/tree/`, and Gitea `/src/branch/`.
            let marker = |at: usize| match &segments[at..] {
                [dash, page, ..] if dash == "-" && is_page(page) => Some((at, at + 2)),
                [src, kind, ..] if at == 2 && src == "src" && ["branch", "tag", "commit"].contains(&kind.as_str()) => {
                    Some((at, at + 2))
                }
                [page, _, ..] if at == 2 && is_page(page) => Some((at, at + 1)),
                _ => None,
            };
            let (end, tail) = (1..segments.len()).find_map(marker).unwrap_or((segments.len(), segments.len()));
            let mut repository = url.clone();
            repository.path_segments_mut().ok()?.clear().extend(&segments[..end]);
            repository.set_query(None);
            Some(Address::within(Place::Git(repository.into()), &segments[tail..]))
        }
    }
}
