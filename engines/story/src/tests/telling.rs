//! What the engine's events write into the reply and the prompt.

use loremesh_proto::turn::v1::{Origin, SeasonHeld, Signal, piece, signal};
use serde_json::{Value, json};

use super::game::{Game, INN, event, is, lines, text};

fn at_start(id: &str, actions: Value) -> Value {
    event(id, json!({"on": "start"}), json!({"do": actions}))
}

#[test]
fn actions_see_earlier_changes_and_their_results_are_recorded() {
    let mut game = Game::new(json!({
        "flags": [
            {"id": "n", "kind": "number", "initial": 0, "max": 3, "quest": {"title": "N", "text": "Go."}},
            {"id": "huge", "kind": "number", "initial": 1e308},
        ],
        "events": [
            at_start("all", json!([
                {"add": "n", "amount": 9}, {"tell": "Low.", "if": is("n", 0)}, {"show": "n"},
                {"set": "n", "value": 0.5, "if": is("n", 3)}, {"music": "reeds"}, {"music": null},
            ])),
            at_start("none", json!([{"tell": "Low.", "if": is("n", 0)}, {"add": "huge", "amount": 1e308}])),
        ],
    }));
    assert_eq!(
        lines(&game.open().opening),
        [
            r#"[story: event="all" music="" set="n=3;n=0.5" show="n" acts="0;2;3;4;5" by="engine" result="ok"]"#,
            r#"[story: event="none" acts="" by="engine" result="ok"]"#,
        ]
    );
    assert!(game.prompt().contains("- n = 0.5\n- huge = 1e+308"));
}

#[test]
fn an_opening_holds_each_record_then_its_tags_then_its_pages_and_sheet_changes_last() {
    let mut game = Game::new(json!({
        "flags": [{"id": "wet", "kind": "bool", "initial": false}],
        "cutscenes": [
            {"id": "door", "kind": "pages", "background": "backgrounds:inn", "pages": [
                {"text": "Dry.", "if": is("wet", false)},
                {"text": "Come in.", "speaker": "p1-1", "expression": "happy"},
                {"text": "Thanks.", "speaker": "player"},
            ]},
            {"id": "never", "kind": "pages", "background": "backgrounds:x", "pages": [
                {"text": "Dry.", "if": is("wet", false)},
            ]},
        ],
        "events": [
            at_start("in", json!([
                {"sheet": {"track": " heat ", "by": -2, "upTo": 0}}, {"cutscene": "door"}, {"move": INN},
                {"give": {"item": ["gear/key", "Key"], "count": 2, "who": "Ash", "summary": "Bent."}},
                {"set": "wet", "value": true},
            ])),
            at_start("then", json!([{"cutscene": "never"}])),
        ],
    }));
    let opened = game.open();
    assert_eq!(
        lines(&opened.opening),
        [
            r#"[story: event="in" set="wet=true" by="engine" result="ok"]"#,
            "StoryEvent place id=p2 name=Inn",
            "StoryEvent inventory action=add count=2 summary=Bent. who=Ash",
            "backgrounds:inn|Mara Venn|happy|Come in.",
            "|Ash|neutral|Thanks.",
            r#"[story: event="then" by="engine" result="ok"]"#,
            "StoryEvent sheet by=-2 op=track track=heat upto=0 who=party",
        ]
    );
    let Some(piece::Kind::Command(command)) = &opened.opening[2].kind else { panic!() };
    let gift = command.gift.clone().unwrap();
    assert_eq!((gift.event.as_str(), gift.alternatives.join("|").as_str()), ("in", "gear/key|Key"));
    let prompt = text(&opened.prompt.unwrap().turn);
    assert!(prompt.contains("- Mara Venn: Come in.\n- Ash: Thanks.") && prompt.contains("at Inn"));
}

