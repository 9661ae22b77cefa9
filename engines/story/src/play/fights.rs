//! What fights bring to the story: spends, broken props and outcomes.

use loremesh_diagnostics::Fault;
use loremesh_proto::story::v1::{PreviewRequest, PreviewResponse};
use loremesh_proto::turn::v1::{Encounter, FightEnded, Origin, Signal, Spent, signal};
use loremesh_tags::Tag;
use loremesh_text::{fold, number, one_line};

use super::story::Story;
use super::telling::Telling;
use super::triggers::LONGEST_CASCADE;
use super::{actions, ground};
use crate::script::{Event, Flag, Script, Trigger};

/// Plays the pending spends, the events of the props broken so far and the `flags` events that
/// follow, to learn whether the fight's Held Ground still holds. Nothing is recorded.
pub fn preview(script: &Script, request: PreviewRequest) -> Result<PreviewResponse, Fault> {
    let PreviewRequest { state, party, signals, .. } = request;
    let mut story = Story::load(script, &state, party.unwrap_or_default())?;
    let (ground, mut broken) = match &story.party.fight {
        Some(fight) => (script.grounds.get(&fight.held_ground), folded(&fight.broken).collect()),
        None => (story.ground(), Vec::new()),
    };
    let Some(ground) = ground.filter(|_| story.ending().is_none()) else {
        return Ok(PreviewResponse::default());
    };
    broken.extend(broken_in(&signals));
    story.begin_turn();
    ground::hear_of_release(&mut story, &signals);
    spend(&mut story, &signals);
    for _ in 0..LONGEST_CASCADE {
        let is_ready = |event: &&Event| {
            let is_met = match &event.trigger {
                Trigger::Broke(prop) => broken.contains(prop),
                Trigger::Flags => story.firing(event).is_armed(),
                _ => false,
            };
            is_met && !story.firing(event).is_spent(event) && story.holds(&event.conditions)
        };
        let next = script.events.iter().find(is_ready).filter(|_| story.ending().is_none());
        let Some(event) = next else { break };
        actions::fire(&mut story, event, Origin::StoryEvent);
    }
    Ok(PreviewResponse { release: ground::release(&story, ground) })
}

/// A spend that has been taken from its flag.
pub(super) struct Spend<'a> {
    spent: &'a Spent,
    flag: &'a Flag,
    left: f64,
}

/// Applies each spend whose number flag the script still has.
pub(super) fn spend<'a, 's: 'a>(story: &mut Story<'s>, signals: &'a [Signal]) -> Vec<Spend<'a>> {
    let spends = signals.iter().filter_map(|signal| {
        let Some(signal::Kind::Spent(spent)) = &signal.kind else { return None };
        let flag = story.script.flags.get(&spent.flag).filter(|_| story.ending().is_none())?;
        let sum = story.sum(flag, spent.add)?;
        Some(Spend { spent, flag, left: story.set(flag, sum).number() })
    });
    spends.collect()
}

impl Spend<'_> {
    pub fn tell(&self, telling: &mut Telling<'_>) {
        let (Self { spent, .. }, flag, left) = (self, &self.flag.declared, number(self.left));
        let tag = Tag::new("story").with("spend", &spent.id).with("flag", &flag.id);
        telling.record(tag.with("set", format!("{}={left}", flag.id)));
        let title = flag.clock.as_ref().map(|clock| &clock.title);
        let title = title.or(flag.quest.as_ref().map(|quest| &quest.title)).unwrap_or(&flag.id);
        let (item, amount) = (one_line(&spent.item), number(spent.add));
        telling.request(format!("Using {item} changed {title} by {amount}, to {left}."), None);
    }
}

/// The fights that have been decided since the last turn began.
pub(super) fn ended(signals: &[Signal]) -> impl Iterator<Item = &FightEnded> {
    signals.iter().filter_map(|signal| match &signal.kind {
        Some(signal::Kind::FightEnded(ended)) => Some(ended),
        _ => None,
    })
}

/// The labels of the props broken in those fights, folded.
pub(super) fn broken_in(signals: &[Signal]) -> impl Iterator<Item = String> {
    ended(signals).flat_map(|fight| folded(&fight.broken))
}

fn folded(labels: &[String]) -> impl Iterator<Item = String> {
    labels.iter().map(|label| fold(label))
}

/// Reminds the GM which variant a fight that has just ended was.
pub(super) fn recall(story: &Story<'_>, signals: &[Signal], telling: &mut Telling<'_>) {
    for FightEnded { id, party_size, .. } in ended(signals).filter(|it| it.party_size > 0) {
        if let Some(fight) = story.script.fights.get(id) {
            let name = &fight.base.name;
            let news =
                format!("The fight just ended, {name}, was set for a party of {party_size}.");
            telling.request(news, None);
        }
    }
}

/// What the GM is asked as a fight starts.
pub(super) fn announce(Encounter { name, note, party_size, foes, .. }: &Encounter) -> String {
    let foes = foes.iter().map(|foe| {
        let called = if foe.name.is_empty() { &foe.creature } else { &foe.name };
        format!("{} x {called}", foe.count)
    });
    let foes = foes.collect::<Vec<_>>().join(", ");
    let size = (*party_size > 0).then(|| format!(", set for a party of {party_size}"));
    let size = size.unwrap_or_default();
    let text = format!(
        "A fight starts: {name}{size}. Its foes, unless the fight's own roster says otherwise: \
         {foes}. Narrate how it begins. {note}"
    );
    text.trim_end().to_owned()
}
