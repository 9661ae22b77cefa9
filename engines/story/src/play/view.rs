//! How the story stands, for the GM and for the players.

use loremesh_diagnostics::Fault;
use loremesh_proto::story::v1::{
    BoolFlags, DescribeRequest, DescribeResponse, HeldGroundView, NumberFlags, Quest, StoryClock,
    StoryPin, StoryProgress, StoryView,
};
use loremesh_proto::turn::v1::{PartyFacts, StoryFacts};

use super::story::Story;
use super::{fights, ground};
use crate::format::{FlagKind, FlagValue};
use crate::script::{Flag, Script};

/// Reads a state against today's script. With no script the view is empty.
pub fn describe(script: &Script, request: DescribeRequest) -> Result<DescribeResponse, Fault> {
    let mut story = Story::load(script, &request.state, PartyFacts::default())?;
    let view = Some(of(&story));
    fights::spend(&mut story, &request.signals);
    ground::hear_of_release(&mut story, &request.signals);
    Ok(DescribeResponse { view, facts: Some(facts(&story, request.story.as_ref())) })
}

/// What the rules need to know. After an ending there is nothing left to spend.
pub(super) fn facts(story: &Story<'_>, pin: Option<&StoryPin>) -> StoryFacts {
    let may_spend = pin.is_some_and(|pin| pin.has_overlay) && story.ending().is_none();
    let flags = may_spend.then(|| story.script.flags.iter()).into_iter().flatten();
    let numbers = flags.filter(|flag| flag.declared.kind == FlagKind::Number);
    StoryFacts {
        numbers: numbers.map(|it| (it.declared.id.clone(), story.value(it).number())).collect(),
        held_ground: story.ground_in_force().map(|ground| ground.held.clone()),
        companions: story.script.cast.companions.clone(),
    }
}

pub(super) fn of(story: &Story<'_>) -> StoryView {
    let (tables, values) = (&story.script.tables, story.values());
    let mut bools = Vec::with_capacity(values.len());
    let mut numbers = Vec::with_capacity(values.len());
    for value in values {
        match *value {
            FlagValue::Bool(value) => bools.push(value),
            FlagValue::Number(value) => numbers.push(value),
        }
    }
    let progress = StoryProgress {
        quests: tables.quests.iter().filter_map(|flag| quest(story, flag)).collect(),
        clocks: tables.clocks.iter().filter_map(|flag| clock(story, flag)).collect(),
        ending: story.ending().map(|ending| ending.shown.clone()),
        music: if story.script.is_written { story.state.music.clone() } else { String::new() },
        held_ground: story.ground().map(|ground| HeldGroundView {
            id: ground.held.id.clone(),
            label: ground.held.label.clone(),
        }),
    };
    StoryView {
        bools: Some(BoolFlags { ids: tables.bool_ids.clone(), values: bools }),
        numbers: Some(NumberFlags { ids: tables.number_ids.clone(), values: numbers }),
        progress: Some(progress),
    }
}

fn is_visible(story: &Story<'_>, flag: &Flag, hidden: bool) -> bool {
    !hidden || story.state.shown.contains(&flag.declared.id)
}

fn quest(story: &Story<'_>, flag: &Flag) -> Option<Quest> {
    let quest = flag.declared.quest.as_ref().filter(|it| is_visible(story, flag, it.hidden))?;
    let value = story.value(flag).number();
    Some(Quest {
        id: flag.declared.id.clone(),
        title: quest.title.clone(),
        text: quest.text.clone(),
        done: quest.is_done(story.value(flag)),
        progress: quest.goal.map(|goal| value.min(goal.into())),
        goal: quest.goal,
    })
}

fn clock(story: &Story<'_>, flag: &Flag) -> Option<StoryClock> {
    let clock = flag.declared.clock.as_ref().filter(|it| is_visible(story, flag, it.hidden))?;
    Some(StoryClock {
        id: flag.declared.id.clone(),
        title: clock.title.clone(),
        filled: clock.filled(story.value(flag).number()),
        segments: clock.segments,
        full: clock.full.clone(),
    })
}
