//! A script, with all that it is played with.

use loremesh_diagnostics::{Fault, load};
use loremesh_proto::world::v1::Gazetteer;
use loremesh_rules_engine::{Overlay, Pack, People, Rulebook};
use loremesh_story_engine::format::{Document, Event, Trigger};
use loremesh_story_engine::{LONGEST_CASCADE, Script};
use loremesh_text::fold;
use loremesh_world_engine::{Setting, StoryOutline, World};

/// Documents that have passed their checks, the story against the world.
#[derive(Clone, Copy, Default)]
pub struct Files<'a> {
    pub story: &'a [u8],
    /// `None` in a game with no world.
    pub world: Option<&'a World>,
    pub rules: Option<&'a Rulebook>,
    pub people: Option<&'a [u8]>,
    pub overlay: Option<&'a [u8]>,
}

/// Those documents, read.
pub struct Campaign<'a> {
    pub(crate) story: Document,
    pub(crate) script: Script,
    pub(crate) gazetteer: Gazetteer,
    pub(crate) rules: Option<&'a Rulebook>,
    world: Option<&'a World>,
    outline: StoryOutline,
    people: Option<People>,
    overlay: Option<Overlay>,
}

impl<'a> Campaign<'a> {
    /// Fails only on documents that were not checked.
    pub fn read(files: Files<'a>) -> Result<Self, Fault> {
        let Files { story, world, rules, people, overlay } = files;
        let gazetteer = world.map(World::gazetteer).unwrap_or_default();
        Ok(Self {
            story: load(story)?,
            script: Script::compile(Some(story), people, &gazetteer)?,
            gazetteer,
            rules,
            world,
            outline: StoryOutline::load(story)?,
            people: people.map(People::load).transpose()?,
            overlay: overlay.map(Overlay::load).transpose()?,
        })
    }

    pub(crate) fn setting(&self) -> Setting<'_> {
        Setting { world: self.world, story: Some(&self.outline) }
    }

    pub(crate) fn pack(&self) -> Pack<'_> {
        Pack { people: self.people.as_ref(), overlay: self.overlay.as_ref() }
    }

    /// The refs of the items whose use adds to a flag, and how much.
    pub(crate) fn spends(&self, flag: &str) -> impl Iterator<Item = (&str, f64)> {
        let uses = self.overlay.iter().flat_map(Overlay::uses);
        uses.filter(move |(_, spent, _)| *spent == flag).map(|(item, _, add)| (item, add))
    }

    /// The ids of the boards that have a prop.
    pub(crate) fn boards_with(&self, prop: &str) -> impl Iterator<Item = &str> {
        let (boards, prop) = (self.gazetteer.boards.iter(), fold(prop));
        let boards = boards.filter(move |board| board.props.iter().any(|it| fold(it) == prop));
        boards.map(|board| board.id.as_str())
    }

    pub(crate) fn person_name<'s>(&'s self, id: &'s str) -> &'s str {
        self.gazetteer.people.iter().find(|it| it.id == id).map_or(id, |person| &person.name)
    }

    pub(crate) fn place_name<'s>(&'s self, id: &'s str) -> &'s str {
        self.gazetteer.places.iter().find(|it| it.id == id).map_or(id, |place| &place.name)
    }

    /// Why the engine never fires an event whatever the flags hold, if that is so.
    pub(crate) fn never_triggers(&self, event: &Event) -> Option<String> {
        match &event.when {
            // A story that names no place may be given with no world, and played in any.
            Trigger::Deed { deed: Some(deed), .. } if self.world.is_some() => {
                let (deed, kind) = (deed.id(), <&str>::from(deed.change_kind()));
                (!self.gazetteer.change_kinds.iter().any(|on| on == kind)).then(|| {
                    format!("it waits for the deed {deed:?}, and the world has no change of the kind {kind:?}")
                })
            }
            Trigger::Rest(Some(rest)) => self
                .rules?
                .rules()
                .rests
                .find(rest)
                .is_none()
                .then(|| format!("it waits for the rest {rest:?}, which the ruleset lacks")),
            Trigger::Start => {
                let earlier = self.story.events.iter().take_while(|it| it.id != event.id);
                let sure = earlier
                    .filter(|it| matches!(it.when, Trigger::Start) && it.conditions.is_empty());
                (sure.count() >= LONGEST_CASCADE).then(|| {
                    format!("{LONGEST_CASCADE} events fire ahead of it on the first turn, and no more may")
                })
            }
            _ => None,
        }
    }
}
