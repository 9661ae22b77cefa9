//! What to call each part of a sheet. A sheet view holds only ids.

use std::collections::BTreeMap;

use super::Reading;
use crate::format::{Definition, Field, FieldKind};

/// Labels by `<group>.<id>`, with a column or a value after a further dot.
#[derive(Default)]
pub(crate) struct Labels(pub BTreeMap<String, String>);

impl Labels {
    pub fn of(rules: &Definition) -> Self {
        let (layout, tiers) = (&rules.sheet, &rules.resolution.common.proficiency_tiers);
        let (mut labels, live) = (Self::default(), &layout.live);
        labels.add("sections", layout.sections.iter().map(|it| (&it.id, &it.label)));
        labels.add("abilities", layout.abilities.iter().map(|it| (&it.id, &it.label)));
        labels.add("skills", layout.skills.iter().map(|it| (&it.id, &it.label)));
        labels.add("saves", layout.saves.iter().map(|it| (&it.id, &it.label)));
        labels.add("tiers", tiers.iter().map(|it| (&it.id, &it.label)));
        labels.add("derived", layout.derived.iter().map(|it| (&it.id, &it.label)));
        labels.add_fields("fields", &layout.fields);
        labels.add("lists", layout.lists.iter().map(|it| (&it.id, &it.label)));
        for list in layout.lists.iter() {
            labels.add_fields(&format!("lists.{}", list.id), &list.columns);
        }
        labels.add("tracks", live.tracks.iter().map(|it| (&it.id, &it.label)));
        labels.add("text", live.text.iter().map(|it| (&it.id, &it.label)));
        labels.add("conditions", live.conditions.iter().map(|it| (&it.id, &it.label)));
        labels.add("states", live.states.iter().map(|it| (&it.id, &it.label)));
        for state in live.states.iter() {
            labels.add_values(&format!("states.{}", state.id), &state.values, &state.value_labels);
        }
        labels
    }

    /// Pools go by the character, whose rows may make some.
    pub fn add_pools(&mut self, reading: &Reading) {
        let pools = reading.pools();
        self.0.extend(pools.iter().map(|it| (format!("pools.{}", it.key), it.label.to_owned())));
    }

    fn add<'l>(&mut self, group: &str, parts: impl Iterator<Item = (&'l String, &'l String)>) {
        self.0.extend(parts.map(|(id, label)| (format!("{group}.{id}"), label.clone())));
    }

    fn add_fields(&mut self, group: &str, fields: &[Field]) {
        self.add(group, fields.iter().map(|it| (&it.id, &it.label)));
        for field in fields {
            if let FieldKind::Enum { values, labels } = &field.kind {
                self.add_values(&format!("{group}.{}", field.id), values, labels);
            }
        }
    }

    fn add_values(&mut self, holder: &str, values: &[String], labels: &BTreeMap<String, String>) {
        self.add(holder, values.iter().map(|value| (value, labels.get(value).unwrap_or(value))));
    }
}
