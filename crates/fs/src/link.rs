use std::{
    io,
    path::{Path, PathBuf},
};

/// The path with every link resolved.
pub fn real_path(path: &Path) -> io::Result<PathBuf> {
    fs_err::canonicalize(path).map(|real| dunce::simplified(&real).to_owned())
}

/// The real path that `path` has, or would have once created.
pub fn real_path_of_missing(path: &Path) -> PathBuf {
    real_path(path).unwrap_or_else(|_| match (path.parent(), path.file_name()) {
        (Some(parent), Some(name)) => real_path_of_missing(parent).join(name),
        _ => path.to_owned(),
    })
}

/// What a link at `at` must say to reach `target`: relative, except for a junction, which cannot be.
/// The last part of `target` is kept as it is, since it may be a link that should stay in the chain.
pub fn link_text(at: &Path, target: &Path) -> PathBuf {
    let real_parent = |path: &Path| real_path_of_missing(path.parent().unwrap_or(path));
    let target = real_parent(target).join(target.file_name().unwrap_or_default());
    pathdiff::diff_paths(&target, real_parent(at)).filter(|_| cfg!(unix)).unwrap_or(target)
}

#[cfg(unix)]
pub fn make_link(text: &Path, at: &Path) -> io::Result<()> {
    fs_err::os::unix::fs::symlink(text, at)
}

/// A junction needs no administrator rights, but can only name a folder by its full path.
#[cfg(windows)]
pub fn make_link(text: &Path, at: &Path) -> io::Result<()> {
    if text.is_absolute() && !text.is_file() {
        junction::create(text, at)
    } else if at.with_file_name(text).is_dir() {
        fs_err::os::windows::fs::symlink_dir(text, at)
    } else {
        fs_err::os::windows::fs::symlink_file(text, at)
    }
}

/// `ErrorKind::FilesystemLoop` is not stable yet, so this goes by each platform's number.
pub fn is_link_loop(error: &io::Error) -> bool {
    error.raw_os_error()
        == Some(match std::env::consts::OS {
            "linux" => 40,
            "windows" => 1921,
            _ => 62,
        })
}
