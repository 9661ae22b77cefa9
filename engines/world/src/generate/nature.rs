//! What a kit's terrains and tags stand for, told by the words in their ids.

use crate::file::grid::Cell;
use crate::file::kit::{Kit, Terrain, TerrainKind};
use crate::file::land::Land;

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Nature {
    // Open ground is dealt out in this order, so the choosiest comes first.
    Cold,
    Hills,
    Wet,
    Dry,
    Cloud,
    Ruins,
    Forest,
    #[default]
    Plain,
    Void,
    // These grow round settlements, from the middle outward.
    City,
    Works,
    Suburb,
    Farm,
    Sea,
    Fresh,
    Barrier,
}

const OPEN_WORDS: [(Nature, &str); 12] = [
    (Nature::Forest, "forest wood jungle bamboo grove pine taiga"),
    (Nature::Cold, "snow ice tundra glacier frozen"),
    (Nature::Hills, "hill highland moor upland down mesa"),
    (Nature::Wet, "marsh swamp fen bog mire wetland"),
    (Nature::Dry, "desert dune sand badland"),
    (Nature::Cloud, "nebula cloud"),
    (Nature::Ruins, "ruin"),
    (Nature::Void, "space void"),
    (Nature::City, "city urban downtown tower"),
    (Nature::Works, "industr slum factor dock"),
    (Nature::Suburb, "suburb sprawl"),
    (Nature::Farm, "farm padd field orchard vineyard"),
];

const TAG_WORDS: [(Need, &str); 5] = [
    (Need::Water, "port harbo fish dock coast river resort ferry"),
    (Need::Rock, "mine mining quarr ore mountain"),
    (Need::Trees, "timber lumber logging forest hunt"),
    (Need::Fields, "farm agri herd ranch rice tea"),
    (Need::Size, "trade market capital learn college data nightlife"),
];

/// What a settlement must have for a tag to suit it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Need {
    Water,
    Rock,
    Trees,
    Fields,
    Size,
}

/// The first entry of `table` with a stem that a word of `text` starts with.
pub(crate) fn told<T: Copy>(text: &str, table: &[(T, &str)]) -> Option<T> {
    let text = text.to_lowercase();
    let words: Vec<_> = text.split(|letter: char| !letter.is_alphanumeric()).collect();
    let is_used = |stem: &str| words.iter().any(|word| word.starts_with(stem));
    table.iter().find(|(_, stems)| stems.split(' ').any(is_used)).map(|(meaning, _)| *meaning)
}

impl Need {
    pub fn of(tag: &str) -> Option<Self> {
        told(tag, &TAG_WORDS)
    }
}

impl Nature {
    pub fn of(Terrain { id, label, kind, .. }: &Terrain) -> Self {
        let by_words = |table| told(id, table).or_else(|| told(label, table));
        match kind {
            TerrainKind::Open => by_words(&OPEN_WORDS).unwrap_or_default(),
            TerrainKind::Water => {
                by_words(&[(Self::Fresh, "lake river canal pond stream")]).unwrap_or(Self::Sea)
            }
            TerrainKind::Barrier => Self::Barrier,
        }
    }

    pub fn is_water(self) -> bool {
        matches!(self, Self::Sea | Self::Fresh)
    }

    pub fn is_open(self) -> bool {
        self < Self::Sea
    }

    pub fn is_settled(self) -> bool {
        (Self::City..=Self::Farm).contains(&self)
    }
}

/// The nature of each cell of a land that is written out.
pub(crate) struct Survey<'a> {
    land: &'a Land,
    natures: Vec<Nature>,
}

impl<'a> Survey<'a> {
    pub fn of(land: &'a Land, kit: &Kit) -> Self {
        let class = |id: &String| kit.terrain.iter().flatten().find(|class| class.id == *id);
        let natures = land.terrain.iter().map(|id| class(id).map(Nature::of));
        Self { land, natures: natures.map(Option::unwrap_or_default).collect() }
    }

    pub fn at(&self, (x, y): super::plane::Point) -> Option<Nature> {
        let cell = Cell { x: x.try_into().ok()?, y: y.try_into().ok()? };
        let index = char::from(self.land.grid().at(&self.land.ground, cell)?).to_digit(36)?;
        self.natures.get(index as usize).copied()
    }
}
