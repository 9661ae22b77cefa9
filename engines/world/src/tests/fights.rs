//! A fight's board, its time and its morale.

use loremesh_proto::turn::v1::*;
use loremesh_proto::world::v1::{AdvanceRequest, ApplyRequest, BoardRequest};
use serde_json::{Value, json};

use super::table::{Table, assert_has};
use super::vale;
use crate::World;

fn board(id: &str, place: &str, events: Value) -> Value {
    let layer = |first: &str, rest: &str| [vec![first], vec![rest; 7]].concat().join(" ");
    let rows = |layer: String| json!(layer.split(' ').collect::<Vec<_>>());
    json!({
        "id": id, "name": "Yard", "place": place, "size": "small", "scene": "city", "events": events,
        "rows": rows(layer("ppfrpppppppp", "pppppppppppp")),
        "growth": rows(layer("...........g", "............")),
        "seasons": rows(layer("x...........", "............")), "seasonKeys": {"x": "autumn"},
        "props": [{"id": "p1", "label": "Vat", "cells": [{"x": 5, "y": 5}], "health": 7}],
    })
}

fn file(boards: Value) -> Value {
    vale::patched([("/snapshot/edits", json!({"editsVersion": 1, "battlefields": boards}))])
}

fn find(world: &World, table: &Table, id: &str, seed: u64, round: u32) -> Option<Board> {
    let (state, battlefield) = (table.state.clone(), id.to_owned());
    let request = BoardRequest { state, battlefield, seed, round, ..BoardRequest::default() };
    crate::board(Some(world), request).unwrap().board
}

/// The board in some rounds, when it has one event.
fn rounds<const N: usize>(event: Value, rounds: [u32; N]) -> [Board; N] {
    let world = vale::load(&file(json!([board("b1", "p1", json!([event]))])));
    rounds.map(|round| find(&world, &Table::new(Some(&world)), "b1", 0, round).unwrap())
}

#[test]
fn a_fight_takes_the_board_that_it_names_or_one_of_the_nearest_place_that_has_any() {
    let boards =
        [("b1", "p0"), ("b2", "p1"), ("b3", "p1")].map(|(id, at)| board(id, at, json!([])));
    let world = vale::load(&file(json!(boards)));
    let mut table = Table::new(Some(&world));
    let id = |table: &Table, id, seed| find(&world, table, id, seed, 1).unwrap_or_default().id;
    table.turn("", &["place name=The Fleece"]);
    assert_eq!(
        [("", 0), ("", 1), ("b1", 0), ("b9", 0)].map(|(it, seed)| id(&table, it, seed)),
        ["b2", "b3", "b1", ""]
    );
    table.turn("", &["place name=Norrend"]);
    assert_eq!(id(&table, "", 1), "b1");
    let vat = find(&world, &table, "b1", 0, 1).unwrap().props.remove(0);
    assert_eq!((vat.label.as_str(), vat.health, vat.defense), ("Vat", 7, 10));
    assert_eq!(world.gazetteer().boards[0].props, ["Vat"]);
}

#[test]
fn a_sweep_crosses_the_board_in_the_rounds_that_it_is_given() {
    let frost = json!({"id": "e1", "at": "round-end", "from": 2, "every": 2, "until": 4,
        "where": {"sweep": {"from": "east", "start": 0, "step": 3}},
        "change": {"season": "winter", "tell": "Frost [creeps]."}});
    let boards = rounds(frost, [2, 3, 4, 5, u32::MAX]);
    assert_eq!(
        boards.map(|board| format!("{} {}", board.seasons[0], board.told.concat())),
        [
            "appppppppppp ",
            "appppppppppw Frost creeps .",
            "appppppppppw ",
            "apppppppwppw Frost creeps .",
            "apppppppwppw ",
        ]
    );
}

