//! A map pack's overlay, which ties a ruleset's items to its story's flags.

use std::collections::BTreeSet;

use loremesh_diagnostics::{At, Checked, Fault, Shape, Source};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::Ruleset;
use crate::format::Definition;
use crate::ruleset::damaged;
use crate::validate::{Rules, bare_id, check_size, is_slug};

const MOST_BYTES: usize = 512 * 1024;

/// An overlay that passed its checks.
#[derive(Debug, Clone)]
pub struct CheckedOverlay {
    /// The id of the ruleset that it is for, as the file gives it.
    pub ruleset: String,
    /// Whether it has any `storyUses`, which need Capability API 1.359.
    pub has_story_uses: bool,
    /// What to store.
    pub content: Vec<u8>,
}

/// An overlay, which ties a ruleset's items to a story's flags.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Overlay {
    #[schemars(extend("const" = 1))]
    overlay_version: u32,
    /// The id of the ruleset that it is for.
    ruleset: String,
    #[serde(default)]
    story_uses: Vec<StoryUse>,
}

/// Using an item in a fight adds to a number flag.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct StoryUse {
    /// A catalog ref, such as `gear/rope`.
    item: String,
    pub flag: String,
    pub add: f64,
    /// What the flag must hold first.
    pub at_least: Option<f64>,
}

/// Checks an overlay: its own shape always, and against the ruleset if one is given. An item that
/// is unknown or listed twice is a warning, because a game then plays without the overlay.
pub fn check_overlay(source: &Source, ruleset: Option<&Ruleset>) -> Checked<CheckedOverlay> {
    source.check(|report| {
        let root = report.root();
        check_size(source, MOST_BYTES, &root)?;
        let overlay: Overlay = root.read(source.value(), Shape::Lenient)?;
        root.key("overlayVersion").require(overlay.overlay_version == 1, "must be 1");
        root.key("ruleset").require(is_slug(bare_id(&overlay.ruleset)), "must be a ruleset's id");
        root.key("storyUses").count(overlay.story_uses.len(), 0..=256);
        let rules = ruleset.map(|ruleset| &ruleset.rules);
        if let Some(rules) = rules.filter(|rules| !overlay.is_for(rules)) {
            let (own, other) = (&overlay.ruleset, &rules.header.id);
            root.key("ruleset").refuse(format!("the overlay is for {own:?}, not {other:?}"));
        }
        for (at, story_use) in root.each("storyUses", &overlay.story_uses) {
            story_use.check(&at);
        }
        for (place, fault) in overlay.misfits(rules) {
            let at = root.key("storyUses").index(place).key("item");
            at.warn("dropped", format!("{fault}, so a game plays without the whole overlay"));
        }
        Some(CheckedOverlay {
            has_story_uses: !overlay.story_uses.is_empty(),
            ruleset: overlay.ruleset,
            content: source.canonical(),
        })
    })
}

impl Overlay {
    /// Reads what [`check_overlay`] gave to store.
    pub fn load(content: &[u8]) -> Result<Self, Fault> {
        serde_json::from_slice(content).map_err(damaged)
    }

    /// Each item's ref, the flag that using it adds to, and how much.
    pub fn uses(&self) -> impl Iterator<Item = (&str, &str, f64)> {
        self.story_uses.iter().map(|it| (it.item.as_str(), it.flag.as_str(), it.add))
    }

    /// What using the item with this ref does to the story, unless the overlay misfits the rules.
    pub(crate) fn use_of(&self, rules: &Definition, item: &str) -> Option<&StoryUse> {
        let found = self.story_uses.iter().find(|story_use| story_use.item == item)?;
        (self.is_for(rules) && self.misfits(Some(rules)).is_empty()).then_some(found)
    }

    fn is_for(&self, rules: &Definition) -> bool {
        bare_id(&self.ruleset) == rules.header.id
    }

    fn misfits(&self, rules: Option<&Definition>) -> Vec<(usize, &'static str)> {
        let mut seen = BTreeSet::new();
        let faults = self.story_uses.iter().enumerate().filter_map(|(place, story_use)| {
            if !seen.insert(&story_use.item) {
                Some((place, "this item is listed twice"))
            } else if rules.is_some_and(|rules| rules.entry(&story_use.item).is_none()) {
                Some((place, "the ruleset has no such entry"))
            } else {
                None
            }
        });
        faults.collect()
    }
}

impl StoryUse {
    fn check(&self, at: &At) {
        let is_ref = self.item.split_once('/').is_some_and(|(catalog, entry)| {
            !catalog.is_empty()
                && (1..=120).contains(&loremesh_text::length(entry))
                && !entry.contains(|letter: char| letter == '/' || letter.is_whitespace())
        });
        at.key("item").require(is_ref, "must be <catalog>/<entry>");
        let fits = |letter| matches!(letter, 'a'..='z' | '0'..='9' | '_' | '-');
        at.key("flag").require(
            (1..=40).contains(&self.flag.len()) && self.flag.chars().all(fits),
            "must be a flag's id: 1 to 40 of a-z, 0-9, _ and -",
        );
    }
}
