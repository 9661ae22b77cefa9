//! About how many turns an ending is away, if nothing that is gained were ever lost.

use std::collections::BTreeMap;

use loremesh_story_engine::format::{Trigger, Verb};
use loremesh_text::fold;

use super::game::Game;
use crate::event_set::EventSet;
use crate::model::{Act, Change, Clause, Model, Subject, Test, Var};
use crate::reach::Reach;
use crate::values::Values;

/// Actions may wait for each other in a longer chain than the stack would hold.
const DEEPEST: usize = 32;

#[derive(Clone, Copy, Default)]
pub(super) struct Plan {
    pub turns: usize,
    pub events: EventSet,
}

impl Plan {
    /// No way is in sight. Being finite, it still lets progress on the rest show.
    const LOST: usize = 1000;

    fn of(turns: usize) -> Self {
        Self { turns, events: EventSet::default() }
    }

    fn and(self, other: Self) -> Self {
        Self { turns: self.turns.saturating_add(other.turns), events: self.events.or(other.events) }
    }

    fn best(plans: impl IntoIterator<Item = Self>) -> Self {
        plans.into_iter().min_by_key(|plan| plan.turns).unwrap_or(Self::of(Self::LOST))
    }
}

/// What each variable holds in a game, as its next turn would find it.
pub(super) fn values(model: &Model, game: &Game) -> Vec<Values> {
    let values = model.variables.iter().map(|variable| match &variable.subject {
        Subject::Flag(id) => game.flag(id),
        Subject::FirstTurn => 0.0,
        Subject::Turn => f64::from(game.turn + 1),
        Subject::Day => game.day().into(),
        Subject::PartySize => game.party().size.into(),
        Subject::Member(name) => game.party().names.iter().any(|it| fold(it) == *name).into(),
        Subject::Fought(id) => (game.fight() == Some(id)).into(),
        // Any turn can bring a trigger about.
        Subject::Met(_) => 1.0,
    });
    values.map(Values::one).collect()
}

pub(super) fn estimate(model: &Model, reach: &Reach, game: &Game, ending: &str) -> Plan {
    let (values, plans) = (values(model, game), vec![None; model.rules.len()]);
    let mut estimate = Estimate {
        model,
        reach,
        game,
        values,
        plans,
        guards: BTreeMap::new(),
        tests: BTreeMap::new(),
        depth: 0,
    };
    let acts = model.rules.iter().enumerate().flat_map(|(index, rule)| {
        let acts = rule.event.actions.iter().zip(&rule.acts);
        let ends = acts.filter(|(it, _)| matches!(&it.verb, Verb::Ending(id) if id == ending));
        ends.map(move |(_, act)| (index, act))
    });
    Plan::best(acts.map(|(index, act)| estimate.act(index, act)))
}

struct Estimate<'m> {
    model: &'m Model<'m>,
    reach: &'m Reach,
    game: &'m Game,
    values: Vec<Values>,
    /// By event, each worked out once.
    plans: Vec<Option<Plan>>,
    /// Likewise for actions' own conditions.
    guards: BTreeMap<usize, Plan>,
    /// And for tests, which many events share.
    tests: BTreeMap<(Var, Values), Plan>,
    depth: usize,
}

