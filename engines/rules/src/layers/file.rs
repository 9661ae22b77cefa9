//! A layer in a file of its own.

use loremesh_diagnostics::{At, Checked, Shape, Source};
use schemars::JsonSchema;
use serde::Deserialize;

use super::Layer;
use super::check::{base_unsold, check_against, check_alone, check_unsold_total};
use crate::Ruleset;
use crate::format::Definition;
use crate::validate::{Rules, bare_id, check_size, is_slug};

const MOST_BYTES: usize = 512 * 1024;

/// A layer file that passed its checks.
#[derive(Debug, Clone)]
pub struct CheckedLayer {
    pub id: String,
    pub label: String,
    /// The id of the ruleset that it is for, as the file gives it.
    pub ruleset: String,
    /// What to store.
    pub content: Vec<u8>,
}

/// A layer in a file of its own: a variant of a ruleset, chosen when a game starts.
#[derive(Debug, Deserialize, JsonSchema)]
pub(crate) struct LayerFile {
    #[schemars(extend("const" = "loremesh-layer"))]
    format: String,
    #[schemars(extend("const" = 1))]
    version: u32,
    /// The id of the ruleset that it varies.
    ruleset: String,
    pub layer: Layer,
}

/// Checks a layer file: its own shape always, and against the ruleset if one is given.
pub fn check_layer_file(source: &Source, ruleset: Option<&Ruleset>) -> Checked<CheckedLayer> {
    source.check(|report| {
        let root = report.root();
        check_size(source, MOST_BYTES, &root)?;
        let file: LayerFile = root.read(source.value(), Shape::Strict)?;
        root.key("format").require(file.format == "loremesh-layer", "must be \"loremesh-layer\"");
        root.key("version").require(file.version == 1, "must be 1");
        root.key("ruleset").require(is_slug(bare_id(&file.ruleset)), "must be a ruleset's id");
        check_alone(&file.layer, &root.key("layer"));
        if let Some(ruleset) = ruleset {
            file.check_fit(&ruleset.rules, &root);
        }
        let LayerFile { ruleset, layer: Layer { id, label, .. }, .. } = file;
        Some(CheckedLayer { id, label, ruleset, content: source.canonical() })
    })
}

impl LayerFile {
    pub fn check_fit(&self, rules: &Definition, root: &At) {
        if bare_id(&self.ruleset) != rules.header.id {
            let message = format!("the layer is for {:?}, not {:?}", self.ruleset, rules.header.id);
            return root.key("ruleset").refuse(message);
        }
        let (at, layer) = (root.key("layer"), &self.layer);
        if rules.layers.by_id(&layer.id).is_some() {
            at.key("id")
                .error("repeated", format!("the ruleset already has a layer {:?}", layer.id));
        }
        check_against(rules, layer, &at);
        let declared: usize = rules.layers.iter().map(|layer| layer.unsold().len()).sum();
        check_unsold_total(layer, base_unsold(rules) + declared + layer.unsold().len(), &at);
    }
}
