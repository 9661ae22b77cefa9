//! Finding a way to an ending. That its playtest passes is tested on the binary.

use serde_json::{Value, json};

use super::*;
use crate::{Solution, solve};

fn solved(script: &Value, most_turns: usize) -> Solution {
    let book = fenlight(None);
    let files = Files { rules: Some(&book), overlay: Some(OVERLAY.as_bytes()), ..Files::default() };
    solve(&campaign(script, files), "good", most_turns).unwrap()
}

fn steps(script: &Value, most_turns: usize) -> Vec<Value> {
    match solved(script, most_turns) {
        Solution::Found(steps) => steps,
        other => panic!("{other:?} for {}", script["events"]),
    }
}

#[test]
fn every_kind_of_trigger_is_brought_about() {
    let triggers = json!([
        "start", "flags", "gm", "travel", "rest", "deed",
        {"on": "turn", "turn": 9}, {"on": "day", "day": 400}, {"on": "idle", "turns": 3},
        {"on": "arrive", "place": "p3"}, {"on": "arrive", "place": "p8"}, {"on": "leave", "place": "p6"},
        {"on": "travel", "from": "p3", "to": "p7"}, {"on": "meet", "person": "p4-1"},
        {"on": "deed", "deed": "befriend", "place": "p2"}, {"on": "rest", "rest": "long"},
        {"on": "fight", "outcome": "defeat"}, {"on": "broke", "prop": "old bell"},
        {"on": "step", "place": "p1", "x": 32, "y": 14}, {"on": "step", "place": "p7", "x": 8, "y": 1},
        {"on": "step", "place": "p7", "x": 1, "y": 5},
    ]);
    for when in triggers.as_array().unwrap() {
        let steps = steps(&script([event("x", when.clone(), &[], end("good"))], json!({})), 300);
        assert_eq!(steps.last().unwrap()["expect"]["ending"], "good");
    }
}

#[test]
fn every_kind_of_condition_is_brought_about() {
    let party = [r#"{"party": "p1-1", "is": "in"}"#, r#"{"partySize": {"is": ">", "value": 3}}"#];
    steps(&script([event("x", "flags", &party, end("good"))], json!({})), 100);
    steps(
        &script(
            [event("x", "flags", &["n > 1", "n < 2"], end("good"))],
            only_n(json!({"gm": true})),
        ),
        100,
    );
    let spent = steps(&script([event("x", "flags", &["n <= -4"], end("good"))], json!({})), 100);
    assert!(spent[0]["reply"].as_str().unwrap().contains(r#"[fight: use="gear/cog"]"#));
}

#[test]
fn a_way_is_written_as_a_gm_would_play_it() {
    let events = [
        event("ambush", json!({"on": "arrive", "place": "p2"}), &[], json!([{"fight": "eels"}])),
        event("won", json!({"on": "fight", "outcome": "victory", "fight": "eels"}), &[], set("a")),
        event("feast", "gm", &["a = true"], end("good")),
    ];
    assert_eq!(
        Value::from(steps(&script(events, json!({})), 100)),
        json!([
            {"reply": "The way is clear.", "expect": {"fired": []}},
            {"walk": "p2"},
            {"reply": r#"[fight: outcome="victory"]"#, "expect": {"fired": ["ambush"]}},
            {"reply": r#"[story: event="feast"]"#, "expect": {"fired": ["won"], "marked": ["feast"], "ending": "good"}},
        ])
    );
}

#[test]
fn a_prop_is_broken_in_the_scripts_own_fight() {
    let bell = json!({"on": "broke", "prop": "Old bell"});
    let events = [
        event("ring", bell, &[], end("good")),
        event("wade", "gm", &[], json!([{"fight": "eels"}])),
    ];
    assert_eq!(steps(&script(events, json!({})), 100)[0]["expect"]["marked"], json!(["wade"]));
}

#[test]
fn a_worse_ending_on_the_way_is_steered_round() {
    let gate = || json!({"on": "arrive", "place": "p4"});
    let events = [
        event("trap", gate(), &["a = false"], end("bad")),
        event("disarm", "gm", &[], set("a")),
        event("win", gate(), &[], end("good")),
    ];
    assert_eq!(steps(&script(events, json!({})), 200)[0]["expect"]["marked"], json!(["disarm"]));
}

#[test]
fn a_long_chain_among_many_distractions_is_followed_with_few_turns() {
    let flag = |id: String| json!({"id": id, "kind": "bool", "initial": false});
    let flags: Value =
        (0..30).flat_map(|n| [flag(format!("main{n}")), flag(format!("side{n}"))]).collect();
    let events = (0..30).flat_map(|n| {
        let needs =
            if n == 0 { "main29 = false".to_owned() } else { format!("main{} = true", n - 1) };
        let when = if n % 2 == 0 {
            json!("gm")
        } else {
            json!({"on": "leave", "place": format!("p{}", n % 8)})
        };
        [
            event(&format!("side{n}"), "gm", &[], set(&format!("side{n}"))),
            event(&format!("main{n}"), when, &[&needs], set(&format!("main{n}"))),
        ]
    });
    let events = events.chain([event("close", "flags", &["main29 = true"], end("good"))]);
    assert!(steps(&script(events, json!({"flags": flags})), 100).len() <= 31);
}

#[test]
fn it_says_when_there_is_no_way_and_when_it_gives_up() {
    let locked = script([event("x", "flags", &["a = true"], end("good"))], json!({}));
    assert!(matches!(solved(&locked, 100), Solution::Impossible(why) if why.contains("\"x\"")));
    let far = script([event("x", json!({"on": "turn", "turn": 500}), &[], end("good"))], json!({}));
    assert!(matches!(solved(&far, 100), Solution::GaveUp { ran_out: true, .. }));
    let fault = solve(&campaign(&far, Files::default()), "god", 1).unwrap_err();
    assert!(fault.to_string().contains(r#"did you mean "good"?"#));
}
