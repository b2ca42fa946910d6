use std::{
    fs::Permissions,
    io::{self, Write},
    path::{Path, PathBuf},
};

use rayon::prelude::*;

use crate::{Kind, is_absent, walk};

/// Above this many files, one flush of the file system is cheaper than a flush of each.
#[cfg(target_os = "linux")]
const FEW_FILES: usize = 32;

/// A place where tests make the process die or the disk fill up.
pub(crate) fn step() -> io::Result<()> {
    fail::fail_point!("step", |_| Err(io::ErrorKind::StorageFull.into()));
    Ok(())
}

/// Writes a file where nothing is yet, creating its folders.
pub fn write_new(path: &Path, bytes: &[u8], executable: bool) -> io::Result<()> {
    let mut options = fs_err::File::options();
    options.write(true).create_new(true);
    #[cfg(unix)]
    fs_err::os::unix::fs::OpenOptionsExt::mode(&mut options, if executable { 0o777 } else { 0o666 });
    #[cfg(windows)]
    let _ = executable;
    step()?;
    let mut file = options.open(path).or_else(|error| match path.parent() {
        Some(parent) if is_absent(&error) => fs_err::create_dir_all(parent).and_then(|()| options.open(path)),
        _ => Err(error),
    })?;
    file.write_all(bytes)
}

/// Writes a new file that is to replace one with these permissions.
pub fn write_like(path: &Path, bytes: &[u8], permissions: Permissions) -> io::Result<()> {
    write_new(path, bytes, false)?;
    fs_err::set_permissions(path, permissions)
}

/// Replaces one of Skillhelm's own files, so that a reader sees the old bytes or the new.
pub fn replace_own_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    fs_err::create_dir_all(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(bytes)?;
    file.persist(path)?;
    Ok(())
}

/// The folders that must be made for `path` to have a parent, outermost first.
pub fn missing_ancestors(path: &Path) -> Vec<PathBuf> {
    let mut missing: Vec<_> =
        path.ancestors().skip(1).take_while(|up| !crate::exists(up)).map(Path::to_owned).collect();
    missing.reverse();
    missing
}

/// Erases a file, a link or a folder for good. What a link points to stays.
pub fn erase(path: &Path) -> io::Result<()> {
    let kind = match fs_err::symlink_metadata(path) {
        Ok(metadata) => metadata.file_type(),
        Err(error) if is_absent(&error) => return Ok(()),
        Err(error) => return Err(error),
    };
    if !kind.is_dir() {
        // Windows removes a junction as a folder.
        return fs_err::remove_file(path)
            .or_else(|error| if kind.is_symlink() { fs_err::remove_dir(path) } else { Err(error) });
    }
    fs_err::remove_dir_all(path).or_else(|_| {
        for folder in walk(path, &[]).flatten().filter(|node| node.kind == Kind::Folder) {
            make_writable(&folder.path, folder.metadata.permissions())?;
        }
        fs_err::remove_dir_all(path)
    })
}

#[cfg(unix)]
pub(crate) fn make_writable(folder: &Path, permissions: Permissions) -> io::Result<()> {
    use std::os::unix::fs::PermissionsExt;
    fs_err::set_permissions(folder, Permissions::from_mode(permissions.mode() | 0o700))
}

/// Windows lets a read-only folder's content change.
#[cfg(windows)]
pub(crate) fn make_writable(_: &Path, _: Permissions) -> io::Result<()> {
    Ok(())
}

/// Makes these files and folders, and the names in these folders, survive a power cut.
pub fn sync(paths: &[PathBuf]) -> io::Result<()> {
    step()?;
    #[cfg(target_os = "linux")]
    if paths.len() > FEW_FILES {
        let mut flushed = Vec::new();
        for path in paths {
            let Ok(metadata) = path.symlink_metadata() else { continue };
            let device = std::os::unix::fs::MetadataExt::dev(&metadata);
            if !flushed.contains(&device) && !metadata.is_symlink() {
                rustix::fs::syncfs(std::fs::File::open(path)?)?;
                flushed.push(device);
            }
        }
        return Ok(());
    }
    paths.par_iter().try_for_each(|path| match std::fs::File::options().read(true).write(cfg!(windows)).open(path) {
        // Some file systems cannot flush a folder, and Windows cannot open one.
        Ok(file) => file.sync_all().or_else(|error| if path.is_dir() { Ok(()) } else { Err(error) }),
        Err(_) => Ok(()),
    })
}
