//! When events fire.

use loremesh_proto::turn::v1::{Cell, Crossed, DeedDone, Origin, Rested, Signal, signal};
use serde_json::{Value, json};

use super::game::{FORD, Game, INN, TOR, VALE, event, is, lines};

fn once(id: &str, when: Value) -> Value {
    event(id, when, json!({}))
}

fn repeating(id: &str, when: Value) -> Value {
    event(id, when, json!({"repeat": true}))
}

fn rest(game: &mut Game, id: &str, label: &str) {
    let rested = Rested { id: id.into(), label: label.into() };
    game.signals.push(Signal::new(Origin::Gm, signal::Kind::Rested(rested)));
}

#[test]
fn start_turn_and_day_fire_once_even_with_repeat() {
    let mut game = Game::new(json!({"events": [
        repeating("start", json!({"on": "start"})),
        repeating("turn", json!({"on": "turn", "turn": 2})),
        repeating("day", json!({"on": "day", "day": 3})),
    ]}));
    assert_eq!([game.fired(), game.fired(), game.fired()], ["start", "turn", ""]);
    game.day = 9;
    assert_eq!([game.fired(), game.fired()], ["day", ""]);
}

#[test]
fn a_blocked_standing_trigger_waits_and_a_passing_one_is_lost() {
    let blocked = |id, when| event(id, when, json!({"if": is("go", true)}));
    let mut game = Game::new(json!({
        "flags": [{"id": "go", "kind": "bool", "initial": false, "gm": true}],
        "events": [
            blocked("start", json!({"on": "start"})),
            blocked("leave", json!({"on": "leave", "place": FORD})),
            blocked("arrive", json!({"on": "arrive", "place": TOR})),
            blocked("meet", json!({"on": "meet", "person": "p3-1"})),
        ],
    }));
    game.open();
    game.go(Origin::Gm, TOR);
    game.reply = "Wen waits.".into();
    assert_eq!(game.fired(), "");
    game.mark(&["flag=go value=true"]);
    assert_eq!(game.fired(), "arrive meet");
}

#[test]
fn the_search_restarts_from_the_top_after_each_event() {
    let mut game = Game::new(json!({
        "flags": [{"id": "lit", "kind": "bool", "initial": false}],
        "events": [
            event("seen", json!({"on": "flags"}), json!({"if": is("lit", true)})),
            event("light", json!({"on": "start"}), json!({"do": [{"set": "lit", "value": true}]})),
            event("dark", json!({"on": "start"}), json!({"if": is("lit", false)})),
            once("last", json!({"on": "start"})),
        ],
    }));
    assert_eq!(game.fired(), "light seen last");
}

#[test]
fn thirty_two_events_fire_on_a_turn_and_marks_do_not_count() {
    let events =
        (0..34).map(|n| event(&format!("e{n}"), json!({"on": "flags"}), json!({"gm": true})));
    let mut game = Game::new(json!({"events": events.collect::<Vec<_>>()}));
    assert_eq!(game.open().fired.len(), 32);
    assert_eq!(game.results(&["event=e32"]), "ok");
    assert_eq!(game.fired(), "e33");
}

#[test]
fn arrive_repeats_only_after_coming_from_outside_even_within_one_reply() {
    let mut game =
        Game::new(json!({"events": [repeating("vale", json!({"on": "arrive", "place": VALE}))]}));
    assert_eq!(game.fired(), "vale");
    game.go(Origin::Gm, INN);
    assert_eq!(game.fired(), "");
    game.go(Origin::Gm, "");
    game.go(Origin::Gm, FORD);
    assert_eq!([game.fired(), game.fired()], ["vale", ""]);
}

#[test]
fn an_arrival_that_the_gm_marked_is_not_fired_again() {
    let when = json!({"on": "arrive", "place": TOR});
    let mut game =
        Game::new(json!({"events": [event("tor", when, json!({"repeat": true, "gm": true}))]}));
    game.open();
    game.go(Origin::Gm, TOR);
    game.mark(&["event=tor"]);
    assert_eq!(game.fired(), "");
}

