//! Which layers a game has: read strictly when it is created, and leniently ever after.

use loremesh_diagnostics::{Code, Fault, Problem, Report, load};
use loremesh_proto::limits::MOST_LAYERS;
use loremesh_proto::rules::v1::LayerInfo;
use loremesh_text::cut;
use serde_json::Value;

use super::Layer;
use super::file::LayerFile;
use crate::Ruleset;

/// The layers chosen for a game.
#[derive(Debug, Clone, Default)]
pub struct Choice {
    /// Ids that the ruleset declares, in any order.
    pub layers: Vec<String>,
    /// The stored contents of layer files, in the order chosen.
    pub layer_files: Vec<Vec<u8>>,
}

/// A layer with its JSON, from which the merged file takes whole parts.
#[derive(Clone, Copy)]
pub(super) struct Chosen<'a> {
    pub layer: &'a Layer,
    pub written: &'a Value,
}

pub(super) struct LoadedFile {
    file: LayerFile,
    written: Value,
}

impl LoadedFile {
    fn misfits(&self, ruleset: &Ruleset) -> Vec<Problem> {
        let report = Report::default();
        self.file.check_fit(&ruleset.rules, &report.root());
        report.errors()
    }
}

impl Choice {
    /// Refuses an unknown layer, a layer file that does not fit, and two layers in conflict.
    pub fn check(&self, ruleset: &Ruleset) -> Result<(), Fault> {
        if self.layers.len() + self.layer_files.len() > MOST_LAYERS {
            return Err(Fault::new(
                Code::Limit,
                format!("a game takes at most {MOST_LAYERS} layers"),
            ));
        }
        let declared = &ruleset.rules.layers;
        if let Some(id) = self.layers.iter().find(|id| declared.by_id(id).is_none()) {
            let message =
                format!("the ruleset has no layer {:?}{}", cut(id, 80), declared.hint(id));
            return Err(Fault::new(Code::LayerUnknown, message));
        }
        let files = self.load_files()?;
        let mut chosen: Vec<_> = self.declared(ruleset).map(|chosen| chosen.layer).collect();
        for loaded in &files {
            let layer = &loaded.file.layer;
            let misfits = loaded.misfits(ruleset).into_iter();
            let mut reasons: Vec<_> =
                misfits.map(|p| format!("{}: {}", p.path, p.message)).collect();
            if chosen.iter().any(|earlier| earlier.id == layer.id) && reasons.is_empty() {
                reasons.push("another chosen layer has its id".to_owned());
            }
            if !reasons.is_empty() {
                reasons.truncate(5);
                let message =
                    format!("the layer {:?} was refused: {}", layer.id, reasons.join("; "));
                return Err(Fault::new(Code::InvalidFile, message));
            }
            chosen.push(layer);
        }
        for (nth, layer) in chosen.iter().enumerate() {
            if let Some(other) = chosen.iter().take(nth).find(|other| other.conflicts_with(layer)) {
                let message = format!("the layers {:?} and {:?} conflict", other.id, layer.id);
                return Err(Fault::new(Code::LayerConflict, message));
            }
        }
        Ok(())
    }

    pub(super) fn load_files(&self) -> Result<Vec<LoadedFile>, Fault> {
        let read =
            |content: &Vec<u8>| Ok(LoadedFile { file: load(content)?, written: load(content)? });
        self.layer_files.iter().map(read).collect()
    }

    /// The layers in order of application, less those that are unknown, do not fit, or conflict
    /// with one already kept.
    pub(super) fn kept<'a>(
        &'a self,
        ruleset: &'a Ruleset,
        files: &'a [LoadedFile],
    ) -> Vec<Chosen<'a>> {
        let fitting = files.iter().filter(|loaded| loaded.misfits(ruleset).is_empty());
        let from_files = fitting.filter_map(|loaded| {
            Some(Chosen { layer: &loaded.file.layer, written: loaded.written.get("layer")? })
        });
        let mut kept: Vec<Chosen> = Vec::new();
        for next in self.declared(ruleset).chain(from_files) {
            let blocks = |kept: &Chosen| {
                kept.layer.id == next.layer.id || kept.layer.conflicts_with(next.layer)
            };
            if !kept.iter().any(blocks) {
                kept.push(next);
            }
        }
        kept
    }

    fn declared<'a>(&'a self, ruleset: &'a Ruleset) -> impl Iterator<Item = Chosen<'a>> {
        let written = ruleset.file.get("layers").and_then(Value::as_array).into_iter().flatten();
        let all = ruleset.rules.layers.iter().zip(written);
        all.filter(|(layer, _)| self.layers.contains(&layer.id))
            .map(|(layer, written)| Chosen { layer, written })
    }
}

/// The layers as a player is offered them.
pub fn infos(layers: &[Layer]) -> Vec<LayerInfo> {
    let info = |layer: &Layer| LayerInfo {
        id: layer.id.clone(),
        label: layer.label.clone(),
        summary: layer.summary.clone().unwrap_or_default(),
        conflicts: (layers.iter().filter(|other| other.conflicts_with(layer)))
            .map(|other| other.id.clone())
            .collect(),
    };
    layers.iter().map(info).collect()
}
