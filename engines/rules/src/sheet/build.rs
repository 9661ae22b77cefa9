//! A stored sheet: the choices that make a character.

use std::collections::BTreeMap;

use loremesh_diagnostics::{At, Shape};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::format::{Field, FieldKind, Layout, Scalar, Training};

/// The most that a sheet or a live state may take as JSON.
pub(crate) const MOST_BYTES: usize = 64 * 1024;

/// A character's sheet. Whatever it leaves out reads as the ruleset's default.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Sheet {
    /// The version of the layout that it was written for.
    pub v: u32,
    pub build: Build,
    #[serde(flatten)]
    pub carried: Map<String, Value>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Build {
    /// Scores, by ability id.
    pub abilities: BTreeMap<String, Scalar>,
    /// Skill ids to tier ids.
    pub skills: BTreeMap<String, String>,
    /// Save ids to tier ids.
    pub saves: BTreeMap<String, String>,
    /// By skill or save id.
    pub bonuses: BTreeMap<String, Scalar>,
    /// Values, by field id.
    pub fields: BTreeMap<String, Scalar>,
    /// Rows, by list id. A row gives its cells by column id.
    pub lists: BTreeMap<String, Vec<Row>>,
    #[serde(flatten)]
    pub carried: Map<String, Value>,
}

/// Column ids to cells.
pub type Row = BTreeMap<String, Scalar>;

impl Build {
    pub fn tiers(&self, training: Training) -> &BTreeMap<String, String> {
        match training {
            Training::Skill => &self.skills,
            Training::Save => &self.saves,
        }
    }

    pub fn rows(&self, list: &str) -> &[Row] {
        self.lists.get(list).map_or(&[], Vec::as_slice)
    }
}

impl Sheet {
    /// Every ability at its default, and every field blank.
    pub fn blank(layout: &Layout) -> Self {
        let abilities = layout
            .abilities
            .iter()
            .map(|ability| (ability.id.clone(), Scalar::Number(ability.default.into())));
        let fields = layout.fields.iter().map(|field| (field.id.clone(), field.blank.clone()));
        let build =
            Build { abilities: abilities.collect(), fields: fields.collect(), ..Build::default() };
        Self { v: layout.version, build, carried: Map::new() }
    }

    /// Reads a sheet that comes from outside.
    pub(crate) fn read(value: &Value, root: &At) -> Option<Self> {
        if value.to_string().len() > MOST_BYTES {
            root.error("limit", format!("a sheet takes at most {} KiB", MOST_BYTES / 1024));
            return None;
        }
        let sheet: Self = root.read(value, Shape::Lenient)?;
        root.key("v").within(sheet.v, 1..=u32::MAX);
        let at = root.key("build");
        let check_texts = |at: At, cells: &Row| {
            for (id, text) in cells.iter().filter_map(|(id, cell)| Some((id, cell.text()?))) {
                at.key(id).length(text, 0..=4000);
            }
        };
        check_texts(at.key("fields"), &sheet.build.fields);
        for (id, rows) in &sheet.build.lists {
            at.key("lists").key(id).count(rows.len(), 0..=500);
            at.key("lists").each(id, rows).for_each(|(at, row)| check_texts(at, row));
        }
        for (key, tiers) in [("skills", &sheet.build.skills), ("saves", &sheet.build.saves)] {
            tiers.iter().for_each(|(id, tier)| at.key(key).key(id).length(tier, 0..=40));
        }
        Some(sheet)
    }

    /// Warns of each stored value that does not fit the layout. All are kept.
    pub(crate) fn note_misfits(&self, layout: &Layout, at: &At) {
        let warn = |at: At, wanted: &str| {
            at.warn(
                "wrong-type",
                format!("is not of type {wanted}: it is kept, and reads as the default"),
            );
        };
        let note_cells = |fields: &[Field], cells: &Row, at: At| {
            for (field, value) in
                fields.iter().filter_map(|field| Some((field, cells.get(&field.id)?)))
            {
                match (&field.kind, value) {
                    _ if !field.has_type_of(value) => {
                        warn(at.key(&field.id), field.field_type().name())
                    }
                    (FieldKind::Number { min, max, .. }, Scalar::Number(number))
                        if number < min || number > max =>
                    {
                        at.key(&field.id).warn(
                            "out-of-range",
                            format!("is not from {min} to {max}, and is kept"),
                        );
                    }
                    _ if field.read(Some(value)) != value => {
                        at.key(&field.id).warn(
                            "not-offered",
                            "is not on offer: it is kept, and counts as the default",
                        );
                    }
                    _ => {}
                }
            }
        };
        note_cells(&layout.fields, &self.build.fields, at.key("fields"));
        for list in &layout.lists {
            for (at, row) in at.key("lists").each(&list.id, self.build.rows(&list.id)) {
                note_cells(&list.columns, row, at);
            }
        }
        for key in self.build.carried.keys().filter(|key| !key.starts_with('_')) {
            at.key(key).warn("unknown-key", "is no part of a build, and is kept unread");
        }
        for (key, numbers) in
            [("abilities", &self.build.abilities), ("bonuses", &self.build.bonuses)]
        {
            let others = numbers.iter().filter(|(_, value)| value.number().is_none());
            others.for_each(|(id, _)| warn(at.key(key).key(id), "number"));
        }
    }

    /// Rewrites each cell of a column that sums others.
    pub(crate) fn sum_cells(&mut self, layout: &Layout) {
        for list in &layout.lists {
            for column in &list.columns {
                let Some(parts) = &column.sum else { continue };
                for row in self.build.lists.get_mut(&list.id).into_iter().flatten() {
                    let cells = parts
                        .iter()
                        .filter_map(|id| list.columns.by_id(id)?.read(row.get(id)).number());
                    let sum = super::fitted(&column.kind, cells.sum());
                    row.extend(sum.map(|sum| (column.id.clone(), sum)));
                }
            }
        }
    }
}
