//! The GM's story tags.

use loremesh_proto::turn::v1::piece;
use serde_json::json;

use super::game::{Game, TOR, event, is, lines, text};

fn game() -> Game {
    let mut game = Game::new(json!({
        "flags": [
            {"id": "trust", "kind": "number", "initial": 0, "gm": true, "min": -5, "max": 5},
            {"id": "huge", "kind": "number", "initial": 1e308, "gm": true},
            {"id": "seen", "kind": "bool", "initial": false, "gm": true, "note": "Once spotted"},
            {"id": "secret", "kind": "bool", "initial": false},
        ],
        "events": [
            event("confide", json!({"on": "gm"}), json!({"gm": true, "if": is("trust", 2)})),
            event("bell", json!({"on": "start"}), json!({"gm": true, "repeat": true})),
            event("betrayal", json!({"on": "turn", "turn": 99}), json!({})),
        ],
    }));
    game.open();
    game
}

#[test]
fn each_mark_sees_those_before_it() {
    let mut game = game();
    let tags = ["event=confide", "flag=trust value=2", "event=confide", "event=confide"];
    assert_eq!(game.results(&tags), "conditions ok ok done");
    assert_eq!(game.results(&["event=bell"]), "this-turn");
    game.open();
    assert_eq!(game.mark(&["event=bell", "event=bell"]).marked, ["bell"]);
}

#[test]
fn a_refused_mark_has_its_code_and_changes_nothing() {
    let mut game = game();
    let before = game.state.clone();
    for (tag, code) in [
        ("event=Bell", "unknown-event"),
        ("flag=ghost value=1", "unknown-flag"),
        ("event=betrayal", "not-yours"),
        ("flag=secret", "not-yours"),
        ("flag=trust", "unreadable"),
        ("flag=trust value=true", "unreadable"),
        ("flag=trust value=inf", "unreadable"),
        ("flag=trust add=1e999", "unreadable"),
        ("flag=huge add=1e308", "unreadable"),
        ("flag=seen add=1", "unreadable"),
        ("flag=seen value=1", "unreadable"),
    ] {
        assert_eq!(game.results(&[tag]), code, "{tag}");
    }
    assert_eq!(
        lines(&game.mark(&["value=1"]).answers[0].pieces),
        [r#"[story: flag="" result="refused" reason="unreadable"]"#]
    );
    assert_eq!(game.state, before);
}

#[test]
fn a_near_name_is_suggested_only_if_it_is_the_gms() {
    let answers = game().mark(&["event=confid", "event=betrayl", "flag=secrt"]).answers;
    let hints = answers.iter().map(|answer| match &answer.pieces[0].kind {
        Some(piece::Kind::Record(record)) => record.note.split_once("; ").map(|(_, hint)| hint),
        _ => panic!("a refusal is a record"),
    });
    assert_eq!(hints.collect::<Vec<_>>(), [Some("did you mean \"confide\"?"), None, None]);
}

#[test]
fn a_flag_mark_is_clamped_and_add_beats_value_and_event_beats_flag() {
    let mut game = game();
    for (tag, set) in [
        ("flag=trust add=-50", "-5"),
        ("flag=trust value=2.5e-1", "0.25"),
        ("flag=trust value=4 add=+1.75 set=secret=true", "2"),
    ] {
        let record = format!(r#"[story: flag="trust" set="trust={set}" result="ok"]"#);
        assert_eq!(lines(&game.mark(&[tag]).answers[0].pieces), [record]);
    }
    let response = game.mark(&["flag=seen value=true event=confide"]);
    assert_eq!(response.marked, ["confide"]);
    assert_eq!(response.view.unwrap().flags()["seen"], false.into());
}

#[test]
fn the_prompt_teaches_only_what_is_the_gms_and_lists_what_is_closed() {
    let mut game = game();
    let prompt = game.open().prompt.unwrap();
    let standing = text(&prompt.standing);
    assert!(standing.contains("- confide\n- bell\n"));
    assert!(standing.contains("- seen (bool): Once spotted"));
    assert!(!["secret", "betrayal", "Told"].iter().any(|word| standing.contains(word)));
    assert!(text(&prompt.turn).ends_with("Do not mark these now.\n- confide\n"));
    game.mark(&["event=bell", "flag=trust add=1"]);
    assert_eq!(game.open().prompt.unwrap().standing, prompt.standing);

    game.save(json!({"flags": [{"id": "secret", "kind": "bool", "initial": false}]}));
    assert_eq!(game.open().prompt.unwrap().standing, []);
}

#[test]
fn a_marked_event_acts_at_once_and_tells_on_the_next_turn_the_branch_that_it_took() {
    let actions = json!([
        {"tell": "Spared.", "if": is("kind", true)},
        {"tell": "Fined.", "if": is("kind", false)},
        {"cutscene": "oath"}, {"cutscene": "after"},
        {"sheet": {"condition": "dazed", "state": "off"}},
        {"give": {"item": "pin"}}, {"move": TOR},
    ]);
    let mut game = Game::new(json!({
        "flags": [{"id": "kind", "kind": "bool", "initial": true, "gm": true}],
        "cutscenes": [
            {"id": "oath", "kind": "beats", "beats": ["Hands meet."]},
            {"id": "after", "kind": "pages", "pages": [{"text": "Cold.", "if": is("kind", false)}]},
        ],
        "events": [event("judge", json!({"on": "gm"}), json!({"gm": true, "do": actions}))],
    }));
    assert!(text(&game.open().prompt.unwrap().standing).contains("Hands meet."));
    assert_eq!(
        lines(&game.mark(&["event=judge", "flag=kind value=false"]).answers[0].pieces),
        [
            r#"[story: event="judge" acts="0;2;3;4;5;6" result="ok"]"#,
            "StoryMark inventory action=add count=1",
            "StoryMark place id=p3 name=Tor",
        ]
    );
    let next = game.open();
    assert_eq!(
        lines(&next.opening),
        ["|||Cold.", "StoryEvent sheet condition=dazed op=condition state=off who=party"]
    );
    let prompt = text(&next.prompt.unwrap().turn);
    assert!(prompt.contains("Spared.") && !prompt.contains("Fined.") && !prompt.contains("Hands"));
    assert!(!game.prompt().contains("Spared."));
}
