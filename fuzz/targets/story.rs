//! Stories and people files. What is accepted compiles and can be played.

#![no_main]

use std::sync::LazyLock;

use loremesh_fuzz::case::{commands, sample_tags};
use loremesh_fuzz::{checked, sample};
use loremesh_proto::story::v1::{MarkRequest, OpenRequest, StartRequest};
use loremesh_proto::world::v1::Gazetteer;
use loremesh_story_engine::{self as story, Script};
use serde_json::{Value, json};

static WORLD: LazyLock<Gazetteer> = LazyLock::new(|| {
    let file = sample!("services/catalog/samples/world.json");
    let world = checked(&file, |it| it.check(|report| loremesh_world_engine::check(report, it)));
    world.unwrap().gazetteer
});

fn samples() -> Vec<Value> {
    vec![json!({
        "story": sample!("services/catalog/samples/story.json"),
        "people": sample!("services/catalog/samples/people.json"),
        "tags": sample_tags(&["story"]),
    })]
}

fn play(case: &Value) -> Option<()> {
    let story = checked(&case["story"], |source| {
        let check = source.check(|it| story::check(&it.root(), source.value(), Some(&WORLD)));
        check.map(|_| source.canonical())
    })?;
    let people = checked(&case["people"], |source| {
        source.check(|report| {
            story::check_people(&report.root(), source.value())?
                .check_in(&report.root(), &[&WORLD]);
            Some(source.canonical())
        })
    })?;
    let script = Script::compile(Some(&story), Some(&people), &WORLD).unwrap();
    let mut state = story::start(&script, StartRequest::default()).unwrap().state;
    for turn in 1..=4 {
        let latest_reply = "The First Flame leans toward the ferry.".to_owned();
        let open = OpenRequest { state, turn, latest_reply, ..OpenRequest::default() };
        let commands = commands(case, &["story"]);
        let tags = commands.len();
        let opened = story::open(&script, open).unwrap().state;
        let mark = MarkRequest { state: opened, commands, ..MarkRequest::default() };
        let marked = story::mark(&script, mark).unwrap();
        assert_eq!(marked.answers.len(), tags);
        state = marked.state;
    }
    Some(())
}

loremesh_fuzz::fuzz_cases!(samples, play);
