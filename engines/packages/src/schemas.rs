//! The JSON Schemas of the files that a ruleset travels in.

use loremesh_diagnostics::Shape;
use loremesh_diagnostics::schema::Schemas;
use schemars::JsonSchema;

use crate::package::PackageFile;
use crate::{Manifest, Translation, index};

/// Adds `package`, `manifest`, `index` and `translation`.
pub fn add_schemas(schemas: &mut Schemas) {
    schemas.add("package", Shape::Strict, PackageFile::json_schema);
    schemas.add("index", Shape::Lenient, index::schema);
    schemas.add("translation", Shape::Strict, Translation::json_schema);
    // An author writes only the keys that packing should not take from the ruleset.
    schemas.add("manifest", Shape::Strict, |generator| {
        let mut manifest = Manifest::json_schema(generator);
        manifest.remove("required");
        manifest
    });
}
