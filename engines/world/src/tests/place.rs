//! The place tag, and the market that it opens.

use loremesh_proto::turn::v1::{Arrival, Moved, Origin, Signal, segment, signal};
use serde_json::json;

use super::table::{Table, refusals, tag};
use super::vale;

const SIZES: &[(&str, &str)] =
    &[("hamlet", "Hamlet"), ("village", "Village"), ("town", "market town")];

fn moved(origin: Origin, place_id: &str) -> Signal {
    Signal::new(
        origin,
        signal::Kind::Moved(Moved { place_id: place_id.into(), ..Moved::default() }),
    )
}

#[test]
fn a_known_place_is_answered_in_the_worlds_spelling_and_size_by_any_name_it_has_had() {
    let world = vale::world();
    let mut table = Table::with(Some(&world), 1, SIZES);
    assert_eq!(table.venue.place_id, "p1");
    let records = table.turn("", &["place name= old  NORR;size=town;result=refused"]);
    assert_eq!(records[0].text, r#"[place: name="Norrend" size="croft" result="ok"]"#);
    let arrival = Arrival { place_id: "p2".into(), name: "Norrend".into() };
    assert_eq!(records[0].segment.clone().unwrap().kind, Some(segment::Kind::Arrival(arrival)));
    assert_eq!(table.signals, [moved(Origin::Gm, "p2")]);
}

#[test]
fn a_current_name_beats_another_places_former_one() {
    let world =
        vale::load(&vale::patched([("/snapshot/compiled/places/4/name", json!("Old Norr"))]));
    let mut table = Table::new(Some(&world));
    table.turn("", &["place name=Old Norr"]);
    assert_eq!(table.venue.place_id, "p4");
}

#[test]
fn an_unknown_name_leaves_the_map_and_a_near_one_is_suggested() {
    let world = vale::world();
    let mut table = Table::new(Some(&world));
    let records = table.turn("", &["place name=Fleece"]);
    assert!(records[0].note.ends_with("did you mean \"The Fleece\"?"));
    assert_eq!((table.venue.place_id.as_str(), table.venue.place_name.as_str()), ("", "Fleece"));
    assert_eq!(table.signals, [moved(Origin::Gm, "")]);
}

#[test]
fn only_the_story_may_name_a_place_by_its_id() {
    let world = vale::world();
    let mut table = Table::new(Some(&world));
    let mut command = tag("place name=Norrend;id=p3");
    table.play("", vec![command.clone()], vec![]);
    assert_eq!(table.signals, [moved(Origin::Gm, "p2")]);
    command.set_origin(Origin::StoryEvent);
    table.play("", vec![command], vec![]);
    assert_eq!(table.signals, [moved(Origin::StoryEvent, "p3")]);
}

#[test]
fn a_refused_place_moves_nobody() {
    let world = vale::world();
    let mut table = Table::with(Some(&world), 1, SIZES);
    let before = table.venue.clone();
    let records = table.turn("none", &["place name=Far Farm;size=vilage", "place day=new"]);
    assert_eq!(refusals(&records), ["unknown-size", "unreadable"]);
    assert!(records[0].note.ends_with("did you mean \"village\"?"));
    assert_eq!((table.venue, table.signals), (before, vec![]));
}

#[test]
fn a_settlements_size_matches_a_markets_by_id_then_label_then_rank() {
    let world = vale::world();
    let at_aldby = |sizes| Table::with(Some(&world), 1, sizes).venue.market_size;
    assert_eq!(at_aldby(&[("a", "Market Town"), ("b", "b"), ("burgh", "c")]), "burgh");
    assert_eq!(at_aldby(SIZES), "town");
    assert_eq!(at_aldby(&[("a", "a"), ("b", "b"), ("c", "c")]), "b");
    assert_eq!(at_aldby(&[("only", "only")]), "only");
    assert_eq!(at_aldby(&[]), "");
}

#[test]
fn a_place_in_a_town_shares_its_market_and_one_outside_has_none() {
    let world = vale::world();
    let mut table = Table::with(Some(&world), 1, SIZES);
    for (name, size) in
        [("The Fleece", "town"), ("Wolf Caves", ""), ("Woolshire", ""), ("Norrend", "hamlet")]
    {
        table.turn("", &[&format!("place name={name}")]);
        assert_eq!(table.venue.market_size, size, "{name}");
    }
}

#[test]
fn a_market_day_lasts_until_another_place_is_named_or_a_new_day_is() {
    let mut table = Table::with(None, 1, SIZES);
    let steps = [
        ("place name=Tollby;size=Market Town", "town", 1),
        ("place name=tollby;size=town", "town", 1),
        ("place name=Tollby;size=town;day=new", "town", 2),
        ("place name=The Moor", "", 3),
        ("place size=hamlet", "hamlet", 3),
    ];
    for (text, size, day) in steps {
        table.turn("", &[text]);
        assert_eq!(
            (table.venue.market_size.as_str(), table.venue.market_day),
            (size, day),
            "{text}"
        );
    }
    assert_eq!((table.venue.place_name.as_str(), table.signals.len()), ("The Moor", 0));
}

#[test]
fn a_tag_that_the_engine_does_not_play_is_refused_as_unsupported() {
    let world = vale::world();
    let mut table = Table::new(Some(&world));
    let tags = ["map_update location=Hall", "danger", "world hold=p1;days=2"];
    assert_eq!(refusals(&table.turn("none", &tags)), ["unsupported"; 3]);
    let of_a_world = ["map name=Pit", "history place=Aldby", "environment", "world deed=help"];
    assert_eq!(refusals(&Table::new(None).turn("none", &of_a_world)), ["unsupported"; 4]);
    assert_eq!(table.clock(), (1, 8, 0));
}
