//! The seasons that a story holds.

use loremesh_proto::turn::v1::{Origin, SeasonHeld, Signal, signal};
use loremesh_proto::world::v1::Subject;
use serde_json::json;

use super::table::{Table, assert_has};
use super::vale;
use crate::StoryOutline;

fn story() -> StoryOutline {
    let seasons = json!([{"place": "p0", "season": "summer"}, {"place": "p1", "season": "autumn"}]);
    StoryOutline::load(json!({"seasons": seasons}).to_string().as_bytes()).unwrap()
}

/// Plays a turn in which an action holds a season, and gives the party's.
fn hold(table: &mut Table, place: &str, season: &str, over: bool) -> String {
    let hold = SeasonHeld { place_id: place.into(), season: season.into(), over };
    table.play(
        "",
        Vec::new(),
        vec![Signal::new(Origin::StoryMark, signal::Kind::SeasonHeld(hold))],
    );
    table.view().season
}

#[test]
fn the_outermost_over_hold_wins_and_else_the_nearest_hold_of_any_kind() {
    let (world, story) = (vale::world(), story());
    let mut table = Table::new(Some(&world));
    table.story = Some(&story);
    table.turn("", &["place name=The Fleece"]);
    assert_has(&table.prompt().1, &["autumn (held here"]);
    for (place, season, over, expected) in [
        ("", "winter", false, "autumn"),
        ("p1", "spring", false, "spring"),
        ("p3", "winter", true, "winter"),
        ("p0", "summer", true, "summer"),
        ("", "autumn", true, "autumn"),
        ("p0", "", false, "autumn"),
        ("", "", true, "summer"),
        ("p0", "", true, "winter"),
        ("p3", "", true, "spring"),
        ("p1", "", false, "autumn"),
    ] {
        assert_eq!(hold(&mut table, place, season, over), expected, "{place} {season} {over}");
        assert_eq!(table.show(Subject::Overworld, false).season, expected);
    }
    table.turn("", &["environment place=world;season=summer"]);
    assert_eq!(hold(&mut table, "", "winter", true), "summer", "the GM's hold beats the story's");
}

#[test]
fn a_game_with_no_world_has_held_seasons_until_its_story_is_deleted() {
    let (story, mut table) = (StoryOutline::default(), Table::new(None));
    table.story = Some(&story);
    assert_eq!(hold(&mut table, "", "winter", false), "winter");
    table.story = None;
    assert_eq!(table.view().season, "spring");
    assert!(!table.prompt().1.contains("held"));
}

#[test]
fn an_overworld_cell_has_the_season_of_the_nearest_innermost_place() {
    let (world, story) = (vale::world(), story());
    let mut table = Table::new(Some(&world));
    let seasons = |table: &Table| table.show(Subject::Overworld, false).overworld.unwrap().seasons;
    assert!(seasons(&table).starts_with("pppp"));
    table.story = Some(&story);
    hold(&mut table, "p3", "winter", false);
    // The inn, the caves, and Norrend, which is listed before the caves and so wins the tie.
    assert!(seasons(&table).starts_with("wass"), "{}", seasons(&table));
}
