//! `loremesh story`, and the call that says why an event did not fire.

use loremesh_analysis::testing::{ENDINGS, WORLD, random_script};
use serde_json::{Value, json};

use crate::support::{Server, Workshop, add, counting_story};

const SAMPLE_FILES: [&str; 4] = ["world", "ruleset", "people", "overlay"];

/// The sample campaign in `road/`, and the arguments that name it.
fn sample_workshop() -> (Workshop, String) {
    let (workshop, mut arguments) = (Workshop::new(), "road/story.json".to_owned());
    workshop.write("road/story.json", crate::support::sample("story"));
    for name in SAMPLE_FILES {
        workshop.write(&format!("road/{name}.json"), crate::support::sample(name));
        arguments += &format!(" --{name} road/{name}.json");
    }
    (workshop, arguments)
}

fn locked_story() -> Value {
    json!({
        "storyVersion": 1,
        "flags": [{ "id": "key", "kind": "bool", "initial": false }],
        "endings": [{ "id": "in", "title": "Inside", "epilogue": "So." }],
        "events": [{
            "id": "unlock", "when": { "on": "flags" },
            "if": [{ "flag": "key", "is": "=", "value": true }], "do": [{ "ending": "in" }],
        }],
    })
}

#[test]
fn the_sample_has_nothing_unreachable_and_both_its_endings_are_solved() {
    let (workshop, campaign) = sample_workshop();
    let analysis = workshop.run(&format!("story analyze {campaign} --json")).json();
    assert_eq!((&analysis["unreachable"], &analysis["warnings"]), (&json!([]), &json!([])));
    let endings = analysis["endings"].as_array().unwrap();
    assert_eq!(endings.len(), 2);
    workshop.write("tests/keep", "");
    for ending in endings {
        assert_eq!(ending["reachable"], "yes");
        let (id, out) = (ending["id"].as_str().unwrap(), "tests/way.json");
        let solved = workshop.run(&format!("story solve {campaign} --ending {id} --out {out}"));
        assert_eq!(solved.exit, 0, "{solved:?}");
        let played = workshop.run(&format!("playtest {out} --coverage"));
        assert_eq!(played.exit, 0, "{played:?}");
        assert_eq!(played.out.matches("not reached: ending").count(), 1, "{played:?}");
        assert!(!played.out.contains(&format!("ending {id}\n  ")), "{played:?}");
    }
}

#[test]
fn every_way_that_is_found_through_a_random_script_passes_as_a_playtest() {
    let workshop = Workshop::new();
    workshop.write("world.json", WORLD);
    let mut ways = Vec::new();
    for seed in 0..40 {
        let story = format!("{seed}.json");
        workshop.write(&story, random_script(seed));
        let ending = ENDINGS[seed as usize % 2];
        let out = format!("{seed}.playtest.json");
        let solve = format!(
            "story solve {story} --world world.json --ending {ending} --max-turns 300 --out {out}"
        );
        let solved = workshop.run(&solve);
        let found_none = solved.err.contains("cannot be reached") || solved.err.contains("gave up");
        assert_eq!(solved.exit, i32::from(found_none), "seed {seed}: {solved:?}");
        ways.extend((!found_none).then_some(out));
    }
    assert!(ways.len() >= 8, "{ways:?}");
    let played = workshop.run(&format!("playtest {}", ways.join(" ")));
    assert_eq!(played.exit, 0, "{played:?}");
}

