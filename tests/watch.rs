//! `loremesh check --watch`

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::{Value, json};

use crate::support::{Process, Workshop, counting_story, loremesh, sample, write_moths};

/// Only a watch that is broken takes so long.
const PATIENCE: Duration = Duration::from_secs(60);

struct Watching {
    /// For each check, the codes of its problems.
    checks: Receiver<Vec<String>>,
    _process: Process,
}

impl Watching {
    fn start(folder: &Workshop, arguments: &str) -> Self {
        let mut command = loremesh();
        command.args(["check", "--watch", "--json"]).args(arguments.split(' '));
        command.current_dir(&folder.0).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = command.spawn().unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines().map_while(Result::ok);
        let (sender, checks) = mpsc::channel();
        std::thread::spawn(move || {
            lines.map(|line| codes(&line)).try_for_each(|it| sender.send(it))
        });
        Self { checks, _process: Process { child, url: String::new() } }
    }

    /// Waits for a check with just these problems, and returns those of the checks before it.
    fn until(&self, wanted: &[&str]) -> Vec<String> {
        let next = || self.checks.recv_timeout(PATIENCE).ok();
        let mut passed = Vec::new();
        loop {
            match next() {
                Some(codes) if codes == wanted => return passed,
                Some(codes) => passed.extend(codes),
                None => panic!("no check found {wanted:?}, but only {passed:?}"),
            }
        }
    }
}

fn codes(report: &str) -> Vec<String> {
    let report: Value = serde_json::from_str(report).unwrap();
    let problems = report["files"][0]["problems"].as_array().unwrap().iter();
    let codes = problems.map(|problem| problem["code"].as_str().unwrap().to_owned());
    codes.filter(|code| code != "unsupported").collect()
}

#[test]
fn a_watch_outlasts_every_way_of_saving() {
    let folder = Workshop::new();
    let path = |name: &str| folder.0.path().join(name);
    let watching = Watching::start(folder.write("story", counting_story()), "story");
    watching.until(&[]);

    for (content, codes) in [("{,", &["syntax"][..]), ("{\"storyVersion\": 1}", &[])] {
        folder.write("story.new", content);
        fs::rename(path("story.new"), path("story")).unwrap();
        watching.until(codes);
    }

    fs::rename(path("story"), path("story~")).unwrap();
    // Longer than the pause that ends a save, and far shorter than a missing file is waited for.
    std::thread::sleep(Duration::from_millis(200));
    folder.write("story", json!({ "storyVersion": 1, "flgs": [] }));
    assert!(!watching.until(&["unknown-key"]).contains(&"unreadable".to_owned()));

    fs::remove_file(path("story")).unwrap();
    watching.until(&["unreadable"]);
    folder.write("story", counting_story());
    watching.until(&[]);
}

#[test]
fn a_catalog_is_watched_from_when_its_ruleset_names_it_and_before_its_folder_exists() {
    let (folder, mut ruleset) = (Workshop::new(), sample("ruleset"));
    let watching = Watching::start(folder.write("rules/ruleset", &ruleset), "rules/ruleset");
    watching.until(&[]);

    let spare = json!({ "id": "spare", "label": "Spare", "holds": "items", "asset": "catalogs/spare.json" });
    ruleset["catalogs"].as_array_mut().unwrap().push(spare);
    folder.write("rules/ruleset", ruleset);
    for _ in 0..2 {
        watching.until(&["missing-asset"]);
        folder.write("rules/catalogs/spare.json", "{,");
        watching.until(&["syntax"]);
        fs::remove_dir_all(folder.0.path().join("rules/catalogs")).unwrap();
    }
}

#[test]
fn the_world_and_the_files_of_a_map_pack_are_watched() {
    let folder = Workshop::new();
    write_moths(&folder);
    let pack = Watching::start(&folder, "moths");
    pack.until(&[]);
    fs::remove_file(folder.0.path().join("moths/art/the culprit.gif")).unwrap();
    pack.until(&["missing-file"]);

    let lost = json!({ "id": "go", "when": { "on": "start" }, "do": [{ "move": "p99" }] });
    folder.write("story", json!({ "storyVersion": 1, "events": [lost] }));
    let story = Watching::start(folder.write("world", sample("world")), "story --world world");
    story.until(&["unknown-name"]);
    folder.write("world", sample("world").to_string().replace("\"p9\"", "\"p99\""));
    story.until(&[]);
}
