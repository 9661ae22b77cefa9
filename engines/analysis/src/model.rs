//! A script as tests and changes of numbered variables.
//!
//! The flags come first, in script order. The rest stand for all else that an event may wait for:
//! the turn, the day, the party, whether a fight has started and whether a trigger is met.

use std::collections::BTreeMap;
use std::ops::Range;

use loremesh_story_engine::format::{
    self, Comparison, Condition, Event, FlagKind, Presence, Trigger, Verb,
};
use loremesh_text::fold;

use crate::Campaign;
use crate::values::Values;

const LARGEST_PARTY: u32 = loremesh_proto::limits::MOST_MEMBERS as u32;

pub(crate) type Var = usize;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Subject {
    Flag(String),
    /// Whether the story's first turn is beginning.
    FirstTurn,
    Turn,
    Day,
    PartySize,
    /// Whether someone of this name, folded, is in the party.
    Member(String),
    /// Whether the script's fight of this id has ever started.
    Fought(String),
    /// Whether a trigger is met. Two that are written alike are met together.
    Met(String),
}

pub(crate) struct Variable {
    pub subject: Subject,
    /// All that it could ever hold.
    pub range: Values,
    /// `None` for what the script does not decide.
    pub initial: Option<f64>,
    /// Whether the GM may set it.
    pub gm: bool,
    /// What using an overlay's items adds to it.
    pub spends: Vec<f64>,
    /// The actions that change it: each one's event, and its place there.
    pub writers: Vec<(usize, usize)>,
}

#[derive(Clone)]
pub(crate) struct Test {
    pub var: Var,
    pub accepts: Values,
}

/// Holds if any of its tests does.
pub(crate) type Clause = Vec<Test>;

#[derive(Clone, Copy)]
pub(crate) enum Change {
    Set(Var, f64),
    Add(Var, f64),
    Fight(Var),
    End,
    Nothing,
}

impl Change {
    pub fn var(self) -> Option<Var> {
        match self {
            Self::Set(var, _) | Self::Add(var, _) | Self::Fight(var) => Some(var),
            Self::End | Self::Nothing => None,
        }
    }
}

pub(crate) struct Act {
    /// Among those of all events.
    pub number: usize,
    pub conditions: Vec<Clause>,
    pub change: Change,
}

/// An event.
pub(crate) struct Rule<'a> {
    pub event: &'a Event,
    /// `None` if the engine never fires it.
    pub trigger: Option<Vec<Clause>>,
    pub conditions: Vec<Clause>,
    pub acts: Vec<Act>,
    /// Whether the engine may fire it a second time.
    pub recurs: bool,
    /// Where its actions stand among those of all events.
    pub act_numbers: Range<usize>,
    /// How many tests and actions it has.
    pub weight: usize,
}

impl Rule<'_> {
    /// Whether it may happen more than once, by the engine or by the GM.
    pub fn repeats(&self) -> bool {
        self.recurs || (self.event.repeat && self.event.gm)
    }

    pub fn is_quiet(&self) -> bool {
        matches!(self.event.when, Trigger::Rest(_) | Trigger::Travel { .. } | Trigger::Idle { .. })
    }

    pub fn tests(&self) -> impl Iterator<Item = &Test> {
        let own = self.trigger.iter().flatten().chain(&self.conditions);
        own.chain(self.acts.iter().flat_map(|act| &act.conditions)).flatten()
    }
}

/// A value that a flag must reach: to complete its quest, or to fill its clock.
pub(crate) struct Goal {
    pub var: Var,
    pub least: f64,
    pub is_quest: bool,
}

pub(crate) struct Model<'a> {
    pub campaign: &'a Campaign<'a>,
    pub variables: Vec<Variable>,
    pub rules: Vec<Rule<'a>>,
    pub goals: Vec<Goal>,
    numbers: BTreeMap<Subject, Var>,
}

impl<'a> Model<'a> {
    pub fn of(campaign: &'a Campaign<'a>) -> Self {
        let (variables, rules, goals, numbers) = Default::default();
        let mut model = Self { campaign, variables, rules, goals, numbers };
        campaign.story.flags.iter().for_each(|flag| model.add_flag(flag));
        campaign.story.events.iter().for_each(|event| model.add_rule(event));
        model
    }

    pub fn find(&self, subject: &Subject) -> Option<Var> {
        self.numbers.get(subject).copied()
    }

    pub fn range(&self, var: Var) -> Values {
        self.variables.get(var).map(|variable| variable.range.clone()).unwrap_or_default()
    }

    /// The actions that change `var`, each with its event's number and its event.
    pub fn writers(&self, var: Var) -> impl Iterator<Item = (usize, &Rule<'a>, &Act)> {
        let writers = self.variables.get(var).into_iter().flat_map(|it| &it.writers);
        writers.filter_map(|(index, nth)| {
            let rule = self.rules.get(*index)?;
            Some((*index, rule, rule.acts.get(*nth)?))
        })
    }

    /// The variables of the fights that an action starts on a board with this prop.
    pub fn fights_near(&self, prop: &str) -> impl Iterator<Item = Var> {
        let fights = self.campaign.story.fights.iter().filter(move |fight| {
            self.campaign.boards_with(prop).any(|board| fight.battlefield.as_deref() == Some(board))
        });
        let vars = fights.filter_map(|fight| self.find(&Subject::Fought(fight.id.clone())));
        vars.filter(|var| self.writers(*var).next().is_some())
    }

