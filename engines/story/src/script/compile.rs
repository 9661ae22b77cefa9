//! Turns a stored script into one that is ready to play.

use std::sync::Arc;

use loremesh_diagnostics::{Code, Fault, load};
use loremesh_proto::story::v1 as view;
use loremesh_proto::turn::v1::{Cell, Command, Origin, SeasonHeld};
use loremesh_proto::world::v1::Gazetteer;
use loremesh_text::{fold, one_line};

use super::{
    Action, Atlas, Cast, Condition, Direction, Effect, Ending, Event, Fight, Flag, Knowledge, List,
    Page, Person, Place, Scene, Script, Speaker, Tables, Trigger, commands, standing,
};
use crate::format::{self, Document, PLAYER, PeopleFile, Verb};
use crate::play::deeds;
use crate::words::PhraseList;

impl Script {
    /// Compiles a script and a people file that were checked before they were stored. A game may
    /// lack either.
    ///
    /// Fails if the script names a place or a person that `world` lacks.
    pub fn compile(
        story: Option<&[u8]>,
        people_file: Option<&[u8]>,
        world: &Gazetteer,
    ) -> Result<Self, Fault> {
        let is_written = story.is_some();
        let story: Document = story.map(load).transpose()?.unwrap_or_default();
        let people_file: PeopleFile = people_file.map(load).transpose()?.unwrap_or_default();
        let mut phrases = PhraseList::default();
        let flags = story.flags.into_iter().enumerate();
        let names = Names {
            flags: flags.map(|(index, it)| (it.id.clone(), flag(index, it))).collect(),
            people: people(world, &mut phrases),
            atlas: Atlas::new(world),
        };
        let scenes: List<_> = each(story.cutscenes, |it| Ok((it.id, names.scene(it.scene)?)))?;
        let endings = each(story.endings, |it| Ok((it.id.clone(), ending(it, &scenes)?)))?;
        let fights = each(story.fights, |it| Ok((it.id.clone(), Arc::new(Fight::new(it)))))?;
        let plot = Plot { names: &names, scenes: &scenes, endings: &endings, fights: &fights };
        let events = story.events.into_iter().enumerate();
        let events = each(events, |(index, it)| Ok((it.id.clone(), plot.event(index, it)?)))?;
        let directions = each(story.directions, |it| {
            Ok(Direction { text: it.text, conditions: names.conditions(it.conditions)? })
        })?;
        let knowledge = each(story.knowledge, |it| names.knowledge(it, &mut phrases))?;
        let exposures = each(story.exposures, |it| names.exposure(it))?;
        let grounds = each(story.held_ground, |it| Ok((it.id.clone(), names.ground(it)?)))?;
        let cast = Cast::new(people_file, &names, &mut phrases);
        let phrases = phrases.build().map_err(|error| {
            Fault::new(Code::Limit, format!("the story has too many names and keys: {error}"))
        })?;
        let Names { flags, people, atlas } = names;
        let standing = standing::sections(&events, &flags).chain(cast.standing()).collect();
        Ok(Self {
            is_written,
            tables: Tables::new(&flags, &events),
            intro: story.intro,
            flags,
            events,
            endings,
            directions,
            knowledge,
            fights,
            exposures,
            grounds,
            cast,
            people,
            atlas,
            phrases,
            standing,
        })
    }
}

fn each<T, U, All: FromIterator<U>>(
    entries: impl IntoIterator<Item = T>,
    compile: impl FnMut(T) -> Result<U, Fault>,
) -> Result<All, Fault> {
    entries.into_iter().map(compile).collect()
}

fn find<T>(list: &List<Arc<T>>, what: &str, id: &str) -> Result<Arc<T>, Fault> {
    list.get(id).cloned().ok_or_else(|| {
        Fault::new(Code::InvalidStory, format!("the story names the unknown {what} {id:?}"))
    })
}

fn flag(index: usize, declared: format::Flag) -> Arc<Flag> {
    Arc::new(Flag { index, declared })
}

fn people(world: &Gazetteer, phrases: &mut PhraseList) -> List<Arc<Person>> {
    let named = world.people.iter().filter(|person| person.named).map(|person| {
        let (id, phrase) = (person.id.clone(), phrases.add(&person.name));
        let (name, folded) = (one_line(&person.name), fold(&person.name));
        let place_id = person.place_id.clone();
        (id.clone(), Arc::new(Person { id, name, folded, phrase, place_id }))
    });
    named.collect()
}

fn ending(ending: format::Ending, scenes: &List<Arc<Scene>>) -> Result<Arc<Ending>, Fault> {
    let format::Ending { id, title, epilogue, cutscene } = ending;
    let scene = cutscene.map(|id| find(scenes, "cutscene", &id)).transpose()?;
    Ok(Arc::new(Ending { shown: view::Ending { id, title, epilogue }, scene }))
}

/// What any part of a script may name.
pub(super) struct Names {
    flags: List<Arc<Flag>>,
    people: List<Arc<Person>>,
    atlas: Atlas,
}

impl Names {
    pub fn flag(&self, id: &str) -> Result<Arc<Flag>, Fault> {
        find(&self.flags, "flag", id)
    }

    pub fn person(&self, id: &str) -> Result<Arc<Person>, Fault> {
        find(&self.people, "person", id)
    }

    pub fn place(&self, id: &str) -> Result<Arc<Place>, Fault> {
        find(&self.atlas.places, "place", id)
    }

    pub fn conditions(&self, conditions: Vec<format::Condition>) -> Result<Vec<Condition>, Fault> {
        each(conditions, |condition| {
            Ok(match condition {
                format::Condition::Flag { flag, is, value } => {
                    Condition::Flag { index: self.flag(&flag)?.index, is, value }
                }
                format::Condition::Party { person, is } => {
                    Condition::Party { person: self.person(&person)?, is }
                }
                format::Condition::PartySize(test) => Condition::PartySize(test),
                format::Condition::Any(members) => Condition::Any(self.conditions(members)?),
            })
        })
    }

