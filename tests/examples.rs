//! The examples do what they say.

use std::process::Command;

use crate::support::{Cluster, Server, loremesh};

fn succeeds(command: &mut Command) -> String {
    let output = command.current_dir(env!("CARGO_MANIFEST_DIR")).output().unwrap();
    let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(output.status.success(), "{said}");
    said
}

fn first_turn(url: &str) {
    succeeds(Command::new("examples/first-turn.sh").args([
        "--server",
        url,
        "--layer",
        "hard_winter",
    ]));
}

#[test]
fn the_sample_adventure_plays_to_both_of_its_endings() {
    let playtests = ["examples/nine-lamps.playtest.json", "examples/long-night.playtest.json"];
    succeeds(loremesh().arg("playtest").args(playtests));
}

#[test]
#[ignore = "needs bash, curl and jq"]
fn the_first_turn_script_passes_on_one_process() {
    first_turn(&Server::start().url);
}

#[tokio::test]
#[ignore = "needs bash, curl, jq, PostgreSQL at TEST_POSTGRES_URL and Redis at TEST_REDIS_URL"]
async fn the_first_turn_script_passes_on_six_processes() {
    first_turn(&Cluster::start().await.url);
}

#[test]
#[ignore = "needs bash, curl and jq"]
fn the_first_turn_in_the_readme_plays() {
    let server = Server::start();
    let script = include_str!("../README.md")
        .split("```sh\n")
        .find(|block| block.contains("BeginTurn"))
        .unwrap();
    let script = script.split("```").next().unwrap().replace("http://127.0.0.1:7420", &server.url);
    let said = succeeds(Command::new("bash").args(["-euo", "pipefail", "-c", &script]));
    assert!(
        said.contains("A moth the size of a dinner plate") && said.contains("\"check\""),
        "{said}"
    );
}
