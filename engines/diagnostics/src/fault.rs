//! Why a call was refused.

use std::fmt;

use loremesh_proto::state::StateError;

use crate::{Problem, Severity, describe};

/// A call that cannot be served. Nothing has changed.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{message} ({code})")]
pub struct Fault {
    pub code: Code,
    pub message: String,
}

impl Fault {
    /// A fault whose message names the cause.
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Self { code, message: message.into() }
    }

    /// Refuses `what` for the errors among `problems`, quoting the first few.
    pub fn refusing(code: Code, what: &str, problems: &[Problem]) -> Self {
        const QUOTED: usize = 5;
        let errors: Vec<_> = problems.iter().filter(|p| p.severity() == Severity::Error).collect();
        let mut reasons: Vec<_> = errors.iter().take(QUOTED).map(|error| describe(error)).collect();
        if errors.len() > QUOTED {
            reasons.push(format!("and {} more", errors.len() - QUOTED));
        }
        let unsupported = errors.iter().all(|error| error.code == Code::Unsupported.as_str());
        let code = if unsupported && !errors.is_empty() { Code::Unsupported } else { code };
        Self::new(code, format!("{what} was refused: {}", reasons.join("; ")))
    }
}

impl From<StateError> for Fault {
    fn from(error: StateError) -> Self {
        let code = match error {
            StateError::Newer { .. } => Code::NewerFormat,
            StateError::Damaged(_) => Code::DamagedData,
        };
        Self::new(code, error.to_string())
    }
}

/// The broad kind of a fault. Each is one gRPC status.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Class {
    InvalidArgument,
    Unauthenticated,
    PermissionDenied,
    NotFound,
    AlreadyExists,
    FailedPrecondition,
    Aborted,
    ResourceExhausted,
    Unimplemented,
    DeadlineExceeded,
    Unavailable,
    DataLoss,
    Internal,
}

macro_rules! codes {
    ($($name:ident $text:literal $class:ident $meaning:literal,)*) => {
        /// A stable name for a fault, which clients may match on. `docs/errors.md` lists them.
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub enum Code {
            $(#[doc = $meaning] $name,)*
        }

        impl Code {
            /// Every code.
            pub const ALL: &[Self] = &[$(Self::$name,)*];

            /// The code as clients see it.
            pub fn as_str(self) -> &'static str {
                match self { $(Self::$name => $text,)* }
            }

            /// The broad kind of fault.
            pub fn class(self) -> Class {
                match self { $(Self::$name => Class::$class,)* }
            }

            /// What the code means, in a sentence.
            pub fn meaning(self) -> &'static str {
                match self { $(Self::$name => $meaning,)* }
            }
        }
    };
}