#[test]
fn the_players_page_is_narration_if_they_have_no_name() {
    let mut game = Game::new(json!({
        "cutscenes": [{"id": "c", "kind": "pages", "pages": [{"text": "Hm.", "speaker": "player"}]}],
        "events": [at_start("a", json!([{"cutscene": "c"}]))],
    }));
    game.party.clear();
    assert_eq!(lines(&game.open().opening)[1], "|||Hm.");
}

#[test]
fn directions_follow_the_flags_as_the_events_leave_them() {
    let mut game = Game::new(json!({
        "flags": [{"id": "war", "kind": "bool", "initial": false}],
        "directions": [
            {"id": "calm", "text": "Be calm.", "if": is("war", false)},
            {"id": "grim", "text": "Be grim.", "if": is("war", true)},
        ],
        "events": [at_start("a", json!([{"set": "war", "value": true}]))],
    }));
    let prompt = game.prompt();
    assert!(prompt.contains("Be grim.") && !prompt.contains("Be calm."));
}

fn ending_by(when: Value) -> Game {
    let actions = json!([{"ending": "dusk"}, {"ending": "dawn"}, {"add": "n", "amount": 1}]);
    Game::new(json!({
        "flags": [{"id": "n", "kind": "number", "initial": 0, "gm": true}],
        "cutscenes": [{"id": "last", "kind": "beats", "beats": ["The lamp dies."]}],
        "endings": [
            {"id": "dawn", "title": "Dawn", "epilogue": "All wake."},
            {"id": "dusk", "title": "Dusk", "epilogue": "All sleep.", "cutscene": "last"},
        ],
        "events": [
            event("end", when, json!({"gm": true, "do": actions})),
            event("after", json!({"on": "flags"}), json!({"gm": true, "if": is("n", 1)})),
        ],
    }))
}

#[test]
fn an_ending_finishes_its_event_and_stops_everything_else() {
    let mut game = ending_by(json!({"on": "start"}));
    let opened = game.open();
    assert_eq!(
        lines(&opened.opening),
        [r#"[story: event="end" ending="dusk" set="n=1" by="engine" result="ok"]"#]
    );
    let prompt = text(&opened.prompt.unwrap().turn);
    assert!(prompt.contains("The lamp dies.") && prompt.contains("All sleep."));
    assert!(!prompt.contains("has ended") && !prompt.contains("All wake."));
    assert_eq!(game.results(&["event=after", "flag=n add=1"]), "ended ended");
    let prompt = game.prompt();
    assert!(prompt.contains("The story has ended: Dusk.") && !prompt.contains("All sleep."));
}

#[test]
fn a_marked_ending_holds_at_once_and_is_narrated_on_the_next_turn() {
    let mut game = ending_by(json!({"on": "gm"}));
    assert!(!text(&game.open().prompt.unwrap().standing).contains("The lamp dies."));
    assert_eq!(game.results(&["event=end", "event=after"]), "ok ended");
    assert_eq!(game.progress().ending.unwrap().title, "Dusk");
    let prompt = game.prompt();
    assert!(prompt.contains("The lamp dies.") && prompt.contains("All sleep."));
}

#[test]
fn a_season_action_is_recorded_and_passed_to_the_world() {
    let actions = json!({"gm": true, "do": [
        {"season": {"to": "winter", "over": true}}, {"season": {"place": "p3", "to": null}}]});
    let mut game = Game::new(json!({"events": [event("frost", json!({"on": "gm"}), actions)]}));
    let marked = game.mark(&["event=frost"]);
    assert_eq!(
        lines(&marked.answers[0].pieces),
        [r#"[story: event="frost" seasons="*!=winter;p3=" result="ok"]"#]
    );
    let held = |place: &str, season: &str, over| {
        let hold = SeasonHeld { place_id: place.into(), season: season.into(), over };
        Signal::new(Origin::StoryMark, signal::Kind::SeasonHeld(hold))
    };
    assert_eq!(marked.signals, [held("", "winter", true), held("p3", "", false)]);
}
