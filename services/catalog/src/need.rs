//! The Capability API level that a file needs.

use loremesh_diagnostics::load;
use loremesh_packages_engine::Level;
use loremesh_rules_engine::CheckedOverlay;
use loremesh_story_engine::format::{self as story, Document, PeopleFile};

use crate::Authored;

/// The newest feature that a file uses.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Need {
    pub level: Level,
    /// In an author's words, such as "an exposure".
    pub feature: &'static str,
}

impl Need {
    pub(crate) const DEFAULT_INTRO: Self =
        Self { level: Level::minor(372), feature: "a map pack's intro" };

    pub(crate) fn of_overlay(overlay: &CheckedOverlay) -> Option<Self> {
        let need = Self { level: Level::minor(359), feature: "an overlay's storyUses" };
        overlay.has_story_uses.then_some(need)
    }
}

impl From<story::Need> for Need {
    fn from(story::Need { minor, feature }: story::Need) -> Self {
        Self { level: Level::minor(minor), feature }
    }
}

impl Authored {
    /// What a map pack must declare to hold this file. `None` if any level will do.
    pub fn need(&self) -> Option<Need> {
        match self {
            Self::Story(script) | Self::World { story: Some(script), .. } => {
                load::<Document>(script).ok()?.need().map(Need::from)
            }
            Self::People(content) => Some(load::<PeopleFile>(content).ok()?.need().into()),
            Self::Overlay(overlay) => Need::of_overlay(overlay),
            Self::MapPack(pack) => pack.need,
            _ => None,
        }
    }
}
