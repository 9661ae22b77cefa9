//! The JSON Schemas of the files that the rules read.

use loremesh_diagnostics::Shape;
use loremesh_diagnostics::schema::Schemas;
use schemars::JsonSchema;

use crate::Overlay;
use crate::catalog::CatalogFile;
use crate::format::{Header, Migration};
use crate::layers::{Layer, LayerFile};
use crate::sheet::{Build, Live, Sheet};

/// Adds `ruleset`, `catalog`, `layer`, `overlay`, `sheet` with its `build`, and `live`.
pub fn add_schemas(schemas: &mut Schemas) {
    schemas.add("ruleset", Shape::Lenient, Header::json_schema);
    schemas.add("ruleset-layer", Shape::Strict, Layer::json_schema);
    schemas.add("migration", Shape::Strict, Migration::json_schema);
    schemas.add("catalog", Shape::Lenient, CatalogFile::json_schema);
    schemas.add("layer", Shape::Strict, LayerFile::json_schema);
    schemas.add("overlay", Shape::Lenient, Overlay::json_schema);
    schemas.add("sheet", Shape::Lenient, Sheet::json_schema);
    schemas.add("build", Shape::Lenient, Build::json_schema);
    schemas.add("live", Shape::Lenient, Live::json_schema);
}
