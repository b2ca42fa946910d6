use std::{
    fmt,
    path::{Path, PathBuf},
};

/// A relative path with `/` separators that cannot leave the folder it is joined to, on any platform.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct InnerPath(String);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PathFault {
    Escapes,
    /// This platform cannot store a file of that name.
    Unstorable,
}

impl InnerPath {
    pub fn new(text: &str) -> Result<Self, PathFault> {
        let has_drive = matches!(text.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic());
        let parts: Vec<&str> = text.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).collect();
        if has_drive || text.starts_with(['/', '\\']) || parts.is_empty() || parts.contains(&"..") {
            return Err(PathFault::Escapes);
        }
        if parts.iter().any(|part| part.len() > 255 || part.contains('\0') || (cfg!(windows) && windows_refuses(part)))
        {
            return Err(PathFault::Unstorable);
        }
        Ok(Self(parts.join("/")))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn under(&self, folder: &Path) -> PathBuf {
        self.0.split('/').fold(folder.to_owned(), |path, part| path.join(part))
    }
}

fn windows_refuses(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().trim_end().to_ascii_lowercase();
    let is_device = matches!(
        stem.as_bytes(),
        b"con" | b"prn" | b"aux" | b"nul" | [b'c', b'o', b'm', b'0'..=b'9'] | [b'l', b'p', b't', b'0'..=b'9']
    );
    is_device || name.ends_with(['.', ' ']) || name.contains(|c: char| c < ' ' || "<>:\"|?*".contains(c))
}

impl fmt::Display for InnerPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_spelling_leaves_the_folder() {
        for path in ["..", "a/../../b", "..\\b", "/etc/x", "\\\\host\\x", "C:x", "", "./"] {
            assert_eq!(InnerPath::new(path), Err(PathFault::Escapes), "{path}");
        }
        assert_eq!(InnerPath::new("./a//b\\c").unwrap().as_str(), "a/b/c");
    }

    #[test]
    fn knows_the_names_that_windows_cannot_store() {
        assert!(["aux.md", "COM1", "a?", "a.", "x:stream"].into_iter().all(windows_refuses));
        assert!(!["auxiliary.md", "com.md", ".env"].into_iter().any(windows_refuses));
    }
}
