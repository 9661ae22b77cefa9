//! `loremesh play`, with its lines piped in, and `world new --premise`.

use std::io::Write;
use std::process::Stdio;

use loremesh_narrator::testing::Endpoint;

use crate::support::{Server, Workshop, loremesh, sample};

/// What a session prints.
fn play(folder: &Workshop, arguments: &[&str], model: Option<&Endpoint>, lines: &[&str]) -> String {
    let mut command = loremesh();
    command.arg("play").args(arguments).current_dir(&folder.0);
    command.envs(model.map(|model| ("LOREMESH_NARRATOR__URL", &model.url)));
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(lines.join("\r\n").as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success());
    String::from_utf8(output.stdout).unwrap()
}

#[track_caller]
fn assert_in_order(shown: &str, texts: &[&str]) {
    texts.iter().fold(shown, |rest, text| {
        rest.split_once(text).unwrap_or_else(|| panic!("no {text:?}, in order, in:\n{shown}")).1
    });
}

#[test]
fn the_sample_is_finished_with_no_model_over_two_sittings() {
    let folder = Workshop::new();
    let first = [
        "/go wick hall",
        "/gm Odile Marchpane waits.",
        "/gm She nods. [story: event=\"take_ember\"] [story: event=\"nope\"]",
        "/go Pennyford",
    ];
    let shown = play(&folder, &[], None, &first);
    assert_in_order(
        &shown,
        &["A moth", "not a model", "Warm Teapot", "Refused", "Journal", "Hob Pickerel"],
    );

    let second = [
        "/gm Hob Pickerel rows.",
        "/go Last Light",
        "/gm Gran Sorrel is in.",
        "/gm Pim Caraway looks away.",
        "/gm Up the hill. [story: event=\"follow_pim\"]",
        "/gm To the tower. [story: event=\"face_the_wind\"]",
        "/gm It blows over. [fight: target=\"North Wind\" damage=99] [fight: outcome=victory]",
        "/gm The nest goes in the lamp. [story: event=\"share_ember\"]",
        "I watch the egg.",
    ];
    let shown = play(&folder, &[], None, &second);
    assert_in_order(
        &shown,
        &["Pennyford", "nest of socks", "Round 1", "It blows over.", "The end: Nine Lamps"],
    );
    assert!(!shown.contains("A moth") && !shown.contains("Do not say"), "{shown}");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_models_turns_are_shown_swiped_and_undone_without_its_control_codes() {
    let model = Endpoint::start().await;
    for reply in [
        "Dawn.\u{1b}[2J\u{9b}31m\u{7}",
        "A goat. [skill_check: skill=Coax dc=1]",
        "It follows.",
        "It bites. [sheet: op=damage pool=hp amount=3]",
    ] {
        model.reply(reply);
    }
    model.answer(400, &[]).bytes("Bad\u{1b}[0m");
    let lines = [
        "I coax.", "/again", "/sheet", "/swipe", "/undo", "/sheat", "Hello?", "/time", "/quit",
        "Late",
    ];
    let shown = play(&Workshop::new(), &["--member", "Wren"], Some(&model), &lines);
    assert_in_order(
        &shown,
        &[
            "Dawn.",
            "100 + 20 tokens",
            "A goat.",
            "Wren, Coax",
            "It follows.",
            "It bites.",
            "swipe 2 of 2",
            "9/12",
            "It follows.",
            "swipe 1 of 2",
            "A goat.",
            "Turn 2",
            "\"sheet\"",
            "model-refused",
            "°C",
        ],
    );
    assert!(
        !shown.contains(|it: char| it.is_control() && it != '\n') && !shown.contains("skill_check")
    );
    assert_eq!(model.requests().len(), 5);
}

#[tokio::test]
async fn a_game_on_a_server_is_joined_by_its_id() {
    let server = Server::start();
    let game =
        server.create(serde_json::json!({ "party": [{ "name": "Ira" }, { "name": "Bo" }] })).await;
    game.play("Fog.").await;
    game.call("Say", serde_json::json!({ "text": "Who goes there?" })).await;
    let arguments = [game.id.as_str(), "--server", server.url.as_str(), "--as", "Bo"];
    let shown = play(&Workshop::new(), &arguments, None, &["Only me.", "/last"]);
    assert_in_order(&shown, &["Fog.", "Ira> Who goes there?", "Turn 2", "Bo> Only me."]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_world_is_made_from_a_premise_with_a_model_or_without() {
    let (model, workshop, mut ruleset) =
        (Endpoint::start().await, Workshop::new(), sample("ruleset"));
    ruleset["gm"]["worldGuidance"] = "Every town has a lamp.".into();
    workshop.write("ruleset.json", ruleset);
    let new =
        "world new --kit high_fantasy --seed 1 --scale town --premise Fog --ruleset ruleset.json";
    model.reply(r#"{"briefVersion": 1, "premise": "Salt and mist."}"#);
    let ran = workshop.run_with(new, &[("LOREMESH_NARRATOR__URL", &model.url)]);
    assert!(
        ran.exit == 0 && ran.out.contains("Salt and mist.") && ran.err.is_empty(),
        "{}",
        ran.err
    );
    assert!(model.requests()[0].1.to_string().contains("has a lamp"));

    let ran = workshop.run(new);
    assert!(
        ran.exit == 0 && ran.out.contains("\"Fog\"") && ran.err.contains("no model is set"),
        "{}",
        ran.err
    );
    assert_eq!(workshop.run(&format!("{new} --brief ruleset.json")).exit, 2);
}
