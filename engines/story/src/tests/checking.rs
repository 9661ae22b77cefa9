//! What `check` accepts, and how it refuses the rest.

use loremesh_proto::world::v1::Gazetteer;
use serde_json::{Value, json};

use super::game::{Game, problems, world};

/// A valid script that uses every part of the format.
fn everything() -> Value {
    let on = |id, when| json!({"id": id, "when": when, "do": [{"tell": "So."}]});
    let foes = json!([{"creature": "foes/rat", "count": 20, "name": "Rat", "adjust": {
        "maxHp": 9, "calls": [{"action": "squeak", "creature": "Rat"}],
        "levels": [{"from": 2, "legendaryResistance": 0}, {"from": 5, "maxHp": 20}]}}]);
    json!({
        "storyVersion": 1,
        "intro": {"mode": "defined", "locked": false, "text": "Fog.\n[A bell.]"},
        "flags": [
            {"id": "n", "kind": "number", "initial": 0, "min": 0, "max": 9, "gm": true,
             "quest": {"title": "N", "text": "Go.", "goal": 3},
             "clock": {"title": "N", "segments": 12, "full": "Now."}},
            {"id": "yes", "kind": "bool", "initial": false},
        ],
        "directions": [{"id": "n", "text": "🎲".repeat(300), "if": [
            {"any": [{"flag": "yes", "is": "!=", "value": true}, {"party": "p1-1", "is": "in"}]},
            {"partySize": {"is": ">", "value": 32}},
        ]}],
        "events": [
            {"id": "all", "when": {"on": "gm"}, "gm": true, "priority": -100, "do": [
                {"set": "n", "value": 99}, {"add": "n", "amount": -0.5}, {"show": "n"},
                {"cutscene": "tale"}, {"ending": "end"}, {"move": "p3"}, {"music": null},
                {"give": {"item": ["gear/pin", "Pin"], "count": 99}},
                {"sheet": {"track": "heat", "by": -10, "upTo": 0}},
                {"fight": "rats"}, {"recruit": "p1-1"}, {"dismiss": "p1-1"}, {"season": {"to": null}},
                {"world": {"deed": "set_against", "group": "Reeves", "with": "Eelers"}},
            ]},
            on("meet", json!({"on": "meet", "person": "p1-1"})),
            on("deed", json!({"on": "deed", "deed": "set_against"})),
            on("won", json!({"on": "fight", "outcome": "victory", "fight": "rats"})),
            on("broke", json!({"on": "broke", "prop": " Jar "})),
            on("step", json!({"on": "step", "place": "p1", "x": 0, "y": 255})),
            on("arrive", json!({"on": "arrive", "place": "p1"})),
        ],
        "cutscenes": [
            {"id": "tale", "kind": "beats", "beats": ["They speak of MARA VENNs."]},
            {"id": "door", "kind": "pages", "background": "Backgrounds:generated:old-door",
             "pages": [{"text": "\"Hm\"", "speaker": "player", "expression": "smirk"}]},
        ],
        "fights": [{"id": "rats", "name": "Rats", "creatures": foes, "battlefield": "b1", "variants": [
            {"party": 1, "creatures": foes}, {"party": {"min": 2}, "creatures": foes}]}],
        "endings": [{"id": "end", "title": "End", "epilogue": "So.", "cutscene": "door"}],
        "knowledge": [{"id": "k", "keys": ["weir"], "text": "So."}],
        "seasons": [{"season": "winter"}, {"season": "summer", "place": "p0"}],
        "exposures": [{"id": "x", "place": "p3", "hours": 48, "applies": ["cold"],
            "save": {"save": "endure", "difficulty": 0, "against": {"damage": ["cold"]}}}],
        "heldGround": [{"id": "h", "marks": [{"track": "owing", "by": 1}],
            "release": {"felled": "down", "owing": {"bonus": {"flag": "n"}}}}],
    })
}

fn changed(changes: &[(&str, Value)]) -> Value {
    super::game::changed(everything(), changes)
}

/// Each problem, as its path and its code.
fn faults(story: &Value, world: Option<&Gazetteer>) -> Vec<String> {
    problems(story, world).iter().map(|it| format!("{} {}", it.path, it.code)).collect()
}

