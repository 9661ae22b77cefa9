//! A recipe: the kit, seed and brief that a world is generated from.

use loremesh_diagnostics::{At, Checked, Shape, Source};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::brief::{Brief, Grounding};
use super::edits::Edits;
use super::kit::{Kit, position};
use super::stored::{Stored, written};
use super::{CheckedKit, CheckedWorld, unplayed};
use crate::edits::{self, Unedited};
use crate::generate::{GENERATOR_VERSION, generate};

/// A generated file bears no real date, so that the same recipe gives the same bytes.
pub(super) const NO_DATE: &str = "1970-01-01T00:00:00.000Z";

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Recipe {
    seed: u64,
    generator_version: u32,
    #[serde(default)]
    grounding: Grounding,
    brief: Brief,
    pub edits: Option<Edits>,
}

/// What to generate a world from.
pub struct NewWorld<'a> {
    /// The kit's label if empty.
    pub name: &'a str,
    pub kit: CheckedKit,
    pub seed: u32,
    pub grounding: Grounding,
    /// Without one, the kit's summary is the premise.
    pub brief: Option<&'a Source>,
}

impl NewWorld<'_> {
    /// Generates the world. Any problems are the brief's.
    pub fn generate(self) -> Checked<CheckedWorld> {
        let Self { name, kit, seed, grounding, brief } = self;
        let bare = json!({"briefVersion": 1, "premise": kit.kit.summary}).to_string();
        let bare = Source::parse(bare.as_bytes());
        let source = match (brief, &bare) {
            (Some(source), _) | (None, Ok(source)) => source,
            (None, Err(problem)) => return Checked::refused(problem.clone()),
        };
        source.check(|report| {
            let brief: Brief = report.root().read(source.value(), Shape::Lenient)?;
            brief.check(&report.root(), Some(&kit.kit), &[]);
            let file = json!({
                "format": "marinara-world", "version": 2, "exportedAt": NO_DATE,
                "name": if name.trim().is_empty() { &kit.kit.label } else { name },
                "kit": kit.json,
                "world": {
                    "seed": seed, "generatorVersion": GENERATOR_VERSION,
                    "grounding": grounding, "brief": source.value(),
                },
            });
            Some(generated(&report.root(), &file, kit, seed, grounding, &brief)?.accepted())
        })
    }
}

impl Recipe {
    pub fn check(&self, at: &At, kit: Option<&Kit>) {
        at.key("seed").within(self.seed, 0..=u32::MAX.into());
        at.key("generatorVersion").within(self.generator_version, 1..=u32::MAX);
        self.brief.check(&at.key("brief"), kit, &[]);
    }

    /// Generates the world of a `file` that has no snapshot, and applies its edits.
    pub fn import(self, root: &At, file: &Value, kit: Option<CheckedKit>) -> Option<Stored> {
        let at = root.key("world");
        if let Some(edits) = &self.edits {
            edits.check_shape(&at.key("edits"));
        }
        let seed = self.seed.try_into().ok()?;
        let mut stored =
            generated(&at.key("brief"), file, kit?, seed, self.grounding, &self.brief)?;
        let message = "the file has no snapshot, so Loremesh generated the world; its land and its \
                       ids (p0, p1 and so on) are not those that Marinara would make";
        at.warn("generated", message);
        if let Some((edits, json)) = self.edits.zip(file.pointer("/world/edits")) {
            edits::import(&at.key("edits"), &mut stored, edits, json.clone());
        }
        unplayed::note(root, &at, &stored.snapshot);
        Some(stored)
    }
}

/// `file` with a snapshot, unless an error has been reported. `at` points at the brief.
fn generated(
    at: &At,
    file: &Value,
    CheckedKit { kit, json }: CheckedKit,
    seed: u32,
    grounding: Grounding,
    brief: &Brief,
) -> Option<Stored> {
    if at.report().has_errors() {
        return None;
    }
    let mut depths = brief.places.iter().map(|place| position(&kit.layers, &place.layer));
    if grounding == Grounding::Strict && !depths.any(|depth| depth == kit.settlement_depth()) {
        let message = "the brief has no settlement to start in, so one is invented for it";
        at.key("places").warn("too-few", message);
    }
    let snapshot = generate(kit, seed, grounding, brief);
    let head = json!({
        "snapshotVersion": snapshot.snapshot_version, "generatorVersion": GENERATOR_VERSION,
        "kit": json, "seed": seed, "grounding": grounding, "brief": snapshot.brief,
        "compiled": written(&snapshot.compiled), "history": written(&snapshot.history),
        "casts": snapshot.casts, "towns": snapshot.towns,
    });
    let mut file = file.clone();
    let members = file.as_object_mut()?;
    members.insert("version".into(), 2.into());
    members.insert("snapshot".into(), head);
    *file.pointer_mut("/world/generatorVersion")? = GENERATOR_VERSION.into();
    Some(Stored::new(file, snapshot, Unedited::default()))
}
