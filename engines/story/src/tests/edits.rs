//! A script that is replaced or deleted in mid-game.

use loremesh_diagnostics::Code;
use loremesh_proto::story::v1::DescribeRequest;
use loremesh_proto::turn::v1::Origin;
use loremesh_proto::world::v1::Gazetteer;
use serde_json::{Value, json};

use super::game::{FORD, Game, TOR, event, lines};
use crate::Script;

#[test]
fn recorded_values_are_read_against_todays_flags_and_are_never_rewritten() {
    let number = |id, initial| json!({"id": id, "kind": "number", "initial": initial, "gm": true});
    let original = json!({"flags": [number("coins", 0), number("mood", 0), number("still", 1)]});
    let mut game = Game::new(original.clone());
    game.open();
    game.mark(&["flag=coins value=8", "flag=mood value=3"]);
    let values = |game: &Game| game.view().flags().into_values().collect::<Vec<_>>();

    game.save(json!({"flags": [
        {"id": "coins", "kind": "number", "initial": 0, "max": 5},
        {"id": "mood", "kind": "bool", "initial": true},
        number("still", 2),
    ]}));
    game.open();
    assert_eq!(values(&game), [5.0.into(), true.into(), 2.0.into()]);
    game.save(original);
    assert_eq!(values(&game), [8.0.into(), 3.0.into(), 1.0.into()]);
}

#[test]
fn an_edit_replays_nothing_and_a_new_event_sees_who_was_named_before_it() {
    let old = || event("old", json!({"on": "flags"}), json!({}));
    let mut game = Game::new(json!({"events": [old()]}));
    game.open();
    game.save(json!({}));
    game.reply = "Odo Pike rows by.".into();
    game.open();
    let odo = event("odo", json!({"on": "meet", "person": "p1-2"}), json!({}));
    game.save(json!({"events": [odo, old()]}));
    assert_eq!(game.fired(), "odo");
}

#[test]
fn the_first_ending_that_the_script_still_has_stands() {
    let ending = |id| json!({"id": id, "title": id, "epilogue": "So."});
    let reach = |id| event(id, json!({"on": "flags"}), json!({"do": [{"ending": id}]}));
    let mut game = Game::new(json!({"endings": [ending("a")], "events": [reach("a")]}));
    game.open();
    game.save(json!({"endings": [ending("b")], "events": [reach("b")]}));
    assert_eq!(game.fired(), "b");
    game.save(json!({"endings": [ending("b"), ending("a")]}));
    assert_eq!(game.progress().ending.unwrap().id, "a");
}

#[test]
fn with_no_script_marks_are_refused_and_the_state_is_carried_whole() {
    let story =
        json!({"events": [event("left", json!({"on": "leave", "place": FORD}), json!({}))]});
    let mut game = Game::new(story.clone());
    let before = game.open().state;
    game.delete();
    game.go(Origin::Gm, TOR);
    game.open();
    let answers = game.mark(&["event=left", "value=1"]).answers;
    assert_eq!(
        answers.iter().flat_map(|answer| lines(&answer.pieces)).collect::<Vec<_>>(),
        [
            r#"[story: event="left" result="refused" reason="no-story"]"#,
            r#"[story: result="refused" reason="no-story"]"#,
        ]
    );
    assert_eq!(game.state, before);
    game.save(story);
    assert_eq!(game.fired(), "", "the departure is long past");
}

#[test]
fn a_script_that_does_not_fit_its_world_and_a_state_from_a_newer_build_are_refused() {
    let compile = |story: Value| {
        Script::compile(Some(story.to_string().as_bytes()), None, &Gazetteer::default())
    };
    let arrive = event("a", json!({"on": "arrive", "place": TOR}), json!({}));
    let misfit = compile(json!({"storyVersion": 1, "events": [arrive]}));
    assert_eq!(misfit.unwrap_err().code, Code::InvalidStory);

    let script = compile(json!({"storyVersion": 1})).unwrap();
    let request = DescribeRequest { state: vec![99], ..DescribeRequest::default() };
    assert_eq!(crate::describe(&script, request).unwrap_err().code, Code::NewerFormat);
}
