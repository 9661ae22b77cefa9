//! What is called unreachable, and why.

use serde_json::{Value, json};

use super::*;
use crate::{Kind, Reachable};

fn found(script: &Value, kind: Kind) -> Vec<String> {
    let found = analysis(script, Files::default()).0.unreachable.into_iter();
    found.filter(|it| it.kind == kind).map(|it| format!("{}: {}", it.id, it.why)).collect()
}

fn dead(events: impl IntoIterator<Item = Value>, own: Value) -> Vec<String> {
    found(&script(events, own), Kind::Event)
}

fn needs(id: &str, condition: &str) -> Value {
    event(id, "flags", &[condition], tell())
}

fn arrive() -> Value {
    json!({"on": "arrive", "place": "p2"})
}

#[test]
fn all_that_hangs_on_an_unset_flag_is_listed_by_kind_with_its_reason() {
    let scene = |id| json!({"id": id, "kind": "beats", "beats": ["So."]});
    let actions = json!([{"cutscene": "vault"}, {"fight": "eels"}, {"set": "b", "value": true}, {"ending": "good"}]);
    let mut script = script(
        [event("unlock", arrive(), &["a = true"], actions)],
        json!({"cutscenes": [scene("vault"), scene("coda")]}),
    );
    script["flags"][1]["quest"] = json!({"title": "B", "text": "Be."});
    script["endings"][0]["cutscene"] = "coda".into();
    let found = analysis(&script, Files::default()).0.unreachable;
    assert_eq!(
        found.iter().map(|it| format!("{} {}: {}", it.kind, it.id, it.why)).collect::<Vec<_>>(),
        [
            "event unlock: it needs a = true, but a stays false: nothing sets it",
            r#"ending good: all that ends the story with it is "unlock", which can never happen"#,
            "ending bad: no event ends the story with it",
            r#"cutscene vault: all that plays it is "unlock", which can never happen"#,
            r#"cutscene coda: it is the scene of "good", which cannot be reached, and no event plays it"#,
            r#"fight eels: all that starts it is "unlock", which can never happen"#,
            r#"quest b: it needs b = true, but b stays false: "unlock" would change it, and never can"#,
        ]
    );
}

#[test]
fn events_that_wait_for_each_other_never_start() {
    let events = [
        event("lay", "flags", &["a = true"], set("b")),
        event("hatch", "flags", &["b = true"], set("a")),
    ];
    assert_eq!(dead(events.clone(), json!({})).len(), 2);
    assert_eq!(
        dead(events.into_iter().chain([event("buy", "gm", &[], set("a"))]), json!({})),
        [""; 0]
    );
}

#[test]
fn once_only_additions_and_bounds_limit_a_number() {
    let adds = || [event("x", "gm", &[], add(1.0)), event("y", arrive(), &[], add(1.0))];
    let events = || adds().into_iter().chain([needs("two", "n >= 2"), needs("three", "n > 2")]);
    assert_eq!(
        dead(events(), json!({})),
        ["three: it needs n > 2, but n is only ever from 0 to 2, whatever happens"]
    );

    let often = || events().chain([repeating(event("z", "gm", &[], add(1.0)))]);
    assert_eq!(dead(often(), json!({})), [""; 0]);
    assert_eq!(dead(often(), only_n(json!({"max": 2}))).len(), 1);
    let by_gm = only_n(json!({"gm": true, "min": 0, "max": 2}));
    assert_eq!(
        dead(events(), by_gm),
        ["three: it needs n > 2, but n is only ever from 0 to 2, by its bounds"]
    );
}

#[test]
fn a_trigger_that_is_met_once_adds_once_unless_the_gm_may_mark_it_again() {
    let once = repeating(event("x", json!({"on": "turn", "turn": 2}), &[], add(1.0)));
    assert_eq!(dead([once.clone(), needs("two", "n >= 2")], json!({})).len(), 1);
    assert_eq!(dead([with(once, json!({"gm": true})), needs("two", "n >= 2")], json!({})).len(), 0);
}

#[test]
fn a_count_skips_values_and_stops_at_its_own_condition() {
    let pairs = repeating(event("pair", "gm", &[], add(2.0)));
    assert_eq!(dead([pairs, needs("three", "n = 3"), needs("many", "n > 40")], json!({})).len(), 1);
    let capped = repeating(event("step", "gm", &["n < 3"], add(1.0)));
    let dead = dead([capped, needs("three", "n = 3"), needs("four", "n = 4")], json!({}));
    assert_eq!(
        dead,
        ["four: it needs n = 4, and no order of events gives it that before the story ends"]
    );
}

#[test]
fn sums_are_rounded_as_in_play() {
    let adds = [event("x", "gm", &[], add(0.1)), event("y", "gm", &[], add(0.2))];
    let events = adds.into_iter().chain([needs("over", "n > 0.3"), needs("exact", "n = 0.3")]);
    assert!(matches!(dead(events, json!({})).as_slice(), [only] if only.starts_with("exact")));
}

