//! Moving files and folders so that a crash at any point leaves every byte in at least one of the two places.

use std::{
    io::{self, BufRead, BufReader},
    path::{Path, PathBuf},
};

use crate::{
    Kind, Node, erase, exists, make_link, sync, walk,
    write::{make_writable, step},
};

/// DSH loads a folder once this file is in it, so it arrives last and leaves first.
const MARKER_FILE: &str = "SKILL.md";

/// Moves each `(from, to)`. What cannot be renamed, across disks or under a watcher on Windows, goes file by file.
///
/// If a move was interrupted, calling this again in either direction completes it in that direction.
pub fn transfer(moves: &[(&Path, &Path)]) -> io::Result<()> {
    let mut copied = Vec::new();
    let mut written = Vec::new();
    for &(from, to) in moves {
        step()?;
        if !exists(to) {
            match rename(from, to) {
                Ok(()) => continue,
                Err(error) if error.kind() == io::ErrorKind::CrossesDevices || cfg!(windows) => {}
                Err(error) => return Err(error),
            }
        }
        let nodes: Vec<Node> = walk(from, &[]).collect::<io::Result<_>>()?;
        copy(&nodes, from, to, &mut written)?;
        copied.push(nodes);
    }
    if !copied.is_empty() {
        sync(&written)?;
    }
    copied.iter().try_for_each(|nodes| remove(nodes))
}

fn rename(from: &Path, to: &Path) -> io::Result<()> {
    fail::fail_point!("rename", |_| Err(io::ErrorKind::CrossesDevices.into()));
    fs_err::rename(from, to)
}

fn twin(node: &Node, from: &Path, to: &Path) -> PathBuf {
    match node.path.strip_prefix(from) {
        Ok(rest) if !node.name.is_empty() => to.join(rest),
        _ => to.to_owned(),
    }
}

/// How the thing at the destination compares with a node.
enum Twin {
    Absent,
    /// The start of the same file: an interrupted copy.
    Partial,
    /// All that the node holds, or more.
    Whole,
    Different,
}

fn compare(node: &Node, twin: &Path) -> io::Result<Twin> {
    let Ok(metadata) = twin.symlink_metadata() else { return Ok(Twin::Absent) };
    Ok(match &node.kind {
        Kind::Folder if metadata.is_dir() => Twin::Whole,
        Kind::Link(text) if twin.read_link().is_ok_and(|other| other == *text) => Twin::Whole,
        Kind::File if metadata.is_file() && start_alike(&node.path, twin)? => {
            if metadata.len() < node.metadata.len() {
                Twin::Partial
            } else {
                Twin::Whole
            }
        }
        _ => Twin::Different,
    })
}

fn start_alike(one: &Path, other: &Path) -> io::Result<bool> {
    let (mut one, mut other) = (BufReader::new(fs_err::File::open(one)?), BufReader::new(fs_err::File::open(other)?));
    loop {
        let (left, right) = (one.fill_buf()?, other.fill_buf()?);
        let length = left.len().min(right.len());
        if length == 0 || left[..length] != right[..length] {
            return Ok(length == 0);
        }
        one.consume(length);
        other.consume(length);
    }
}

/// Whether the two places hold different things, rather than the two halves of one interrupted move.
pub fn merge_conflicts(from: &Path, to: &Path) -> io::Result<bool> {
    for node in walk(from, &[]) {
        let node = node?;
        if matches!(compare(&node, &twin(&node, from, to))?, Twin::Different) {
            return Ok(true);
        }
    }
    Ok(false)
}

fn copy(nodes: &[Node], from: &Path, to: &Path, written: &mut Vec<PathBuf>) -> io::Result<()> {
    let (marker, others): (Vec<_>, Vec<_>) = nodes.iter().partition(|node| node.name == MARKER_FILE);
    let mut made = Vec::new();
    for node in others.into_iter().chain(marker) {
        let target = twin(node, from, to);
        step()?;
        match compare(node, &target)? {
            Twin::Whole => continue,
            Twin::Absent => {}
            Twin::Partial => erase(&target)?,
            Twin::Different => {
                return Err(io::Error::new(
                    io::ErrorKind::AlreadyExists,
                    format!("{} is in the way", target.display()),
                ));
            }
        }
        match &node.kind {
            Kind::Folder => {
                fs_err::create_dir(&target)?;
                make_writable(&target, node.metadata.permissions())?;
                made.push((target.clone(), node.metadata.permissions()));
            }
            Kind::Link(text) => make_link(text, &target)?,
            Kind::File => copy_file(node, &target)?,
            Kind::Special => return Err(io::Error::other(format!("{} is not a file", node.path.display()))),
        }
        written.push(target);
    }
    written.extend(to.parent().map(Path::to_owned));
    made.into_iter().try_for_each(|(folder, permissions)| fs_err::set_permissions(folder, permissions))
}

fn copy_file(node: &Node, target: &Path) -> io::Result<()> {
    let mut source = fs_err::File::open(&node.path)?;
    let mut file = fs_err::File::create_new(target)?;
    file.set_permissions(node.metadata.permissions())?;
    step()?;
    io::copy(&mut source, &mut file)?;
    file.file().set_modified(node.metadata.modified()?)
}

/// Removes exactly what was copied: a file that appeared meanwhile keeps its folder alive and fails the move.
fn remove(nodes: &[Node]) -> io::Result<()> {
    for folder in nodes.iter().filter(|node| node.kind == Kind::Folder && node.metadata.permissions().readonly()) {
        make_writable(&folder.path, folder.metadata.permissions())?;
    }
    let (marker, others): (Vec<_>, Vec<_>) =
        nodes.iter().rev().partition(|node| node.name == MARKER_FILE && node.kind != Kind::Folder);
    marker.into_iter().chain(others).try_for_each(|node| {
        step()?;
        if node.kind == Kind::Folder { fs_err::remove_dir(&node.path) } else { erase(&node.path) }
    })
}
