//! Grid and node maps.

use std::collections::BTreeSet;

use loremesh_diagnostics::Code;
use loremesh_proto::turn::v1::Cell;
use loremesh_proto::world::v1::act_request::Act;
use loremesh_proto::world::v1::destination::Kind;
use loremesh_proto::world::v1::{Destination, SceneMap, SceneMapOrder, SceneSpot, Subject};
use serde_json::{Value, json};

use super::table::{Table, assert_has};

/// The party is on the porch, which leads by the hall to the wine cellar.
fn house() -> Value {
    let node = |id: &str, label: &str| json!({"id": id, "label": label, "x": 10, "y": 50.5});
    json!({
        "type": "node", "name": "Miller's House", "partyPosition": "a",
        "nodes": [node("a", "Porch"), node("b", "Great Hall"), node("c", "Wine Cellar")],
        "edges": [{"from": "b", "to": "a"}, {"from": "b", "to": "c"}]
    })
}

fn table_on(map: &Value) -> Table<'static> {
    let mut table = Table::new(None);
    table.act(Act::SaveSceneMapJson(map.to_string())).unwrap();
    table
}

fn current(table: &Table) -> SceneMap {
    table.show(Subject::SceneMaps, false).scene_maps.remove(0)
}

fn to(spot: &SceneSpot) -> Option<Destination> {
    let cell = Kind::Cell(Cell { x: spot.x, y: spot.y });
    Some(Destination {
        kind: Some(if spot.id.is_empty() { cell } else { Kind::Node(spot.id.clone()) }),
    })
}

fn generate(table: &mut Table, kind: &str, keep_current: bool) {
    let order = SceneMapOrder { r#type: kind.into(), name: "Moor".into(), keep_current };
    table.act(Act::GenerateSceneMap(order)).unwrap();
}

#[test]
fn arriving_discovers_a_node_and_makes_the_edge_solid() {
    let mut table = table_on(&house());
    let seen = |map: &SceneMap| {
        map.spots.iter().map(|it| format!("{}:{} ", it.label, it.pickable)).collect::<String>()
    };
    let map = current(&table);
    assert_eq!(
        (&*map.id, &*seen(&map), map.edges.len()),
        ("millers-house", "Porch:true :true :false ", 1)
    );
    assert_eq!(table.open(to(&map.spots[2]), "").unwrap_err().code, Code::ImpossibleMove);

    let prompt = table.open(to(&map.spots[1]), "").unwrap();
    assert_has(
        &prompt,
        &["moves to: Great Hall.", "Porch, Wine Cellar (undiscovered)", "*moves to Great Hall*"],
    );
    assert_eq!(
        current(&table).edges.iter().map(|edge| edge.walked).collect::<Vec<_>>(),
        [true, false]
    );
}

#[test]
fn on_a_grid_only_a_discovered_neighbour_may_be_picked() {
    let cell = |x: u32, y: u32, discovered: bool| json!({"x": x, "y": y, "label": "Fen", "discovered": discovered});
    let table = table_on(&json!({
        "type": "grid", "name": "Fen", "width": 6, "height": 6, "partyPosition": {"x": 0, "y": 0},
        "cells": [cell(0, 0, true), cell(1, 1, true), cell(0, 1, false), cell(2, 0, true)]
    }));
    let pickable: Vec<_> = current(&table).spots.iter().map(|spot| spot.pickable).collect();
    assert_eq!(pickable, [false, true, false, false]);
}

#[test]
fn map_update_finds_a_node_loosely_and_otherwise_adds_one() {
    let mut table = table_on(&house());
    for (written, id) in [
        ("the great hall!", "b"),
        ("Cellar", "c"),
        ("Hall of the Great", "b"),
        ("Root Cellar", "root_cellar"),
        ("Inn", "inn"),
        ("Inner Yard", "inner_yard"),
    ] {
        table.turn("", &[&format!("map_update location={written}")]);
        assert_eq!(
            current(&table).position.unwrap().kind,
            Some(Kind::Node(id.into())),
            "{written}"
        );
    }
}

#[test]
fn every_spot_of_a_generated_map_can_be_discovered_and_has_its_own_label() {
    for (seed, kind) in (0..12).zip(["grid", "node"].into_iter().cycle()) {
        let mut table = Table::with(None, seed, &[]);
        generate(&mut table, kind, false);
        let mut visits = vec![0; current(&table).spots.len()];
        while current(&table).spots.iter().any(|spot| !spot.discovered) {
            let map = current(&table);
            let pickable = map.spots.iter().zip(&mut visits).filter(|(spot, _)| spot.pickable);
            let (next, count) = pickable.min_by_key(|(_, count)| **count).unwrap();
            *count += 1;
            assert!(*count < 20, "{kind} {seed}");
            table.open(to(next), "").unwrap();
        }
        let labels: BTreeSet<_> = current(&table).spots.into_iter().map(|it| it.label).collect();
        assert_eq!(labels.len(), visits.len());
    }
}

#[test]
fn a_generated_map_replaces_the_current_one_unless_that_is_kept() {
    let mut table = table_on(&house());
    generate(&mut table, "grid", true);
    generate(&mut table, "", true);
    generate(&mut table, "node", false);
    table.act(Act::SwitchSceneMap("millers-house".into())).unwrap();
    let maps = table.show(Subject::SceneMaps, false).scene_maps;
    let maps: Vec<_> = maps.iter().map(|map| format!("{} {}", map.id, map.r#type)).collect();
    assert_eq!(maps, ["millers-house node", "moor-2 node", "moor grid"]);
}

#[test]
fn an_unfit_map_is_refused_with_its_paths() {
    let mut map = house();
    (map["partyPosition"], map["edges"][0]["to"]) = ("z".into(), "z".into());
    let fault = Table::new(None).act(Act::SaveSceneMapJson(map.to_string())).unwrap_err();
    assert_has(&fault.message, &["partyPosition", "edges.0.to"]);
}