codes! {
    MalformedRequest "malformed-request" InvalidArgument "The body is not the JSON or protobuf that the call takes.",
    InvalidArgument "invalid-argument" InvalidArgument "A field is missing, or holds a value that the call does not take.",
    Limit "limit" InvalidArgument "A field is past its limit, which the message names.",
    RequestIdReused "request-id-reused" InvalidArgument "The request id was already used for a different request.",
    InvalidFile "invalid-file" InvalidArgument "The file has errors. `CheckFile` lists them all.",
    DamagedExport "damaged-export" InvalidArgument "The file is not a whole exported game: it is cut short, changed, or something else.",
    WrongKind "wrong-kind" InvalidArgument "The id names a document of another kind.",
    InvalidStory "story_invalid" InvalidArgument "The story script has errors, or does not fit the world.",
    InvalidParty "invalid-party" InvalidArgument "A member's name, sheet, live state or bag cannot be used.",
    InvalidEdits "invalid-edits" InvalidArgument "The hand edits do not fit the world, or would break its story.",
    LayerUnknown "ruleset_layer_unknown" InvalidArgument "The ruleset has no such layer.",
    LayerConflict "ruleset_layer_conflict" InvalidArgument "Two of the chosen layers conflict.",
    Unauthenticated "unauthenticated" Unauthenticated "The call has no key, or one that is unknown or revoked.",
    Forbidden "forbidden" PermissionDenied "The key may not make this call, set this field or act for this member.",
    ForeignPage "foreign-page" PermissionDenied "A server with no key was called under a host name, or from a page, that it does not know.",
    Untrusted "untrusted" PermissionDenied "The port takes calls only over TLS, or only from the other services.",
    UnknownGame "unknown-game" NotFound "There is no such game.",
    UnknownDocument "unknown-document" NotFound "The catalog has no such ruleset, layer, world or story.",
    UnknownIndex "unknown-index" NotFound "The library has no index at that address.",
    UnknownPackage "unknown-package" NotFound "No index lists the package, or it is not installed.",
    UnknownToken "unknown-token" NotFound "The turn token is not this game's, or its draft was cancelled.",
    UnknownEntry "unknown-entry" NotFound "The game has no such turn, swipe or entry.",
    UnknownCheckpoint "unknown-checkpoint" NotFound "The game has no such checkpoint.",
    UnknownKey "unknown-key" NotFound "The caller manages no key with that id.",
    VersionTaken "version-taken" AlreadyExists "That version of the ruleset or the pack is stored with other content. Raise its `version`.",
    GameExists "game-exists" AlreadyExists "The tenant already has a game with the imported game's id. Import it with a new id.",
    NoTurn "no-turn" FailedPrecondition "The game has no turn to regenerate or select.",
    TurnExpired "turn-expired" FailedPrecondition "The draft expired. Begin the turn again.",
    TurnInProgress "turn-in-progress" FailedPrecondition "An exclusive draft holds the game until it is committed, cancelled or expires.",
    NotATest "not-a-test" FailedPrecondition "Only a game created as a test takes scripted dice.",
    ImpossibleMove "impossible-move" FailedPrecondition "The party cannot go there from where it is. The message says why.",
    NoMap "no-map" FailedPrecondition "The game has no such world, town, open map or scene map.",
    AddressRefused "address-refused" FailedPrecondition "An address, or a redirect, is not https to a public or trusted host.",
    BadDownload "bad-download" FailedPrecondition "What was fetched is not a valid index, or not the valid file that the index lists.",
    ModelRefused "model-refused" FailedPrecondition "The model's endpoint refuses the key, the account or the request. Trying again will not help.",
    NotInstallable "not-installable" FailedPrecondition "The package cannot be installed, for the reason in the message.",
    NoRollback "no-rollback" FailedPrecondition "No earlier version of the package is kept.",
    ItemRefused "item-refused" FailedPrecondition "The rules refuse that trade or change of a bag. The message starts with the reason's code.",
    FightRefused "fight-refused" FailedPrecondition "The rules refuse that fight or step. The message starts with the reason's code.",
    FightRunning "fight-running" FailedPrecondition "The ruleset cannot be upgraded until the fight ends.",
    NewerFormat "newer-format" FailedPrecondition "The data was stored by a newer Loremesh.",
    GameChanged "game-changed" Aborted "The game changed first. Read it again, and begin a new turn.",
    TurnStopped "turn-stopped" Aborted "`StopTurn` stopped the narrator. The game is as it was.",
    ListingChanged "listing-changed" Aborted "The package changed first, in its index or in the library. List it again.",
    Stale "stale" Aborted "The stored story or world is not the one expected.",
    TooLarge "too-large" ResourceExhausted "The whole message is past its size limit.",
    Busy "busy" ResourceExhausted "The server is running as many calls, streams or imports as it may. Try again.",
    RateLimited "rate-limited" ResourceExhausted "The key has made too many calls, or holds too many streams. Slow down.",
    ReaderStalled "reader-stalled" ResourceExhausted "The stream went unread for 30 seconds. Watch again from the last revision seen.",
    Unsupported "unsupported" Unimplemented "The input is valid, and uses something that Loremesh does not do.",
    UnknownCall "unknown-call" Unimplemented "This port serves no such call.",
    Deadline "deadline" DeadlineExceeded "The call ran out of time. It may have applied: retry with the same token or request id.",
    ModelStalled "model-stalled" DeadlineExceeded "The model fell silent, or took too long in all. The game is as it was.",
    FetchFailed "fetch-failed" Unavailable "The host of an index or a package failed, stalled or cut a download off.",
    ModelFailed "model-failed" Unavailable "The model's endpoint cannot be reached, is busy, broke off or wrote no reply. The game is as it was.",
    DiskFull "disk-full" Unavailable "The database has no room to write. Retry with the same token or request id once it has.",
    Unavailable "unavailable" Unavailable "A service or the database cannot be reached. Retry with the same token or request id.",
    DamagedData "damaged-data" DataLoss "Stored data cannot be read.",
    Internal "internal" Internal "A fault in Loremesh. The server's log has the cause, under the call's `x-request-id`.",
}

impl fmt::Display for Code {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.as_str())
    }
}