#[test]
fn conditions_that_contradict_each_other_are_named() {
    let party = |is| format!(r#"{{"party": "p1-1", "is": "{is}"}}"#);
    let size = |is, n| format!(r#"{{"partySize": {{"is": "{is}", "value": {n}}}}}"#);
    let either = json!({"any": all(&["n < 1", "n > 5"])}).to_string();
    let events = [
        event("number", "gm", &["n > 3", "n <= 3"], tell()),
        event("member", "gm", &[&party("in"), &party("out")], tell()),
        event("size", "gm", &[&size(">", 2), &size("<", 3)], tell()),
        event("choice", "gm", &[&either, "n = 3"], tell()),
        event("fine", "gm", &[&either, "n > 3", &party("in"), &size("=", 32)], tell()),
    ];
    let dead = dead(events, only_n(json!({"gm": true})));
    assert_eq!(dead.len(), 4);
    assert!(dead.iter().all(|why| why.contains("contradict each other")), "{dead:?}");
}

#[test]
fn two_branches_of_one_choice_never_meet() {
    let choose = |id, flag| {
        event(
            id,
            "gm",
            &["c = false"],
            json!([{"set": "c", "value": true}, {"set": flag, "value": true}]),
        )
    };
    let choice = [
        choose("left", "a"),
        choose("right", "b"),
        event("both", "flags", &["a = true", "b = true"], tell()),
    ];
    assert_eq!(dead(choice.clone(), json!({})).len(), 1);

    // With too many orders to follow, the choice is still followed by itself.
    let mut crowded = script(choice, json!({}));
    for n in 0..40 {
        let id = format!("f{n}");
        crowded["events"].as_array_mut().unwrap().push(event(&id, "gm", &[], set(&id)));
        crowded["flags"]
            .as_array_mut()
            .unwrap()
            .push(json!({"id": id, "kind": "bool", "initial": false}));
    }
    assert!(matches!(found(&crowded, Kind::Event).as_slice(), [only] if only.starts_with("both")));
}

#[test]
fn an_ending_that_is_sure_to_come_first_cuts_off_what_follows() {
    let at_once = [event("close", "start", &[], end("bad")), event("mark", "gm", &[], end("good"))];
    assert_eq!(dead(at_once, json!({})), ["mark: the story always ends before it can happen"]);

    let turn = |n| json!({"on": "turn", "turn": n});
    let timed = [
        event("late", turn(5), &[], tell()),
        event("close", turn(3), &[], end("bad")),
        event("early", turn(2), &[], tell()),
    ];
    assert_eq!(dead(timed, json!({})), ["late: the story always ends before it can happen"]);

    let (low, high) = (
        event("low", "flags", &["n >= 3"], end("bad")),
        event("high", "flags", &["n >= 5"], end("good")),
    );
    let by_gm = || only_n(json!({"gm": true}));
    assert_eq!(
        dead([low.clone(), high.clone()], by_gm()),
        [r#"high: when it is ready, "low" fires first and ends the story"#]
    );
    assert_eq!(dead([high, low], by_gm()), [""; 0]);
    assert_eq!(
        dead([event("x", arrive(), &[], end("bad")), event("y", arrive(), &[], tell())], json!({}))
            .len(),
        1
    );
}

#[test]
fn a_quiet_event_may_jump_ahead_of_an_ending() {
    let events = [
        event("birds", "travel", &[], tell()),
        event("close", "start", &[], end("bad")),
        with(event("wolves", "travel", &[], tell()), json!({"priority": 1})),
    ];
    assert_eq!(dead(events, json!({})), [""; 0]);
}

#[test]
fn the_first_turn_passes() {
    let dead_ones = dead(
        [event("open", "start", &["a = true"], tell()), event("x", "gm", &[], set("a"))],
        json!({}),
    );
    assert_eq!(
        dead_ones,
        ["open: it needs a = true on the first turn, and that comes only later, if at all"]
    );
    assert_eq!(
        dead((0..33).map(|n| event(&format!("e{n}"), "start", &[], tell())), json!({})).len(),
        1
    );
}

#[test]
fn an_action_counts_only_if_it_can_be_done() {
    let actions =
        json!([{"ending": "bad", "if": all(&["n < 2"])}, {"ending": "good"}, {"ending": "bad"}]);
    let script =
        script([event("close", "flags", &["n > 3"], actions)], only_n(json!({"gm": true})));
    assert_eq!(
        found(&script, Kind::Ending),
        [r#"bad: the action in "close" that ends the story with it is always skipped"#]
    );
}

#[test]
fn only_the_outcome_of_a_scripted_fight_waits_for_the_script() {
    let won = |more| with(json!({"on": "fight", "outcome": "victory"}), more);
    let events = [
        event("named", won(json!({"fight": "eels"})), &[], tell()),
        event("any", won(json!({})), &[], tell()),
        event("bell", json!({"on": "broke", "prop": "Old bell"}), &[], tell()),
    ];
    assert_eq!(
        dead(events, json!({})),
        [r#"named: it waits for the fight "eels", which never starts"#]
    );
}

#[test]
fn an_overlay_lets_items_move_a_flag_one_way() {
    let script = script([needs("spent", "n < 0"), needs("gained", "n > 0")], json!({}));
    assert_eq!(found(&script, Kind::Event).len(), 2);
    let spending =
        analysis(&script, Files { overlay: Some(OVERLAY.as_bytes()), ..Files::default() }).0;
    assert!(spending.unreachable.iter().all(|it| it.id != "spent"));
    assert_eq!(spending.unreachable[0].id, "gained");
}

#[test]
fn an_ending_is_yes_only_once_it_has_been_played() {
    let far = json!({"on": "turn", "turn": 1_000_000});
    let script = script(
        [event("x", arrive(), &[], end("good")), event("y", far, &[], end("bad"))],
        json!({}),
    );
    let endings = analysis(&script, Files::default()).0.endings;
    assert_eq!(
        endings.iter().map(|it| it.reachable).collect::<Vec<_>>(),
        [Reachable::Yes, Reachable::Unknown]
    );
}
