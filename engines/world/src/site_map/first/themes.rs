//! What the areas of each look are called, and how each is furnished.

use crate::site_map::Look;

/// The numbers are kinds of prop.
#[derive(Debug, Clone, Copy)]
pub enum Furnishing {
    /// Two rows down the length.
    Rows(u8),
    /// Against the walls.
    Lined(u8),
    Strewn(u8),
    /// The centrepiece, between two lights.
    Shrine,
    Pool,
}

pub type Theme = (&'static str, &'static [Furnishing]);

/// The entrance first, the farthest area last, and between them those that are dealt out.
#[rustfmt::skip]
pub fn of(look: Look) -> [Theme; 12] {
    use Furnishing::*;
    let names = match look {
        Look::CaveRock => [
            "Cave Mouth", "Stone Forest", "Rockfall", "Smugglers' Cache", "Still Pool", "Gnawed Den",
            "Mushroom Grove", "Dripping Gallery", "Old Camp", "Sump", "Echoing Hollow", "Heart of the Hill",
        ],
        Look::CaveIce => [
            "Frozen Mouth", "Hall of Icicles", "Icefall", "Lost Supplies", "Melt Pool", "Bear's Larder",
            "Rime Garden", "Blue Gallery", "Last Camp", "Black Tarn", "Whistling Hollow", "Glacier's Heart",
        ],
        Look::CaveCrystal => [
            "Glinting Mouth", "Spire Field", "Shattered Vault", "Diggers' Halt", "Mirror Pool", "Prospector's End",
            "Seed Beds", "Prism Gallery", "Lamp Room", "Shining Well", "Singing Hollow", "Great Geode",
        ],
        Look::CaveLava => [
            "Smoking Mouth", "Basalt Organ", "Cinder Slope", "Scorched Hoard", "Fire Pool", "Charnel Ledge",
            "Sulphur Beds", "Ember Gallery", "Vent Field", "Crucible", "Ash Hollow", "Obsidian Throne",
        ],
        Look::DungeonCrypt => [
            "Stair Foot", "Pillared Vault", "Fallen Vault", "Hall of Urns", "Flooded Tomb", "Ossuary",
            "Webbed Chapel", "Mourners' Walk", "Vigil Room", "Washing Room", "Robbed Grave", "Founder's Tomb",
        ],
        Look::DungeonSewer => [
            "Access Shaft", "Vaulted Junction", "Choked Drain", "Thieves' Store", "Settling Tank", "Rats' Nest",
            "Fungus Cellar", "Old Conduit", "Toshers' Camp", "Cistern", "Overflow", "Great Sluice",
        ],
        Look::DungeonTemple => [
            "Porch", "Colonnade", "Fallen Hall", "Treasury", "Bathing Court", "Hall of Idols",
            "Overgrown Cloister", "Processional", "Hall of Lamps", "Sacred Spring", "Priests' Cells", "Sanctum",
        ],
        Look::StationCorridor => [
            "Airlock", "Concourse", "Breached Section", "Cargo Hold", "Flooded Bay", "Suit Lockers",
            "Cable Trunk", "Gallery Deck", "Mess", "Water Plant", "Crew Quarters", "Command Deck",
        ],
        Look::StationLab => [
            "Decontamination", "Specimen Hall", "Wrecked Lab", "Cold Store", "Spill Zone", "Quarantine",
            "Culture Room", "Observation", "Clean Room", "Immersion Tank", "Records", "Main Theatre",
        ],
        Look::StationEngine => [
            "Service Lock", "Turbine Hall", "Blown Manifold", "Fuel Store", "Coolant Basin", "Drone Bay",
            "Switch Room", "Pump Gallery", "Control Booth", "Heat Sink", "Machine Shop", "Reactor",
        ],
        Look::StationHydro => [
            "Mist Lock", "Tower Farm", "Compost Bay", "Seed Vault", "Reservoir", "Pollinator Bay",
            "Wild Deck", "Vine Gallery", "Nursery", "Algae Tank", "Potting Room", "Arboretum",
        ],
    };
    let mut furnishings = [
        &[Lined(3)][..], &[Rows(0)], &[Strewn(1), Strewn(1)], &[Lined(2), Lined(2)], &[Pool], &[Strewn(6), Lined(6)],
        &[Lined(7), Strewn(7)], &[Rows(0), Lined(7)], &[Lined(3), Lined(2)], &[Pool, Lined(7)], &[Strewn(1), Lined(6)],
        &[Shrine, Rows(0)],
    ].into_iter();
    names.map(|name| (name, furnishings.next().unwrap_or_default()))
}
