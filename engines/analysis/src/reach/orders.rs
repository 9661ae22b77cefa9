//! Follows every order in which events may fire, taking the players and the GM to do anything.
//!
//! What limits that is the cascade: an event cannot fire while an earlier one is sure to be ready,
//! the GM cannot write while any is, and nothing follows an ending.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use loremesh_story_engine::LONGEST_CASCADE;
use loremesh_story_engine::format::Trigger;

use super::{Bounds, Things};
use crate::event_set::EventSet;
use crate::facts::Facts;
use crate::model::{Change, Model, Rule, Subject, Var};
use crate::values::Values;

pub(super) struct Search {
    /// Whether every order was followed, so that `unseen` can never happen.
    pub is_complete: bool,
    pub unseen: Things,
    pub rivals: BTreeMap<usize, usize>,
    pub spent: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Phase {
    FirstCascade,
    Cascade,
    Reply,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct State {
    /// Only those events that change a followed variable or end the story.
    fired: EventSet,
    phase: Phase,
    /// The last turn that an event waits for, of those that have come.
    turn: u32,
    /// Of the followed variables, in order.
    values: Vec<Values>,
}

/// Looks for `wanted`, with the `followed` variables exact and the others at their `bounds`.
pub(super) fn follow(
    model: &Model,
    bounds: &Bounds,
    followed: &BTreeSet<Var>,
    wanted: Things,
    budget: usize,
) -> Search {
    let mut machine = Machine::new(model, bounds, followed, wanted);
    let initial = followed.iter().filter_map(|var| model.variables.get(*var)?.initial);
    let values: Vec<_> = initial.map(Values::one).collect();
    // After a written intro, the first turn on which anything fires is turn 2.
    let second = machine.turns.get(&2).copied();
    for turn in second.into_iter().chain([1]) {
        let (fired, values) = (EventSet::default(), values.clone());
        machine.begin_turn(State { fired, phase: Phase::FirstCascade, turn, values });
    }

    let mut now = bounds.values.clone();
    while machine.search.spent < budget && !machine.search.unseen.is_empty() {
        let Some(state) = machine.unvisited.pop() else {
            machine.search.is_complete = true;
            break;
        };
        machine.load(&state, &mut now);
        match state.phase {
            Phase::Reply => machine.reply(&state, &Facts::new(&now)),
            _ => machine.cascade(&state, &Facts::new(&now)),
        }
    }
    machine.search
}

struct Machine<'m> {
    model: &'m Model<'m>,
    bounds: &'m Bounds,
    /// Each with the least and the most that the script names, if it can be added to without end.
    followed: Vec<(Var, Option<(f64, f64)>)>,
    /// The events that change a followed variable or end the story.
    movers: EventSet,
    /// Those that the engine may fire with no such change.
    bystanders: usize,
    turns: BTreeSet<u32>,
    visited: BTreeSet<Rc<State>>,
    unvisited: Vec<Rc<State>>,
    search: Search,
}

impl<'m> Machine<'m> {
    fn new(model: &'m Model, bounds: &'m Bounds, followed: &BTreeSet<Var>, wanted: Things) -> Self {
        let (mut movers, mut bystanders, mut turns) = (EventSet::default(), 0, BTreeSet::new());
        let mut tested = BTreeMap::<Var, (f64, f64)>::new();
        let mut note = |var, value: f64| {
            let (least, most) = tested.entry(var).or_insert((value, value));
            (*least, *most) = (least.min(value), most.max(value));
        };
        model.goals.iter().for_each(|goal| note(goal.var, goal.least));
        for var in followed {
            let initial = model.variables.get(*var).and_then(|variable| variable.initial);
            let set = model.writers(*var).filter_map(|(.., act)| match act.change {
                Change::Set(_, value) => Some(value),
                _ => None,
            });
            set.chain(initial).for_each(|value| note(*var, value));
        }
        for (index, rule) in model.rules.iter().enumerate() {
            let moves = rule.acts.iter().any(|act| match act.change {
                Change::End => true,
                change => change.var().is_some_and(|var| followed.contains(&var)),
            });
            movers = if moves { movers.with(index) } else { movers };
            bystanders += usize::from(!moves && rule.trigger.is_some());
            if let Trigger::Turn(turn) = rule.event.when {
                turns.insert(turn);
            }
            for test in rule.tests().filter(|test| followed.contains(&test.var)) {
                let ends = test.accepts.spans().flat_map(<[f64; 2]>::from);
                ends.filter(|end| end.abs() < f64::MAX).for_each(|end| note(test.var, end));
            }
        }
        let followed = followed.iter().map(|var| {
            let mut writers = model.writers(*var);
            let drifts = writers
                .any(|(_, rule, act)| rule.repeats() && matches!(act.change, Change::Add(..)));
            (*var, drifts.then(|| tested.get(var).copied().unwrap_or_default()))
        });
        let spent = model.rules.iter().map(|rule| rule.weight).sum();
        Self {
            model,
            bounds,
            followed: followed.collect(),
            movers,
            bystanders,
            turns,
            visited: BTreeSet::new(),
            unvisited: Vec::new(),
            search: Search { is_complete: false, unseen: wanted, rivals: BTreeMap::new(), spent },
        }
    }

