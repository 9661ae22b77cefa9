//! Capability API levels: how new a reader a package needs.

use std::fmt;

use loremesh_diagnostics::At;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Two whole numbers, never a decimal: 1.9 is below 1.25.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
pub struct Level {
    pub major: u64,
    pub minor: u64,
}

impl Level {
    /// The newest that Loremesh knows.
    pub(crate) const SUPPORTED: Self = Self::minor(813);
    pub(crate) const RULESETS: Self = Self::minor(20);
    pub(crate) const CATALOGS: Self = Self::minor(21);
    pub(crate) const INDEXED: Self = Self::minor(374);
    pub(crate) const TRANSLATIONS: Self = Self::minor(811);

    /// The level 1 and this.
    pub const fn minor(minor: u64) -> Self {
        Self { major: 1, minor }
    }

    /// Why a package that declares this level cannot be read, if it cannot.
    pub(crate) fn obstacle(self) -> Option<String> {
        (self.major != Self::SUPPORTED.major).then(|| {
            format!("it needs Capability API {self}, and Loremesh reads {}", Self::SUPPORTED)
        })
    }

    /// Refuses this level, declared at `at`, if it cannot be read, and warns if it is newer.
    pub fn check_support(self, at: &At) {
        if let Some(obstacle) = self.obstacle() {
            at.key("major").error("unsupported", obstacle);
        } else if self > Self::SUPPORTED {
            let known = Self::SUPPORTED;
            let message = format!("{self} is newer than {known}; what it adds is not played");
            at.key("minor").warn("newer-level", message);
        }
    }

    /// Refuses this level, declared at `at`, if it is below what `feature` needs.
    pub fn check_reaches(self, needed: Self, feature: &str, at: &At) {
        if self < needed {
            at.error("level-too-low", format!("is {self}, and {feature} needs {needed}"));
        }
    }
}

impl fmt::Display for Level {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}.{}", self.major, self.minor)
    }
}
