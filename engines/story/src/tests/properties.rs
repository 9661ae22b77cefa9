//! What holds of any script, whatever the GM does. Regenerating and rewinding are the game
//! service's work, and are tested through it.

use std::collections::BTreeSet;

use loremesh_proto::story::v1::{MarkResponse, OpenResponse};
use loremesh_proto::turn::v1::{Cell, Crossed, DeedDone, Origin, Piece, Rested, signal};
use proptest::prelude::*;
use serde_json::Value;

use super::game::{FORD, Game, INN, TOR, VALE, commands};
use super::random::{BOUND, Move, Stage, replies, script};

const TURNS: usize = 10;

static STAGE: Stage = Stage {
    places: [VALE, FORD, INN, TOR],
    cell: (0, 0),
    person: "p3-1",
    group: "Reeves",
    board: "b1",
    prop: "Jar",
    creature: "Rat",
    track: "heat",
    condition: "dazed",
    save: "endure",
};

/// Plays a turn, with the parts of the world and the rules.
fn play(game: &mut Game, reply: &[Move]) -> (OpenResponse, MarkResponse) {
    let opened = game.open();
    let tags = reply.iter().filter_map(|it| match it {
        Move::Mark(event) => Some(format!("event=e{event}")),
        Move::Add(flag, amount) => Some(format!("flag={flag} add={amount}")),
        _ => None,
    });
    let marked = game.mark(&tags.collect::<Vec<_>>());
    obey(game, &opened.opening);
    marked.answers.iter().for_each(|answer| obey(game, &answer.pieces));
    reply.iter().for_each(|it| make(game, it));
    (opened, marked)
}

fn obey(game: &mut Game, pieces: &[Piece]) {
    for command in commands(pieces) {
        match (command.name.as_str(), command.get("change")) {
            ("fight", _) => game.start_fight("foes"),
            ("world", _) => make(game, &Move::HelpGroup),
            (_, Some("add")) => game.party = vec!["Ash", "Wen"],
            (_, Some("remove")) => game.party = vec!["Ash"],
            _ => {}
        }
    }
}

fn make(game: &mut Game, what: &Move) {
    match (what, &mut game.fight) {
        (Move::Go(1), _) => {
            game.go(Origin::Client, FORD);
            let cells = vec![Cell::default()];
            game.signal(signal::Kind::Crossed(Crossed { place_id: FORD.into(), cells }));
        }
        (Move::Go(place), _) => game.go(Origin::Gm, STAGE.places[*place]),
        (Move::NamePerson, _) => game.reply = "Wen waves.".into(),
        (Move::Rest, _) => game.signal(signal::Kind::Rested(Rested::default())),
        (Move::HelpGroup, _) => {
            let done = DeedDone { deed: "help".into(), ..DeedDone::default() };
            game.signal(signal::Kind::DeedDone(done));
        }
        (Move::PassDay, _) => game.day += 1,
        (Move::StartFight, None) => game.start_fight(""),
        (Move::BreakProp, Some(fight)) => fight.broken.push(STAGE.prop.into()),
        (Move::Spend, Some(_)) => game.spend("a", -1.0),
        (Move::EndFight(outcome), Some(_)) => game.end_fight(outcome, 0),
        _ => {}
    }
    if game.fight.is_some() {
        game.preview();
    }
}

proptest! {
    #![proptest_config(super::seeded(96))]

    #[test]
    fn no_event_fires_twice_on_a_turn_nor_a_once_only_event_twice_at_all(
        script in script(&STAGE), replies in replies(TURNS), session_ends in 0..TURNS
    ) {
        let events = script["events"].as_array().unwrap();
        let repeats = |id: &str| events.iter().any(|it| it["id"] == id && it["repeat"] == true);
        let (mut game, mut ever) = (Game::new(script.clone()), BTreeSet::new());
        for (turn, reply) in replies.iter().enumerate() {
            let ((opened, marked), mut this_turn) = (play(&mut game, reply), BTreeSet::new());
            for id in [opened.fired, marked.marked].concat() {
                prop_assert!(this_turn.insert(id.clone()));
                prop_assert!(ever.insert(id.clone()) || repeats(&id));
            }
            if turn == session_ends {
                game.next_session();
            }
        }
    }

    #[test]
    fn flags_stay_within_their_bounds(script in script(&STAGE), replies in replies(TURNS)) {
        let allowed: Vec<_> = (-BOUND..=BOUND).map(|value| f64::from(value).into()).collect();
        let mut game = Game::new(script);
        for reply in &replies {
            let (opened, marked) = play(&mut game, reply);
            for view in [opened.view.unwrap(), marked.view.unwrap(), game.view()] {
                prop_assert!(["a", "b"].iter().all(|id| allowed.contains(&view.flags()[*id])));
            }
            prop_assert!(game.facts().numbers.values().all(|it| it.abs() <= BOUND.into()));
        }
    }

    #[test]
    fn nothing_happens_after_an_ending(script in script(&STAGE), replies in replies(TURNS)) {
        let mut game = Game::new(script);
        let mut replies = replies.iter();
        while game.progress().ending.is_none() {
            let Some(reply) = replies.next() else { return Err(TestCaseError::reject("no ending")) };
            play(&mut game, reply);
        }
        let ended = game.view();
        for (since, reply) in replies.enumerate() {
            let (opened, marked) = play(&mut game, reply);
            prop_assert_eq!([opened.fired, marked.marked].concat(), [""; 0]);
            prop_assert_eq!([opened.signals, marked.signals].concat(), []);
            // An ending that the GM marked is delivered by the next turn.
            prop_assert!(since == 0 || opened.opening.is_empty());
            prop_assert_eq!(&game.view(), &ended);
        }
    }

    #[test]
    fn the_order_of_a_scripts_flags_does_not_matter_even_in_mid_game(
        script in script(&STAGE), replies in replies(TURNS), edited_on in 0..TURNS
    ) {
        let mut reordered: Value = script.clone();
        reordered["flags"].as_array_mut().unwrap().reverse();
        let mut game = Game::new(script);
        let mut edited = game.clone();
        for (turn, reply) in replies.iter().enumerate() {
            if turn == edited_on {
                edited.save(reordered.clone());
            }
            prop_assert_eq!(play(&mut game, reply).0.opening, play(&mut edited, reply).0.opening);
            prop_assert_eq!(game.view().flags(), edited.view().flags());
        }
    }
}
