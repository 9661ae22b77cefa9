//! A sheet with its numbers worked out.

use std::cell::Cell;

use super::words::Words;
use super::{Build, Live, Row};
use crate::Rulebook;
use crate::format::{
    Ability, Amount, Derived, Effect, Either, Formula, HideWhen, Layout, List, ListSum, LiveState,
    Ref, Scalar, Subject, Training, When,
};
use crate::items::Gear;

/// References reach through skills and pools to others. No sound ruleset goes deeper than this.
const DEEPEST: u8 = 6;

/// One character's numbers at one moment.
pub(crate) struct Reading<'a> {
    pub book: &'a Rulebook,
    pub layout: &'a Layout,
    pub build: &'a Build,
    pub live: &'a Live,
    pub gear: Gear<'a>,
    /// In the order of the layout's abilities.
    scores: Vec<f64>,
    /// In the order of the layout's derived values.
    derived: Vec<f64>,
    depth: Cell<u8>,
}

impl<'a> Reading<'a> {
    pub fn new(
        book: &'a Rulebook,
        layout: &'a Layout,
        build: &'a Build,
        live: &'a Live,
        gear: Gear<'a>,
    ) -> Self {
        let (scores, derived) = (Vec::new(), vec![0.0; layout.derived.len()]);
        let mut reading =
            Self { book, layout, build, live, gear, scores, derived, depth: Cell::new(0) };
        let effects = reading.condition_effects().chain(reading.gear.effects(|_| None));
        let effects: Vec<_> =
            effects.map(|(_, effect)| effect).filter(|effect| reading.is_on(effect)).collect();
        reading.scores = layout
            .abilities
            .iter()
            .map(|ability| reading.stored_score(ability, &effects))
            .collect();
        reading.derive(&effects);
        if layout.abilities.iter().any(|ability| ability.value.is_some()) {
            let scores = layout.abilities.iter().zip(&reading.scores).map(|(ability, stored)| {
                ability.value.as_ref().map_or(*stored, |parts| {
                    reading.sum(parts).floor().min(ability.max.into()).max(ability.min.into())
                })
            });
            reading.scores = scores.collect();
            reading.derive(&effects);
        }
        reading
    }

    fn stored_score(&self, ability: &Ability, effects: &[&Effect]) -> f64 {
        let stored = self.build.abilities.get(&ability.id).and_then(Scalar::number);
        let raise = self.live.abilities.get(&ability.id).copied().unwrap_or_default();
        let score = stored.unwrap_or(ability.default.into()) + f64::from(raise.score);
        let changes = effects.iter().filter_map(|effect| effect.abilities.get(&ability.id));
        let added = score + changes.clone().map(|change| change.add).sum::<f64>();
        let changed = changes.filter_map(|change| change.set).fold(added, f64::max);
        // The bounds hold back what an effect does, and never a stored score.
        let most = f64::from(ability.max) + f64::from(raise.max);
        changed.min(most.max(score)).max(score.min(ability.min.into()))
    }

    fn derive(&mut self, effects: &[&Effect]) {
        for _ in 0..=usize::from(self.book.plan.reads_bounds) {
            for (place, derived) in self.layout.derived.iter().enumerate() {
                let changes =
                    effects.iter().filter_map(|effect| effect.derived_changes.get(&derived.id));
                let times: f64 = changes.clone().filter_map(|change| change.times).product();
                let value =
                    changes.fold(self.compute(derived) * times, |value, change| value + change.add);
                if let Some(slot) = self.derived.get_mut(place) {
                    // Adding 0 turns -0 into 0.
                    *slot = if value.is_finite() { value + 0.0 } else { 0.0 };
                }
            }
        }
    }

    fn compute(&self, derived: &Derived) -> f64 {
        let values = derived.formula.refs().iter().map(|reference| self.value(reference));
        match &derived.formula {
            Formula::Sum(_) => values.sum(),
            Formula::Min(_) => values.reduce(f64::min).unwrap_or_default(),
            Formula::Max(_) => values.reduce(f64::max).unwrap_or_default(),
            Formula::Multiply(_) => values.product(),
            Formula::Scale { of, multiplier, round } => round.apply(self.value(of) * multiplier),
            Formula::StepTable { from, table } => table.at(self.value(from)),
            Formula::FieldTable { field, table } => {
                table.rows.get(self.text(field)).copied().unwrap_or(table.default)
            }
            Formula::StateTable { state, table } => {
                let value =
                    self.layout.live.states.by_id(state).and_then(|state| self.state(state));
                value.and_then(|value| table.rows.get(value)).copied().unwrap_or(table.default)
            }
            Formula::WordsTable { field, table } => {
                let words = Words::of(self.text(field));
                let found = table.rows.iter().find(|(phrase, _)| words.contain(phrase));
                found.map_or(table.default, |(_, value)| *value)
            }
        }
    }

