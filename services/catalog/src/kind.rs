//! Tells what a file is by its content.

use std::fmt;

use serde_json::Value;

/// What an authored file is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Ruleset,
    Layer,
    World,
    Story,
    Package,
    Index,
    CatalogFile,
    Translation,
    Kit,
    TilePack,
    MapPack,
    People,
    Overlay,
    Sheet,
    Playtest,
    Unknown,
}

/// Keys that give a kind away, the surest first. The last few catch a file that has lost its
/// version key, so that its author hears which key is missing.
const TELLING_KEYS: [(&[&str], Kind); 18] = [
    (&["playtest"], Kind::Playtest),
    (&["storyVersion"], Kind::Story),
    (&["mapPackVersion"], Kind::MapPack),
    (&["peopleVersion"], Kind::People),
    (&["overlayVersion"], Kind::Overlay),
    (&["tilePackVersion"], Kind::TilePack),
    (&["_meta"], Kind::Translation),
    (&["packages"], Kind::Index),
    (&["catalog", "entries"], Kind::CatalogFile),
    (&["v", "build"], Kind::Sheet),
    (&["resolution"], Kind::Ruleset),
    (&["schemaVersion", "sheet"], Kind::Ruleset),
    (&["kit", "world"], Kind::World),
    (&["tiles", "palette"], Kind::TilePack),
    (&["tiles", "sheets"], Kind::TilePack),
    (&["capabilityApi", "worlds"], Kind::MapPack),
    (&["events"], Kind::Story),
    (&["flags"], Kind::Story),
];

impl Kind {
    /// The kinds that the library lists.
    pub const LISTED: [Self; 8] = [
        Self::Ruleset,
        Self::Layer,
        Self::World,
        Self::Story,
        Self::People,
        Self::Overlay,
        Self::MapPack,
        Self::TilePack,
    ];

    /// The kind of a file with this content.
    pub fn of(content: &Value) -> Self {
        match content.get("format").and_then(Value::as_str) {
            Some("marinara-ruleset") => Self::Package,
            Some("marinara-world") => Self::World,
            Some("marinara-world-kit") => Self::Kit,
            Some("loremesh-layer") => Self::Layer,
            _ => TELLING_KEYS
                .iter()
                .find(|(keys, _)| keys.iter().all(|key| content.get(key).is_some()))
                .map_or(Self::Unknown, |(_, kind)| *kind),
        }
    }

    /// The kind's name in the API.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Ruleset => "ruleset",
            Self::Layer => "layer",
            Self::World => "world",
            Self::Story => "story",
            Self::Package => "package",
            Self::Index => "index",
            Self::CatalogFile => "catalog",
            Self::Translation => "translation",
            Self::Kit => "kit",
            Self::TilePack => "tile-pack",
            Self::MapPack => "map-pack",
            Self::People => "people",
            Self::Overlay => "overlay",
            Self::Sheet => "sheet",
            Self::Playtest => "playtest",
            Self::Unknown => "unknown",
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.as_str())
    }
}