impl Estimate<'_> {
    fn event(&mut self, index: usize) -> Plan {
        let (lost, model) = (Plan::of(Plan::LOST), self.model);
        let Some((rule, known)) = model.rules.get(index).zip(self.plans.get_mut(index)) else {
            return lost;
        };
        if let Some(plan) = known {
            return *plan;
        }
        // An event is no help toward its own conditions.
        *known = Some(lost);
        let is_spent = self.game.has_fired(&rule.event.id) && !rule.repeats();
        if is_spent || !self.reach.bounds.possible.events.contains(&index) {
            return lost;
        }
        let trigger = rule.trigger.as_deref().filter(|_| !rule.event.gm).unwrap_or_default();
        let own = Plan { turns: 1, events: EventSet::default().with(index) };
        let own = match &rule.event.when {
            Trigger::Broke { prop } if !rule.event.gm => own.and(self.fight_near(prop)),
            _ => own,
        };
        let plan = own.and(self.clauses(trigger)).and(self.clauses(&rule.conditions));
        self.plans.get_mut(index).map(|known| known.insert(plan));
        plan
    }

    /// A prop is meant to be broken in the script's own fight on its board, if there is one.
    fn fight_near(&mut self, prop: &str) -> Plan {
        let started = |var| Test { var, accepts: Values::one(1.0) };
        let any: Clause = self.model.fights_near(prop).map(started).collect();
        if any.is_empty() { Plan::default() } else { self.clauses(&[any]) }
    }

    fn act(&mut self, event: usize, act: &Act) -> Plan {
        let plan = self.event(event);
        if act.conditions.is_empty() || plan.turns >= Plan::LOST || self.depth >= DEEPEST {
            return plan;
        }
        if let Some(conditions) = self.guards.get(&act.number) {
            return plan.and(*conditions);
        }
        self.guards.insert(act.number, Plan::of(Plan::LOST));
        self.depth += 1;
        let conditions = self.clauses(&act.conditions);
        self.depth -= 1;
        self.guards.insert(act.number, conditions);
        plan.and(conditions)
    }

    fn clauses(&mut self, clauses: &[Clause]) -> Plan {
        clauses.iter().fold(Plan::default(), |plan, clause| {
            plan.and(Plan::best(clause.iter().map(|test| self.test(test))))
        })
    }

    fn test(&mut self, test: &Test) -> Plan {
        let key = (test.var, test.accepts.clone());
        if let Some(plan) = self.tests.get(&key) {
            return *plan;
        }
        let plan = self.meeting(test);
        self.tests.insert(key, plan);
        plan
    }

    fn meeting(&mut self, test: &Test) -> Plan {
        let (model, value) = (self.model, self.values.get(test.var).map_or(0.0, Values::least));
        let Some(variable) = model.variables.get(test.var).filter(|_| !test.accepts.has(value))
        else {
            return Plan::default();
        };
        let gap = test.accepts.and(&variable.range).nearest(value) - value;
        match variable.subject {
            Subject::FirstTurn => return Plan::of(Plan::LOST),
            Subject::PartySize => return Plan::of(gap.abs() as usize),
            _ if variable.gm || variable.initial.is_none() => return Plan::of(1),
            _ => {}
        }
        let (mut plans, mut steps) = (Vec::new(), Vec::new());
        for (index, rule, act) in model.writers(test.var) {
            match act.change {
                Change::Set(_, value) if test.accepts.has(value) => {
                    plans.push(self.act(index, act))
                }
                Change::Fight(_) => plans.push(self.act(index, act)),
                Change::Add(_, amount) if amount.signum() == gap.signum() && amount != 0.0 => {
                    steps.push((self.act(index, act), amount.abs(), rule.repeats()));
                }
                _ => {}
            }
        }
        let spends = variable.spends.iter().filter(|add| add.signum() == gap.signum());
        steps.extend(spends.map(|add| (Plan::of(1), add.abs(), true)));
        plans.push(by_adding(gap.abs(), steps));
        Plan::best(plans)
    }
}

/// Closes a gap with the nearest additions. Each is a plan, an amount, and whether it repeats.
fn by_adding(mut gap: f64, mut steps: Vec<(Plan, f64, bool)>) -> Plan {
    steps.sort_by_key(|(plan, ..)| plan.turns);
    let (mut once, mut plans) = (Plan::default(), Vec::new());
    for (plan, amount, repeats) in steps {
        if repeats {
            plans.push(once.and(plan).and(Plan::of(((gap / amount).ceil() - 1.0) as usize)));
            continue;
        }
        (once, gap) = (once.and(plan), gap - amount);
        if gap <= 0.0 {
            break;
        }
    }
    plans.push(if gap <= 0.0 { once } else { once.and(Plan::of(Plan::LOST)) });
    Plan::best(plans)
}
