//! What holds for every generated world, whatever its kit, scale and seed.

use std::collections::BTreeSet;

use loremesh_diagnostics::Source;
use pathfinding::prelude::bfs_reach;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

use super::vale;
use crate::file::brief::Grounding;
use crate::file::grid::{Cell, Grid};
use crate::file::kit::{Scale, TerrainKind};
use crate::file::snapshot::Snapshot;
use crate::file::town::{BuildingKind, Town};
use crate::world::name_key;
use crate::{CheckedKit, CheckedWorld, NewWorld, STARTER_KITS, World, export};

type Pair<T> = (T, T);

/// Each scale, with its cells and its least and most settlements.
const SCALES: [(Scale, Pair<u32>, Pair<usize>); 6] = [
    (Scale::Site, (24, 16), (1, 1)),
    (Scale::Town, (32, 24), (1, 4)),
    (Scale::Region, (48, 32), (8, 14)),
    (Scale::Realm, (64, 44), (20, 36)),
    (Scale::World, (96, 64), (48, 80)),
    (Scale::Sector, (48, 32), (24, 40)),
];

pub fn generated(kit: CheckedKit, seed: u32) -> CheckedWorld {
    let new = NewWorld { name: "", kit, seed, grounding: Grounding::Expand, brief: None };
    new.generate().value.unwrap()
}

pub fn snapshot(world: &CheckedWorld) -> Snapshot {
    World::load(&world.content).unwrap().snapshot
}

fn starter(id: &str, scale: Scale) -> CheckedKit {
    CheckedKit::starter(id).unwrap().at_scale(scale)
}

/// Every settlement and door can be reached, names are unique, and the file imports unchanged.
pub fn assert_sound(world: &CheckedWorld) -> Snapshot {
    let snapshot = snapshot(world);
    let land = snapshot.land();
    let settlements = || land.places.iter().filter(|place| place.is_settlement());
    let onward = |from: &&String| {
        let ends = land.links.iter().flat_map(|it| [(&it.from, &it.to), (&it.to, &it.from)]);
        ends.filter(|ends| ends.0 == *from).map(|ends| ends.1).collect::<Vec<_>>()
    };
    let linked: BTreeSet<_> = bfs_reach(&settlements().next().unwrap().id, onward).collect();
    assert_eq!(linked, settlements().map(|place| &place.id).collect());
    assert_eq!(linked, snapshot.towns.keys().collect());
    snapshot.towns.values().for_each(assert_walkable);

    let people = snapshot.people().filter(|person| person.named).map(|person| &person.name);
    let groups = snapshot.brief.groups.iter().map(|group| &group.name);
    let mut seen = BTreeSet::new();
    for name in land.places.iter().map(|place| &place.name).chain(people).chain(groups) {
        assert!(seen.insert(name_key(name)), "{name} is used twice");
    }
    for person in snapshot.people() {
        assert!(snapshot.towns.values().any(|town| town.home_of.contains_key(&person.id)));
    }

    let source = Source::parse(&export(&world.content, None).unwrap()).unwrap();
    let again = source.check(|report| crate::check(report, &source));
    assert_eq!(again.problems, []);
    assert!(again.value.unwrap().content == world.content, "the import changed the world");
    snapshot
}

fn assert_walkable(town: &Town) {
    let grid = Grid { width: town.width, height: town.height };
    let built: Vec<_> = town.buildings.iter().flat_map(|it| it.lot().cells()).collect();
    let taken: BTreeSet<_> = built.iter().chain(&town.stalls).collect();
    assert_eq!(taken.len(), built.len() + town.stalls.len(), "{}", town.settlement_id);
    let is_street = |cell: &Cell| {
        grid.at(&town.ground, *cell).is_some_and(|it| b"sqb".contains(&it)) && !taken.contains(cell)
    };
    let reached: BTreeSet<_> =
        bfs_reach(town.square.middle(), |cell| cell.beside().filter(is_street)).collect();
    let cut_off = town.lots.iter().find(|lot| !reached.contains(&lot.door));
    assert_eq!(cut_off, None, "{}", town.settlement_id);
}

