//! The data folder, and the lock that keeps a second server out of it.

use std::fs::{File, TryLockError};
use std::io::Write;
use std::path::Path;

use crate::StoreError;

const LOCK_FILE: &str = "server.lock";

/// Says that a server runs on a data folder, until it is dropped or its process ends in any way.
/// Commands such as `keys create` take none, and so work beside a server.
#[must_use]
pub struct FolderLock {
    _file: File,
}

impl FolderLock {
    /// For a server of all six services, which shares the folder with no other.
    pub fn exclusive(folder: &Path) -> Result<Self, StoreError> {
        Self::take(folder, File::try_lock, &std::process::id().to_string())
    }

    /// For one service, which shares the folder with the other services and with its replicas.
    pub fn shared(folder: &Path) -> Result<Self, StoreError> {
        Self::take(folder, File::try_lock_shared, "")
    }

    fn take(
        folder: &Path,
        lock: fn(&File) -> Result<(), TryLockError>,
        process: &str,
    ) -> Result<Self, StoreError> {
        make(folder)?;
        let path = folder.join(LOCK_FILE);
        let file = File::options().read(true).write(true).create(true).truncate(false).open(&path);
        let mut file = file.map_err(StoreError::Unwritable)?;
        // A file system that has no such locks is no reason not to start.
        if let Err(TryLockError::WouldBlock) = lock(&file) {
            let process = std::fs::read_to_string(path).ok().and_then(|id| id.parse().ok());
            return Err(StoreError::InUse { process });
        }
        // Nor is a full disk: this only makes the other server's refusal more helpful.
        let _ = file.set_len(0).and_then(|()| file.write_all(process.as_bytes()));
        Ok(Self { _file: file })
    }
}

/// Makes the folder, unless it is there.
pub(crate) fn make(folder: &Path) -> Result<(), StoreError> {
    std::fs::create_dir_all(folder).map_err(|cause| {
        match folder.ancestors().find(|path| path.is_file()) {
            Some(file) => StoreError::NotAFolder(file.into()),
            None => StoreError::Unwritable(cause),
        }
    })
}
