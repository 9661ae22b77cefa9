//! A stored state, read against today's script.

use loremesh_diagnostics::Fault;
use loremesh_proto::state;
use loremesh_proto::story::v1::{StoryState, TurnMemory};
use loremesh_proto::turn::v1::{Origin, PartyFacts, QuestDone, Signal, signal};
use loremesh_text::fold;

use super::ledger::Ledger;
use crate::format::{FlagValue, Presence};
use crate::script::{Condition, Ending, Event, Flag, Ground, Person, Script, Trigger};

const STATE_FORMAT: u64 = 1;

pub(super) fn decode(stored: &[u8]) -> Result<StoryState, Fault> {
    Ok(state::decode(STATE_FORMAT, stored)?)
}

pub(super) fn encode(state: &StoryState) -> Vec<u8> {
    state::encode(STATE_FORMAT, state)
}

/// Whether an event has fired.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Firing {
    pub ever: bool,
    pub this_turn: bool,
    /// The party has come from outside, or the `if` has failed, since the event last fired.
    pub armed_again: bool,
}

impl Firing {
    /// Whether the event cannot fire now, whatever its trigger.
    pub fn is_spent(self, event: &Event) -> bool {
        self.this_turn || (self.ever && !event.repeat)
    }

    pub fn is_armed(self) -> bool {
        !self.ever || self.armed_again
    }
}

/// A story in play. What is not changed stays as it was recorded, even out of today's bounds.
pub(super) struct Story<'s> {
    pub script: &'s Script,
    /// Without its ledgers and its turn, which are below.
    pub state: StoryState,
    pub memory: TurnMemory,
    pub party: PartyFacts,
    /// What the world is to be told.
    pub news: Vec<signal::Kind>,
    /// No event before this index has become ready since the cascade last looked at it.
    pub settled: usize,
    bools: Ledger<'s, bool>,
    numbers: Ledger<'s, f64>,
    /// Whether each event that has fired is armed again.
    fired: Ledger<'s, bool>,
    /// By index, what each flag now reads.
    values: Vec<FlagValue>,
    fired_this_turn: Vec<bool>,
    /// Folded.
    party_names: Vec<String>,
}

impl<'s> Story<'s> {
    pub fn load(script: &'s Script, state: &[u8], party: PartyFacts) -> Result<Self, Fault> {
        let mut state = decode(state)?;
        let bools = Ledger::read(&script.flags, state.bools.take());
        let numbers = Ledger::read(&script.flags, state.numbers.take());
        let fired = Ledger::read(&script.events, state.fired.take());
        let mut story = Self {
            script,
            memory: state.turn.take().unwrap_or_default(),
            state,
            news: Vec::new(),
            settled: 0,
            values: values(script, &bools, &numbers),
            bools,
            numbers,
            fired,
            fired_this_turn: vec![false; script.events.ids().len()],
            party_names: party.names.iter().map(|name| fold(name)).collect(),
            party,
        };
        let TurnMemory { fired, marked, .. } = &story.memory;
        for id in fired.iter().chain(marked.iter().map(|mark| &mark.id)) {
            let index = script.events.index_of(id);
            if let Some(fired) = index.and_then(|index| story.fired_this_turn.get_mut(index)) {
                *fired = true;
            }
        }
        Ok(story)
    }

    pub fn save(self) -> Vec<u8> {
        encode(&StoryState {
            bools: Some(self.bools.write()),
            numbers: Some(self.numbers.write()),
            fired: Some(self.fired.write()),
            turn: Some(self.memory),
            ..self.state
        })
    }

    /// Takes the news, as signals.
    pub fn signals(&mut self, origin: Origin) -> Vec<Signal> {
        self.news.drain(..).map(|kind| Signal::new(origin, kind)).collect()
    }

    /// Starts a turn, and gives what was remembered of the last.
    pub fn begin_turn(&mut self) -> TurnMemory {
        self.fired_this_turn.fill(false);
        // The party or the script may have changed.
        self.arm_flag_events(self.script.events.iter());
        std::mem::take(&mut self.memory)
    }

    pub fn value(&self, flag: &Flag) -> FlagValue {
        self.values.get(flag.index).copied().unwrap_or(flag.declared.initial)
    }

    /// Every flag's value, in script order.
    pub fn values(&self) -> &[FlagValue] {
        &self.values
    }