    /// The number that a reference reads.
    pub fn value(&self, reference: &Ref) -> f64 {
        let trained = |training, id: &str| {
            let skill = self.layout.trained(training).by_id(id)?;
            self.nested(|| Some(self.skill_number(training, skill, None)))
        };
        let value = match reference {
            Ref::Const(number) => Some(*number),
            Ref::Field(id) => self.field(id).and_then(Scalar::number),
            Ref::Derived(id) => Some(self.derived(id)),
            Ref::AbilityScore(id) => self.score(id),
            Ref::AbilityMod(id) => Some(self.modifier(id)),
            Ref::AbilityModFromField(id) => Some(self.modifier(self.text(id))),
            Ref::SkillMod(id) => trained(Training::Skill, id),
            Ref::SaveMod(id) => trained(Training::Save, id),
            Ref::ListSum(sum) => self.list_sum(sum),
            Ref::LivePool(id) => {
                self.nested(|| Some(self.pool(id)?.points(self.live).value.into()))
            }
            Ref::LiveTrack(id, read) => {
                self.nested(|| Some(self.track(id)?.read(self.live, *read).into()))
            }
            Ref::ItemStat(query) => Some(self.gear.stat(query)),
        };
        value.unwrap_or_default()
    }

    fn nested(&self, read: impl FnOnce() -> Option<f64>) -> Option<f64> {
        let depth = self.depth.get();
        self.depth.set(depth + 1);
        let value = if depth < DEEPEST { read() } else { None };
        self.depth.set(depth);
        value
    }

    fn sum(&self, references: &[Ref]) -> f64 {
        references.iter().map(|reference| self.value(reference)).sum()
    }

    /// A reference's value, rounded down.
    pub fn whole(&self, reference: &Ref) -> i32 {
        self.value(reference).floor() as i32
    }

    pub fn amount(&self, amount: &Amount) -> i32 {
        match amount {
            Either::Short(number) => *number,
            Either::Long(reference) => self.whole(reference),
        }
    }

    pub fn holds(&self, when: Option<&When>) -> bool {
        when.is_none_or(|When { value, at_least, at_most }| {
            let value = self.value(value);
            at_least.is_none_or(|least| value >= least) && at_most.is_none_or(|most| value <= most)
        })
    }

    pub fn field(&self, id: &str) -> Option<&'a Scalar> {
        Some(self.layout.fields.by_id(id)?.read(self.build.fields.get(id)))
    }

    fn text(&self, field: &str) -> &'a str {
        self.field(field).and_then(Scalar::text).unwrap_or_default()
    }

    pub fn derived(&self, id: &str) -> f64 {
        self.layout
            .derived
            .position(id)
            .and_then(|place| self.derived.get(place))
            .copied()
            .unwrap_or_default()
    }

    pub fn score(&self, ability: &str) -> Option<f64> {
        self.scores.get(self.layout.abilities.position(ability)?).copied()
    }

    pub fn modifier(&self, ability: &str) -> f64 {
        let rule = &self.book.rules.resolution.common.ability_modifier;
        self.score(ability).map_or(0.0, |score| rule.of(score))
    }

    pub fn shows(&self, hide_when: &Option<HideWhen>) -> bool {
        !hide_when.as_ref().is_some_and(|HideWhen { subject, test }| match subject {
            Subject::Field(id) => self.field(id).is_some_and(|value| test.holds(value)),
            Subject::Derived(id) => test.holds(&Scalar::Number(self.derived(id))),
        })
    }

    /// A list's rows; none while it is hidden.
    pub fn rows(&self, list: &List) -> &'a [Row] {
        if self.shows(&list.hide_when) { self.build.rows(&list.id) } else { &[] }
    }

    fn list_sum(&self, sum: &ListSum) -> Option<f64> {
        let list = self.layout.lists.by_id(&sum.list)?;
        let counted = self.rows(list).iter().filter(|row| {
            sum.only_when
                .as_ref()
                .is_none_or(|column| list.cell(row, column).is_some_and(Scalar::is_true))
                && sum
                    .matching
                    .as_ref()
                    .is_none_or(|test| list.cell(row, &test.column) == Some(&test.equals))
        });
        let worth = |row| sum.column.as_ref().map_or(1.0, |column| list.number(row, column));
        Some(counted.map(worth).sum())
    }

    /// A state's value; `None` while it is hidden.
    pub fn state(&self, state: &'a LiveState) -> Option<&'a str> {
        let stored = self.live.states.get(&state.id).filter(|value| state.values.contains(value));
        self.shows(&state.hide_when).then(|| stored.map_or(state.start(), String::as_str))
    }
}

impl List {
    /// A row's cell, or else its column's default if it has one.
    pub(crate) fn cell<'r>(&'r self, row: &'r Row, column: &str) -> Option<&'r Scalar> {
        let column = self.columns.by_id(column)?;
        let stored = row.get(&column.id).filter(|cell| column.has_type_of(cell));
        stored.or(column.has_default.then_some(&column.blank))
    }

    pub(crate) fn number(&self, row: &Row, column: &str) -> f64 {
        self.cell(row, column).and_then(Scalar::number).unwrap_or_default()
    }

    /// A cell's text, trimmed; empty if there is none.
    pub(crate) fn text<'r>(&'r self, row: &'r Row, column: &str) -> &'r str {
        self.cell(row, column).and_then(Scalar::text).unwrap_or_default().trim()
    }
}