    fn load(&mut self, state: &State, now: &mut [Values]) {
        let last_turn = self.turn_after(state.turn).map_or(f64::MAX, |next| (next - 1).into());
        let time = [
            (Subject::FirstTurn, Values::one(f64::from(state.phase == Phase::FirstCascade))),
            (Subject::Turn, Values::span(state.turn.into(), last_turn)),
        ];
        let time =
            time.into_iter().filter_map(|(it, values)| Some((self.model.find(&it)?, values)));
        let followed = self.followed.iter().map(|(var, _)| *var).zip(state.values.iter().cloned());
        for (var, values) in followed.chain(time) {
            if let Some(held) = now.get_mut(var) {
                *held = values;
            }
        }
        self.search.spent += self.model.rules.len() + self.search.unseen.goals.len();
        see_goals(self.model, &mut self.search.unseen, &Facts::new(now));
    }

    fn turn_after(&self, turn: u32) -> Option<u32> {
        self.turns.range(turn + 1..).next().copied()
    }

    fn rules(&self) -> impl Iterator<Item = (usize, &'m Rule<'m>)> + use<'m> {
        let (model, possible) = (self.model, &self.bounds.possible.events);
        possible.iter().filter_map(|index| Some((*index, model.rules.get(*index)?)))
    }

    fn cascade(&mut self, state: &State, facts: &Facts) {
        let is_ready = |rule: &Rule, facts: &Facts| {
            rule.trigger.as_ref().is_some_and(|it| facts.ensure(it))
                && facts.ensure(&rule.conditions)
        };
        let mut ahead: Vec<(usize, &Rule)> = Vec::new();
        // A quiet event may fire in the place of the first quiet one.
        let mut ahead_of_quiet = None;
        for (index, rule) in self.rules() {
            let has_fired = state.fired.has(index);
            let Some(trigger) = rule.trigger.as_ref().filter(|_| !has_fired || rule.recurs) else {
                continue;
            };
            let rivals = if rule.is_quiet() {
                *ahead_of_quiet.get_or_insert(ahead.len())
            } else {
                ahead.len()
            };
            let ready = facts.given(&rule.conditions).and_then(|facts| facts.given(trigger));
            let Some(ready) = ready else { continue };
            self.search.spent += rivals;
            if let Some((rival, _)) = ahead.iter().take(rivals).find(|(_, it)| is_ready(it, &ready))
            {
                self.search.rivals.insert(index, *rival);
                continue;
            }
            self.fire(state, index, rule, ready);
            if self.movers.has(index) && !has_fired && !rule.is_quiet() {
                ahead.push((index, rule));
            }
        }
        let may_be_full = state.fired.count() + self.bystanders >= LONGEST_CASCADE;
        if may_be_full || !ahead.iter().any(|(_, rule)| is_ready(rule, facts)) {
            self.visit(State { phase: Phase::Reply, ..state.clone() });
        }
    }

    fn reply(&mut self, state: &State, facts: &Facts) {
        for turn in [state.turn].into_iter().chain(self.turn_after(state.turn)) {
            self.begin_turn(State { phase: Phase::Cascade, turn, ..state.clone() });
        }
        for (index, rule) in self.rules() {
            if rule.event.gm
                && (rule.event.repeat || !state.fired.has(index))
                && let Some(ready) = facts.given(&rule.conditions)
            {
                self.fire(state, index, rule, ready);
            }
        }
    }

    /// Items may have been spent, any number of them.
    fn begin_turn(&mut self, mut state: State) {
        for ((var, _), values) in self.followed.iter().zip(&mut state.values) {
            let Some(variable) = self.model.variables.get(*var) else { continue };
            for add in &variable.spends {
                let end = if *add < 0.0 { variable.range.least() } else { variable.range.most() };
                *values = Values::span(values.least().min(end), values.most().max(end));
            }
        }
        self.visit(state);
    }

    fn fire(&mut self, state: &State, index: usize, rule: &Rule, mut facts: Facts) {
        let (model, unseen) = (self.model, &mut self.search.unseen);
        let is_new = unseen.events.remove(&index);
        let is_wanted = is_new || unseen.acts.range(rule.act_numbers.clone()).next().is_some();
        if !self.movers.has(index) && !is_wanted {
            return;
        }
        self.search.spent += rule.weight + rule.acts.len() * unseen.goals.len();
        let has_ended = facts.run(model, rule, |act, facts| {
            unseen.acts.remove(&act);
            see_goals(model, unseen, facts);
        });
        if self.movers.has(index) && !has_ended {
            let values = self.followed.iter().map(|(var, tested)| {
                tested.map_or_else(
                    || facts.get(*var),
                    |it| blur(facts.get(*var), it, &model.range(*var)),
                )
            });
            self.visit(State {
                fired: state.fired.with(index),
                values: values.collect(),
                ..*state
            });
        }
    }

    fn visit(&mut self, mut state: State) {
        for ((var, _), values) in self.followed.iter().zip(&mut state.values) {
            let variable = self.model.variables.get(*var);
            if let Some(variable) = variable.filter(|it| it.gm && state.phase == Phase::Reply) {
                *values = variable.range.clone();
            }
        }
        self.search.spent += 4 + state.values.len();
        let state = Rc::new(state);
        if self.visited.insert(Rc::clone(&state)) {
            self.unvisited.push(state);
        }
    }
}

fn see_goals(model: &Model, unseen: &mut Things, facts: &Facts) {
    let falls_short = |index: &usize| {
        model.goals.get(*index).is_some_and(|goal| facts.get(goal.var).most() < goal.least)
    };
    unseen.goals.retain(falls_short);
}

/// Takes any value past the `tested` ones for all such values, so that counting comes to an end.
fn blur(values: Values, tested: (f64, f64), range: &Values) -> Values {
    let beyond = [(f64::MIN, tested.0.next_down()), (tested.1.next_up(), f64::MAX)];
    let beyond = beyond.map(|(least, most)| Values::span(least, most).and(range));
    beyond
        .iter()
        .fold(values, |values, far| if values.meets(far) { values.or(far) } else { values })
}
