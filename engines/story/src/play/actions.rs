//! Fires an event: the part that is done at once, whoever fired it.

use loremesh_proto::turn::v1::{Command, Encounter, Origin, Piece, Record, signal};
use loremesh_tags::Tag;

use super::prompt::push_value;
use super::story::Story;
use crate::format::FlagValue;
use crate::script::{Effect, Ending, Event, Flag, Person, Place, commands};

/// What an event did.
#[derive(Default)]
pub(super) struct Fired<'s> {
    /// Its record; for a mark, its deeds; then its gifts, moves, fight, joins and partings.
    pub pieces: Vec<Piece>,
    /// Whether any action has an `if`.
    pub branched: bool,
    /// The indexes of the actions done.
    pub acts: Vec<u32>,
    pub moves: Vec<&'s Place>,
    pub fight: Option<Encounter>,
    /// Each person, and whether they join.
    pub party_changes: Vec<(&'s Person, bool)>,
    pub ending: Option<&'s Ending>,
    deeds: Vec<Piece>,
    music: Option<&'s str>,
    seasons: Vec<String>,
    /// Each flag set, as `;id=value`.
    set: String,
    shown: Vec<&'s str>,
}

/// Runs the event's actions in order. What it has to tell is left to `Telling`.
pub(super) fn fire<'s>(story: &mut Story<'s>, event: &'s Event, origin: Origin) -> Fired<'s> {
    story.record_firing(event);
    let mut fired = Fired::default();
    for (action, index) in event.actions.iter().zip(0..) {
        fired.branched |= !action.conditions.is_empty();
        if story.holds(&action.conditions) && fired.apply(story, &action.effect, origin).is_some() {
            fired.acts.push(index);
        }
    }
    let record = fired.record(event, origin).into();
    fired.pieces.splice(0..0, [record].into_iter().chain(fired.deeds.drain(..)));
    fired
}

impl<'s> Fired<'s> {
    /// `None` if the action is skipped.
    fn apply(&mut self, story: &mut Story<'s>, effect: &'s Effect, origin: Origin) -> Option<()> {
        match effect {
            Effect::Set(flag, value) => self.note_set(flag, story.set(flag, *value)),
            Effect::Add(flag, amount) => {
                let sum = story.sum(flag, *amount)?;
                self.note_set(flag, story.set(flag, sum));
            }
            Effect::Show(flag) => {
                let id = &flag.declared.id;
                if !story.state.shown.contains(id) {
                    story.state.shown.push(id.clone());
                }
                self.shown.push(id);
            }
            Effect::Music(track) => {
                story.state.music.clone_from(track);
                self.music = Some(track);
            }
            Effect::End(ending) if self.ending.is_none() => {
                story.state.endings.push(ending.shown.id.clone());
                self.ending = Some(ending);
            }
            Effect::Move(place) => {
                let command = Command::new("place", origin).with("name", &place.name);
                self.pieces.push(command.with("id", &place.id).into());
                self.moves.push(place);
            }
            Effect::Fight(fight) if self.fight.is_none() => {
                self.fight = Some(fight.for_party_of(story.party.size));
                let command = Command::new("fight", origin);
                self.pieces.push(
                    Command { encounter: self.fight.clone().map(Box::new), ..command }.into(),
                );
            }
            Effect::Party { person, joins } => {
                let change = commands::party_change(person, *joins);
                self.pieces.push(Command { origin: origin.into(), ..change }.into());
                self.party_changes.push((person, *joins));
            }
            Effect::Season(hold) => {
                let place = if hold.place_id.is_empty() { "*" } else { &hold.place_id };
                let over = if hold.over { "!" } else { "" };
                self.seasons.push(format!("{place}{over}={}", hold.season));
                story.news.push(signal::Kind::SeasonHeld(hold.clone()));
            }
            Effect::Give(gift) => {
                self.pieces.push(Command { origin: origin.into(), ..gift.clone() }.into());
            }
            // The engine's own deeds stand among its scenes, so `Telling` writes those.
            Effect::Deed(deed) if origin == Origin::StoryMark => {
                self.deeds.push(Command { origin: origin.into(), ..deed.clone() }.into());
            }
            Effect::End(_)
            | Effect::Fight(_)
            | Effect::Deed(_)
            | Effect::Sheet(_)
            | Effect::Tell(_)
            | Effect::Play(_) => {}
        }
        Some(())
    }

    fn note_set(&mut self, flag: &Flag, value: FlagValue) {
        self.set.extend([";", &flag.declared.id, "="]);
        push_value(&mut self.set, value);
    }

    fn record(&self, event: &Event, origin: Origin) -> Record {
        let acts = || self.acts.iter().map(u32::to_string).collect::<Vec<_>>().join(";");
        Tag::new("story")
            .with("event", &event.id)
            .maybe("fight", self.fight.as_ref().map(|fight| &fight.id))
            .maybe("ending", self.ending.map(|ending| &ending.shown.id))
            .maybe("music", self.music)
            .maybe("seasons", (!self.seasons.is_empty()).then(|| self.seasons.join(";")))
            .maybe("set", self.set.strip_prefix(';'))
            .maybe("show", (!self.shown.is_empty()).then(|| self.shown.join(";")))
            .maybe("acts", self.branched.then(acts))
            .maybe("by", (origin == Origin::StoryEvent).then_some("engine"))
            .accepted()
    }
}
