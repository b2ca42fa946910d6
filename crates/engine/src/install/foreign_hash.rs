//! The two hashes that the `skills` command keeps of a skill's folder.

use std::collections::BTreeMap;

use sha1::Sha1;
use sha2::{Digest, Sha256};

use crate::{files::content::Blobs, library::locale_order};

pub(crate) fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// The hash of `blobs`, of the same kind as `model`: a git tree id, or the command's own.
pub(crate) fn like(model: &str, blobs: &Blobs) -> String {
    if model.len() == 40 {
        return hex(&git_tree(blobs.iter().map(|(path, blob)| (path.as_str(), blob)).collect()));
    }
    let mut files: Vec<_> =
        blobs.iter().filter(|(path, blob)| !blob.link && !path.split('/').any(|part| part == "node_modules")).collect();
    let order = locale_order();
    files.sort_by(|a, b| order(a.0, b.0));
    hex(&files
        .iter()
        .fold(Sha256::new(), |hasher, (path, blob)| hasher.chain_update(path).chain_update(&blob.bytes))
        .finalize())
}

fn git_object(kind: &str, bytes: &[u8]) -> Vec<u8> {
    Sha1::new().chain_update(format!("{kind} {}\0", bytes.len())).chain_update(bytes).finalize().to_vec()
}

fn git_tree(files: Vec<(&str, &crate::files::content::Blob)>) -> Vec<u8> {
    // Git sorts a folder as if its name ended in a slash.
    let mut entries: BTreeMap<&str, Vec<_>> = BTreeMap::new();
    for (path, blob) in files {
        let end = path.find('/').map_or(path.len(), |slash| slash + 1);
        entries.entry(&path[..end]).or_default().push((&path[end..], blob));
    }
    let mut tree = Vec::new();
    for (name, inside) in entries {
        let blob = inside[0].1;
        let (mode, id) = match name.ends_with('/') {
            true => ("40000", git_tree(inside)),
            false => (
                if blob.link {
                    "120000"
                } else if blob.executable {
                    "100755"
                } else {
                    "100644"
                },
                git_object("blob", &blob.bytes),
            ),
        };
        tree.extend(format!("{mode} {}\0", name.trim_end_matches('/')).bytes().chain(id));
    }
    git_object("tree", &tree)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::files::content::Blob;

    #[test]
    fn both_hashes_match_those_of_the_skills_command() {
        let names = "_x.md a_b.md a-b.md a.md aa.md B.md LICENSE.txt README.md references/z.md scripts/run.py 中.md";
        let mut blobs: Blobs = names.split(' ').map(|name| (name.to_owned(), Blob::file("x", false))).collect();
        blobs.insert("SKILL.md".into(), Blob::file("---\nname: a\ndescription: d\n---\nv1\n", false));
        for hash in [
            "09f316cc8ec1b2a4ea82ae9a5e274fa0faf13af71132f6ea5a63f2c5bc7b4f8f",
            "d49d54bb13606d0126a6562083d63258588639f1",
        ] {
            assert_eq!(like(hash, &blobs), hash);
        }
    }
}
