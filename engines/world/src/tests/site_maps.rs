//! Generated maps, and which look a name calls for.

use loremesh_diagnostics::Code;
use loremesh_dice::derive_seed;
use loremesh_proto::state;
use loremesh_proto::world::v1::WorldState;
use proptest::prelude::*;
use proptest::sample::select;
use strum::VariantArray;

use super::table::Table;
use crate::site_map::{Generator, Look, SiteMap, Size, WAY_OUT};

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 150,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_free_floor_cell_and_every_area_can_be_reached_from_the_way_out(
        seed: u64, look in select(Look::ALL), size in select(Size::VARIANTS),
    ) {
        let map = SiteMap::generate(seed, "Deep", look, size);
        let (grid, blocking) = (map.grid(), map.props.iter().filter(|prop| prop.kind != WAY_OUT));
        let blocked: std::collections::BTreeSet<_> = blocking.map(|prop| prop.at).collect();
        let free = |cell| grid.at(&map.ground, cell) == Some(b'.') && !blocked.contains(&cell);
        prop_assert_eq!(grid.first_cut_off(map.way_out, free, |_, _| true), None);
        prop_assert!(grid.cells().all(|cell| map.area_at(cell).is_some() == free(cell)));
        prop_assert_eq!(map.props.len() - blocked.len(), 1);
        prop_assert_eq!(map.area_at(map.way_out), Some(1));
        prop_assert!(map.areas.len() >= 5);
        for (area, number) in map.areas.iter().zip(1..) {
            prop_assert_eq!(map.area_at(area.at), Some(number));
            prop_assert!(!area.leads_to.is_empty());
        }
    }
}

/// All of a map that a player has seen or a state refers to. Its contents may be reworded.
fn written_out(map: &SiteMap) -> String {
    let props: Vec<_> = map.props.iter().map(|it| (it.kind, it.at.x, it.at.y)).collect();
    let areas: Vec<_> =
        map.areas.iter().map(|it| (it.name, it.at.x, it.at.y, &it.leads_to)).collect();
    let way_out = (map.way_out.x, map.way_out.y);
    serde_json::json!([map.width, map.ground, props, way_out, areas, map.area_of]).to_string()
}

#[test]
fn the_first_generator_lays_out_what_stored_games_have_seen() {
    let names = ["Deep", "the  OLD [mine]", "Wolf’s \"Lair\"", "E\u{301}tang ΟΔΟΣ 洞窟"];
    let fingerprint = |look: &str| {
        let sizes = ["small", "medium", "large"].into_iter().cycle();
        let orders = names.into_iter().cycle().zip(sizes).take(60);
        // Each map's fingerprint is the seed of the next.
        orders.fold(0, |seed, (name, size)| {
            let (look, size) = (look.parse().unwrap(), size.parse().unwrap());
            derive_seed(seed, &written_out(&Generator::First.lay_out(seed, name, look, size)))
        })
    };
    let released: [(&str, u64); 11] = [
        ("cave_rock", 14_285_006_251_632_623_093),
        ("cave_ice", 3_173_736_095_139_118_439),
        ("cave_crystal", 18_368_605_013_657_173_002),
        ("cave_lava", 13_849_657_238_227_151_160),
        ("dungeon_crypt", 5_114_911_954_177_729_226),
        ("dungeon_sewer", 9_942_545_287_143_827_332),
        ("dungeon_temple", 14_624_297_843_932_759_297),
        ("station_corridor", 13_161_347_497_178_577_813),
        ("station_lab", 15_047_377_536_299_271_768),
        ("station_engine", 7_126_093_615_519_580_035),
        ("station_hydro", 6_586_615_387_153_853_587),
    ];
    assert_eq!(
        released.map(|(look, _)| (look, fingerprint(look))),
        released,
        "This would change maps that players have visited, so do not update the numbers. Undo the \
         change to site_map/first, the dice or the comparing of names, or add a new Generator."
    );
}

#[test]
fn a_game_whose_maps_a_later_generator_made_is_refused() {
    let mut table = Table::new(None);
    let stored: WorldState = state::decode(1, &table.state).unwrap();
    assert_eq!(stored.map_generator, Generator::NEWEST as u32);
    let later = WorldState { map_generator: stored.map_generator + 1, ..stored };
    table.state = state::encode(1, &later);
    assert_eq!(table.open(None, "").unwrap_err().code, Code::NewerFormat);
}

#[test]
fn a_map_depends_on_the_game_and_on_its_name_in_any_case() {
    let ground = |seed, name| SiteMap::generate(seed, name, Look::CaveIce, Size::Medium).ground;
    assert_eq!(ground(1, "Gull Hollow"), ground(1, "GULL hollow"));
    assert_ne!(ground(1, "Gull Hollow"), ground(2, "Gull Hollow"));
    assert_ne!(ground(1, "Gull Hollow"), ground(1, "Otter Holt"));
}

#[test]
fn a_whole_word_of_a_name_picks_the_look_and_stations_are_for_science_fiction() {
    for (name, scifi, look) in [
        ("Ashby Ruins", false, Some(Look::DungeonTemple)),
        ("Ruined Ossuaries", false, Some(Look::DungeonCrypt)),
        ("The Frozen Tomb", false, Some(Look::CaveIce)),
        ("Hollin Grottoes", false, Some(Look::CaveRock)),
        ("Jasmine House", false, None),
        ("Ice House", false, None),
        ("Old Bunker", false, None),
        ("Old Bunker", true, Some(Look::StationCorridor)),
        ("Space Station Greenhouse", true, Some(Look::StationHydro)),
    ] {
        assert_eq!(Look::told_by(name, &[], scifi), look, "{name}");
    }
    assert_eq!(Look::told_by("Wheal Jane", &["mine".into()], false), Some(Look::CaveRock));
}
