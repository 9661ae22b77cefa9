//! Kits and briefs. What is accepted gives a world that is accepted too.

#![no_main]

use loremesh_diagnostics::Source;
use loremesh_fuzz::{checked, sample};
use loremesh_world_engine::file::brief::Grounding;
use loremesh_world_engine::file::kit::Scale;
use loremesh_world_engine::{self as world, NewWorld};
use serde_json::{Value, json};

fn samples() -> Vec<Value> {
    let file = sample!("services/catalog/samples/world.json");
    let kit = json!({ "format": "marinara-world-kit", "version": 1, "exportedAt": file["exportedAt"], "kit": file["kit"] });
    vec![json!({ "kit": kit, "brief": file["world"]["brief"], "seed": 1 })]
}

fn generate(case: &Value) -> Option<()> {
    let kit = checked(&case["kit"], |it| it.check(|report| world::check_kit(report, it)))?;
    // A larger world takes so long that few would be tried.
    let kit = match kit.kit.scale {
        Scale::Site | Scale::Town => kit,
        _ => kit.at_scale(Scale::Region),
    };
    let (seed, grounding) = (case["seed"].as_u64()? as u32, Grounding::Strict);
    let generated = checked(&case["brief"], |brief| {
        NewWorld { name: "", kit, seed, grounding, brief: Some(brief) }.generate()
    })?;
    let exported = Source::parse(&world::export(&generated.content, None).unwrap()).unwrap();
    let again = exported.check(|report| world::check(report, &exported));
    assert!(again.value.is_some(), "{:?}", again.problems);
    Some(())
}

loremesh_fuzz::fuzz_cases!(samples, generate);
