//! All that each variable may ever hold, and what may happen then, in whatever order.

use std::collections::BTreeSet;

use super::Things;
use crate::facts::Facts;
use crate::model::{Change, Model, Rule, Variable};
use crate::values::Values;

/// Past this many tests, all that is still in doubt is taken to be possible.
const BUDGET: usize = 2_000_000;
/// Whole numbers below this are added with no rounding.
const EXACT: f64 = (1u64 << 52) as f64;
/// Far more than the order of a script's additions can change a sum by, as a share of its terms.
const ROUNDING: f64 = 1e-9;

pub(crate) struct Bounds {
    /// By variable.
    pub values: Vec<Values>,
    pub possible: Things,
}

impl Bounds {
    /// Starts from the initial values, and lets in what they allow of `candidates` until nothing
    /// more follows.
    pub fn of(model: &Model, candidates: &Things) -> Self {
        let mut sources: Vec<_> = model.variables.iter().map(Sources::new).collect();
        let mut values: Vec<_> = sources.iter().map(Sources::values).collect();
        let mut readers = vec![BTreeSet::new(); values.len()];
        for (index, rule) in model.rules.iter().enumerate() {
            for test in rule.tests().filter(|_| candidates.events.contains(&index)) {
                readers.get_mut(test.var).map(|readers| readers.insert(index));
            }
        }

        let (mut possible, mut spent) = (Things::default(), 0);
        let mut waiting = candidates.events.clone();
        let mut next = 0;
        while let Some(index) = waiting.range(next..).next().or(waiting.first()).copied() {
            waiting.remove(&index);
            next = index + 1;
            let Some(rule) = model.rules.get(index) else { continue };
            let is_new =
                |act: &usize| candidates.acts.contains(act) && !possible.acts.contains(act);
            if possible.events.contains(&index) && !rule.act_numbers.clone().any(|it| is_new(&it)) {
                continue;
            }
            let mut done = Vec::new();
            if spent > BUDGET {
                done.extend(rule.act_numbers.clone());
            } else if let Some(mut facts) = ready(rule, &values) {
                spent += rule.weight;
                facts.run(model, rule, |act, _| done.push(act));
            } else {
                continue;
            }
            done.retain(is_new);
            possible.events.insert(index);
            for act in done {
                possible.acts.insert(act);
                let Some(act) = rule.acts.get(act - rule.act_numbers.start) else { continue };
                let Some(var) = act.change.var() else { continue };
                if let Some((source, held)) = sources.get_mut(var).zip(values.get_mut(var)) {
                    source.add(act.change, rule.repeats());
                    if std::mem::replace(held, source.values()) != *held {
                        waiting.extend(readers.get(var).into_iter().flatten());
                    }
                }
            }
        }
        let reached = model.goals.iter().enumerate().filter(|(index, goal)| {
            let reaches = values.get(goal.var).is_some_and(|it| it.most() >= goal.least);
            reaches && candidates.goals.contains(index)
        });
        possible.goals = reached.map(|(index, _)| index).collect();
        Self { values, possible }
    }

    pub fn facts(&self) -> Facts<'_> {
        Facts::new(&self.values)
    }
}

fn ready<'b>(rule: &Rule, values: &'b [Values]) -> Option<Facts<'b>> {
    let facts = Facts::new(values).given(&rule.conditions)?;
    if rule.event.gm { Some(facts) } else { facts.given(rule.trigger.as_ref()?) }
}

/// All that may change one variable.
struct Sources<'m> {
    variable: &'m Variable,
    /// Its initial value, and what it may be set to.
    given: Values,
    /// The most that all additions together may add, and take away.
    rise: f64,
    fall: f64,
    is_whole: bool,
}

impl<'m> Sources<'m> {
    fn new(variable: &'m Variable) -> Self {
        let given = variable.initial.filter(|_| !variable.gm).map(Values::one);
        let given = given.unwrap_or_else(|| variable.range.clone());
        let mut sources = Self { variable, given, rise: 0.0, fall: 0.0, is_whole: true };
        variable.spends.iter().for_each(|add| sources.add(Change::Add(0, *add), true));
        sources
    }

    fn add(&mut self, change: Change, repeats: bool) {
        match change {
            Change::Set(_, value) => self.given = self.given.or(&Values::one(value)),
            Change::Fight(_) => self.given = Values::either(),
            Change::Add(_, amount) if amount != 0.0 => {
                let total = if amount > 0.0 { &mut self.rise } else { &mut self.fall };
                *total += if repeats { f64::INFINITY } else { amount.abs() };
                self.is_whole &= amount.fract() == 0.0;
            }
            _ => {}
        }
    }

    fn values(&self) -> Values {
        if self.rise == 0.0 && self.fall == 0.0 {
            return self.given.clone();
        }
        let furthest = |from: f64, by: f64| {
            let size = from.abs() + by;
            let is_exact = by == 0.0 || (self.is_whole && from.fract() == 0.0 && size < EXACT);
            from + by + if is_exact { 0.0 } else { size * ROUNDING }
        };
        let least = -furthest(-self.given.least(), self.fall);
        Values::span(least, furthest(self.given.most(), self.rise)).and(&self.variable.range)
    }
}
