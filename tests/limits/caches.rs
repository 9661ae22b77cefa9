//! The caches' budget: that it counts what a document really takes, and that play needs no cache.

use loremesh_catalog::{Against, Authored, inspect};
use loremesh_packages_engine::Translation;
use loremesh_rules_engine::{Choice, People, Rulebook, Ruleset};
use loremesh_runtime::cached_bytes;
use loremesh_story_engine::Script;
use loremesh_world_engine::{StoryOutline, World};
use serde_json::{Map, Value, json};

use super::{KIB, fenlight, filled};
use crate::support::{Server, sample};

fn stored(file: &Value) -> Vec<u8> {
    match inspect(file.to_string().as_bytes(), Against::default()).checked.value {
        Some(Authored::Ruleset(ruleset)) => ruleset.content,
        Some(Authored::World { world, .. }) => world.content,
        Some(Authored::Translation(translation)) => translation.content,
        Some(Authored::Story(content) | Authored::People(content)) => content,
        _ => panic!("refused: {file}"),
    }
}

/// The value of `make`, and the memory that it holds.
fn held<T>(make: impl Fn() -> T) -> (Box<T>, f64) {
    let mut value = None;
    let heap = allocation_counter::measure(|| value = Some(Box::new(make())));
    (value.unwrap(), heap.bytes_current as f64)
}

/// The memory that a parsed file holds, over what a cache counts it as.
fn share_counted<T>(file: &Value, parse: impl Fn(&[u8]) -> T) -> f64 {
    let content = stored(file);
    held(|| parse(&content)).1 / cached_bytes(content.len()) as f64
}

fn share_counted_of_ruleset(file: &Value) -> f64 {
    let (content, choice) = (stored(file), Choice::default());
    let (book, bytes) =
        held(|| Rulebook::resolve(&Ruleset::load(&content).unwrap(), &choice).unwrap());
    bytes / cached_bytes(book.weight()) as f64
}

#[test]
fn a_cached_document_takes_no_more_than_it_counts_as() {
    let world = |content: &[u8]| World::load(content).unwrap();
    let gazetteer = world(&stored(&sample("world"))).gazetteer();
    let script = |content: &[u8]| Script::compile(Some(content), None, &gazetteer).unwrap();

    let mut stocked = fenlight();
    let wares = stocked["catalogs"][1]["entries"].as_array_mut().unwrap();
    wares.extend((0..500).map(|number| {
        let item = json!({ "category": "tool", "cost": { "amount": 1, "unit": "nib" } });
        json!({ "id": format!("pot-{number}"), "label": format!("Pot {number}"), "item": item })
    }));
    let pairs: Map<_, _> = (0..500).map(|it| (format!("Pot {it}"), "Topf".into())).collect();
    let german = json!({ "_meta": { "locale": "de" }, "ruleset": pairs });
    let shares = [
        ("ruleset", share_counted_of_ruleset(&sample("ruleset"))),
        ("ruleset of short entries", share_counted_of_ruleset(&stocked)),
        ("world", share_counted(&sample("world"), world)),
        ("story", share_counted(&sample("story"), script)),
        ("story's outline", share_counted(&sample("story"), StoryOutline::load)),
        ("people", share_counted(&sample("people"), People::load)),
        ("translation", share_counted(&german, Translation::load)),
    ];
    assert!(shares.iter().all(|(_, share)| *share > 0.0 && *share <= 1.0), "{shares:.2?}");
}

#[tokio::test]
async fn a_game_plays_on_a_ruleset_that_is_past_the_whole_budget() {
    let server = Server::with(&[("LOREMESH_LIMITS__CACHE_MIB", "1")]);
    server.try_import(filled(fenlight(), "unread", 512 * KIB)).await.unwrap();
    let game = server.create(json!({ "rulesetId": "local/fenlight" })).await;
    let played = game.play("[sheet: op=\"damage\" pool=\"hp\" amount=\"3\"]").await;
    assert!(played["turn"]["reply"].as_str().unwrap().contains("17/20"), "{played}");
}
