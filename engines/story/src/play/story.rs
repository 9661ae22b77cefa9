//! A stored state, read against today's script.

use loremesh_diagnostics::Fault;
use loremesh_proto::state;
use loremesh_proto::story::v1::{StoryState, TurnMemory};
use loremesh_proto::turn::v1::{Origin, PartyFacts, QuestDone, Signal, signal};
use loremesh_text::fold;

use crate::format::{FlagKind, FlagValue, Presence};
use crate::script::{Condition, Ending, Event, Flag, Person, Script, Trigger};

const STATE_FORMAT: u64 = 1;

/// Whether an event has fired.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Firing {
    pub ever: bool,
    pub this_turn: bool,
    /// The party has come from outside, or the `if` has failed, since the event last fired.
    pub armed_again: bool,
}

/// A story in play. Every change goes both to the state, by id, and to a copy by index that
/// the cascade reads. What is not changed stays as it was recorded.
pub(super) struct Story<'s> {
    pub script: &'s Script,
    pub state: StoryState,
    pub memory: TurnMemory,
    values: Vec<FlagValue>,
    firings: Vec<Firing>,
    /// Folded.
    party_names: Vec<String>,
    /// 0 if it is not known.
    party_size: u32,
}

impl<'s> Story<'s> {
    pub fn load(script: &'s Script, state: &[u8], party: &PartyFacts) -> Result<Self, Fault> {
        let mut state: StoryState = state::decode(STATE_FORMAT, state)?;
        let values = script.flags.iter().map(|flag| {
            let flag = &flag.declared;
            let recorded = match flag.kind {
                FlagKind::Bool => state.bools.get(&flag.id).copied().map(FlagValue::Bool),
                FlagKind::Number => state.numbers.get(&flag.id).copied().map(FlagValue::Number),
            };
            flag.clamp(recorded.unwrap_or(flag.initial))
        });
        let firings = script.events.iter().map(|event| match state.fired.get(&event.id) {
            Some(&armed_again) => Firing { ever: true, this_turn: false, armed_again },
            None => Firing::default(),
        });
        let (values, mut firings) = (values.collect(), firings.collect::<Vec<_>>());
        let memory = state.turn.take().unwrap_or_default();
        for id in memory.fired.iter().chain(memory.marked.iter().map(|mark| &mark.id)) {
            if let Some(firing) = script.events.get(id).and_then(|it| firings.get_mut(it.index)) {
                firing.this_turn = true;
            }
        }
        let party_names = party.names.iter().map(|name| fold(name)).collect();
        Ok(Self { script, state, memory, values, firings, party_names, party_size: party.size })
    }

    pub fn save(mut self) -> Vec<u8> {
        self.state.turn = Some(self.memory);
        state::encode(STATE_FORMAT, &self.state)
    }

    /// A signal for each quest first completed since there were `earlier` such quests.
    pub fn completions(&self, earlier: usize, origin: Origin) -> Vec<Signal> {
        let ids = self.state.completed.iter().skip(earlier).cloned();
        ids.map(|id| Signal::new(origin, signal::Kind::QuestDone(QuestDone { id }))).collect()
    }

    /// Starts a turn, and gives what was remembered of the last.
    pub fn begin_turn(&mut self) -> TurnMemory {
        self.firings.iter_mut().for_each(|firing| firing.this_turn = false);
        // The party or the script may have changed.
        self.arm_flag_events();
        std::mem::take(&mut self.memory)
    }

    pub fn value(&self, flag: &Flag) -> FlagValue {
        self.values.get(flag.index).copied().unwrap_or(flag.declared.initial)
    }

    /// Sets a flag within its bounds, and gives the result.
    pub fn set(&mut self, flag: &Flag, value: FlagValue) -> FlagValue {
        let (id, value) = (flag.declared.id.clone(), flag.declared.clamp(value));
        let completes = flag
            .declared
            .quest
            .as_ref()
            .is_some_and(|quest| !quest.is_done(self.value(flag)) && quest.is_done(value));
        if completes && !self.state.completed.contains(&id) {
            self.state.completed.push(id.clone());
        }
        match value {
            FlagValue::Bool(value) => _ = self.state.bools.insert(id, value),
            FlagValue::Number(value) => _ = self.state.numbers.insert(id, value),
        }
        if let Some(held) = self.values.get_mut(flag.index)
            && std::mem::replace(held, value) != value
        {
            self.arm_flag_events();
        }
        value
    }

    /// A number flag's value with `amount` added, unless that is too large to be a number.
    pub fn sum(&self, flag: &Flag, amount: f64) -> Option<FlagValue> {
        let FlagValue::Number(held) = self.value(flag) else { return None };
        Some(held + amount).filter(|sum| sum.is_finite()).map(FlagValue::Number)
    }

    pub fn holds(&self, conditions: &[Condition]) -> bool {
        conditions.iter().all(|condition| self.holds_one(condition))
    }

    fn holds_one(&self, condition: &Condition) -> bool {
        match condition {
            Condition::Flag { index, is, value } => {
                self.values.get(*index).is_some_and(|held| is.holds(held, value))
            }
            Condition::Party { person, is } => self.travels(person) == (*is == Presence::In),
            Condition::PartySize(test) => {
                self.party_size > 0 && test.is.holds(self.party_size, test.value)
            }
            Condition::Any(members) => members.iter().any(|member| self.holds_one(member)),
        }
    }

    /// Whether someone of this person's name is in the party.
    pub fn travels(&self, person: &Person) -> bool {
        self.party_names.contains(&person.folded)
    }

    pub fn ending(&self) -> Option<&'s Ending> {
        self.state.endings.iter().find_map(|id| self.script.endings.get(id)).map(|it| &**it)
    }

    pub fn firing(&self, event: &Event) -> Firing {
        self.firings.get(event.index).copied().unwrap_or_default()
    }

    pub fn record_firing(&mut self, event: &Event) {
        self.record(event, Firing { ever: true, this_turn: true, armed_again: false });
    }

    /// Lets a repeating event that has fired fire again.
    pub fn arm_again(&mut self, event: &Event) {
        if self.awaits_arming(event) {
            self.record(event, Firing { armed_again: true, ..self.firing(event) });
        }
    }

    fn awaits_arming(&self, event: &Event) -> bool {
        let firing = self.firing(event);
        event.repeat && firing.ever && !firing.armed_again
    }

    fn arm_flag_events(&mut self) {
        for event in self.script.events.iter() {
            let waits = matches!(event.trigger, Trigger::Flags) && self.awaits_arming(event);
            if waits && !self.holds(&event.conditions) {
                self.arm_again(event);
            }
        }
    }

    fn record(&mut self, event: &Event, firing: Firing) {
        self.state.fired.insert(event.id.clone(), firing.armed_again);
        if let Some(held) = self.firings.get_mut(event.index) {
            *held = firing;
        }
    }
}
