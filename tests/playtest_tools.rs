//! Coverage, reports for CI, and playtests made of played games.

use loremesh_analysis::testing::WORLD;
use serde_json::{Value, json};

use crate::support::{SAMPLE_RULESET, Server, Workshop, add, counting_story};

fn read(workshop: &Workshop, path: &str) -> String {
    std::fs::read_to_string(workshop.0.path().join(path)).unwrap()
}

#[test]
fn coverage_adds_up_over_the_playtests_of_one_story() {
    let scene = |id| json!({ "id": id, "kind": "beats", "beats": ["So."] });
    let marked =
        |id, actions| json!({ "id": id, "when": { "on": "gm" }, "gm": true, "do": actions });
    let if_done = json!([{ "flag": "done", "is": "=", "value": true }]);
    let story = json!({
        "storyVersion": 1,
        "flags": [{ "id": "done", "kind": "bool", "initial": false, "quest": { "title": "Q", "text": "Do." } }],
        "cutscenes": [scene("always"), scene("later")],
        "events": [
            marked("left", json!([{ "cutscene": "always" }, { "cutscene": "later", "if": if_done }])),
            marked("right", json!([{ "set": "done", "value": true }])),
            marked("back", json!([{ "tell": "Back." }])),
        ],
    });
    let workshop = Workshop::new();
    workshop.write("story.json", story);
    for id in ["left", "right"] {
        let steps = [json!({ "reply": format!("[story: event=\"{id}\"]") })];
        workshop.write(id, json!({ "playtest": 1, "story": "story.json", "steps": steps }));
    }
    let ran = workshop.run("playtest left right --coverage");
    let expected = "story.json: reached 4 of 6\n  not reached: event back\n  not reached: cutscene later\n2 passed";
    assert!(ran.exit == 0 && ran.out.contains(expected), "{ran:?}");
}