#[test]
fn rings_growth_and_turning_blocks_change_the_tiles() {
    let each_round =
        |area, change| json!({"id": "e1", "at": "round-start", "where": area, "change": change});
    let mut fire = each_round(
        json!({"ring": {"x": 4, "y": 1, "start": 1, "step": 1, "filled": true}}),
        json!({"terrain": "water", "height": 1}),
    );
    fire["onlyOn"] = json!(["forest", "ruin"]);
    let [first, second] = rounds(fire, [1, 2]);
    assert_eq!([&first.rows[0], &second.rows[0]], ["ppfwpppppppp", "ppwwpppppppp"]);
    assert_eq!(second.heights[0], "001100000000");

    let [grown] = rounds(each_round(json!({"spread": "growth"}), json!({"growth": true})), [2]);
    assert_eq!(grown.growth[..4], [".........ggg", "..........gg", "...........g", "............"]);

    let block = json!({"block": {"x": 2, "y": 0, "w": 2, "h": 2}});
    let [turned] = rounds(each_round(block, json!({"rotate": 1})), [1]);
    assert_eq!(turned.rows[..2], ["pppfpppppppp", "ppprpppppppp"]);
}

#[test]
fn what_a_board_cannot_play_is_named_and_the_gm_is_told_the_rest() {
    let events = json!([
        {"id": "e1", "at": "dawn"},
        {"id": "e2", "at": "round-start", "where": {"cells": []},
         "change": {"light": "dim", "tell": "Lamps gutter."}},
    ]);
    let file = file(json!([board("b1", "p1", events)]));
    let notes = vale::check(&file).problems.into_iter().map(|note| note.path);
    assert_eq!(
        notes.filter(|path| path.contains("battlefields")).collect::<Vec<_>>(),
        ["events.0", "events.1.change.light"]
            .map(|it| format!("snapshot.edits.battlefields.0.{it}"))
    );
    let world = vale::load(&file);
    let fight = Some(FightFacts { battlefield: "b1".into(), round: 1, ..FightFacts::default() });
    let (state, party) =
        (Table::new(Some(&world)).state, Some(PartyFacts { fight, ..Default::default() }));
    let request = ApplyRequest { state, party, opening: true, ..ApplyRequest::default() };
    let turn = crate::apply(Some(&world), request).unwrap().prompt.unwrap().turn;
    assert_has(
        &turn.last().unwrap().body,
        &["Yard (city)", "spring 95, autumn 1", "Lamps gutter."],
    );
}

#[test]
fn only_rounds_and_named_actions_take_time_in_a_fight_and_its_outcome_moves_morale() {
    let round = || signal::Kind::RoundPassed(RoundPassed {});
    let ended = |outcome: &str| {
        signal::Kind::FightEnded(FightEnded { outcome: outcome.into(), ..FightEnded::default() })
    };
    for (between_turns, action, signals, minute, morale) in [
        (false, "", vec![], 0, 50),
        (false, "", vec![round(), round(), ended("victory")], 10, 58),
        (false, "explore", vec![round(), ended("flee")], 35, 50),
        (true, "", vec![round(), ended("defeat")], 5, 35),
    ] {
        let request = AdvanceRequest {
            state: Table::new(None).state,
            signals: signals.into_iter().map(|kind| Signal::new(Origin::Client, kind)).collect(),
            action: action.into(),
            fighting: !between_turns,
            between_turns,
            ..AdvanceRequest::default()
        };
        let advanced = crate::advance(None, request).unwrap();
        assert_eq!(advanced.venue.unwrap().clock.unwrap().minute, minute);
        assert_eq!(advanced.view.unwrap().morale.unwrap().score, morale);
    }
}

#[test]
fn frost_crosses_the_manuals_board() {
    let manual = include_str!("../../../../docs/battlefields.md");
    let example = manual.split("```").find_map(|block| block.strip_prefix("json")).unwrap();
    let world = vale::load(&file(json!([serde_json::from_str::<Value>(example).unwrap()])));
    let board = find(&world, &Table::new(Some(&world)), "b1", 0, 3).unwrap();
    assert_eq!(board.seasons, ["wwwwpppppppp"; 8]);
    assert_eq!(board.told, ["Frost creeps across the yard."]);
}
