use std::{
    collections::BTreeMap,
    io::{Cursor, Write},
};

use proptest::prelude::*;
use skillhelm_message::{Result, Unwatched};
use skillhelm_source::{Address, Network, Place, discover};
use zip::write::SimpleFileOptions;

type Skills = BTreeMap<String, BTreeMap<String, String>>;

/// Every skill's files. It also checks that reading left nothing behind.
fn read(archive: &[u8]) -> Result<Skills> {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("archive");
    std::fs::write(&file, archive).unwrap();
    let fetched = Network::new(folder.path().join("scratch"))
        .fetch(&Address::exact(Place::Local(file), None, String::new())?, &Unwatched);
    let left: Vec<_> = skillhelm_fs::walk(folder.path(), &[]).map(|node| node.unwrap().name).collect();
    assert_eq!(left, ["", "archive", "scratch"]);
    let fetched = fetched?;
    let text = |file| String::from_utf8_lossy(&fetched.files.read(&file).unwrap()).into_owned();
    discover(&fetched)
        .into_iter()
        .map(|found| Ok((found.folder, found.files?.into_iter().map(|(name, file)| (name, text(file))).collect())))
        .collect()
}

/// Names are written as they are. Content that starts with `->` makes a link, and `size=N` only claims that size.
fn tar(entries: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    for (name, content) in entries {
        let (mut header, mut bytes) = (tar::Header::new_ustar(), content.as_bytes().to_vec());
        header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
        header.set_mode(0o644);
        if let Some(target) = content.strip_prefix("->") {
            header.set_entry_type(tar::EntryType::Symlink);
            header.set_link_name_literal(target).unwrap();
            bytes.clear();
        }
        header.set_size(content.strip_prefix("size=").map_or(bytes.len() as u64, |size| size.parse().unwrap()));
        header.set_cksum();
        bytes.resize(bytes.len().next_multiple_of(512), 0);
        archive.write_all(&[header.as_bytes(), &bytes[..]].concat()).unwrap();
    }
    archive.write_all(&[0; 1024]).unwrap();
    archive.finish().unwrap()
}

fn zip(entries: &[(&str, &[u8])], options: SimpleFileOptions) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in entries {
        archive.start_file(*name, options).unwrap();
        archive.write_all(content).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn replace(mut bytes: Vec<u8>, old: &[u8], new: &[u8]) -> Vec<u8> {
    while let Some(at) = bytes.windows(old.len()).position(|window| window == old) {
        bytes[at..at + old.len()].copy_from_slice(new);
    }
    bytes
}

#[test]
fn hostile_archives_are_refused_with_the_cause() {
    let skill = ("a/SKILL.md", "x");
    let bomb = zip(&[("a/SKILL.md", &vec![0; 0x0123_4567])], SimpleFileOptions::default());
    let whole = tar(&[skill]);
    for (archive, code) in [
        (tar(&[skill, ("a/../../x", "x")]), "archive-escapes"),
        (tar(&[skill, ("/etc/x", "x")]), "archive-escapes"),
        (zip(&[("..\\x", b"x")], SimpleFileOptions::default()), "archive-escapes"),
        (tar(&[skill, ("a/key", "->/etc/passwd")]), "outward-link"),
        (tar(&[skill, ("a/up", "->.."), ("a/key", "->up/../x")]), "outward-link"),
        (tar(&[("a", "->b"), skill]), "outward-link"),
        (tar(&[skill, ("a/x", "->y"), ("a/y", "->x")]), "outward-link"),
        (tar(&[skill, ("a/Notes.md", "1"), ("a/notes.md", "2")]), "names-collide"),
        (tar(&[skill, ("a/x", "1"), ("a/x/y", "2")]), "names-collide"),
        (tar(&[skill, skill]), "bad-archive"),
        (tar(&[skill, ("a/big", "size=104857601")]), "limit"),
        (tar(&[("a/SKILL.md", &"x".repeat((2 << 20) + 1))]), "limit"),
        (replace(bomb, &0x0123_4567u32.to_le_bytes(), &9u32.to_le_bytes()), "bad-archive"),
        (whole[..whole.len() - 6].to_vec(), "bad-archive"),
        (b"<html>".to_vec(), "bad-archive"),
    ] {
        assert_eq!(read(&archive).map_err(|error| error.code).map(|_| ()), Err(code));
    }
}

#[test]
fn links_that_multiply_a_skill_end_at_the_limit() {
    let names: Vec<_> = (0..30)
        .flat_map(|level| ["x", "y"].map(|link| (format!("{level}/{link}"), format!("->../{}", level + 1))))
        .collect();
    let entries: Vec<_> = names
        .iter()
        .map(|(name, text)| (name.as_str(), text.as_str()))
        .chain([("0/SKILL.md", "x"), ("30/end", "x")])
        .collect();
    assert_eq!(read(&tar(&entries)).unwrap_err().code, "limit");
}

#[test]
fn every_skill_is_found_and_inner_links_become_content() {
    let archive = tar(&[
        ("SKILL.md", "top"),
        ("common/licence", "MIT"),
        ("x/y/z/skill.md", "deep"),
        ("skills/a/SKILL.md", "a"),
        ("skills/a/LICENSE", "->../../common/licence"),
        ("skills/a/common", "->../../common"),
        ("skills/a/self", "->."),
        ("node_modules/p/SKILL.md", "dependency"),
        ("__MACOSX/._x", "clutter"),
    ]);
    let skills = read(&archive).unwrap();
    assert_eq!(Vec::from_iter(skills.keys()), ["", "skills/a", "x/y/z"]);
    assert_eq!(Vec::from_iter(skills["skills/a"].values()), ["MIT", "a", "MIT"]);
    assert_eq!(skills["x/y/z"]["SKILL.md"], "deep");
    assert!(!skills[""].contains_key("skills/a/SKILL.md"));
}

#[test]
fn a_windows_zip_has_gbk_names_and_utf8_content() {
    let archive = zip(&[("QQQQ/SKILL.md", "周报".as_bytes())], SimpleFileOptions::default().system(zip::System::Dos));
    // These four bytes are also valid UTF-8.
    assert_eq!(
        read(&replace(archive, b"QQQQ", &encoding_rs::GBK.encode("目录").0)).unwrap()["目录"]["SKILL.md"],
        "周报"
    );
}

proptest! {
    #[test]
    fn no_arrangement_of_names_and_links_gives_a_path_outside_a_skill(
        entries in prop::collection::vec(("((a|A|b|\\.\\.|\\.)/){0,3}(a|b|SKILL\\.md)", "x|->/?((a|b|\\.\\.|\\.)/){0,3}[ab.]"), 1..8),
    ) {
        let entries: Vec<_> = entries.iter().map(|(name, content)| (name.as_str(), content.as_str())).collect();
        for (name, content) in read(&tar(&entries)).unwrap_or_default().values().flatten() {
            prop_assert!(skillhelm_fs::InnerPath::new(name).is_ok() && content == "x");
        }
    }

    #[test]
    fn a_damaged_archive_is_refused_or_gives_the_right_bytes(is_zip: bool, at: prop::sample::Index, byte: u8) {
        let mut archive = if is_zip { zip(&[("a/SKILL.md", b"content")], SimpleFileOptions::default()) } else { tar(&[("a/SKILL.md", "content")]) };
        *at.get_mut(&mut archive) = byte;
        prop_assert!(read(&archive).unwrap_or_default().values().all(|files| files["SKILL.md"] == "content"));
    }
}