    fn scene(&self, scene: format::Scene) -> Result<Arc<Scene>, Fault> {
        Ok(Arc::new(match scene {
            format::Scene::Beats(beats) => Scene::Beats(beats),
            format::Scene::Pages { pages, background } => Scene::Pages {
                pages: each(pages, |page| self.page(page))?,
                background: background.unwrap_or_default(),
            },
        }))
    }

    fn page(&self, page: format::Page) -> Result<Page, Fault> {
        let speaker = match page.speaker.as_deref() {
            None => Speaker::Narrator,
            Some(PLAYER) => Speaker::Player,
            Some(id) => Speaker::Person(self.person(id)?),
        };
        let conditions = self.conditions(page.conditions)?;
        Ok(Page { text: page.text, speaker, expression: page.expression.name(), conditions })
    }

    fn knowledge(
        &self,
        entry: format::Knowledge,
        phrases: &mut PhraseList,
    ) -> Result<Knowledge, Fault> {
        Ok(Knowledge {
            id: entry.id,
            text: entry.text,
            person: entry.person.map(|id| self.person(&id)).transpose()?,
            keys: entry.keys.iter().flatten().map(|key| phrases.add(key)).collect(),
            conditions: self.conditions(entry.conditions)?,
        })
    }

    fn deed(&self, deed: format::Deed) -> Result<Command, Fault> {
        let mut command = Command::new("world", Origin::Unspecified).with("deed", deed.deed.id());
        for (key, value) in [("group", deed.group), ("with", deed.with), ("who", deed.who)] {
            command.attributes.extend(value.map(|value| (key.to_owned(), value)));
        }
        Ok(match deed.place.map(|id| self.place(&id)).transpose()? {
            Some(place) => command.with("place", &place.name).with("id", &place.id),
            None => command,
        })
    }

    fn trigger(&self, trigger: format::Trigger) -> Result<Trigger, Fault> {
        use format::Trigger as On;
        let place = |id: Option<String>| id.map(|id| self.place(&id)).transpose();
        Ok(match trigger {
            On::Start => Trigger::Start,
            On::Flags => Trigger::Flags,
            On::Gm => Trigger::Gm,
            On::Turn(turn) => Trigger::Turn(turn),
            On::Day(day) => Trigger::Day(day),
            On::Arrive { place } => Trigger::Arrive(self.place(&place)?),
            On::Leave { place } => Trigger::Leave(self.place(&place)?),
            On::Meet { person } => Trigger::Meet(self.person(&person)?),
            On::Rest(rest) => Trigger::Rest(rest.as_deref().map(fold)),
            On::Travel { from, to } => Trigger::Travel { from: place(from)?, to: place(to)? },
            On::Idle { turns } => Trigger::Idle(turns),
            On::Deed { deed, place: at } => Trigger::Deed(deeds::key(deed, place(at)?.as_deref())),
            On::Step { place, x, y } => Trigger::Step(self.place(&place)?, Cell { x, y }),
            On::Fight { outcome, fight } => Trigger::Fight(outcome, fight),
            On::Broke { prop } => Trigger::Broke(fold(&prop)),
        })
    }
}

/// What an event may name.
struct Plot<'a> {
    names: &'a Names,
    scenes: &'a List<Arc<Scene>>,
    endings: &'a List<Arc<Ending>>,
    fights: &'a List<Arc<Fight>>,
}

impl Plot<'_> {
    fn event(&self, index: usize, event: format::Event) -> Result<Event, Fault> {
        let format::Event { id, when, actions, conditions, repeat, gm, note, priority } = event;
        let trigger = self.names.trigger(when)?;
        let conditions = self.names.conditions(conditions)?;
        let actions = each(actions, |action| {
            let conditions = self.names.conditions(action.conditions)?;
            Ok(Action { effect: self.effect(&id, action.verb)?, conditions })
        })?;
        let priority = priority.unwrap_or(0);
        Ok(Event { index, id, trigger, conditions, actions, repeat, gm, note, priority })
    }

    fn effect(&self, event: &str, verb: Verb) -> Result<Effect, Fault> {
        Ok(match verb {
            Verb::Set { flag, value } => Effect::Set(self.names.flag(&flag)?, value),
            Verb::Add { flag, amount } => Effect::Add(self.names.flag(&flag)?, amount),
            Verb::Show(flag) => Effect::Show(self.names.flag(&flag)?),
            Verb::Music(track) => Effect::Music(track.unwrap_or_default()),
            Verb::Ending(id) => Effect::End(find(self.endings, "ending", &id)?),
            Verb::Move(place) => Effect::Move(self.names.place(&place)?),
            Verb::Give(gift) => Effect::Give(commands::give(event, gift)),
            Verb::World(deed) => Effect::Deed(self.names.deed(deed)?),
            Verb::Sheet(change) => Effect::Sheet(commands::sheet(change)),
            Verb::Tell(text) => Effect::Tell(text),
            Verb::Cutscene(id) => Effect::Play(find(self.scenes, "cutscene", &id)?),
            Verb::Fight(id) => Effect::Fight(find(self.fights, "fight", &id)?),
            Verb::Recruit(id) => Effect::Party { person: self.names.person(&id)?, joins: true },
            Verb::Dismiss(id) => Effect::Party { person: self.names.person(&id)?, joins: false },
            Verb::Season(change) => Effect::Season(SeasonHeld {
                place_id: change.place.unwrap_or_default(),
                season: change.to.map_or("", format::Season::id).to_owned(),
                over: change.over,
            }),
        })
    }
}