#[test]
fn a_junit_report_holds_each_result_as_text() {
    let workshop = Workshop::new();
    let test = |name, turn| json!({ "playtest": 1, "name": name, "steps": [{ "reply": "So.", "expect": { "turn": turn } }] });
    workshop.write("good", test("Fine", 1)).write("bad", test("<\"R&D\">\u{1}", 2));
    workshop.write("slip", json!({ "playtest": 1, "stepz": [] }));
    assert_eq!(workshop.run("playtest good bad slip missing --junit out.xml").exit, 1);
    let report = read(&workshop, "out.xml");
    assert!(report.contains(r#"<testsuite name="playtests" tests="4" failures="3""#), "{report}");
    assert!(report.contains("did you mean &#34;steps&#34;?"), "{report}");
    assert!(
        report.contains("name=\"&#60;&#34;R&#38;D&#34;&#62;\u{fffd}\" classname=\"bad\""),
        "{report}"
    );
    assert!(report.contains(r#"<failure message="step 1: turn">"#), "{report}");

    let slip = workshop.run("playtest --junit bad good");
    assert!(slip.exit == 1 && slip.err.contains("would write over bad"), "{slip:?}");
    assert!(read(&workshop, "bad").starts_with('{'));
    for report in ["out.xml", "new/out.xml"] {
        assert_eq!(workshop.run(&format!("playtest good --junit {report}")).exit, 0);
    }
}

#[tokio::test]
async fn a_games_playtest_leaves_out_an_overlay_that_is_for_another_ruleset() {
    let (server, workshop) = (Server::start(), Workshop::new());
    let mut other = crate::support::sample("ruleset");
    other["id"] = "another-road".into();
    for (ruleset, has_overlay) in
        [(SAMPLE_RULESET.into(), true), (server.import(&other).await, false)]
    {
        let setup = json!({ "rulesetId": ruleset, "worldId": crate::support::SAMPLE_WORLD });
        let game = server.create(setup).await;
        game.play("So it goes.").await;
        let export =
            format!("games export {0} --playtest --out {0} --server {1}", game.id, server.url);
        let ran = workshop.run(&export);
        assert_eq!(ran.exit, 0, "{ran:?}");
        assert_eq!(workshop.0.path().join(&game.id).join("overlay.json").exists(), has_overlay);
    }
}

#[tokio::test]
async fn a_played_game_becomes_a_playtest_with_its_dice_and_its_walks() {
    let server = Server::start();
    let mut story = counting_story();
    story["intro"] = json!({ "mode": "defined", "text": "It is raining." });
    let arrival = json!({ "id": "there", "when": { "on": "arrive", "place": "p2" }, "do": [{ "tell": "Dunlow." }] });
    story["events"].as_array_mut().unwrap().push(arrival);
    let mut world: Value = serde_json::from_str(WORLD).unwrap();
    world["story"] = story;
    let setup = json!({ "rulesetId": SAMPLE_RULESET, "worldId": server.import(&world).await, "party": [{ "name": "Oda" }] });
    let game = server.create(setup).await;
    let skill = crate::support::sample("ruleset")["sheet"]["skills"][0]["id"].take();
    let checks = format!("**[skill_check: skill={skill} dc='10']** ").repeat(4);

    // A second telling rolls other dice than a playtest's first would.
    game.play(&add(7)).await;
    game.regenerate(&format!("{checks}{}", add(2))).await;
    game.call("Walk", json!({ "to": { "placeId": "p2" } })).await;
    game.call("StartFight", json!({ "creatures": ["Eel, large"] })).await;
    game.call("StepFight", json!({ "damage": { "target": "Oda", "amount": "1d4" } })).await;
    game.call("StepFight", json!({ "outcome": "flee" })).await;
    game.call("SetClock", json!({ "timeOfDay": "night" })).await;
    game.call("StartNextSession", json!({})).await;
    game.play(&checks).await;

    let workshop = Workshop::new();
    let export =
        format!("games export {} --playtest --out played --server {}", game.id, server.url);
    let ran = workshop.run(&export);
    assert_eq!((ran.exit, ran.err.as_str()), (0, ""));
    let mut test: Value =
        serde_json::from_str(&read(&workshop, "played/game.playtest.json")).unwrap();
    assert_eq!(test["steps"][1], json!({ "walk": "p2" }));
    assert_eq!(test["steps"][7]["expect"]["fired"], json!(["there"]));
    assert_eq!(test["steps"][8]["expect"]["flags"], json!({ "count": 2 }));
    assert_eq!(workshop.run("playtest played/game.playtest.json").exit, 0);

    test["steps"][0]["dice"] = json!([1, 1, 1, 1]);
    workshop.write("played/other.json", test);
    assert_eq!(workshop.run("playtest played/other.json").exit, 1);
    assert!(workshop.run(&export).err.contains("cannot make the folder played"));
}

#[tokio::test]
async fn party_edits_before_play_are_in_the_playtest_and_later_ones_are_warned_of() {
    let (server, workshop) = (Server::start(), Workshop::new());
    let game = server.create(json!({ "rulesetId": SAMPLE_RULESET })).await;
    let export = |out: &str| {
        let ran = workshop.run(&format!(
            "games export {} --playtest --out {out} --server {}",
            game.id, server.url
        ));
        let test = read(&workshop, &format!("{out}/game.playtest.json"));
        assert_eq!(ran.exit, 0, "{ran:?}");
        (ran.err, serde_json::from_str::<Value>(&test).unwrap())
    };
    let brawn = |score: u8| {
        let patch = json!({ "abilities": { "brawn": score } }).to_string();
        json!({ "edit": { "who": "Oda", "buildPatchJson": patch } })
    };
    let check = "[skill_check: skill=haul dc=10 who=Oda]";
    game.call("AddMember", json!({ "member": { "name": "Oda", "bag": { "Pebble": 3 } } })).await;
    game.call("EditMember", brawn(4)).await;
    game.play(check).await;

    let (warnings, test) = export("before");
    assert_eq!((warnings.as_str(), &test["party"][1]["bag"]), ("", &json!({ "Pebble": 3 })));
    let expected = test["steps"][0]["expect"]["replyHas"][0].as_str().unwrap();
    assert!(expected.contains(r#"modifier="4""#), "{expected}");

    game.call("EditMember", brawn(0)).await;
    game.regenerate(check).await;
    assert!(export("after").0.contains("left out 1 change"));
}

#[test]
fn a_number_in_quotes_on_a_members_sheet_is_warned_of() {
    let workshop = Workshop::new();
    workshop.write("rules", crate::support::sample("ruleset"));
    for (level, is_warned_of) in [(json!("3"), true), (json!(3), false)] {
        let sheet = json!({ "v": 1, "build": { "fields": { "level": level } } });
        let party = json!([{ "name": "Oda", "sheet": sheet }]);
        let steps = json!([{ "reply": "So." }]);
        workshop.write(
            "test",
            json!({ "playtest": 1, "ruleset": "rules", "party": party, "steps": steps }),
        );
        let ran = workshop.run("playtest test");
        assert_eq!((ran.exit, ran.err.contains("fields.level")), (0, is_warned_of), "{ran:?}");
    }
}
