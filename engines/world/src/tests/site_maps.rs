//! Generated maps, and which look a name calls for.

use proptest::prelude::*;
use proptest::sample::select;
use strum::VariantArray;

use crate::site_map::{Look, SiteMap, Size, WAY_OUT};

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
