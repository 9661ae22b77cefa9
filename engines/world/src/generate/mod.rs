//! Makes a world from a kit, a seed and a brief.
//!
//! Each step draws on a stream of its own, so a change to one leaves the others as they were. Floats
//! meet only arithmetic, `sqrt` and rounding, which give the same bits on every platform.

mod brief;
mod chance;
mod country;
mod groups;
mod history;
mod landmarks;
mod links;
mod names;
mod nature;
mod outline;
mod people;
mod places;
mod plane;
mod request;
mod siting;
mod starters;
pub(crate) mod town;
mod wilds;
mod words;

use std::collections::BTreeMap;

pub(crate) use self::links::{MOST_LINKED, link};
pub(crate) use self::names::Names;
pub(crate) use self::people::{cast, stranger};
pub use self::request::brief_request;
pub use self::starters::{STARTER_KITS, starter_kit};
pub(crate) use self::wilds::wild_ground_round;
use self::{chance::Chance, country::Country};
use crate::file::brief::{Brief, Grounding};
use crate::file::kit::{Kit, Scale};
use crate::file::land::Land;
use crate::file::snapshot::Snapshot;

/// Far from any of Marinara's, so that Marinara plays the snapshot and does not rebuild the world.
pub const GENERATOR_VERSION: u32 = 1000;

/// What a scale stands for.
struct Extent {
    width: i32,
    height: i32,
    settlements: (i32, i32),
    days_per_cell: f64,
}

impl Extent {
    fn of(scale: Scale) -> Self {
        let (width, height, settlements, days_per_cell) = match scale {
            Scale::Site => (24, 16, (1, 1), 1.0 / 96.0),
            Scale::Town => (32, 24, (3, 4), 1.0 / 24.0),
            Scale::Region => (48, 32, (8, 14), 0.25),
            Scale::Realm => (64, 44, (20, 36), 0.5),
            Scale::World => (96, 64, (48, 80), 1.0),
            Scale::Sector => (48, 32, (24, 40), 2.0),
        };
        Self { width, height, settlements, days_per_cell }
    }
}

/// The world of a checked kit and brief, with no edits.
pub(crate) fn generate(kit: Kit, seed: u32, grounding: Grounding, brief: &Brief) -> Snapshot {
    let mut brief = brief::fitted(brief, &kit);
    let mut names = Names::new(&kit, &brief);
    let mut country = Country::raise(&kit, seed);
    let mut outline = outline::outline(&kit, &brief, grounding, seed);
    siting::site(&mut outline, &country, &kit, seed);
    country.cultivate(&outline);
    let (mut places, start_id) = places::describe(&outline, &country, &mut names, seed);
    if grounding == Grounding::Expand {
        landmarks::add(&mut places, &country, &mut names, seed);
    }
    let mut land = Land {
        generator_version: GENERATOR_VERSION,
        seed,
        width: country.ground.width.unsigned_abs(),
        height: country.ground.height.unsigned_abs(),
        terrain: country.classes.iter().map(|class| class.id.clone()).collect(),
        ground: country.written(),
        places,
        links: Vec::new(),
        start_id,
    };
    land.links = link(&land, &kit);

    let groups = groups::seated(&brief, &land, &mut names, seed);
    let history = history::recount(&brief.events, &groups, &land, &mut names, grounding);
    let mut casts = BTreeMap::new();
    for place in &land.places {
        let people = cast(place, &land, &history, &mut names);
        if !people.is_empty() {
            casts.insert(place.id.clone(), people);
        }
    }
    brief.groups = groups;

    let mut snapshot = Snapshot {
        snapshot_version: 3,
        generator_version: GENERATOR_VERSION,
        kit,
        seed,
        grounding,
        brief,
        edits: None,
        compiled: land,
        world: None,
        history,
        casts,
        towns: BTreeMap::new(),
    };
    snapshot.towns = town::lay_out_missing(&snapshot, &[]);
    snapshot
}
