//! Authored files: each is imported, and then put to its first use.

use anyhow::{Context, Result, ensure};
use loremesh_packages_engine::{Document, write_package};
use loremesh_proto::catalog::v1::{ImportFileRequest, TranslateTextsRequest};
use loremesh_proto::game::v1::CreateGameRequest;
use serde_json::{Map, Value, json};

use crate::mesh::{Mesh, RULESET, narration, sample_setup};
use crate::{Cost, cost};

const CATALOGS_IN_A_PACKAGE: usize = 8;

fn sample(mesh: &Mesh, json: &str, named_by: &str) -> Result<Value> {
    let mut file: Map<_, _> = serde_json::from_str(json)?;
    file.insert(named_by.into(), mesh.new_name().into());
    Ok(file.into())
}

fn sample_ruleset(mesh: &Mesh) -> Result<Value> {
    sample(mesh, include_str!("../../services/catalog/samples/ruleset.json"), "id")
}

fn list<'f>(file: &'f mut Value, pointer: &str) -> Result<&'f mut Vec<Value>> {
    file.pointer_mut(pointer).and_then(Value::as_array_mut).context(pointer.to_owned())
}

fn wares(numbers: std::ops::Range<usize>) -> impl Iterator<Item = Value> {
    numbers.map(|number| {
        let item =
            json!({ "category": "gear", "cost": { "amount": number % 90, "unit": "penny" } });
        let (id, label) = (format!("thing-{number}"), format!("Thing {number}"));
        json!({ "id": id, "label": label, "summary": narration(200), "item": item })
    })
}

/// `setup` makes a game of the imported document, which plays one turn.
async fn first_turn(
    mesh: &Mesh,
    file: impl Fn() -> Result<Vec<u8>>,
    setup: fn(String) -> CreateGameRequest,
) -> Result<Cost> {
    let work = async |file: Vec<u8>| {
        let game = mesh.create(setup(mesh.import(file).await?)).await?;
        mesh.play(&game, "We go on.", "[inventory: item=\"Thing 1\"] [world: days=7]").await?;
        anyhow::Ok(())
    };
    cost(async || file(), work).await
}

fn with_ruleset(ruleset_id: String) -> CreateGameRequest {
    CreateGameRequest { ruleset_id, ..sample_setup() }
}

pub async fn catalog(mesh: &Mesh, entries: usize) -> Result<Cost> {
    let file = || {
        let mut ruleset = sample_ruleset(mesh)?;
        let unsummarized = wares(0..entries).map(|mut ware| {
            ware.as_object_mut().map(|ware| ware.remove("summary"));
            ware
        });
        list(&mut ruleset, "/catalogs/0/entries")?.extend(unsummarized);
        Ok(ruleset.to_string().into())
    };
    first_turn(mesh, file, with_ruleset).await
}

pub async fn package(mesh: &Mesh, entries: usize) -> Result<Cost> {
    let file = || {
        let (mut ruleset, mut documents) = (sample_ruleset(mesh)?, Vec::new());
        for number in 0..CATALOGS_IN_A_PACKAGE {
            let (id, each) = (format!("shelf_{number}"), entries / CATALOGS_IN_A_PACKAGE);
            let name = format!("catalogs/{id}.json");
            let header = json!({ "id": id, "label": id, "holds": "items", "asset": name });
            list(&mut ruleset, "/catalogs")?.push(header);
            let entries: Value = wares(number * each..(number + 1) * each).collect();
            let file = json!({ "schemaVersion": 1, "catalog": id, "entries": entries });
            documents.push(Document { name, bytes: file.to_string().into() });
        }
        documents.push(Document { name: "ruleset.json".into(), bytes: ruleset.to_string().into() });
        Ok(write_package(Map::new(), documents))
    };
    first_turn(mesh, file, with_ruleset).await
}

/// Each event has a flag, and three entries of knowledge, and sets the next event off.
pub async fn story(mesh: &Mesh, events: usize) -> Result<Cost> {
    let file = || {
        let flag = |n| json!({ "id": format!("f{n}"), "kind": "bool", "initial": n == 0 });
        let event = |n| {
            json!({
                "id": format!("e{n}"), "when": { "on": "flags" },
                "if": [{ "flag": format!("f{n}"), "is": "=", "value": true }],
                "do": [{ "tell": narration(200) }, { "set": format!("f{}", n + 1), "value": true }],
            })
        };
        let name = mesh.new_name();
        let known =
            |n| json!({ "id": format!("k{n}"), "text": name, "keys": [format!("key {n}")] });
        let story = json!({
            "storyVersion": 1, "flags": (0..=events).map(flag).collect::<Value>(),
            "events": (0..events).map(event).collect::<Value>(),
            "knowledge": (0..3 * events).map(known).collect::<Value>(),
        });
        Ok(story.to_string().into())
    };
    first_turn(mesh, file, |story_id| CreateGameRequest { story_id, ..sample_setup() }).await
}

/// The sample world, with `count` copies of one of its places.
async fn world(mesh: &Mesh, copied: usize, count: usize) -> Result<Cost> {
    let file = || {
        let json = include_str!("../../services/catalog/samples/world.json");
        let mut world = sample(mesh, json, "name")?;
        let places = list(&mut world, "/snapshot/compiled/places")?;
        let place = places.get(copied).and_then(Value::as_object).context("no place")?.clone();
        places.extend((0..count).map(|number| {
            let mut copy = place.clone();
            copy.insert("id".into(), format!("p{}", 100 + number).into());
            copy.insert("name".into(), format!("Place {number}").into());
            copy.insert("at".into(), json!({ "x": number % 40, "y": number / 40 % 24 }));
            Value::Object(copy)
        }));
        let road = |number| json!({ "from": "p2", "to": format!("p{}", 100 + number), "way": "road", "days": 1 });
        let linked = if place.contains_key("size") { count } else { 0 };
        list(&mut world, "/snapshot/compiled/links")?.extend((0..linked).map(road));
        Ok(world.to_string().into())
    };
    first_turn(mesh, file, |world_id| CreateGameRequest { world_id, ..sample_setup() }).await
}

pub async fn settlements(mesh: &Mesh, count: usize) -> Result<Cost> {
    const HAMLET: usize = 4;
    const IN_THE_SAMPLE: usize = 3;
    world(mesh, HAMLET, count - IN_THE_SAMPLE).await
}

pub async fn landmarks(mesh: &Mesh, count: usize) -> Result<Cost> {
    const HALL: usize = 5;
    world(mesh, HALL, count).await
}

pub async fn translation(mesh: &Mesh, strings: usize) -> Result<Cost> {
    let file = async || {
        let name = mesh.new_name();
        let pair = |number| (format!("{}{number}", narration(100)), name.as_str().into());
        let pairs: Map<_, _> = (0..strings).map(pair).collect();
        let file = json!({ "_meta": { "locale": "de" }, "ruleset": pairs });
        anyhow::Ok((file.to_string().into_bytes(), name))
    };
    let work = async |(content, name): (Vec<u8>, String)| {
        let (ruleset_id, language) = (String::from(RULESET), String::from("de"));
        let import =
            ImportFileRequest { content, ruleset_id: ruleset_id.clone(), ..Default::default() };
        mesh.catalog().import_file(import).await?;
        let texts = vec![format!("{}0", narration(100))];
        let translate = TranslateTextsRequest { ruleset_id, language, texts, ..Default::default() };
        ensure!(mesh.catalog().translate_texts(translate).await?.into_inner().texts == [name]);
        Ok(())
    };
    cost(file, work).await
}
