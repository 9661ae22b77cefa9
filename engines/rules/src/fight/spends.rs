//! Using an item in a fight, which an overlay may charge to one of the story's flags.

use loremesh_proto::turn::v1::{FightEvent, FightLine, Origin, Signal, Spent, signal};
use loremesh_text::number;

use super::{log, step};
use crate::items::Thing;
use crate::overlay::StoryUse;
use crate::refusal::Refusal;
use crate::turn::Turn;

/// Counts the use of a thing by the member at `place` as a step of the running fight, if there is
/// one. The caller can no longer refuse it.
pub(crate) fn use_item(
    turn: &mut Turn,
    origin: Origin,
    place: usize,
    thing: &Thing,
) -> Result<(), Refusal> {
    if turn.party.running_fight().is_none() {
        return Ok(());
    }
    let who = turn.party.member(place)?.name().to_owned();
    if let Some(story_use) = turn.story_use(thing) {
        let spent = spend(turn, story_use, thing)?;
        turn.signals.push(Signal::new(origin, signal::Kind::Spent(spent)));
    }
    if let Some(fight) = &mut turn.party.state.fight {
        let what = thing.label.clone();
        log::write(fight, FightLine { who, member: true, what, ..log::line(FightEvent::Used) });
    }
    step::stepped(turn);
    Ok(())
}

fn spend(turn: &mut Turn, story_use: &StoryUse, thing: &Thing) -> Result<Spent, Refusal> {
    let StoryUse { flag, add, at_least, .. } = story_use;
    let item = thing.label.clone();
    let told = turn.request.story.as_ref().and_then(|story| story.numbers.get(flag));
    let told = told.ok_or_else(|| {
        Refusal::new("no-flag", format!("{item} draws on something that this story does not have."))
    })?;
    let held = turn.signals.iter().fold(*told, |held, signal| match &signal.kind {
        Some(signal::Kind::Spent(spent)) if spent.flag == *flag => held + spent.add,
        _ => held,
    });
    if let Some(needed) = at_least.filter(|needed| held < *needed) {
        let note = format!("{item} needs {} to draw on, and there is less.", number(needed));
        return Err(Refusal::new("insufficient", note));
    }
    let spends = &mut turn.party.state.spends;
    *spends = spends.wrapping_add(1);
    Ok(Spent { id: format!("s{spends}"), item, flag: flag.clone(), add: *add })
}

impl<'a> Turn<'a> {
    /// What using the thing would now do to the story.
    pub(crate) fn story_use(&self, thing: &Thing) -> Option<&'a StoryUse> {
        self.party.running_fight()?;
        self.pack.overlay?.use_of(&self.book?.rules, &thing.reference)
    }
}
