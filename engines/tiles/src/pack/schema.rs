//! The JSON Schema of a `.tilepack.json`, whose version decides which keys it has.

use loremesh_diagnostics::Shape;
use loremesh_diagnostics::schema::Schemas;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde_json::{Value, json};

use super::characters::Character;
use super::image::Cut;
use super::sheet::Sheet;
use super::{Keys, ids};

/// Adds the JSON Schema `tile-pack`.
pub fn add_schemas(schemas: &mut Schemas) {
    schemas.add("tile-pack", Shape::Lenient, |generator| {
        let is =
            |version: u32| json!({ "properties": { "tilePackVersion": { "const": version } } });
        let versions = json!([
            { "if": is(1), "then": drawn_keys(generator) },
            { "if": is(2), "then": image_keys(generator) },
        ]);
        let mut schema = Keys::json_schema(generator);
        schema.insert("allOf".into(), versions);
        schema
    });
}

fn drawn_keys(generator: &mut SchemaGenerator) -> Value {
    json!({
        "required": ["palette"],
        "properties": {
            "palette": {
                "description": "Colours, as #rrggbb or #rrggbbaa. A tile names them 0-9, a-z, A-Z.",
                "type": "array",
                "items": { "type": "string" },
            },
            "tiles": tiles(ids::drawn(), &generator.subschema_for::<Vec<Vec<String>>>()),
        },
    })
}

fn image_keys(generator: &mut SchemaGenerator) -> Value {
    json!({
        "required": ["tileSize", "sheets"],
        "properties": {
            "tileSize": { "description": "A cell's side in pixels.", "enum": [16, 32, 48, 64, 80, 96] },
            "sheets": generator.subschema_for::<Vec<Sheet>>(),
            "characters": generator.subschema_for::<Option<Vec<Character>>>(),
            "tiles": tiles(ids::image(), &generator.subschema_for::<Vec<Cut>>()),
        },
    })
}

/// A tile with any other id is dropped unread.
fn tiles(ids: Vec<String>, variants: &Schema) -> Value {
    json!({ "properties": Value::from_iter(ids.into_iter().map(|id| (id, variants.clone()))) })
}
