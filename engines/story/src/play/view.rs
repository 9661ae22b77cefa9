//! How the story stands, for the GM and for the players.

use loremesh_diagnostics::Fault;
use loremesh_proto::story::v1::{
    DescribeRequest, DescribeResponse, Quest, StoryClock, StoryProgress, StoryView,
};
use loremesh_proto::turn::v1::PartyFacts;

use super::story::Story;
use crate::format::FlagValue;
use crate::script::{Flag, Script};

/// Reads a state against today's script. With no script the view is empty.
pub fn describe(
    script: Option<&Script>,
    request: DescribeRequest,
) -> Result<DescribeResponse, Fault> {
    let view = match script {
        Some(script) => of(&Story::load(script, &request.state, &PartyFacts::default())?),
        None => empty(),
    };
    Ok(DescribeResponse { view: Some(view) })
}

pub(super) fn empty() -> StoryView {
    StoryView { progress: Some(StoryProgress::default()), ..StoryView::default() }
}

pub(super) fn of(story: &Story<'_>) -> StoryView {
    let flags = || story.script.flags.iter();
    let values = flags().map(|flag| {
        let value = match story.value(flag) {
            FlagValue::Bool(value) => value.into(),
            FlagValue::Number(value) => value.into(),
        };
        (flag.declared.id.clone(), value)
    });
    let progress = StoryProgress {
        quests: flags().filter_map(|flag| quest(story, flag)).collect(),
        clocks: flags().filter_map(|flag| clock(story, flag)).collect(),
        ending: story.ending().map(|ending| ending.shown.clone()),
        music: story.state.music.clone(),
    };
    StoryView { flags: values.collect(), progress: Some(progress) }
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
    })
}
