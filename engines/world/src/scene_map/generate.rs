//! Makes a scene map from a seed, with no model.

use loremesh_dice::Roller;
use loremesh_proto::world::v1::{SceneEdge, SceneMap, SceneSpot};

use super::{GRID, NODE, address, arrive, slug};
use crate::weather::Biome;

/// A terrain, its emoji, and the nouns for its cells.
type Ground = (&'static str, &'static str, [&'static str; 4]);

const GRASS: Ground = ("grass", "🌾", ["Meadow", "Pasture", "Heath", "Field"]);
const FOREST: Ground = ("forest", "🌲", ["Wood", "Thicket", "Grove", "Copse"]);
const WATER: Ground = ("water", "🌊", ["Shallows", "Pool", "Ford", "Reach"]);
const MOUNTAIN: Ground = ("mountain", "⛰️", ["Crag", "Ridge", "Scree", "Pass"]);
const DESERT: Ground = ("desert", "🏜️", ["Dunes", "Flats", "Wash", "Pan"]);
const SNOW: Ground = ("snow", "❄️", ["Drifts", "Snowfield", "Floe", "Slope"]);
const TOWN: Ground = ("town", "🏘️", ["Quarter", "Yard", "Market", "Row"]);
const ROAD: Ground = ("road", "🛤️", ["Road", "Bend", "Milestone", "Crossing"]);
const CAVE: Ground = ("cave", "🕳️", ["Cave", "Hollow", "Cleft", "Pit"]);
const DUNGEON: Ground = ("dungeon", "🏚️", ["Ruin", "Tower", "Barrow", "Vault"]);

/// More than a row has cells, and no factor of any width, so that neighbours differ.
const EPITHETS: [&str; 17] = [
    "Old",
    "Long",
    "High",
    "Low",
    "Quiet",
    "Grey",
    "Broken",
    "Crooked",
    "Lonely",
    "Windy",
    "Far",
    "Little",
    "Black",
    "Hidden",
    "Crow's",
    "Hunter's",
    "Pilgrim's",
];
const ROOMS: [(&str, &str); 14] = [
    ("🏛️", "Great Hall"),
    ("🍲", "Kitchen"),
    ("📚", "Library"),
    ("📦", "Storeroom"),
    ("🛡️", "Guardroom"),
    ("🕯️", "Shrine"),
    ("🛏️", "Sleeping Quarters"),
    ("🔧", "Workshop"),
    ("🖼️", "Gallery"),
    ("🪜", "Stairwell"),
    ("🛢️", "Cellar"),
    ("⛲", "Courtyard"),
    ("🗝️", "Strongroom"),
    ("📜", "Study"),
];

fn below(roller: &mut Roller, bound: u32) -> u32 {
    roller.die(bound) - 1
}

/// Patches of the biome's grounds, a road across them, and a landmark on each side of the road.
pub fn grid(name: Option<String>, biome: Biome, roller: &mut Roller) -> SceneMap {
    let (title, grounds) = match biome {
        Biome::Arctic => ("The White Waste", [SNOW, SNOW, SNOW, MOUNTAIN, FOREST, WATER]),
        Biome::Desert => ("The Dry Country", [DESERT, DESERT, DESERT, DESERT, MOUNTAIN, GRASS]),
        Biome::Mountain => {
            ("The High Country", [MOUNTAIN, MOUNTAIN, FOREST, GRASS, SNOW, MOUNTAIN])
        }
        Biome::Coastal => ("The Shore", [WATER, WATER, GRASS, GRASS, DESERT, TOWN]),
        Biome::Tropical => ("The Green Deep", [FOREST, FOREST, FOREST, WATER, GRASS, WATER]),
        Biome::Underground => ("The Deeps", [CAVE, CAVE, CAVE, WATER, DUNGEON, CAVE]),
        Biome::Urban => ("The Streets", [TOWN, TOWN, TOWN, TOWN, GRASS, WATER]),
        Biome::Temperate => ("The Open Country", [GRASS, GRASS, FOREST, FOREST, WATER, MOUNTAIN]),
    };
    let (width, height) = (6 + below(roller, 3), 6 + below(roller, 3));
    let patches = grounds.map(|ground| (below(roller, width), below(roller, height), ground));
    let mut row = height / 2;
    let mut bend = |_| {
        row = (row + below(roller, 3) - 1).clamp(2, height - 3);
        row
    };
    let road: Vec<_> = (0..width).map(&mut bend).collect();
    let landmarks =
        [(0, CAVE), (height - 1, DUNGEON)].map(|(y, ground)| (below(roller, width), y, ground));
    let first_epithet = below(roller, 17) as usize;

    let mut spots = Vec::new();
    for (y, x) in (0..height).flat_map(|y| (0..width).map(move |x| (y, x))) {
        let patch =
            patches.iter().min_by_key(|(px, py, _)| px.abs_diff(x).pow(2) + py.abs_diff(y).pow(2));
        let landmark = landmarks.iter().find(|(lx, ly, _)| (*lx, *ly) == (x, y));
        let (terrain, emoji, nouns) = match landmark.or(patch) {
            Some((.., ground)) if road.get(x as usize) != Some(&y) => *ground,
            _ => ROAD,
        };
        // An epithet comes round with the next noun each time, so no label is used twice.
        let nth = spots.len();
        let epithet = EPITHETS.get((first_epithet + nth) % EPITHETS.len()).unwrap_or(&"");
        let noun =
            nouns.get((nth / EPITHETS.len() + nth % EPITHETS.len()) % nouns.len()).unwrap_or(&"");
        let (emoji, terrain, label) = (emoji.into(), terrain.into(), format!("{epithet} {noun}"));
        spots.push(SceneSpot { x, y, emoji, label, terrain, ..SceneSpot::default() });
    }
    let start =
        spots.iter().find(|spot| spot.terrain == ROAD.0 && spot.x == width / 2).map(address);
    let description = "Open ground, with a road across it.";
    let mut map = SceneMap {
        width,
        height,
        spots,
        discovers_neighbours: true,
        ..blank(GRID, name, title, description)
    };
    arrive(&mut map, start.unwrap_or_default());
    map
}

/// Rooms in four columns, each joined to the nearest of the column before it.
pub fn nodes(name: Option<String>, roller: &mut Roller) -> SceneMap {
    let mut map = blank(NODE, name, "The Old House", "Rooms and the doors between them.");
    let node = |(emoji, label): (&str, &str), x, y| SceneSpot {
        id: slug(label, "_"),
        x,
        y,
        emoji: emoji.into(),
        label: label.into(),
        ..SceneSpot::default()
    };
    let edge = |from: &SceneSpot, to: &SceneSpot| SceneEdge {
        from: from.id.clone(),
        to: to.id.clone(),
        ..SceneEdge::default()
    };
    let entrance = node(("🚪", "Entrance"), 10, 50);
    let (mut unused, mut before) = (ROOMS.to_vec(), vec![entrance.clone()]);
    for x in [36, 63, 90] {
        let count = 1 + roller.die(2);
        let mut column: Vec<SceneSpot> = Vec::new();
        for nth in 0..count {
            let room = unused.swap_remove(below(roller, unused.len() as u32) as usize);
            let y = (2 * nth + 1) * 50 / count;
            let room = node(room, x + below(roller, 7) - 3, y + below(roller, 11) - 5);
            let nearest = before.iter().min_by_key(|other| other.y.abs_diff(room.y));
            let above = column.last().filter(|_| roller.die(3) == 1);
            map.edges.extend(nearest.into_iter().chain(above).map(|other| edge(other, &room)));
            column.push(room);
        }
        map.spots.append(&mut before);
        before = column;
    }
    map.spots.append(&mut before);
    arrive(&mut map, address(&entrance));
    map
}

fn blank(kind: &str, name: Option<String>, title: &str, description: &str) -> SceneMap {
    let name = name.unwrap_or_else(|| title.to_owned());
    let (id, description) = (slug(&name, "-"), description.to_owned());
    SceneMap { id, r#type: kind.to_owned(), name, description, ..SceneMap::default() }
}
