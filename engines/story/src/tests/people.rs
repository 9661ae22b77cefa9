//! The people file's checks, and what a map pack asks of it and of a script.

use loremesh_diagnostics::{At, Source};
use serde_json::{Value, json};

use super::game::{changed, event, world};
use crate::format::{Document, PeopleFile};

/// Mara fights, Odo does not, and Wen stays at home.
pub fn people() -> Value {
    let build = |at: u32| json!({"at": at, "build": {"fields": {"rogue": at - 1, "bard": 1}}});
    let sheets =
        json!({"local/embers": {"level": ["rogue", "bard"], "builds": [build(1), build(4)]}});
    json!({
        "peopleVersion": 1,
        "people": [
            {"person": "p1-1", "portrait": "art/mara.PNG", "expressions": {"sad": "art/sad.webp"},
             "sprite": "ferrier", "description": "Tarred to the elbows.", "voice": "Curt.",
             "lore": [{"keys": [" ferry "], "content": "She built it herself."}],
             "companion": {"role": "Pilot", "sheets": sheets}},
            {"person": "p1-2", "companion": {"noncombatant": true, "sheets": sheets}},
            {"person": "p3-1", "voice": "Whispers."},
        ],
        "lore": [{"keys": ["weir"], "name": "The Weir", "content": "Older than the town."}],
    })
}

/// Each problem, as its path and its code.
fn faults(file: &Value, check: impl Fn(&At<'_>, &Value)) -> Vec<String> {
    let source = Source::parse(file.to_string().as_bytes()).unwrap();
    let checked = source.check(|report| {
        check(&report.root(), source.value());
        Some(())
    });
    checked.problems.iter().map(|problem| format!("{} {}", problem.path, problem.code)).collect()
}

fn in_pack(at: &At<'_>, value: &Value) {
    let file = crate::check_people(at, value).unwrap();
    file.check_in(at, &[&Default::default(), &world()]);
}

#[test]
fn each_fault_of_a_people_file_is_reported_where_it_stands() {
    assert_eq!(faults(&people(), in_pack), [""; 0]);
    let sheet = "people.0.companion.sheets.local/embers";
    let copy = people()["people"][0]["companion"]["sheets"]["local/embers"].clone();
    for (path, value, fault) in [
        ("peopleVersion", json!(2), " out-of-range"),
        ("people.2.colour", json!("red"), " unknown-key"),
        ("people.2", json!({"person": "p1-1"}), " repeated"),
        ("people.2.person", json!("p9-1"), " unknown-name"),
        ("people.2.person", json!("p1-3"), " unnamed"),
        ("people.0.portrait", json!("art/mara.bmp"), " invalid"),
        ("people.0.expressions.sad", json!("art/sad"), " invalid"),
        ("people.0.expressions.wry", json!("art/sad.webp"), " unknown-name"),
        ("people.0.sprite", json!(""), " too-few"),
        ("people.0.voice", json!("[Curt]"), " unsafe-text"),
        ("people.0.lore.0.keys.0", json!("  "), " too-few"),
        ("lore.0.content", json!("x".repeat(2001)), " limit"),
        ("people.1.companion.noncombatant", json!(false), " out-of-range"),
        ("people.1.companion.sheets", json!({}), " too-few"),
        ("people.1.companion.sheets.a/b/c", copy, " bad-id"),
        (&format!("{sheet}.builds.1.at"), json!(1), " out-of-range"),
        (&format!("{sheet}.builds.1.at"), json!(5), " invalid"),
    ] {
        let file = changed(people(), &[(path, value)]);
        assert_eq!(faults(&file, in_pack), [format!("{path}{fault}")]);
    }
}

#[test]
fn a_packs_script_may_cue_only_its_tracks_and_recruit_only_its_companions() {
    let actions = json!({"do": [
        {"music": "reeds"}, {"music": "drums"}, {"music": null},
        {"recruit": "p1-1"}, {"dismiss": "p3-1"},
    ]});
    let story = json!({"storyVersion": 1, "events": [event("a", json!({"on": "start"}), actions)]});
    let people: PeopleFile = serde_json::from_value(people()).unwrap();
    let found = faults(&story, |at, value| {
        crate::check(at, value, None).unwrap().check_in_pack(at, &["reeds"], Some(&people));
    });
    assert_eq!(found, ["events.0.do.1.music unknown-name", "events.0.do.4.dismiss unknown-name"]);
}

#[test]
fn a_file_needs_the_level_of_its_newest_feature() {
    let start = || json!({"on": "start"});
    let doing = |action| json!({"events": [event("a", start(), json!({"do": [action]}))]});
    let on = |when| json!({"events": [event("a", when, json!({}))]});
    let fight = |foe: Value, party: Value| {
        json!({"fights": [{"id": "f", "name": "F", "creatures": [{"creature": "Rat"}],
            "variants": [{"party": party, "creatures": [foe]}]}]})
    };
    let rat = || json!({"creature": "Rat"});
    let levels = json!({"creature": "Rat", "adjust": {"levels": [{"from": 2, "maxHp": 3}]}});
    let size = json!({"partySize": {"is": ">", "value": 1}});
    for (mut story, minor) in [
        (on(json!({"on": "step", "place": "p1", "x": 0, "y": 0})), None),
        (on(json!({"on": "fight", "outcome": "flee"})), None),
        (on(json!({"on": "broke", "prop": "Jar"})), Some(316)),
        (doing(json!({"give": {"item": "rope"}})), Some(343)),
        (doing(json!({"music": null})), Some(345)),
        (json!({"events": [event("a", start(), json!({"priority": 0}))]}), Some(349)),
        (fight(rat(), json!(6)), Some(356)),
        (on(json!({"on": "leave", "place": "p1"})), Some(358)),
        (fight(rat(), json!({"min": 2})), Some(360)),
        (doing(json!({"tell": "So.", "if": [{"any": [size, size]}]})), Some(360)),
        (doing(json!({"season": {"to": null, "over": true}})), Some(361)),
        (json!({"heldGround": [{"id": "h", "release": {}}]}), Some(369)),
        (doing(json!({"give": {"item": ["rope"]}})), Some(370)),
        (fight(levels, json!(2)), Some(371)),
    ] {
        story["storyVersion"] = 1.into();
        let need = serde_json::from_value::<Document>(story.clone()).unwrap().need();
        assert_eq!(need.map(|need| need.minor), minor, "{story}");
    }
    let mut file: PeopleFile = serde_json::from_value(people()).unwrap();
    for (gone, minor) in [(1, 360), (0, 347), (0, 346)] {
        assert_eq!(file.need().minor, minor);
        file.people.remove(gone);
    }
}
