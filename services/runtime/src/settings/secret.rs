//! A secret, given as it is or in a file. No message quotes it.

use std::io::{self, ErrorKind, Write};
use std::path::Path;

use serde::Deserialize;
use uuid::Uuid;

use super::{WrongSetting, read_text};

const LONGEST: usize = 512;

/// At least `SHORTEST` characters that a header can carry.
#[derive(Deserialize)]
#[serde(try_from = "String")]
pub struct Secret<const SHORTEST: usize>(String);

impl<const SHORTEST: usize> TryFrom<String> for Secret<SHORTEST> {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let text = text.trim_start_matches('\u{feff}').trim();
        let fits = (SHORTEST..=LONGEST).contains(&text.len())
            && text.bytes().all(|byte| byte.is_ascii_graphic());
        fits.then(|| Self(text.to_owned())).ok_or_else(|| {
            format!(
                "expected {SHORTEST} to {LONGEST} ASCII letters, digits or signs, with no space"
            )
        })
    }
}

/// A new secret, with 244 bits from the system's generator.
pub fn random_secret() -> String {
    format!("lm_{}{}", Uuid::new_v4().simple(), Uuid::new_v4().simple())
}

/// The secret of the setting `key`, or of the one that names a file for it.
pub(super) fn given_or_filed<const SHORTEST: usize>(
    key: &str,
    given: Option<&Secret<SHORTEST>>,
    file: Option<&Path>,
) -> Result<Option<String>, WrongSetting> {
    match (given, file) {
        (Some(_), Some(_)) => {
            Err(WrongSetting::new(key, format!("set it or {key}_file, not both")))
        }
        (given, None) => Ok(given.map(|secret| secret.0.clone())),
        (None, Some(path)) => {
            let text = read_or_make(path).map_err(|error| error.to_string());
            let secret = text.and_then(Secret::<SHORTEST>::try_from).map_err(|cause| {
                WrongSetting::new(&format!("{key}_file"), format!("{}: {cause}", path.display()))
            })?;
            Ok(Some(secret.0))
        }
    }
}

/// Replicas that share a volume race to make the file, so it appears whole or not at all.
fn read_or_make(path: &Path) -> io::Result<String> {
    if !path.try_exists()? {
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
        let folder = folder.unwrap_or(Path::new("."));
        std::fs::create_dir_all(folder)?;
        // Only its owner can read it.
        let mut draft = tempfile::NamedTempFile::new_in(folder)?;
        writeln!(draft, "{}", random_secret())?;
        draft.as_file().sync_all()?;
        if let Err(lost) = draft.persist_noclobber(path)
            && lost.error.kind() != ErrorKind::AlreadyExists
        {
            return Err(lost.error);
        }
    }
    read_text(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn all_who_race_to_make_a_file_read_the_same_secret() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("new/secret");
        let read = || given_or_filed::<16>("mesh.secret", None, Some(&path)).unwrap().unwrap();
        let secrets: Vec<_> = std::thread::scope(|scope| {
            [(); 8].map(|()| scope.spawn(read)).map(|racer| racer.join().unwrap()).into()
        });
        assert!(secrets.iter().all(|secret| *secret == read()));

        std::fs::write(&path, "\u{feff}as-an-editor-saves-it\r\n").unwrap();
        assert_eq!(read(), "as-an-editor-saves-it");
    }
}
