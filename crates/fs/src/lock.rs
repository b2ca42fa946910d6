use std::{fs::TryLockError, io, path::Path};

/// An exclusive lock that the OS releases when its holder dies.
pub struct Lock {
    _file: std::fs::File,
}

impl Lock {
    pub fn wait(path: &Path) -> io::Result<Self> {
        let file = open(path)?;
        file.lock()?;
        Ok(Self { _file: file })
    }

    /// `None` while somebody else holds it.
    pub fn attempt(path: &Path) -> io::Result<Option<Self>> {
        let file = open(path)?;
        match file.try_lock() {
            Ok(()) => Ok(Some(Self { _file: file })),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(error),
        }
    }
}

fn open(path: &Path) -> io::Result<std::fs::File> {
    Ok(fs_err::File::options().create(true).truncate(false).write(true).open(path)?.into_parts().0)
}
