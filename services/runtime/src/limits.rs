//! The limits that hold on every hop.

use std::time::Duration;

use loremesh_diagnostics::{Code, Fault};

const MIB: usize = 1 << 20;

/// The largest message of any call but an import.
pub const MESSAGE_BYTES: usize = 16 * MIB;
/// The largest file that can be imported.
pub const FILE_BYTES: usize = 132 * MIB;
/// The largest message of an import: the file, and room for the other fields.
pub const IMPORT_BYTES: usize = FILE_BYTES + MIB;
/// The most that the documents and media of an exported game may take together.
pub const BUNDLE_BYTES: usize = 320 * MIB;
/// How many imports one process takes at a time.
pub const IMPORTS_AT_ONCE: usize = 2;
/// The most rows on a page of a list.
pub const PAGE_ROWS: u32 = 200;
/// The size at which a page of a list ends.
pub const PAGE_BYTES: usize = 3 * MIB;

/// The time that a usual call has.
pub const CALL_TIME: Duration = Duration::from_secs(10);
/// How long a stream may stand still: unread, or with its upload unsent.
pub const STALL_TIME: Duration = Duration::from_secs(30);
const IMPORT_TIME: Duration = Duration::from_secs(120);
const IMPORTS: &[&str] = &[
    "/loremesh.catalog.v1.CatalogService/UploadFile",
    "/loremesh.catalog.v1.CatalogService/ImportFile",
    "/loremesh.catalog.v1.CatalogService/CheckFile",
    "/loremesh.catalog.v1.ContentService/ImportBundle",
    "/loremesh.game.v1.GameService/ImportGame",
];
/// Enough for an index, a package and then its language packs, each within its own time.
const TRANSFER_TIME: Duration = Duration::from_secs(300);
/// Calls that fetch from another host, or that build a large file.
const TRANSFERS: &[&str] = &[
    "/loremesh.catalog.v1.CatalogService/DownloadDocument",
    "/loremesh.catalog.v1.CatalogService/ExportDocument",
    "/loremesh.catalog.v1.CatalogService/SetLanguages",
    "/loremesh.catalog.v1.PackageService/AddIndex",
    "/loremesh.catalog.v1.PackageService/InstallPackage",
    "/loremesh.catalog.v1.PackageService/ListInstalled",
    "/loremesh.catalog.v1.PackageService/SearchPackages",
];

/// The most that a model may take, and room for the rest of the call.
const WRITING_TIME: Duration = Duration::from_secs(620);
/// Calls that wait for a model's whole answer.
const WRITINGS: &[&str] =
    &["/loremesh.game.v1.GameService/WriteBrief", "/loremesh.game.v1.GameService/WriteSceneMap"];

/// The refusal of an exported game whose documents are past [`BUNDLE_BYTES`].
pub fn bundle_too_large() -> Fault {
    let limit = BUNDLE_BYTES / MIB;
    Fault::new(Code::TooLarge, format!("a game's documents may be {limit} MiB together at most"))
}

/// What one call may take.
#[derive(Debug, Clone, Copy)]
pub struct Allowance {
    pub bytes: usize,
    pub time: Duration,
    pub is_import: bool,
}

impl Allowance {
    /// The allowance of the call at `path`.
    pub fn of(path: &str) -> Self {
        if IMPORTS.contains(&path) {
            Self { bytes: IMPORT_BYTES, time: IMPORT_TIME, is_import: true }
        } else if TRANSFERS.contains(&path) {
            Self { bytes: MESSAGE_BYTES, time: TRANSFER_TIME, is_import: false }
        } else if WRITINGS.contains(&path) {
            Self { bytes: MESSAGE_BYTES, time: WRITING_TIME, is_import: false }
        } else {
            Self { bytes: MESSAGE_BYTES, time: CALL_TIME, is_import: false }
        }
    }

    /// The largest JSON body, in which a file is a third longer for its base64.
    pub fn json_bytes(self) -> usize {
        if self.is_import { self.bytes / 3 * 4 } else { self.bytes }
    }

    /// The refusal of a message that is past this allowance.
    pub fn exceeded(self) -> Fault {
        let (what, limit) = if self.is_import {
            ("an imported file", FILE_BYTES)
        } else {
            ("a message", self.bytes)
        };
        let message = format!("{what} may be {} MiB at most", limit / MIB);
        Fault::new(Code::TooLarge, message)
    }
}
