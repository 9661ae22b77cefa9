//! The looks that ground can have, and the words that choose them.

/// How a terrain is drawn. Its name is the id of its tile.
#[derive(
    Debug,
    Default,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    strum::EnumString,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[strum(serialize_all = "snake_case")]
pub enum Terrain {
    #[default]
    Grass,
    Plains,
    Farmland,
    Forest,
    Hills,
    Marsh,
    Paddies,
    Bamboo,
    Scrub,
    Desert,
    Snow,
    Suburb,
    City,
    Industry,
    Slums,
    Wasteland,
    Ruins,
    DeadForest,
    Space,
    Nebula,
    Asteroids,
    Sea,
    Lake,
    ToxicWater,
    Mountains,
    Craters,
    GravityWell,
    ConiferForest,
    AutumnForest,
    Jungle,
}

/// The more telling words come first: "pine_forest" is not just any forest.
const WORDS: [(Terrain, &str); 28] = [
    (Terrain::GravityWell, "gravity singularity anomaly rift"),
    (Terrain::Nebula, "nebula nebulae ion"),
    (Terrain::Asteroids, "asteroid debris"),
    (Terrain::Space, "space void vacuum"),
    (Terrain::Craters, "crater"),
    (Terrain::Ruins, "ruin ruined rubble"),
    (Terrain::Bamboo, "bamboo"),
    (Terrain::Paddies, "paddy paddies rice terrace"),
    (Terrain::Jungle, "jungle rainforest"),
    (Terrain::ConiferForest, "conifer pine pinewood fir taiga"),
    (Terrain::Mountains, "mountain peak crag cliff volcano"),
    (Terrain::Snow, "snow snowfield ice tundra glacier"),
    (Terrain::Marsh, "marsh marshes swamp bog fen wetland mire bayou"),
    (Terrain::Lake, "lake river pond canal reservoir mere"),
    (Terrain::Sea, "sea ocean water bay harbour harbor"),
    (Terrain::Forest, "forest wood woodland grove park parkland"),
    (Terrain::Hills, "hill foothill highland upland down moor"),
    (Terrain::Farmland, "farmland farm field orchard"),
    (Terrain::Desert, "desert dune sand"),
    (Terrain::Wasteland, "wasteland waste badland ash barren"),
    (Terrain::Scrub, "scrub scrubland heath brush"),
    (Terrain::Slums, "slum shanty sprawl"),
    (Terrain::Industry, "industry industrial factory factories dock works"),
    (Terrain::Suburb, "suburb suburban residential"),
    (Terrain::City, "city downtown urban tower arcology"),
    (Terrain::Plains, "plain steppe prairie savanna"),
    (Terrain::Grass, "grass grassland meadow"),
    (Terrain::AutumnForest, "autumn maple"),
];

impl Terrain {
    /// The look that the words of a terrain's id ask for, if any does.
    pub fn named(id: &str) -> Option<Self> {
        let has = |wanted: &str| {
            wanted.split(' ').any(|wanted| {
                id.split('_').any(|word| word == wanted || word.strip_suffix('s') == Some(wanted))
            })
        };
        Some(match WORDS.iter().find(|(_, words)| has(words))?.0 {
            Self::Forest if has("dead burnt blighted") => Self::DeadForest,
            Self::Forest if has("autumn maple") => Self::AutumnForest,
            Self::Sea | Self::Lake if has("toxic acid poison poisoned") => Self::ToxicWater,
            look => look,
        })
    }

    pub fn id(self) -> &'static str {
        self.into()
    }

    pub fn is_water(self) -> bool {
        matches!(self, Self::Sea | Self::Lake | Self::ToxicWater)
    }

    pub(crate) fn is_space(self) -> bool {
        matches!(self, Self::Space | Self::Nebula | Self::Asteroids | Self::GravityWell)
    }

    /// How thickly scenery stands: the spots along a cell's side, and the percentage that is taken.
    pub(crate) fn crowding(self) -> (i32, i32) {
        match self {
            Self::Forest | Self::AutumnForest | Self::ConiferForest | Self::Jungle => (2, 88),
            Self::Bamboo | Self::Slums => (2, 80),
            Self::Suburb | Self::DeadForest | Self::Asteroids => (2, 55),
            Self::Marsh | Self::Ruins => (2, 40),
            Self::Scrub => (2, 16),
            Self::Mountains | Self::GravityWell | Self::City => (1, 100),
            Self::Hills | Self::Craters | Self::Industry => (1, 85),
            Self::Desert | Self::Snow => (1, 30),
            _ => (1, 14),
        }
    }

    pub(crate) fn is_built_up(self) -> bool {
        matches!(self, Self::Suburb | Self::City | Self::Industry)
    }
}
