//! What holds of any script, whatever the GM does.

use std::collections::BTreeSet;

use loremesh_proto::turn::v1::Origin;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};

use super::game::{FORD, Game, INN, TOR, VALE};

const BOUND: i32 = 3;
const EVENTS: usize = 8;

fn flag() -> impl Strategy<Value = &'static str> {
    select(&["a", "b"][..])
}

fn place() -> impl Strategy<Value = &'static str> {
    select(&[VALE, FORD, INN, TOR][..])
}

fn conditions() -> impl Strategy<Value = Vec<Value>> {
    let parts = (flag(), select(&["=", "!=", ">", ">=", "<", "<="][..]), -2..=2);
    vec(parts.prop_map(|(flag, is, value)| json!({"flag": flag, "is": is, "value": value})), 0..2)
}

fn trigger() -> impl Strategy<Value = Value> {
    prop_oneof![
        select(&["start", "flags", "gm", "travel"][..]).prop_map(|on| json!({"on": on})),
        (1..6).prop_map(|turn| json!({"on": "turn", "turn": turn})),
        (1..3).prop_map(|turns| json!({"on": "idle", "turns": turns})),
        place().prop_map(|place| json!({"on": "arrive", "place": place})),
        place().prop_map(|place| json!({"on": "leave", "place": place})),
        Just(json!({"on": "meet", "person": "p3-1"})),
    ]
}

fn action() -> impl Strategy<Value = Value> {
    let verb = prop_oneof![
        6 => (flag(), -9..9).prop_map(|(flag, value)| json!({"set": flag, "value": value})),
        6 => (flag(), -9..9).prop_map(|(flag, amount)| json!({"add": flag, "amount": amount})),
        3 => place().prop_map(|place| json!({"move": place})),
        1 => Just(json!({"ending": "end"})),
    ];
    (verb, conditions()).prop_map(|(mut action, conditions)| {
        action["if"] = conditions.into();
        action
    })
}

fn script() -> impl Strategy<Value = Value> {
    let event = (trigger(), conditions(), vec(action(), 1..4), any::<bool>());
    vec(event, EVENTS).prop_map(|events| {
        let events = events.into_iter().enumerate().map(|(n, (when, conditions, actions, repeat))| {
            let loops = when["on"] == "arrive" && actions.iter().any(|it| it.get("move").is_some());
            let mut event =
                json!({"id": format!("e{n}"), "gm": true, "when": when, "if": conditions, "do": actions});
            if repeat && !loops {
                event["repeat"] = true.into();
            }
            event
        });
        let flag = |id| {
            json!({"id": id, "kind": "number", "initial": 0, "gm": true, "min": -BOUND, "max": BOUND})
        };
        json!({
            "flags": [flag("a"), flag("b")],
            "endings": [{"id": "end", "title": "End", "epilogue": "So."}],
            "events": events.collect::<Vec<_>>(),
        })
    })
}

#[derive(Debug)]
struct Reply {
    tags: Vec<String>,
    places: Vec<&'static str>,
    names_someone: bool,
}

fn replies() -> impl Strategy<Value = Vec<Reply>> {
    let tag = prop_oneof![
        (0..EVENTS).prop_map(|n| format!("event=e{n}")),
        (flag(), -9..9).prop_map(|(flag, amount)| format!("flag={flag} add={amount}")),
    ];
    let reply = (vec(tag, 0..3), vec(place(), 0..2), any::<bool>());
    vec(reply.prop_map(|(tags, places, names_someone)| Reply { tags, places, names_someone }), 10)
}

/// Plays a turn, and gives the events that were fired or marked in it.
fn play(game: &mut Game, reply: &Reply) -> Vec<String> {
    let events = [game.open().fired, game.mark(&reply.tags).marked].concat();
    reply.places.iter().for_each(|place| game.go(Origin::Gm, place));
    game.reply = if reply.names_someone { "Wen waves." } else { "Rain." }.into();
    events
}

proptest! {
    #![proptest_config(super::seeded(128))]

    #[test]
    fn no_event_fires_twice_on_a_turn_nor_a_once_only_event_twice_at_all(
        script in script(), replies in replies()
    ) {
        let events = script["events"].as_array().unwrap();
        let repeats = |id: &str| events.iter().any(|it| it["id"] == id && it["repeat"] == true);
        let (mut game, mut ever) = (Game::new(script.clone()), BTreeSet::new());
        for reply in &replies {
            let mut this_turn = BTreeSet::new();
            for id in play(&mut game, reply) {
                prop_assert!(this_turn.insert(id.clone()));
                prop_assert!(ever.insert(id.clone()) || repeats(&id));
            }
        }
    }

    #[test]
    fn flags_stay_within_their_bounds(script in script(), replies in replies()) {
        let allowed: Vec<_> = (-BOUND..=BOUND).map(|value| f64::from(value).into()).collect();
        let mut game = Game::new(script);
        for reply in &replies {
            let (opened, marked) = (game.open().view, game.mark(&reply.tags).view);
            for view in [opened.unwrap(), marked.unwrap(), game.view()] {
                prop_assert!(view.flags.values().all(|value| allowed.contains(value)));
            }
        }
    }

    #[test]
    fn nothing_happens_after_an_ending(script in script(), replies in replies()) {
        let mut game = Game::new(script);
        let mut replies = replies.iter();
        while game.progress().ending.is_none() {
            let Some(reply) = replies.next() else { return Err(TestCaseError::reject("no ending")) };
            play(&mut game, reply);
        }
        let ended = game.view();
        for reply in replies {
            prop_assert_eq!(play(&mut game, reply), [""; 0]);
            prop_assert_eq!(&game.view(), &ended);
        }
    }
}
