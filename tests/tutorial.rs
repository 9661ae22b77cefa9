//! The tutorial for authors, followed step by step from the folder that `init` makes.

use serde_json::Value;

use crate::support::Workshop;

/// Adds the entries of each list in `more` to the same list in a file.
fn add_to(folder: &Workshop, name: &str, more: &str) {
    let saved = std::fs::read(folder.0.path().join(name)).unwrap();
    let mut file: Value = serde_json::from_slice(&saved).unwrap();
    for (key, entries) in serde_json::from_str::<Value>(more).unwrap().as_object().unwrap() {
        file[key].as_array_mut().unwrap().extend(entries.as_array().unwrap().iter().cloned());
    }
    folder.write(name, file);
}

fn succeeds(folder: &Workshop, arguments: &str) {
    let ran = folder.run(arguments);
    assert_eq!(ran.exit, 0, "{arguments}: {}{}", ran.out, ran.err);
}

#[test]
fn the_playtest_passes_after_every_step() {
    let folder = Workshop::new();
    succeeds(&folder, "init");
    succeeds(&folder, "playtest first.playtest.json");
    let mut steps = 0;
    for block in include_str!("../docs/story-tutorial.md").split("```") {
        if let Some(more) = block.strip_prefix("json story") {
            add_to(&folder, "story.json", more);
        } else if let Some(more) = block.strip_prefix("json playtest") {
            add_to(&folder, "first.playtest.json", more);
            succeeds(&folder, "playtest first.playtest.json");
            steps += 1;
        }
    }
    assert_eq!(steps, 5);
    succeeds(&folder, "check .");
}

#[test]
fn init_overwrites_nothing() {
    let folder = Workshop::new();
    let ran = folder.write("Mine/story.json", "mine").run("init Mine");
    assert!(ran.exit == 1 && ran.err.contains("already has a story.json"), "{ran:?}");
    assert_eq!(std::fs::read_dir(folder.0.path().join("Mine")).unwrap().count(), 1);
}