#[test]
fn an_author_is_told_what_can_never_happen_and_where_the_slip_is() {
    let workshop = Workshop::new();
    workshop.write("story.json", format!("{:#}", locked_story()));
    let ran = workshop.run("story analyze story.json");
    assert_eq!(ran.exit, 0);
    assert!(
        ran.out.contains("unlock  it needs key = true, but key stays false: nothing sets it"),
        "{ran:?}"
    );
    assert!(
        ran.err.contains("story.json: flags.0 (line 4, column 5): no action changes"),
        "{ran:?}"
    );

    let solved = workshop.run("story solve story.json --ending in");
    assert_eq!((solved.exit, solved.out.as_str()), (1, ""));
    assert!(solved.err.contains(r#"the ending "in" cannot be reached"#), "{solved:?}");
    assert!(workshop.run("story graph story.json").out.starts_with("flowchart LR\n"));
    assert!(
        workshop.run("story graph story.json --format dot").out.starts_with("digraph story {\n")
    );
}

#[test]
fn a_world_is_analyzed_for_its_own_story_and_a_wrong_file_is_refused() {
    let (workshop, _) = sample_workshop();
    let mut world: Value = serde_json::from_str(WORLD).unwrap();
    world["story"] = locked_story();
    workshop.write("both.json", world);
    let analysis = workshop.run("story analyze both.json --json").json();
    assert_eq!(analysis["endings"], json!([{ "id": "in", "reachable": "no" }]));
    assert_eq!(analysis["warnings"][0]["path"], "story.flags.0");

    for (arguments, cause) in [
        ("road/story.json", "with no --world, the story cannot be played"),
        ("road/ruleset.json", "is a ruleset, not a story"),
        ("road/world.json", "holds no story"),
        ("both.json --people road/overlay.json", "not a people file"),
    ] {
        let ran = workshop.run(&format!("story analyze {arguments}"));
        assert!(ran.exit == 1 && ran.err.contains(cause), "{ran:?}");
    }
}

#[tokio::test]
async fn any_turn_of_a_game_says_why_an_event_did_not_fire() {
    let server = Server::start();
    let mut story = counting_story();
    story["events"].as_array_mut().unwrap().push(json!({
        "id": "three", "when": { "on": "flags" },
        "if": [{ "flag": "count", "is": ">=", "value": 3 }], "do": [{ "tell": "Three." }],
    }));
    let game = server.create(json!({ "storyId": server.import(&story).await })).await;
    game.play(&add(2)).await;
    game.play(&add(1)).await;
    let revision = game.get().await["revision"].take();

    let why = async |turn| game.call("ExplainEvents", json!({ "turn": turn })).await;
    let verdicts = |answer: Value| [0, 1].map(|nth| answer["events"][nth]["verdict"].clone());
    assert_eq!(verdicts(why(1).await), ["VERDICT_FIRED", "VERDICT_BLOCKED"]);
    assert_eq!(verdicts(why(3).await), ["VERDICT_DONE", "VERDICT_FIRED"]);
    assert_eq!(game.refused("ExplainEvents", json!({ "turn": 4 })).await.code, "unknown-entry");
    let ran = Workshop::new().run(&format!("story why {} three --server {}", game.id, server.url));
    assert!(ran.out.starts_with("Turn 2\nthree  blocked"), "{ran:?}");
    assert!(ran.out.contains("UNMET  count >= 3: count is 2"), "{ran:?}");
    assert_eq!(game.get().await["revision"], revision);

    assert_eq!(why(2).await["differs"], false);
    story["events"][1]["if"][0]["value"] = 2.into();
    game.call("SaveStory", json!({ "storyJson": story.to_string() })).await;
    assert_eq!(why(2).await["differs"], true);
}

#[test]
fn a_deed_is_unreachable_only_in_a_world_that_is_known_to_lack_it() {
    let (mut story, workshop) = (locked_story(), Workshop::new());
    story["events"] = json!([{ "id": "thanks", "when": { "on": "deed", "deed": "help" }, "do": [{ "ending": "in" }] }]);
    let mut world: Value = serde_json::from_str(WORLD).unwrap();
    world["kit"]["change"]["kinds"]["fortunes"]["on"] = false.into();
    world["snapshot"]["kit"] = world["kit"].clone();
    workshop.write("story.json", story).write("world.json", world);
    let outlook = |arguments: &str| {
        let analysis = workshop.run(&format!("story analyze story.json {arguments}")).json();
        analysis["endings"][0]["reachable"].clone()
    };
    assert_eq!(outlook("--json"), "unknown");
    assert_eq!(outlook("--json --world world.json"), "no");
}

#[test]
fn a_way_is_never_written_over_the_story() {
    let (mut story, workshop) = (locked_story(), Workshop::new());
    story["flags"][0]["initial"] = true.into();
    workshop.write("story.json", story);
    let ran = workshop.run("story solve story.json --ending in --out ./story.json");
    assert!(ran.exit == 1 && ran.err.contains("would overwrite ./story.json"), "{ran:?}");
    assert_eq!(workshop.run("story solve story.json --ending in --out way.json").exit, 0);
}
