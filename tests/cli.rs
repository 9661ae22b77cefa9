//! The commands that need no server.

use serde_json::json;

use crate::support::{Server, Workshop, counting_story, sample};

#[test]
fn check_tells_each_kind_and_points_at_each_fault() {
    let folder = Workshop::new();
    folder.write("a", sample("ruleset")).write("b", sample("world")).write("c", sample("story"));
    let fine = folder.run("check a b c --world b");
    let verdicts = [
        "a: ruleset, fine, with 1 warning",
        "b: world, fine",
        "c: story, fine; needs Capability API 1.371, for an adjustment's calls or levels",
    ];
    assert_eq!((fine.exit, fine.out.lines().collect()), (0, verdicts.to_vec()));

    folder.write("d", "{\"storyVersion\": 1,\n \"flgs\": []}");
    let refused = folder.run("check d missing --json");
    assert_eq!(refused.exit, 1);
    let problem = json!({
        "severity": "error", "code": "unknown-key", "path": "flgs", "line": 2, "column": 10,
        "message": "\"flgs\" is not a key here; did you mean \"flags\"?",
    });
    assert_eq!(
        refused.json()["files"][0],
        json!({ "file": "d", "kind": "story", "needs": null, "problems": [problem] })
    );
    assert_eq!(refused.json()["files"][1]["problems"][0]["code"], "unreadable");
    let shown = folder.run("check d").err;
    assert!(
        ["at flgs", "[d:2:10]", "\"flgs\": []}"].iter().all(|part| shown.contains(part)),
        "{shown}"
    );
    assert!(folder.run("check c --world a").err.contains("a is a ruleset, not a world"));
    assert_eq!(folder.run("check").exit, 2);
}

#[test]
fn rules_resolve_is_strict_unless_told_otherwise() {
    let folder = Workshop::new();
    folder.write("ruleset.json", sample("ruleset"));
    let resolve = "rules resolve ruleset.json --layer bedtime --layer hard_winter";
    assert_eq!(folder.run(resolve).json()["applied"], json!(["hard_winter", "bedtime"]));
    let strict = folder.run(&format!("{resolve} --layer gone"));
    assert!(
        strict.exit == 1 && strict.out.is_empty() && strict.err.contains("ruleset_layer_unknown"),
        "{strict:?}"
    );
    assert_eq!(
        folder.run(&format!("{resolve} --layer gone --lenient")).json()["applied"],
        json!(["hard_winter", "bedtime"])
    );
}

#[test]
fn a_failed_expectation_shows_the_step_the_key_and_both_values() {
    let folder = Workshop::new();
    folder.write("tests/story.json", counting_story());
    let test = |wanted| {
        let second = json!({ "reply": "[story: flag=count add=1]", "expect": { "flags": { "count": wanted } } });
        json!({ "playtest": 1, "story": "story.json", "steps": [{ "rewind": 5, "expect": { "error": "no turn 5" } }, second] })
    };
    folder.write("tests/right", test(1)).write("tests/wrong", test(2));
    let report = "ok      tests/right\nFAILED  tests/wrong\n  step 2: flags.count\n    wanted: 2\n    found:  1\n1 passed, 1 failed\n";
    let server = Server::start();
    for place in [String::new(), format!(" --server {}", server.url)] {
        let ran = folder.run(&format!("playtest tests/right tests/wrong{place}"));
        assert_eq!((ran.exit, ran.out.as_str()), (1, report));
    }
}

#[test]
fn a_playtest_with_a_slip_in_it_cannot_pass() {
    let folder = Workshop::new();
    for (step, cause) in [
        (json!({ "reply": "a", "expect": { "flgs": {} } }), "did you mean \"flags\""),
        (json!({ "reply": "a", "rewind": 0 }), "one thing"),
        (json!({ "reply": "a", "expect": { "promptHas": "a" } }), "list of texts"),
        (json!({ "reply": "a", "expect": { "error": "" } }), "no refusal"),
        (json!({ "select": 0 }), "was refused"),
    ] {
        let ran =
            folder.write("test", json!({ "playtest": 1, "steps": [step] })).run("playtest test");
        assert!(ran.exit == 1 && (ran.out.contains(cause) || ran.err.contains(cause)), "{ran:?}");
    }
}

#[test]
fn a_wrong_setting_stops_start_up_and_is_named() {
    let folder = Workshop::new();
    folder.write("settings.toml", "[redis]\ntimeout = 3\n").write("taken", "");
    for (arguments, variables, named) in [
        ("serve", &[("LOREMESH_DATABSE__URL", "postgres://db")][..], "LOREMESH_DATABSE__URL"),
        ("serve --config settings.toml", &[], "timeout"),
        ("serve game", &[], "LOREMESH_DATABASE__URL"),
        ("serve --data taken", &[], "the folder taken"),
    ] {
        let ran = folder.run_with(&format!("{arguments} --listen 127.0.0.1:0"), variables);
        assert!(ran.exit == 1 && ran.err.contains(named), "{ran:?}");
    }
}