#[test]
fn a_move_is_seen_at_once_and_only_once() {
    let mut game = Game::new(json!({"events": [
        repeating("left", json!({"on": "leave", "place": VALE})),
        repeating("came", json!({"on": "arrive", "place": TOR})),
        repeating("road", json!({"on": "travel", "from": VALE, "to": TOR})),
        event("swept", json!({"on": "start"}), json!({"do": [{"move": TOR}]})),
    ]}));
    assert_eq!([game.fired(), game.fired()], ["swept left came road", ""]);
}

#[test]
fn leave_needs_the_party_outside_the_place_and_all_within_it() {
    let mut game =
        Game::new(json!({"events": [repeating("left", json!({"on": "leave", "place": FORD}))]}));
    game.open();
    for (places, fired) in [(&[INN][..], ""), (&[TOR, FORD], ""), (&[VALE], "left"), (&[TOR], "")] {
        places.iter().for_each(|place| game.go(Origin::Gm, place));
        assert_eq!(game.fired(), fired, "{places:?}");
    }
}

#[test]
fn travel_follows_a_walk_from_where_the_reply_left_the_party() {
    let mut game = Game::new(json!({"events": [
        repeating("down", json!({"on": "travel", "from": TOR})),
        repeating("any", json!({"on": "travel"})),
    ]}));
    game.open();
    game.go(Origin::Gm, INN);
    assert_eq!(game.fired(), "");
    game.go(Origin::Client, FORD);
    assert_eq!(game.fired(), "any");
    game.go(Origin::Gm, TOR);
    game.go(Origin::Client, FORD);
    assert_eq!(game.fired(), "down");
}

#[test]
fn meet_reads_replies_and_not_messages() {
    let when = || json!({"on": "meet", "person": "p1-1"});
    let mut game = Game::new(json!({"events": [once("once", when()), repeating("each", when())]}));
    game.messages = vec!["Where is Mara Venn?".into()];
    assert_eq!(game.fired(), "");
    for (reply, fired) in [("MARA VENN!", "once each"), ("Mara nods.", ""), ("Mara Venn", "each")] {
        game.reply = reply.into();
        assert_eq!(game.fired(), fired);
    }
}

#[test]
fn a_repeating_flags_event_fires_again_after_any_dip() {
    let held = json!([{"flag": "bell", "is": "=", "value": true}, {"party": "p3-1", "is": "out"}]);
    let mut game = Game::new(json!({
        "flags": [{"id": "bell", "kind": "bool", "initial": true, "gm": true}],
        "events": [event("ring", json!({"on": "flags"}), json!({"repeat": true, "if": held}))],
    }));
    assert_eq!([game.fired(), game.fired()], ["ring", ""]);
    game.mark(&["flag=bell value=false", "flag=bell value=true"]);
    assert_eq!(game.fired(), "ring");
    game.party.push(" WEN ");
    assert_eq!(game.fired(), "");
    game.party.pop();
    assert_eq!(game.fired(), "ring");
}

#[test]
fn an_unknown_party_size_meets_no_comparison() {
    let size = |is, value| json!({"partySize": {"is": is, "value": value}});
    let sized = json!({"if": [{"any": [size("!=", 2), size("<", 2)]}]});
    let mut game = Game::new(json!({"events": [event("few", json!({"on": "flags"}), sized)]}));
    game.party.clear();
    assert_eq!(game.fired(), "");
    game.party.push("Ash");
    assert_eq!(game.fired(), "few");
}