/// Each change must cause one problem: with this code, at the changed path plus this suffix.
fn assert_each_refused<const N: usize>(cases: [(&str, Value, &str); N]) {
    for (path, value, fault) in cases {
        let story = changed(&[(path, value.clone())]);
        assert_eq!(faults(&story, Some(&world())), [format!("{path}{fault}")], "{path} = {value}");
    }
}

#[test]
fn a_script_that_uses_everything_is_accepted_and_compiles() {
    Game::new(everything());
}

#[test]
fn a_fault_of_shape_is_reported_once_where_it_stands() {
    assert_each_refused([
        ("storyVersion", json!(2), " out-of-range"),
        ("flags.0.colour", json!("red"), " unknown-key"),
        ("flags.0.gm", json!(false), " out-of-range"),
        ("flags.0.note", json!(null), " wrong-type"),
        ("flags.1.initial", json!("true"), " invalid"),
        ("events.1.when", json!(["start"]), " wrong-type"),
        ("events.1.when.on", json!("sunrise"), " unknown-name"),
        ("events.1.when.place", json!("p1"), " unknown-key"),
        ("events.1.when", json!({"on": "turn"}), ".turn missing-key"),
        ("events.1.when", json!({"on": "rest", "rest": null}), ".rest wrong-type"),
        ("events.1.do", json!([]), " too-few"),
        ("events.1.do.0", json!({}), " missing-key"),
        ("events.1.do.0", json!({"tell": "So.", "move": "p1"}), " invalid"),
        ("events.1.do.0", json!({"season": {}}), ".season.to missing-key"),
        ("events.1.do.0.tell", json!(5), " wrong-type"),
        ("events.1.do.0.value", json!(5), " unknown-key"),
        ("events.0.do.8.sheet.state", json!("on"), " unknown-key"),
        ("directions.0.if.0.any.1", json!({"party": "p1-1", "is": "="}), " unknown-name"),
        ("cutscenes.0.background", json!("backgrounds:x"), " unknown-key"),
        ("fights.0.variants.1.party.most", json!(3), " unknown-key"),
    ]);
}

#[test]
fn texts_numbers_and_lists_keep_their_limits() {
    assert_each_refused([
        ("events.1.id", json!("Big"), " bad-id"),
        ("directions.0.text", json!("🎲".repeat(301)), " limit"),
        ("directions.0.text", json!("Hi {{user"), " unsafe-text"),
        ("events.0.do.7.give.item.1", json!("A \"pin\""), " unsafe-text"),
        ("events.0.do.7.give.item", json!(" "), " too-few"),
        ("events.0.do.7.give.count", json!(100), " out-of-range"),
        ("events.0.priority", json!(101), " out-of-range"),
        ("events.1.when", json!({"on": "idle", "turns": 51}), ".turns out-of-range"),
        ("cutscenes.1.background", json!("backgrounds:a b"), " invalid"),
        ("knowledge.0.keys", json!(vec!["k"; 9]), " limit"),
        ("knowledge.0.keys.0", json!("  "), " too-few"),
        ("intro", json!({"mode": "guided", "text": "[x]"}), ".text unsafe-text"),
        ("heldGround.0.release.owing.bonus", json!(-21), " out-of-range"),
    ]);
}

#[test]
fn a_script_must_agree_with_itself() {
    let any = json!({"any": [{"party": "p1-1", "is": "in"}, {"party": "p1-2", "is": "in"}]});
    assert_each_refused([
        ("events.2", everything()["events"][1].clone(), " repeated"),
        ("flags.1.initial", json!(0), " wrong-type"),
        ("flags.1.max", json!(1), " wrong-type"),
        ("flags.0.min", json!(10), " out-of-range"),
        ("flags.0.initial", json!(10), " out-of-range"),
        ("directions.0.if.0.any.0.is", json!(">"), " wrong-type"),
        ("directions.0.if.0.any.0", any, " invalid"),
        ("events.0.do.0.value", json!(true), " wrong-type"),
        ("events.0.do.1.add", json!("yes"), " wrong-type"),
        ("events.0.do.2.show", json!("yes"), " invalid"),
        ("events.0.do.4.ending", json!("edn"), " unknown-name"),
        ("events.0.do.13.world.with", json!("REEVES"), " invalid"),
        ("events.0.do.13.world", json!({"deed": "crown", "group": "Reeves"}), ".who missing-key"),
        (
            "events.1",
            json!({"id": "a", "when": {"on": "gm"}, "do": [{"show": "n"}]}),
            " missing-key",
        ),
        ("knowledge.0", json!({"id": "k", "text": "So."}), " missing-key"),
        ("seasons.1", json!({"season": "spring"}), " repeated"),
        ("exposures.0", json!({"id": "x", "place": "p3", "hours": 1}), " missing-key"),
        ("heldGround.0.release.owing.bonus.flag", json!("yes"), " wrong-type"),
        ("fights.0.variants.1.party", json!({"min": 1, "max": 2}), " repeated"),
        ("fights.0.variants.1.party", json!({"min": 3, "max": 2}), " out-of-range"),
        ("fights.0.creatures.0.adjust", json!({"levels": []}), " missing-key"),
        ("fights.0.creatures.0.adjust.levels.1.from", json!(2), " out-of-range"),
    ]);
}

