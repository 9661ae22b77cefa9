//! What is probably a slip.

use serde_json::{Value, json};

use super::*;

fn warnings(script: &Value, files: Files<'_>, codes: &[&str]) -> Vec<String> {
    let problems =
        analysis(script, files).1.into_iter().filter(|it| codes.contains(&it.code.as_str()));
    problems.map(|it| format!("{} {}", it.code, it.path)).collect()
}

#[test]
fn flags_that_are_never_read_or_never_set_are_named() {
    let script = script(
        [event(
            "x",
            "gm",
            &["a = false", "b = false"],
            json!([{"set": "b", "value": true}, {"set": "c", "value": true}]),
        )],
        json!({}),
    );
    assert_eq!(
        warnings(&script, Files::default(), &["never-read", "never-set"]),
        ["never-set flags.0", "never-read flags.2", "never-read flags.3", "never-set flags.3"]
    );
}

#[test]
fn a_clock_that_cannot_fill_and_a_quest_that_is_never_shown_are_named() {
    let flag = |segments| {
        only_n(json!({
            "clock": {"title": "Tide", "segments": segments, "full": "In."},
            "quest": {"title": "Q", "text": "Do.", "hidden": true},
        }))
    };
    let codes = ["never-fills", "never-shown"];
    let slow = script([event("x", "gm", &[], add(2.0))], flag(3));
    assert_eq!(
        warnings(&slow, Files::default(), &codes),
        ["never-fills flags.0.clock", "never-shown flags.0.quest"]
    );
    let fine =
        script([event("x", "gm", &[], json!([{"add": "n", "amount": 2}, {"show": "n"}]))], flag(2));
    assert_eq!(warnings(&fine, Files::default(), &codes), [""; 0]);
}

#[test]
fn conditions_that_never_hold_are_named_wherever_they_stand() {
    let never = all(&["a = true"]);
    let script = script(
        [event("x", "start", &[], json!([{"cutscene": "s"}, {"tell": "So.", "if": never}]))],
        json!({
            "cutscenes": [{"id": "s", "kind": "pages", "pages": [{"text": "So.", "if": [{"party": "p1-1", "is": "in"}]}, {"text": "So.", "if": never}]}],
            "directions": [{"id": "d", "text": "So.", "if": never}],
            "heldGround": [{"id": "h", "if": never}],
        }),
    );
    assert_eq!(
        warnings(&script, Files::default(), &["never-done", "never-holds"]),
        [
            "never-done events.0.do.1",
            "never-holds directions.0",
            "never-holds cutscenes.0.pages.1",
            "never-holds heldGround.0"
        ]
    );
}

#[test]
fn what_the_ruleset_lacks_is_named_with_the_near_name() {
    let actions = json!([
        {"give": {"item": "gear/ropes"}}, {"give": {"item": ["gear/ropes", "rope"]}}, {"give": {"item": "A letter"}},
        {"sheet": {"track": "fatige", "by": 1}}, {"sheet": {"condition": "Dazed", "state": "on"}},
    ]);
    let calls = json!({"calls": [{"action": "whistle", "creature": "foes/wasp"}]});
    let script = script(
        [event("x", json!({"on": "rest", "rest": "nap"}), &[], actions)],
        json!({
            "fights": [{"id": "f", "name": "F", "creatures": [{"creature": "Bog King", "adjust": calls}, {"creature": "Eel"}]}],
            "exposures": [{"id": "e", "place": "p1", "hours": 1, "applies": ["wet"], "save": {"save": "grit", "difficulty": 9}}],
            "heldGround": [{"id": "h", "condition": "dazed", "marks": [{"track": "debt", "by": 1}]}],
        }),
    );
    let book = fenlight(None);
    let (analysis, problems) = analysis(&script, Files { rules: Some(&book), ..Files::default() });
    let problems: Vec<_> = problems.iter().filter(|it| it.code == "not-in-ruleset").collect();
    assert_eq!(
        problems.iter().map(|it| &it.path).collect::<Vec<_>>(),
        [
            "events.0.when.rest",
            "events.0.do.0.give.item",
            "events.0.do.3.sheet.track",
            "fights.0.creatures.0.adjust.calls.0.creature",
            "fights.0.creatures.0.adjust.calls.0.action",
            "fights.0.creatures.1.creature",
            "exposures.0.applies.0",
            "exposures.0.save.save",
            "heldGround.0.marks.0.track",
        ]
    );
    assert_eq!(
        problems[1].message,
        r#"the ruleset has no item "gear/ropes"; did you mean "gear/rope"?"#
    );
    assert_eq!(
        analysis.unreachable[0].why,
        r#"it waits for the rest "nap", which the ruleset lacks"#
    );
}

#[test]
fn what_a_layer_hides_is_named() {
    let script = script(
        [event(
            "x",
            "start",
            &[],
            json!([{"give": {"item": "gear/sabre"}}, {"give": {"item": "Sabre"}}]),
        )],
        json!({}),
    );
    let hide = json!({"id": "gear", "hide": {"filter": "kind", "equals": "blade"}});
    for (layer, count) in
        [(None, 0), (Some(json!({"id": "peace", "label": "Peace", "catalogs": [hide]})), 2)]
    {
        let book = fenlight(layer);
        let files = Files { rules: Some(&book), ..Files::default() };
        assert_eq!(warnings(&script, files, &["hidden-by-layer"]).len(), count);
    }
}
