//! What is known of the variables at one moment, and what an event makes of it.

use crate::model::{Change, Clause, Model, Rule, Test, Var};
use crate::values::Values;

#[derive(Clone)]
pub(crate) struct Facts<'b> {
    base: &'b [Values],
    /// What differs from `base`.
    known: Vec<(Var, Values)>,
}

impl<'b> Facts<'b> {
    pub fn new(base: &'b [Values]) -> Self {
        Self { base, known: Vec::new() }
    }

    pub fn get(&self, var: Var) -> Values {
        self.peek(var).cloned().unwrap_or_default()
    }

    /// These facts, given that `clauses` hold. `None` if they cannot.
    pub fn given(&self, clauses: &[Clause]) -> Option<Self> {
        if !clauses.iter().all(|clause| clause.iter().any(|test| self.allows(test))) {
            return None;
        }
        let mut facts = self.clone();
        // A choice is judged last and twice, when the most is known against its alternatives.
        let choices = clauses.iter().filter(|clause| clause.len() > 1);
        let single = clauses.iter().filter(|clause| clause.len() == 1);
        for clause in single.chain(choices.clone()).chain(choices) {
            facts.assume(clause)?;
        }
        Some(facts)
    }

    /// Whether `clauses` are sure to hold.
    pub fn ensure(&self, clauses: &[Clause]) -> bool {
        clauses.iter().all(|clause| clause.iter().any(|test| self.ensures(test)))
    }

    /// Runs an event's actions, and tells `done` of each that may be done. Returns whether the
    /// story is sure to have ended.
    pub fn run(&mut self, model: &Model, rule: &Rule, mut done: impl FnMut(usize, &Self)) -> bool {
        let (mut has_ended, mut has_fought) = (false, false);
        for act in &rule.acts {
            let Some(given) = self.given(&act.conditions) else { continue };
            let is_sure = self.ensure(&act.conditions);
            let changed = match act.change {
                // Only an event's first ending and first fight count.
                Change::End if has_ended => continue,
                Change::Fight(_) if has_fought => continue,
                Change::End => {
                    has_ended = is_sure;
                    None
                }
                Change::Fight(var) => {
                    has_fought = is_sure;
                    // An earlier fight may have taken its place.
                    Some((var, Values::one(1.0).or(&self.get(var))))
                }
                Change::Set(var, value) => Some((var, Values::one(value))),
                Change::Add(var, amount) => {
                    Some((var, given.get(var).plus(amount, &model.range(var))))
                }
                Change::Nothing => None,
            };
            if let Some((var, values)) = changed {
                self.set(var, if is_sure { values } else { values.or(&self.get(var)) });
            }
            done(act.number, self);
        }
        has_ended
    }

    fn assume(&mut self, clause: &Clause) -> Option<()> {
        let mut open = clause.iter().filter(|test| self.allows(test));
        let first = open.next()?;
        let accepts = open.try_fold(first.accepts.clone(), |accepts, test| {
            (test.var == first.var).then(|| accepts.or(&test.accepts))
        });
        if let Some(accepts) = accepts.filter(|it| !self.get(first.var).is_within(it)) {
            self.set(first.var, self.get(first.var).and(&accepts));
        }
        Some(())
    }

    fn allows(&self, test: &Test) -> bool {
        self.peek(test.var).is_some_and(|values| values.meets(&test.accepts))
    }

    fn ensures(&self, test: &Test) -> bool {
        self.peek(test.var).is_some_and(|values| values.is_within(&test.accepts))
    }

    fn peek(&self, var: Var) -> Option<&Values> {
        let known = self.known.iter().find(|(known, _)| *known == var);
        known.map(|(_, values)| values).or(self.base.get(var))
    }

    fn set(&mut self, var: Var, values: Values) {
        match self.known.iter_mut().find(|(known, _)| *known == var) {
            Some((_, held)) => *held = values,
            None => self.known.push((var, values)),
        }
    }
}