#[test]
fn places_and_people_are_the_worlds_and_with_none_at_hand_only_their_form_is_checked() {
    let story = changed(&[
        ("events.0.do.5.move", json!("Tor")),
        ("events.1.when.person", json!("p1-3")),
        ("events.6.when.place", json!("e9")),
        ("fights.0.battlefield", json!("b12345")),
    ]);
    assert_eq!(faults(&story, None), ["events.0.do.5.move bad-id", "fights.0.battlefield bad-id"]);
    let found = problems(&story, Some(&world()));
    assert_eq!(
        found[..3].iter().map(|problem| problem.message.as_str()).collect::<Vec<_>>(),
        [
            r#"the world has no place "Tor"; write the id, "p3""#,
            r#""p1-3" is known only by a role, and has no name"#,
            r#"the world has no place "e9""#,
        ]
    );
    let classic = faults(&everything(), Some(&Gazetteer::default()));
    assert!(classic.contains(&"events.0.do.5.move unknown-name".to_owned()));
}

#[test]
fn an_event_that_could_set_itself_off_may_not_repeat() {
    let actions = &everything()["events"][0]["do"];
    for (event, action, feeds) in
        [(1, 3, true), (2, 13, true), (3, 9, true), (6, 5, true), (4, 9, false)]
    {
        let mut story = everything();
        story["events"][event]["do"][0] = actions[action].clone();
        assert_eq!(faults(&story, Some(&world())), [""; 0]);
        story["events"][event]["repeat"] = true.into();
        let expected = Vec::from_iter(feeds.then(|| format!("events.{event} feeds-itself")));
        assert_eq!(faults(&story, Some(&world())), expected);
    }
}

#[test]
fn beats_count_toward_the_standing_limit_once_for_each_of_the_gms_events() {
    let twice = json!([{"cutscene": "tale"}, {"cutscene": "tale"}]);
    let mut story = changed(&[
        ("cutscenes.0.beats", json!(vec!["x".repeat(600); 14])),
        ("events.0.do", twice.clone()),
        ("events.1.do", twice),
    ]);
    assert_eq!(faults(&story, None), [""; 0]);
    story["events"][1]["gm"] = true.into();
    assert_eq!(faults(&story, None), ["events limit"]);
}

#[test]
fn a_broken_entry_hides_no_other_problem_and_is_not_blamed_twice() {
    let story = changed(&[("flags.0.kind", json!("tally")), ("events.6.when.place", json!("p9"))]);
    assert_eq!(
        faults(&story, Some(&world())),
        ["flags.0.kind unknown-name", "events.6.when.place unknown-name"]
    );
}

#[test]
fn a_deed_a_step_a_board_and_a_prop_must_fit_the_world() {
    let step = |place: &str, x: u32| json!({"on": "step", "place": place, "x": x, "y": 0});
    assert_each_refused([
        ("events.0.do.13.world", json!({"deed": "help", "group": "Owls"}), ".group unknown-name"),
        ("events.0.do.13.world", json!({"deed": "fall", "place": "p1"}), ".deed invalid"),
        ("fights.0.battlefield", json!("b2"), " unknown-name"),
        ("fights.0.variants.0.battlefield", json!("Cellar"), " unknown-name"),
        ("events.4.when.prop", json!("Urn"), " unknown-name"),
        ("events.5.when", step("p1", 1), " invalid"),
        ("events.5.when", step("p1", 2), " invalid"),
        ("events.5.when", step("p3", 0), ".place invalid"),
    ]);
}
