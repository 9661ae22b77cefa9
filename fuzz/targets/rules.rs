//! Rulesets, layer files, overlays, sheets and live states. What is accepted can be played.

#![no_main]

use loremesh_fuzz::case::{commands, sample_tags};
use loremesh_fuzz::{checked, sample, served};
use loremesh_proto::rules::v1::{ApplyRequest, DescribeRequest, NewMember, Phase, StartRequest};
use loremesh_rules_engine::{self as rules, Choice, Overlay, Pack, Rulebook, Ruleset};
use serde_json::{Value, json};

const TAGS: &[&str] = &["party_change", "skill_check", "sheet", "inventory", "loot", "fight"];

fn samples() -> Vec<Value> {
    let tags = sample_tags(TAGS);
    let mut road = sample!("fuzz/samples/party.json");
    road["ruleset"] = sample!("services/catalog/samples/ruleset.json");
    road["overlay"] = sample!("services/catalog/samples/overlay.json");
    road["tags"] = tags.clone();
    let others = [
        sample!("engines/rules/src/tests/barrow.json"),
        sample!("engines/rules/src/tests/fenlight.json"),
        sample!("engines/rules/src/tests/guild.json"),
    ];
    others.map(|it| json!({ "ruleset": it, "tags": tags })).into_iter().chain([road]).collect()
}

fn play(case: &Value) -> Option<()> {
    let stored = checked(&case["ruleset"], |it| rules::check_ruleset(it, &|_| None))?;
    let ruleset = Ruleset::load(&stored.content).unwrap();
    let mut choice = Choice::default();
    choice.layers.extend(stored.layers.into_iter().map(|layer| layer.id));
    if let Some(layer) = case.get("layer") {
        let layer = checked(layer, |it| rules::check_layer_file(it, Some(&ruleset)))?;
        choice.layer_files.push(layer.content);
    }
    let book = Rulebook::resolve(&ruleset, &choice).unwrap();
    let book = Rulebook::from_bytes(&book.to_bytes()).unwrap();
    let overlay = match case.get("overlay") {
        Some(overlay) => Some(checked(overlay, |it| rules::check_overlay(it, Some(&ruleset)))?),
        None => None,
    };
    let overlay = overlay.map(|overlay| Overlay::load(&overlay.content).unwrap());
    let (book, pack) = (Some(&book), Pack { overlay: overlay.as_ref(), ..Pack::default() });

    let json = |key| case.get(key).map(Value::to_string).unwrap_or_default();
    let (name, sheet_json, live_json) = ("Ira".to_owned(), json("sheet"), json("live"));
    let party = vec![NewMember { name, sheet_json, live_json, ..NewMember::default() }];
    let start = StartRequest { party, ..StartRequest::default() };
    let mut state = served(rules::start(book, pack, start))?.state;
    for (phase, commands) in [(Phase::Reply, commands(case, TAGS)), (Phase::Opening, Vec::new())] {
        let tags = commands.len();
        let request = ApplyRequest { state, phase: phase.into(), commands, ..Default::default() };
        let applied = rules::apply(book, pack, request).unwrap();
        assert_eq!(applied.answers.len(), tags);
        state = applied.state;
    }
    let request = DescribeRequest { state, with_layout: true, ..DescribeRequest::default() };
    rules::describe(book, request).unwrap();
    Some(())
}

loremesh_fuzz::fuzz_cases!(samples, play);