    /// Sets a flag within its bounds, and gives the result.
    pub fn set(&mut self, flag: &Flag, value: FlagValue) -> FlagValue {
        let (id, value) = (&flag.declared.id, flag.declared.clamp(value));
        let completes = flag
            .declared
            .quest
            .as_ref()
            .is_some_and(|quest| !quest.is_done(self.value(flag)) && quest.is_done(value));
        if completes && !self.state.completed.contains(id) {
            self.state.completed.push(id.clone());
            self.news.push(signal::Kind::QuestDone(QuestDone { id: id.clone() }));
        }
        match value {
            FlagValue::Bool(value) => self.bools.set(flag.index, value),
            FlagValue::Number(value) => self.numbers.set(flag.index, value),
        }
        if let Some(held) = self.values.get_mut(flag.index)
            && std::mem::replace(held, value) != value
            && let Some(readers @ [first, ..]) =
                self.script.tables.readers.get(flag.index).map(Vec::as_slice)
        {
            self.settled = self.settled.min(*first);
            let events = &self.script.events;
            self.arm_flag_events(readers.iter().filter_map(|index| events.at(*index)));
        }
        value
    }

    /// A number flag's value with `amount` added, unless that is too large to be a number.
    pub fn sum(&self, flag: &Flag, amount: f64) -> Option<FlagValue> {
        let FlagValue::Number(held) = self.value(flag) else { return None };
        Some(held + amount).filter(|sum| sum.is_finite()).map(FlagValue::Number)
    }

    #[inline]
    pub fn holds(&self, conditions: &[Condition]) -> bool {
        conditions.iter().all(|condition| self.holds_one(condition))
    }

    /// Nearly every event is tested on every turn, so a call for each test would show.
    #[inline(always)]
    fn holds_one(&self, condition: &Condition) -> bool {
        match condition {
            Condition::Flag { index, is, value } => {
                self.values.get(*index).is_some_and(|held| is.holds(held.number(), value.number()))
            }
            Condition::Party { person, is } => self.travels(person) == (*is == Presence::In),
            Condition::PartySize(test) => {
                // A size of 0 is not known.
                self.party.size > 0 && test.is.holds(self.party.size, test.value)
            }
            Condition::Any(members) => self.any_holds(members),
        }
    }

    fn any_holds(&self, conditions: &[Condition]) -> bool {
        conditions.iter().any(|condition| self.holds_one(condition))
    }

    /// Whether someone of this person's name is in the party.
    pub fn travels(&self, person: &Person) -> bool {
        self.party_names.contains(&person.folded)
    }

    pub fn ending(&self) -> Option<&'s Ending> {
        self.state.endings.iter().find_map(|id| self.script.endings.get(id)).map(|it| &**it)
    }

    /// The Held Ground on record.
    pub fn ground(&self) -> Option<&'s Ground> {
        self.script.grounds.get(&self.state.held_ground)
    }

    /// The same, unless it has let go inside a fight.
    pub fn ground_in_force(&self) -> Option<&'s Ground> {
        self.ground().filter(|_| !self.state.released)
    }

    pub fn firing(&self, event: &Event) -> Firing {
        let recorded = self.fired.get(event.index);
        Firing {
            ever: recorded.is_some(),
            this_turn: self.fired_this_turn.get(event.index) == Some(&true),
            armed_again: recorded == Some(true),
        }
    }

    pub fn record_firing(&mut self, event: &Event) {
        self.fired.set(event.index, false);
        if let Some(fired) = self.fired_this_turn.get_mut(event.index) {
            *fired = true;
        }
    }

    /// Lets a repeating event that has fired fire again.
    pub fn arm_again(&mut self, event: &Event) {
        if self.awaits_arming(event) {
            self.fired.set(event.index, true);
        }
    }

    fn awaits_arming(&self, event: &Event) -> bool {
        self.fired.get(event.index) == Some(false) && event.repeat
    }

    fn arm_flag_events(&mut self, events: impl Iterator<Item = &'s Event>) {
        for event in events {
            let waits = self.awaits_arming(event) && matches!(event.trigger, Trigger::Flags);
            if waits && !self.holds(&event.conditions) {
                self.arm_again(event);
            }
        }
    }
}

/// What each flag reads: what was recorded of its kind, within its bounds, or else its initial value.
fn values(script: &Script, bools: &Ledger<'_, bool>, numbers: &Ledger<'_, f64>) -> Vec<FlagValue> {
    let recorded = bools.values().iter().zip(numbers.values());
    let values =
        script.tables.initial.iter().zip(recorded).map(
            |(initial, (bool, number))| match *initial {
                FlagValue::Bool(initial) => FlagValue::Bool(bool.unwrap_or(initial)),
                FlagValue::Number(initial) => FlagValue::Number(number.unwrap_or(initial)),
            },
        );
    let mut values: Vec<_> = values.collect();
    for flag in &script.tables.bounded {
        if let Some(value) = values.get_mut(flag.index) {
            *value = flag.declared.clamp(*value);
        }
    }
    values
}
