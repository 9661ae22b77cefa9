//! Why an event fired, or did not.

use loremesh_proto::story::v1::{ExplainRequest, Explanation, Verdict};
use loremesh_proto::turn::v1::Origin;
use serde_json::{Value, json};

use super::game::{Game, TOR, event, is};

fn story(events: Vec<Value>) -> Game {
    Game::new(json!({
        "flags": [{"id": "trust", "kind": "number", "initial": 2}],
        "endings": [{"id": "end", "title": "End", "epilogue": "So."}],
        "events": events,
    }))
}

fn why(game: &Game, id: &str) -> Explanation {
    let request =
        ExplainRequest { open: Some(game.clone().request()), event_id: id.into(), marked: vec![] };
    crate::explain(&game.script, request).unwrap().events.remove(0)
}

fn verdict(game: &Game, id: &str) -> (Verdict, String) {
    let explanation = why(game, id);
    (explanation.verdict(), explanation.summary)
}

#[test]
fn a_failed_trigger_and_a_failed_condition_are_given_with_their_values() {
    let mut game = story(vec![event(
        "gate",
        json!({"on": "arrive", "place": TOR}),
        json!({"if": [{"flag": "trust", "is": ">=", "value": 3}, {"party": "p3-1", "is": "out"}]}),
    )]);
    let needs = "It needs the party in Tor (p3), but the party is in Ford (p1); and trust >= 3, \
                 but trust is 2.";
    assert_eq!(verdict(&game, "gate"), (Verdict::NotTriggered, needs.into()));

    game.go(Origin::Client, TOR);
    let gate = why(&game, "gate");
    assert_eq!(gate.verdict(), Verdict::Blocked);
    assert_eq!(gate.requirements.iter().map(|it| it.met).collect::<Vec<_>>(), [true, false, true]);
}

#[test]
fn an_event_that_fired_shows_the_values_that_it_saw_and_is_done_afterwards() {
    let spend = json!({"if": is("trust", 2), "do": [{"set": "trust", "value": 0}]});
    let mut game = story(vec![event("spend", json!({"on": "flags"}), spend)]);
    let spend = why(&game, "spend");
    assert_eq!(spend.verdict(), Verdict::Fired);
    assert_eq!(spend.requirements[1].found, "trust is 2");
    game.open();
    assert_eq!(why(&game, "spend").verdict(), Verdict::Done);
}

#[test]
fn an_earlier_event_that_takes_away_a_condition_is_named() {
    let game = story(vec![
        event("spend", json!({"on": "start"}), json!({"do": [{"set": "trust", "value": 0}]})),
        event("favour", json!({"on": "start"}), json!({"if": is("trust", 2)})),
    ]);
    let said =
        r#"It was ready until "spend" fired ahead of it. It needs trust = 2, but trust is 0."#;
    assert_eq!(verdict(&game, "favour"), (Verdict::Outranked, said.into()));
}

#[test]
fn a_quiet_event_is_outranked_by_one_of_higher_priority() {
    let mut game = story(vec![
        event("birds", json!({"on": "travel"}), json!({})),
        event("wolves", json!({"on": "travel"}), json!({"priority": 5})),
    ]);
    game.go(Origin::Client, TOR);
    let (verdict, summary) = verdict(&game, "birds");
    assert_eq!(verdict, Verdict::Outranked);
    assert!(summary.ends_with(r#""wolves" did, with priority 5 to its 0."#), "{summary}");
}

#[test]
fn an_ending_and_the_longest_cascade_cut_events_off() {
    let start = || json!({"on": "start"});
    let mut game = story(vec![
        event("close", start(), json!({"do": [{"ending": "end"}]})),
        event("late", start(), json!({})),
    ]);
    let said = r#"It was ready, but "close" ended the story with "end"."#;
    assert_eq!(verdict(&game, "late"), (Verdict::CutOff, said.into()));
    game.open();
    let said = r#"The story had already ended, with "end"."#;
    assert_eq!(verdict(&game, "late"), (Verdict::CutOff, said.into()));

    let game = story((0..33).map(|n| event(&format!("e{n}"), start(), json!({}))).collect());
    assert_eq!(why(&game, "e31").verdict(), Verdict::Fired);
    let said = "It was ready, but 32 events had fired, the most on a turn.";
    assert_eq!(verdict(&game, "e32"), (Verdict::CutOff, said.into()));
}

#[test]
fn an_unknown_event_is_refused_with_the_near_name() {
    let game = story(vec![event("gate", json!({"on": "start"}), json!({}))]);
    let request = ExplainRequest { event_id: "gaet".into(), ..ExplainRequest::default() };
    let fault = crate::explain(&game.script, request).unwrap_err();
    assert!(fault.to_string().contains(r#"did you mean "gate"?"#), "{fault}");
}

#[test]
fn a_marked_event_is_not_said_to_lack_anything() {
    let game = story(vec![event("bow", json!({"on": "gm"}), json!({"gm": true}))]);
    assert!(!why(&game, "bow").requirements[0].met);
    let (open, marked) = (Some(game.clone().request()), vec!["bow".into()]);
    let request = ExplainRequest { open, event_id: String::new(), marked };
    let explanation = crate::explain(&game.script, request).unwrap().events.remove(0);
    assert_eq!((explanation.verdict(), explanation.requirements), (Verdict::Marked, vec![]));
}
