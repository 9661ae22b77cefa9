//! Walks over the overworld and through a town, and idling.

use loremesh_diagnostics::Code;
use loremesh_proto::turn::v1::signal::Kind;
use loremesh_proto::world::v1::Subject;
use loremesh_proto::world::v1::act_request::Act;
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::json;

use super::shire;
use super::table::{Table, assert_has, building, cell, place};
use crate::StoryOutline;

#[test]
fn a_trip_takes_the_fastest_way_and_the_turn_that_tells_it_is_free() {
    let world = shire::world();
    let mut table = Table::new(Some(&world));
    let trip = table.walk(place("p6")).unwrap();
    let legs: Vec<_> = trip.legs.iter().map(|leg| (leg.place_id.as_str(), leg.minutes)).collect();
    assert_eq!(legs, [("p2", 2160), ("p5", 17280), ("p6", 720)]);
    assert_eq!(table.clock(), (15, 8, 0));
    let told = ["from Aldby to Thorpe Ruins: 14 days, by track.", r#"[place: name="Thorpe Ruins""#];
    assert_has(&table.tell(), &told);
    assert_eq!(table.clock(), (15, 8, 0));
    assert!(!table.tell().contains("travelled"));
    assert_eq!(table.clock(), (15, 8, 15));
}

#[test]
fn walks_before_a_turn_merge_into_one_whose_signals_are_bounded() {
    let world = shire::world();
    let mut table = Table::new(Some(&world));
    for _ in 0..200 {
        table.walk(building("p3")).unwrap();
        table.walk(building("h1")).unwrap();
    }
    table.walk(place("p5")).unwrap();
    table.walk(place("p2")).unwrap();
    let kinds: Vec<_> = table.signals.iter().filter_map(|signal| signal.kind.as_ref()).collect();
    let [Kind::Crossed(crossed), Kind::Moved(moved)] = kinds[..] else { panic!("{kinds:?}") };
    assert_eq!((crossed.cells.len(), &*crossed.place_id, &*moved.place_id), (2000, "p1", "p2"));
    assert_eq!(moved.from_place_id, "p1");
    assert_has(&table.tell(), &["from Aldby to Norrend: 25 days 12 hours"]);
}

#[test]
fn a_site_that_the_story_names_is_sealed_until_it_is_revealed_unless_the_author_opens_it() {
    let story =
        StoryOutline::load(br#"{"events": [{"do": [{"move": "p6"}, {"move": "p4"}]}]}"#).unwrap();
    let world =
        shire::changed(|it| it["edits"]["sites"] = json!([{"place": "p4", "lock": "open"}]));
    let mut table = Table::new(Some(&world));
    table.story = Some(&story);
    assert!(table.preview(place("p4")).is_ok());
    assert_has(&table.walk(place("p6")).unwrap_err().message, &["sealed"]);
    assert_has(&table.tell(), &["Locked until you reveal them: Thorpe Ruins (sealed)."]);
    table.turn("", &["map reveal;name=thorpe ruins"]);
    assert!(table.walk(place("p6")).is_ok());
}

#[test]
fn the_overworld_lists_the_nearest_places_first_and_keeps_a_hidden_site_from_the_players() {
    let world =
        shire::changed(|it| it["edits"]["sites"] = json!([{"place": "p6", "lock": "hidden"}]));
    let table = Table::new(Some(&world));
    let listed = |gm_view| {
        let places = table.show(Subject::Overworld, gm_view).overworld.unwrap().places;
        places.iter().map(|it| format!("{} {:?}", it.id, it.minutes)).collect::<Vec<_>>().join(", ")
    };
    assert_eq!(listed(false), "p1 None, p4 Some(360), p2 Some(2160), p5 Some(19440)");
    assert_eq!(listed(true), listed(false) + ", p6 None");
    assert!(!table.preview(place("p6")).unwrap_err().message.contains("Thorpe"));
}

#[test]
fn a_town_walk_keeps_to_the_streets_and_a_named_place_becomes_the_current_one() {
    let world = shire::world();
    let mut table = Table::new(Some(&world));
    let trip = table.walk(building("p3")).unwrap();
    assert_eq!((trip.cells.len(), trip.minutes, &*table.venue.place_id), (14, 3, "p3"));
    assert_has(
        &table.tell(),
        &["through Aldby to The Fleece: 3 minutes.", "There now: Wat Comber (carder)."],
    );
    table.walk(building("h0")).unwrap();
    assert_eq!(table.venue.place_id, "p1");
    for stop in table.show(Subject::Town, false).town.unwrap().stops {
        assert_eq!(stop.minutes, table.preview(building(&stop.id)).ok().map(|trip| trip.minutes));
    }

    table.turn("", &["place name=The Fleece"]);
    assert_eq!(table.preview(place("p1")).unwrap().cells.len(), 14);
}

#[test]
fn people_are_at_work_by_day_in_the_square_at_evening_and_at_home_or_on_their_spot_by_night() {
    let world = shire::world();
    let mut table = Table::new(Some(&world));
    for (time, stop) in
        [("morning", "p3"), ("evening", "square"), ("night", "h0"), ("midnight", "")]
    {
        table.set_clock(None, time).unwrap();
        let stops = table.show(Subject::Town, false).town.unwrap().stops;
        let peopled: String =
            stops.into_iter().filter(|it| !it.people.is_empty()).map(|it| it.id).collect();
        assert_eq!(peopled, stop, "{time}");
    }
}

#[test]
fn a_place_added_in_play_takes_a_free_lot_then_an_empty_home_and_nothing_else_moves() {
    let world = shire::world();
    let mut table = Table::new(Some(&world));
    let added =
        ["Forge", "Bakery", "Mint"].map(|name| format!("world fact=place;name={name};in=Aldby"));
    table.turn("", &added.each_ref().map(String::as_str));
    let stops = table.show(Subject::Town, false).town.unwrap().stops;
    let stops: Vec<_> =
        stops.iter().map(|it| (&*it.id, it.at.unwrap().x, it.at.unwrap().y)).collect();
    assert_eq!(stops, [("square", 8, 2), ("p3", 0, 0), ("h0", 7, 0), ("x1", 12, 4), ("x2", 12, 0)]);
    table.walk(building("x1")).unwrap();
    assert_eq!((&*table.view().place.unwrap().id, &*table.venue.place_id), ("x1", "p1"));
}

#[test]
fn a_sealed_building_cannot_be_walked_to_until_it_is_revealed() {
    let world =
        shire::changed(|it| it["edits"]["sites"] = json!([{"place": "p3", "lock": "sealed"}]));
    let mut table = Table::new(Some(&world));
    assert_has(&table.walk(building("p3")).unwrap_err().message, &["sealed"]);
    let stops = table.show(Subject::Town, false).town.unwrap().stops;
    assert_eq!(stops.iter().find(|stop| stop.id == "p3").unwrap().minutes, None);
    table.turn("", &["map reveal;name=The Fleece"]);
    assert!(table.walk(building("p3")).is_ok());
}

#[test]
fn a_place_added_in_a_province_can_be_walked_to_though_the_province_cannot() {
    let world = shire::world();
    let mut table = Table::new(Some(&world));
    table.turn("", &["world fact=place;name=Old Fold;in=Woolshire"]);
    assert!(table.walk(place("p0")).is_err());
    table.walk(place("x1")).unwrap();
    assert_eq!(table.view().place.unwrap().name, "Old Fold");
    assert!(table.walk(place("p2")).is_ok());
}

#[test]
fn idling_passes_a_minute_for_every_five_seconds_but_only_on_the_overworld() {
    let world = shire::world();
    let mut table = Table::new(Some(&world));
    for seconds in [3, 3, 9] {
        table.act(Act::IdleSeconds(seconds)).unwrap();
    }
    assert_eq!(table.clock(), (1, 8, 3));
    table.turn("none", &["map name=Pit"]);
    table.act(Act::IdleSeconds(60)).unwrap();
    assert_eq!(table.clock(), (1, 8, 3));
    assert_eq!(Table::new(None).act(Act::IdleSeconds(60)).unwrap_err().code, Code::NoMap);
}

#[test]
fn a_story_may_wait_only_for_cells_that_a_walk_can_cross() {
    let footings = shire::world().gazetteer().footings;
    let town = |x: usize, y: usize| footings["p1"].cells[y * 16 + x];
    assert_eq!([town(3, 2), town(9, 2), town(0, 0), town(12, 4)], [1, 1, 0, 0]);
    assert_eq!(footings["p4"].cells.iter().sum::<u8>(), 12);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_walk_does_what_its_preview_says_and_an_impossible_one_changes_nothing(
        steps in prop::collection::vec((any::<bool>(), prop_oneof![
            select(&["p0", "p1", "p2", "p3", "p4", "p6", "p9", ""][..]).prop_map(place),
            select(&["square", "p3", "h0", "h9", ""][..]).prop_map(building),
            (0..8u32, select(&[0, 1, 2, 3, u32::MAX][..])).prop_map(|(x, y)| cell(x, y)),
        ]), 1..40),
    ) {
        let world = shire::world();
        let mut table = Table::new(Some(&world));
        let minutes = |(day, hour, minute): (u32, u32, u32)| u64::from((day * 24 + hour) * 60 + minute);
        for (enter, goal) in steps {
            drop(table.act(Act::EnterMap(enter)));
            let (before, clock, preview) = (table.state.clone(), table.clock(), table.preview(goal.clone()));
            let walked = table.walk(goal);
            prop_assert_eq!(&walked, &preview);
            prop_assert_eq!(table.state == before, walked.is_err());
            prop_assert_eq!(minutes(table.clock()) - minutes(clock), walked.map_or(0, |trip| trip.minutes));
        }
    }
}
