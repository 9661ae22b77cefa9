//! Tile packs. What is accepted can be loaded from what is stored.

#![no_main]

use loremesh_fuzz::{checked, sample};
use loremesh_tiles::{Pack, check};
use serde_json::{Value, json};

fn samples() -> Vec<Value> {
    let drawn = json!({
        "tilePackVersion": 1, "id": "reeds", "name": "Reeds", "family": "fantasy", "version": 1,
        "palette": ["#204020", "#40804080"], "tiles": { "grass": [vec!["01.0".repeat(4); 16]] },
    });
    vec![json!({ "pack": drawn }), json!({ "pack": sample!("fuzz/samples/tiles.json") })]
}

fn read(case: &Value) -> Option<()> {
    let pack = checked(&case["pack"], |source| source.check(|report| check(report, source)))?;
    assert_eq!(Pack::load(&pack.content).unwrap().in_season("winter").content, pack.content);
    Some(())
}

loremesh_fuzz::fuzz_cases!(samples, read);
