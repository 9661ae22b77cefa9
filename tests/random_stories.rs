//! Random scripts and replies, played through every service: going back and playing on leaves the
//! story as if nothing else had been played.

#[path = "../engines/story/src/tests/random.rs"]
mod random;

use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::TestRunner;
use serde_json::{Value, json};

use self::random::{BOUND, Move, Stage};
use crate::support::{Game, Server, sample};

const SCRIPTS: usize = 8;
const TURNS: usize = 6;
/// Those of the stage's places.
const PLACE_NAMES: [&str; 4] = ["Tallow Vale", "Candlewick", "Wick Hall", "Last Light"];
const PERSON_NAME: &str = "Odile Marchpane";

static STAGE: Stage = Stage {
    places: ["p0", "p2", "p5", "p4"],
    cell: (0, 0),
    person: "p2-1",
    group: "The Lamplighters",
    board: "b99",
    prop: "Vat",
    creature: "foes/wisp",
    track: "fatigue",
    condition: "dazed",
    save: "endure",
};

/// A library with all that the stage names, and the same random cases on every run.
struct Theatre {
    server: Server,
    setup: Value,
    stage: &'static Stage,
    runner: TestRunner,
}

impl Theatre {
    async fn open() -> Self {
        let server = Server::start();
        let mut world = sample("world");
        world["snapshot"]["edits"]["editsVersion"] = 1.into();
        world["snapshot"]["edits"]["battlefields"] = json!([{
            "id": STAGE.board, "name": "Yard", "place": "p0", "size": "small", "scene": "city",
            "rows": vec!["pppppppppppp"; 8],
            "props": [{ "id": "p1", "label": STAGE.prop, "cells": [{ "x": 5, "y": 5 }], "health": 1 }],
        }]);
        let ruleset =
            serde_json::from_str(include_str!("../engines/rules/src/tests/fenlight.json"));
        let spends = json!([{ "item": "gear/cog", "flag": "a", "add": -1 }]);
        let overlay = json!({ "overlayVersion": 1, "ruleset": "fenlight", "storyUses": spends });
        let setup = json!({
            "rulesetId": server.import(&ruleset.unwrap()).await,
            "worldId": server.import(&world).await,
            "overlayId": server.import(&overlay).await,
            "party": [{ "name": "Ira" }],
            "seed": 1,
        });
        let town = server.create(setup.clone()).await.call("GetTown", json!({})).await;
        let [x, y] = ["x", "y"].map(|axis| town["town"]["party"][axis].as_u64().unwrap() as u32);
        let stage = Box::leak(Box::new(Stage { cell: (x, y), ..STAGE }));
        Self { server, setup, stage, runner: TestRunner::deterministic() }
    }

    /// Makes up a script for the games that follow.
    async fn next_script(&mut self) -> Value {
        let script = random::script(self.stage).new_tree(&mut self.runner).unwrap().current();
        self.setup["storyId"] = self.server.import(&script).await.into();
        script
    }

    fn replies(&mut self) -> Vec<String> {
        let replies = random::replies(TURNS).new_tree(&mut self.runner).unwrap().current();
        replies.iter().map(|moves| moves.iter().map(text).fold("So.".into(), join)).collect()
    }

    async fn game(&self) -> Game {
        self.server.create(self.setup.clone()).await
    }
}

fn join(reply: String, more: String) -> String {
    format!("{reply} {more}")
}

fn text(what: &Move) -> String {
    match what {
        Move::Mark(event) => format!("[story: event=e{event}]"),
        Move::Add(flag, amount) => format!("[story: flag={flag} add={amount}]"),
        Move::Go(place) => format!("[place: name={:?}]", PLACE_NAMES[*place]),
        Move::NamePerson => format!("{PERSON_NAME} waves."),
        Move::Rest => "[sheet: who=party op=rest rest=short]".into(),
        Move::HelpGroup => format!("[world: deed=help group={:?}]", STAGE.group),
        Move::PassDay => "[world: days=1]".into(),
        Move::StartFight => "[fight: start=Wisp]".into(),
        Move::BreakProp => format!("[fight: break={}]", STAGE.prop),
        Move::Spend => "[inventory: action=add item=Cog] [fight: use=Cog]".into(),
        Move::EndFight(outcome) => format!("[fight: outcome={outcome}]"),
    }
}

/// All of a committed turn that is the story's. Dice are left out, as a new swipe rolls afresh.
fn story_of(committed: &Value) -> Value {
    let (game, turn) = (&committed["game"], &committed["turn"]);
    let tags = turn["reply"].as_str().unwrap().split_inclusive(']');
    let records: Vec<_> = tags.filter_map(|text| Some(text.split_once("[story:")?.1)).collect();
    assert!(game["flags"]["a"].as_f64().unwrap().abs() <= f64::from(BOUND));
    let world = &game["world"];
    json!([records, game["flags"], game["story"], game["party"], world["place"], world["season"]])
}

#[tokio::test]
async fn playing_a_turn_and_regenerating_it_equals_playing_the_second_reply_alone() {
    let mut theatre = Theatre::open().await;
    for _ in 0..SCRIPTS {
        let script = theatre.next_script().await;
        let (wavering, steady) = (theatre.game().await, theatre.game().await);
        for (first, second) in theatre.replies().iter().zip(&theatre.replies()) {
            wavering.play(first).await;
            let (again, alone) = (wavering.regenerate(second).await, steady.play(second).await);
            assert_eq!(story_of(&again), story_of(&alone), "{first}\n{second}\n{script}");
        }
    }
}

#[tokio::test]
async fn any_rewind_followed_by_the_same_replies_gives_the_same_story() {
    let mut theatre = Theatre::open().await;
    for nth in 0..SCRIPTS {
        let script = theatre.next_script().await;
        let (game, replies, mut told) = (theatre.game().await, theatre.replies(), Vec::new());
        for reply in &replies {
            told.push(story_of(&game.play(reply).await));
        }
        for turn in [nth % TURNS, (nth * 5 + 3) % TURNS] {
            game.call("Rewind", json!({ "turn": turn })).await;
            for (reply, before) in replies.iter().zip(&told).skip(turn) {
                assert_eq!(&story_of(&game.play(reply).await), before, "{reply}\n{script}");
            }
        }
    }
}
