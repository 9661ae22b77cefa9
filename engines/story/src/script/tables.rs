//! What each turn would otherwise go through the whole script to find.

use std::sync::Arc;

use super::{Event, Flag, List};
use crate::format::{self, FlagKind, FlagValue};

/// All in script order.
#[derive(Debug)]
pub(crate) struct Tables {
    /// For each flag, its initial value.
    pub initial: Vec<FlagValue>,
    /// For each flag, the indexes of the events whose `if` reads it.
    pub readers: Vec<Vec<usize>>,
    /// For each flag, its line of the prompt, up to its value.
    pub lines: Vec<String>,
    /// The ids of the flags of each kind, as a view lists them.
    pub bool_ids: String,
    pub number_ids: String,
    /// The flags that have a `min` or a `max`, a quest, and a clock.
    pub bounded: Vec<Arc<Flag>>,
    pub quests: Vec<Arc<Flag>>,
    pub clocks: Vec<Arc<Flag>>,
    /// The indexes of the events that the GM may mark.
    pub markable: Vec<usize>,
}

impl Tables {
    pub fn new(flags: &List<Arc<Flag>>, events: &List<Event>) -> Self {
        let those = |are: fn(&format::Flag) -> bool| {
            flags.iter().filter(|flag| are(&flag.declared)).cloned().collect()
        };
        let ids_of = |kind| {
            let flags = flags.iter().map(|flag| &flag.declared).filter(|flag| flag.kind == kind);
            flags.map(|flag| flag.id.as_str()).collect::<Vec<_>>().join(" ")
        };
        Self {
            initial: flags.iter().map(|flag| flag.declared.initial).collect(),
            readers: flags.iter().map(|flag| readers(events, flag)).collect(),
            lines: flags.ids().iter().map(|id| format!("\n- {id} = ")).collect(),
            bool_ids: ids_of(FlagKind::Bool),
            number_ids: ids_of(FlagKind::Number),
            bounded: those(|flag| flag.min.is_some() || flag.max.is_some()),
            quests: those(|flag| flag.quest.is_some()),
            clocks: those(|flag| flag.clock.is_some()),
            markable: events.iter().filter(|event| event.gm).map(|event| event.index).collect(),
        }
    }
}

fn readers(events: &List<Event>, flag: &Flag) -> Vec<usize> {
    let reads = |event: &&Event| event.conditions.iter().any(|it| it.reads(flag.index));
    events.iter().filter(reads).map(|event| event.index).collect()
}