#[test]
fn one_quiet_event_fires_the_highest_first_and_then_by_script_order() {
    let long = || json!({"on": "rest", "rest": "LONG rest"});
    let mut game = Game::new(json!({"events": [
        repeating("nap", json!({"on": "rest"})),
        once("third", json!({"on": "turn", "turn": 3})),
        event("dream", long(), json!({"priority": 2})),
        event("watch", long(), json!({"priority": 2})),
    ]}));
    game.open();
    for (label, fired) in [("Short", "nap"), ("Long rest", "dream third"), ("Long rest", "watch")] {
        rest(&mut game, "r", label);
        assert_eq!(game.fired(), fired);
    }
    assert_eq!(game.fired(), "");
}

#[test]
fn idle_counts_replies_with_no_event_and_no_change_of_place() {
    let mut game = Game::new(json!({
        "flags": [{"id": "n", "kind": "number", "initial": 0, "gm": true}],
        "events": [
            repeating("lull", json!({"on": "idle", "turns": 2})),
            event("wave", json!({"on": "gm"}), json!({"gm": true})),
        ],
    }));
    let turns_until_lull = |game: &mut Game| (1..9).find(|_| game.fired() == "lull");
    game.open();
    game.mark(&["flag=n add=1"]);
    assert_eq!(turns_until_lull(&mut game), Some(2));
    assert_eq!(turns_until_lull(&mut game), Some(3));
    game.open();
    game.mark(&["event=wave"]);
    assert_eq!(turns_until_lull(&mut game), Some(3));
    game.open();
    game.go(Origin::Gm, INN);
    assert_eq!(turns_until_lull(&mut game), Some(3));
    game.open();
    game.open();
    game.go(Origin::Client, FORD);
    assert_eq!(turns_until_lull(&mut game), Some(4));
}

#[test]
fn a_quiet_turn_leaves_the_state_as_it_was() {
    let mut game = Game::new(json!({"events": [once("start", json!({"on": "start"}))]}));
    game.open();
    assert_eq!(game.open().state, game.open().state);
}

#[test]
fn a_deed_stands_until_its_event_can_fire_and_matches_its_exact_place() {
    let improved = |place| json!({"on": "deed", "deed": "improve", "place": place});
    let mut game = Game::new(json!({"events": [
        repeating("any", json!({"on": "deed"})),
        once("vale", improved(VALE)),
    ]}));
    let done = DeedDone { deed: "improve".into(), place_id: FORD.into() };
    game.signals.push(Signal::new(Origin::Gm, signal::Kind::DeedDone(done)));
    assert_eq!([game.fired(), game.fired()], ["any", ""]);
    game.save(json!({"events": [once("ford", improved(FORD))]}));
    assert_eq!(game.fired(), "ford");
}

#[test]
fn an_event_asks_the_world_for_its_deed() {
    let deed = json!({"do": [{"world": {"deed": "improve", "place": INN}}]});
    let mut game = Game::new(json!({"events": [event("gift", json!({"on": "start"}), deed)]}));
    assert_eq!(lines(&game.open().opening)[1], "StoryEvent world deed=improve id=p2 place=Inn");
}

#[test]
fn step_fires_on_the_turn_after_a_walk_crosses_its_cell() {
    let step = |y: u32| json!({"on": "step", "place": FORD, "x": 0, "y": y});
    let mut game = Game::new(json!({"events": [repeating("on", step(1)), once("off", step(2))]}));
    let crossed = Crossed { place_id: FORD.into(), cells: vec![Cell { x: 0, y: 1 }; 2] };
    game.signals.push(Signal::new(Origin::Client, signal::Kind::Crossed(crossed)));
    assert_eq!([game.fired(), game.fired()], ["on", ""]);
}

#[test]
fn a_walk_before_the_first_turn_is_a_departure_and_a_journey() {
    let mut game = Game::new(json!({"events": [
        once("leave", json!({"on": "leave", "place": VALE})),
        once("travel", json!({"on": "travel", "from": FORD, "to": TOR})),
    ]}));
    game.go(Origin::Client, TOR);
    assert_eq!(game.fired(), "leave travel");
}
