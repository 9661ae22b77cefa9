//! The JSON Schemas of the files that a ruleset travels in.

use loremesh_diagnostics::Shape;
use loremesh_diagnostics::schema::Schemas;
use schemars::JsonSchema;
use serde_json::{Value, json};

use crate::package::PackageFile;
use crate::{Manifest, Translation, index};

/// Adds `package`, `manifest`, `index` and `translation`.
pub fn add_schemas(schemas: &mut Schemas) {
    schemas.add_verbatim("package", PackageFile::json_schema);
    schemas.add("index", Shape::Lenient, index::schema);
    schemas.add_verbatim("translation", |generator| {
        let mut translation = Translation::json_schema(generator);
        if let Some(Value::Object(keys)) = translation.get_mut("properties") {
            keys.insert("$schema".into(), json!({ "type": "string" }));
        }
        translation
    });
    // An author writes only the keys that packing should not take from the ruleset.
    schemas.add("manifest", Shape::Strict, |generator| {
        let mut manifest = Manifest::json_schema(generator);
        manifest.remove("required");
        manifest
    });
}
