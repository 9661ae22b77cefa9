//! What play may reach. Every answer errs toward "may", so what is left out can never happen.
//!
//! [`Bounds`] ignores the order of events, and is quick on any script. [`orders`] follows every
//! order, which finds more and may run out of its budget. It is tried on the whole script, and
//! then on just the flags that each doubtful event depends on.

mod bounds;
mod orders;

use std::collections::{BTreeMap, BTreeSet};

pub(crate) use self::bounds::Bounds;
use crate::model::{Model, Var};

/// Budgets count tests made, so that an answer does not depend on the machine.
const WHOLE_BUDGET: usize = 1_000_000;
const PART_BUDGET: usize = 100_000;
const ALL_PARTS_BUDGET: usize = 1_500_000;

/// Events, actions and goals, by number.
#[derive(Clone, Default)]
pub(crate) struct Things {
    pub events: BTreeSet<usize>,
    pub acts: BTreeSet<usize>,
    pub goals: BTreeSet<usize>,
}

impl Things {
    fn all(model: &Model) -> Self {
        Self {
            events: (0..model.rules.len()).collect(),
            acts: model.rules.iter().flat_map(|rule| rule.act_numbers.clone()).collect(),
            goals: (0..model.goals.len()).collect(),
        }
    }

    fn is_empty(&self) -> bool {
        self.events.is_empty() && self.acts.is_empty() && self.goals.is_empty()
    }

    fn remove(&mut self, other: &Self) {
        self.events = &self.events - &other.events;
        self.acts = &self.acts - &other.acts;
        self.goals = &self.goals - &other.goals;
    }
}

pub(crate) struct Reach {
    pub bounds: Bounds,
    /// For an event that is ready at times, one that is then sure to fire ahead of it.
    pub rivals: BTreeMap<usize, usize>,
}

impl Reach {
    pub fn of(model: &Model) -> Self {
        let bounds = Bounds::of(model, &Things::all(model));
        let (mut possible, mut rivals) = (bounds.possible.clone(), BTreeMap::new());
        let decided = model.variables.iter().enumerate().filter(|(_, it)| it.initial.is_some());
        let decided = decided.map(|(var, _)| var).collect();
        let whole = orders::follow(model, &bounds, &decided, possible.clone(), WHOLE_BUDGET);

        let mut budget = ALL_PARTS_BUDGET;
        let mut searches = Vec::new();
        if !whole.is_complete {
            for (followed, wanted) in parts(model, &whole.unseen) {
                let part =
                    orders::follow(model, &bounds, &followed, wanted, budget.min(PART_BUDGET));
                budget = budget.saturating_sub(part.spent);
                searches.push(part);
                if budget == 0 {
                    break;
                }
            }
        }
        searches.push(whole);
        searches.retain(|search| search.is_complete);
        if searches.is_empty() {
            return Self { bounds, rivals };
        }
        for search in searches {
            possible.remove(&search.unseen);
            rivals.extend(search.rivals);
        }
        Self { bounds: Bounds::of(model, &possible), rivals }
    }
}

/// Groups doubtful things by the variables that they depend on, the smallest groups of those first.
fn parts(model: &Model, doubtful: &Things) -> Vec<(BTreeSet<Var>, Things)> {
    let is_decided = |var: &Var| model.variables.get(*var).is_some_and(|it| it.initial.is_some());
    let read: Vec<BTreeSet<Var>> = (model.rules.iter())
        .map(|rule| rule.tests().map(|test| test.var).filter(is_decided).collect())
        .collect();
    let depended_on = |mut unread: Vec<Var>| {
        let (mut vars, mut events) = (BTreeSet::new(), BTreeSet::new());
        while let Some(var) = unread.pop() {
            if vars.insert(var) {
                let writers = model.writers(var).filter(|(index, ..)| events.insert(*index));
                unread.extend(writers.filter_map(|(index, ..)| read.get(index)).flatten());
            }
        }
        vars
    };
    let mut parts = BTreeMap::<_, Things>::new();
    for ((index, rule), read) in model.rules.iter().enumerate().zip(&read) {
        let mut acts = doubtful.acts.range(rule.act_numbers.clone()).peekable();
        if acts.peek().is_some() {
            let part = parts.entry(depended_on(read.iter().copied().collect())).or_default();
            part.events.extend(doubtful.events.get(&index));
            part.acts.extend(acts);
        }
    }
    for (index, goal) in model.goals.iter().enumerate() {
        if doubtful.goals.contains(&index) {
            parts.entry(depended_on(vec![goal.var])).or_default().goals.insert(index);
        }
    }
    let mut parts: Vec<_> = parts.into_iter().collect();
    parts.sort_by_key(|(vars, _)| vars.len());
    parts
}
