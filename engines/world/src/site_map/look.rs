//! The eleven looks of a map: which one a name calls for, and the words for what is in each.

use strum::{Display, EnumString, VariantArray, VariantNames};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Display, EnumString, VariantArray, VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum Look {
    CaveRock,
    CaveIce,
    CaveCrystal,
    CaveLava,
    DungeonCrypt,
    DungeonSewer,
    DungeonTemple,
    StationCorridor,
    StationLab,
    StationEngine,
    StationHydro,
}

/// What a look's tiles stand for.
#[derive(Debug, Clone, Copy)]
pub struct Words {
    pub floor: &'static str,
    pub wall: &'static str,
    pub liquid: &'static str,
    /// By kind. In every look 0 is a column, 1 debris, 2 a container, 3 a light, 4 a centrepiece,
    /// 5 the way out, 6 remains and 7 a growth.
    pub props: [&'static str; 8],
}

const STATIONS: [(&str, Look); 3] = [
    ("lab laboratory", Look::StationLab),
    ("reactor engine", Look::StationEngine),
    ("hydroponics hydroponic greenhouse", Look::StationHydro),
];
const ELEMENTS: [(&str, Look); 3] = [
    ("lava magma molten volcano volcanic", Look::CaveLava),
    ("ice icy frozen frost glacier glacial", Look::CaveIce),
    ("crystal crystalline geode", Look::CaveCrystal),
];
const DEPTHS: [(&str, Look); 5] = [
    ("crypt tomb catacomb barrow ossuary mausoleum", Look::DungeonCrypt),
    ("sewer cistern tunnel undercroft", Look::DungeonSewer),
    ("ruin ruined", Look::DungeonTemple),
    ("dungeon labyrinth oubliette", Look::DungeonCrypt),
    ("cave cavern grotto mine mineshaft warren lair delve", Look::CaveRock),
];

impl Look {
    pub const ALL: &[Self] = <Self as VariantArray>::VARIANTS;

    /// The look that a whole word of a place's name calls for, else one of its tags.
    pub fn told_by(name: &str, tags: &[String], scifi: bool) -> Option<Self> {
        let name = name.to_lowercase();
        let words: Vec<_> = name.split(|letter: char| !letter.is_alphanumeric()).collect();
        let says = |list: &str| {
            list.split(' ').any(|telling| words.iter().any(|word| is_form_of(word, telling)))
        };
        let first = |table: &[(&str, Self)]| {
            table.iter().find(|(list, _)| says(list)).map(|(_, look)| *look)
        };
        let in_space =
            || words.windows(2).any(|pair| matches!(pair, ["space", "station" | "stations"]));
        if scifi && (says("derelict bunker hangar orbital") || in_space()) {
            return first(&STATIONS).or(Some(Self::StationCorridor));
        }
        let tagged = |tag: &str, look| tags.iter().any(|held| held == tag).then_some(look);
        match first(&DEPTHS) {
            Some(look) => first(&ELEMENTS).or(Some(look)),
            None => tagged("ruin", Self::DungeonTemple).or_else(|| tagged("mine", Self::CaveRock)),
        }
    }

    /// The look of a map that nothing more is said of.
    pub fn usual(scifi: bool) -> Self {
        if scifi { Self::StationCorridor } else { Self::DungeonCrypt }
    }

    pub fn is_cave(self) -> bool {
        matches!(self, Self::CaveRock | Self::CaveIce | Self::CaveCrystal | Self::CaveLava)
    }

    pub(crate) fn is_station(self) -> bool {
        matches!(
            self,
            Self::StationCorridor | Self::StationLab | Self::StationEngine | Self::StationHydro
        )
    }

    #[rustfmt::skip]
    pub fn words(self) -> Words {
        let (floor, wall, liquid, props) = match self {
            Self::CaveRock => ("damp stone", "rough rock", "still water", [
                "stalagmites", "fallen rocks", "old crates", "a lantern", "a great boulder", "a ladder", "bones", "mushrooms",
            ]),
            Self::CaveIce => ("packed snow", "blue ice", "meltwater", [
                "ice columns", "broken ice", "frozen packs", "a pale lamp", "a shape in the ice", "a ladder", "bones", "frost flowers",
            ]),
            Self::CaveCrystal => ("glittering grit", "veined rock", "a shining pool", [
                "crystal spires", "shards", "ore carts", "a glowing cluster", "a giant geode", "a ladder", "bones", "crystal buds",
            ]),
            Self::CaveLava => ("warm ash", "black basalt", "lava", [
                "basalt columns", "cinders", "scorched chests", "a burning vent", "an obsidian slab", "a ladder", "charred bones", "sulphur crusts",
            ]),
            Self::DungeonCrypt => ("worn flagstones", "old masonry", "black water", [
                "pillars", "rubble", "urns", "candles", "a sarcophagus", "stairs", "bones", "cobwebs",
            ]),
            Self::DungeonSewer => ("slick brick", "dripping brickwork", "foul water", [
                "brick piers", "refuse", "barrels", "a lantern", "a sluice wheel", "a ladder", "bones", "fungus",
            ]),
            Self::DungeonTemple => ("cracked tiles", "carved stone", "clear water", [
                "columns", "fallen stones", "offering jars", "braziers", "an altar", "stairs", "broken statues", "vines",
            ]),
            Self::StationCorridor => ("deck plates", "bulkheads", "leaked coolant", [
                "struts", "scrap", "cargo crates", "work lights", "a console", "a hatch", "empty suits", "loose cables",
            ]),
            Self::StationLab => ("white tiles", "sealed panels", "spilled reagent", [
                "specimen tanks", "broken glass", "sample lockers", "lamps", "an operating table", "a hatch", "empty suits", "cultures",
            ]),
            Self::StationEngine => ("steel grating", "heat shielding", "coolant", [
                "pipe stacks", "scrap", "fuel drums", "warning lights", "a reactor core", "a hatch", "dead drones", "loose cables",
            ]),
            Self::StationHydro => ("wet decking", "misted panels", "nutrient water", [
                "growing towers", "spilled soil", "seed bins", "grow lamps", "an old tree", "a hatch", "dead drones", "overgrown planters",
            ]),
        };
        Words { floor, wall, liquid, props }
    }
}

/// Whether `word` is `telling` or its plural.
fn is_form_of(word: &str, telling: &str) -> bool {
    let in_ies =
        word.strip_suffix("ies").is_some_and(|stem| telling.strip_suffix('y') == Some(stem));
    in_ies || matches!(word.strip_prefix(telling), Some("" | "s" | "es"))
}
