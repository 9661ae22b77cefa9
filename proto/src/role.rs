//! Roles as people write them.

use crate::access::v1::Role;

impl Role {
    /// Every role that a key can have, the least first.
    pub const ALL: [Self; 3] = [Self::Player, Self::Gm, Self::Admin];

    /// Its name on the command line and in messages.
    pub fn word(self) -> &'static str {
        match self {
            Self::Unspecified => "none",
            Self::Player => "player",
            Self::Gm => "gm",
            Self::Admin => "admin",
        }
    }
}