fn assert_fits_its_kit(snapshot: &Snapshot) {
    let Snapshot { kit, compiled: land, .. } = snapshot;
    let (_, cells, (least, most)) = SCALES.into_iter().find(|it| it.0 == kit.scale).unwrap();
    assert_eq!((land.width, land.height), cells);
    assert!((least..=most).contains(&snapshot.towns.len()));
    let texts = snapshot.history.events.iter().map(|event| &event.text);
    for text in texts.chain(land.places.iter().map(|place| &place.name)) {
        assert!(!text.contains(['{', '}', '~']) && !text.contains("  ") && text.trim() == text);
    }
    for place in land.places.iter().filter(|place| place.is_settlement()) {
        let (rank, town) = (place.rank.unwrap(), &snapshot.towns[&place.id]);
        let ground = land.terrain_at(place.at).unwrap();
        let ground = kit.terrain.iter().flatten().find(|class| class.id == ground).unwrap();
        assert_eq!(ground.kind, TerrainKind::Open);
        assert_eq!(snapshot.casts[&place.id].len(), 3 + 3 * rank);
        let size = [(22, 16), (30, 20), (40, 28), (52, 36)][rank];
        assert_eq!((town.width, town.height), size, "{}", place.id);
        assert_eq!(town.buildings.iter().any(|it| it.id == "hall"), rank >= 2);
        let mut homes = town.buildings.iter().filter(|it| it.kind == BuildingKind::Home);
        assert!(homes.all(|home| home.people.len() <= 3));
        for inner in land.places.iter().filter(|it| it.parent_id.as_ref() == Some(&place.id)) {
            let in_town = inner.at == place.at;
            assert_eq!(town.buildings.iter().any(|it| it.id == inner.id), in_town);
            assert_eq!(snapshot.casts.get(&inner.id).map(Vec::len), in_town.then_some(2 + rank));
            assert!(inner.at.steps_to(place.at) <= 5);
        }
    }
}

#[test]
fn every_starter_kit_and_every_scale_makes_a_sound_world() {
    let scales = SCALES.into_iter().map(|(scale, ..)| scale).cycle();
    for ((id, scale), seed) in STARTER_KITS.into_iter().zip(scales).zip(1..) {
        assert_fits_its_kit(&assert_sound(&generated(starter(id, scale), seed)));
    }
}

proptest! {
    #![proptest_config(Config { cases: 8, rng_seed: RngSeed::Fixed(5), failure_persistence: None, max_shrink_iters: 0, ..Config::default() })]

    #[test]
    fn any_seed_makes_a_sound_world(kit in 0..8usize, scale in 0..3usize, seed: u32) {
        let world = generated(starter(STARTER_KITS[kit], SCALES[scale].0), seed);
        assert_fits_its_kit(&assert_sound(&world));
    }

    #[test]
    fn a_kit_of_any_shape_makes_a_sound_world(
        (layers, settled) in (1..=8usize).prop_flat_map(|layers| (Just(layers), 0..layers)),
        sizes in 1..=12usize,
        terrain in prop::collection::vec((0..3usize, 1..=100u32), 0..4),
        crosses in 0..3usize,
        seed: u32,
    ) {
        let entry = |n| json!({"id": format!("k{n}"), "label": "kind"});
        let mut kit = vale::kit();
        kit["scale"] = "town".into();
        kit["layers"] = (0..layers).map(entry).collect();
        kit["layers"][settled]["settlements"] = true.into();
        kit["sizes"] = (0..sizes).map(entry).collect();
        kit["travel"][0]["crosses"] = ["open", "water", "any"][crosses].into();
        kit["cultures"][0]["syllables"] = json!({"given": ["a", "a", "{", "b"]});
        let classes = terrain.iter().zip(["lake", "sea", "farm"]).map(|(&(kind, share), id)| {
            let kind = ["open", "water", "barrier"][kind];
            json!({"id": id, "label": id, "kind": kind, "share": share})
        });
        kit["terrain"] = if terrain.is_empty() { Value::Null } else { classes.collect() };
        let kit = CheckedKit { kit: serde_json::from_value(kit.clone()).unwrap(), json: kit };
        assert_sound(&generated(kit, seed));
    }
}

/// A seed is shared between players, so this changes only with the generator's version.
#[test]
fn a_seed_gives_the_same_world_on_every_platform() {
    let world = generated(starter("high_fantasy", Scale::Region), 7);
    let fingerprint = loremesh_dice::derive_seed(0, str::from_utf8(&world.content).unwrap());
    assert_eq!(fingerprint, 12_910_457_759_665_319_135);
    assert!(generated(starter("high_fantasy", Scale::Region), 8).content != world.content);
}

#[test]
fn a_links_way_suits_its_ground_and_its_days_follow_from_its_length() {
    let Snapshot { compiled: land, kit, .. } =
        snapshot(&generated(starter("high_fantasy", Scale::Realm), 3));
    let at = |id: &String| land.places.iter().find(|place| place.id == *id).unwrap().at;
    for link in &land.links {
        let (from, to) = (at(&link.from), at(&link.to));
        let cells = f64::from(from.x.abs_diff(to.x)).hypot(from.y.abs_diff(to.y).into());
        let speed = kit.travel.iter().find(|way| way.id == link.way).unwrap().speed.unwrap();
        assert!((link.days - cells * 0.5 / speed).abs() < 0.0051);
        if (from.x + to.x) % 2 == 0 && (from.y + to.y) % 2 == 0 {
            let middle = Cell { x: (from.x + to.x) / 2, y: (from.y + to.y) / 2 };
            assert!(land.terrain_at(middle) != Some("mountains") || link.way == "mountain_trail");
        }
    }
    let ways: BTreeSet<_> = land.links.iter().map(|link| link.way.as_str()).collect();
    assert!(ways.contains("road") && ways.len() > 1, "{ways:?}");
}