    pub fn clauses(&mut self, conditions: &[Condition]) -> Vec<Clause> {
        conditions.iter().map(|condition| self.clause(condition)).collect()
    }

    fn clause(&mut self, condition: &Condition) -> Clause {
        let (subject, accepts) = match condition {
            Condition::Any(members) => return self.clauses(members).concat(),
            Condition::Flag { flag, is, value } => {
                (Subject::Flag(flag.clone()), Values::that_are(*is, value.number()))
            }
            Condition::Party { person, is } => (
                Subject::Member(fold(self.campaign.person_name(person))),
                Values::one(f64::from(*is == Presence::In)),
            ),
            Condition::PartySize(test) => {
                let known = Values::span(1.0, f64::MAX);
                (Subject::PartySize, Values::that_are(test.is, test.value.into()).and(&known))
            }
        };
        vec![Test { var: self.var(subject), accepts }]
    }

    fn var(&mut self, subject: Subject) -> Var {
        if let Some(var) = self.find(&subject) {
            return var;
        }
        let range = match subject {
            Subject::Turn | Subject::Day => Values::span(1.0, f64::MAX),
            // 0 is a size that is not known, which no condition accepts.
            Subject::PartySize => Values::of((0..=LARGEST_PARTY).map(|n| (n.into(), n.into()))),
            _ => Values::either(),
        };
        let initial = matches!(subject, Subject::Fought(_)).then_some(0.0);
        let (gm, spends, writers) = Default::default();
        self.numbers.insert(subject.clone(), self.variables.len());
        self.variables.push(Variable { subject, range, initial, gm, spends, writers });
        self.variables.len() - 1
    }

    fn add_flag(&mut self, flag: &format::Flag) {
        let var = self.var(Subject::Flag(flag.id.clone()));
        let Some(variable) = self.variables.get_mut(var) else { return };
        (variable.initial, variable.gm) = (Some(flag.initial.number()), flag.gm);
        if flag.kind == FlagKind::Number {
            variable.range =
                Values::span(flag.min.unwrap_or(f64::MIN), flag.max.unwrap_or(f64::MAX));
            variable.spends = self.campaign.spends(&flag.id).map(|(_, add)| add).collect();
        }
        let quest = flag.quest.as_ref().map(|quest| (quest.goal.unwrap_or(1), true));
        let goals = quest.into_iter().chain(flag.clock.as_ref().map(|it| (it.segments, false)));
        self.goals.extend(goals.map(|(least, is_quest)| Goal {
            var,
            least: least.into(),
            is_quest,
        }));
    }

    fn add_rule(&mut self, event: &'a Event) {
        let first = self.rules.last().map_or(0, |last| last.act_numbers.end);
        let mut acts = Vec::new();
        for (nth, action) in event.actions.iter().enumerate() {
            let (index, change) = (self.rules.len(), self.change(&action.verb));
            if let Some(variable) = change.var().and_then(|var| self.variables.get_mut(var)) {
                variable.writers.push((index, nth));
            }
            acts.push(Act {
                number: first + nth,
                conditions: self.clauses(&action.conditions),
                change,
            });
        }
        let is_met_once = match event.when {
            Trigger::Start | Trigger::Turn(_) | Trigger::Day(_) | Trigger::Gm => true,
            Trigger::Flags => event.conditions.is_empty(),
            _ => false,
        };
        let mut rule = Rule {
            event,
            trigger: self
                .trigger(&event.when)
                .filter(|_| self.campaign.never_triggers(event).is_none()),
            conditions: self.clauses(&event.conditions),
            recurs: event.repeat && !is_met_once,
            act_numbers: first..first + acts.len(),
            weight: acts.len(),
            acts,
        };
        rule.weight += rule.tests().count();
        self.rules.push(rule);
    }

    fn change(&mut self, verb: &Verb) -> Change {
        match verb {
            Verb::Set { flag, value } => {
                let var = self.var(Subject::Flag(flag.clone()));
                Change::Set(var, self.range(var).nearest(value.number()))
            }
            Verb::Add { flag, amount } => {
                Change::Add(self.var(Subject::Flag(flag.clone())), *amount)
            }
            Verb::Fight(id) => Change::Fight(self.var(Subject::Fought(id.clone()))),
            Verb::Ending(_) => Change::End,
            _ => Change::Nothing,
        }
    }

    fn trigger(&mut self, trigger: &Trigger) -> Option<Vec<Clause>> {
        let met = (Subject::Met(format!("{trigger:?}")), 1);
        let tests = match trigger {
            Trigger::Gm => return None,
            Trigger::Flags => Vec::new(),
            Trigger::Start => vec![(Subject::FirstTurn, 1)],
            Trigger::Turn(turn) => vec![(Subject::Turn, *turn)],
            Trigger::Day(day) => vec![(Subject::Day, *day)],
            Trigger::Fight { fight: Some(id), .. } => vec![met, (Subject::Fought(id.clone()), 1)],
            _ => vec![met],
        };
        let clauses = tests.into_iter().map(|(subject, least): (_, u32)| {
            let accepts = Values::that_are(Comparison::AtLeast, least.into());
            vec![Test { var: self.var(subject), accepts }]
        });
        Some(clauses.collect())
    }
}
