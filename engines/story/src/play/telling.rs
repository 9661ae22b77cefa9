//! What events put before the players and the GM as a turn begins.

use loremesh_proto::story::v1::MarkedEvent;
use loremesh_proto::turn::v1::{self as turn, Command, Origin, Piece};
use loremesh_text::one_line;

use super::actions::Fired;
use super::story::Story;
use crate::format::PLAYER;
use crate::script::{Effect, Ending, Event, Page, Scene, Speaker};

/// Gathers the reply's opening, and the prompt's account of it.
#[derive(Default)]
pub(super) struct Telling<'a> {
    player: Option<&'a str>,
    pieces: Vec<Piece>,
    sheet_changes: Vec<Piece>,
    /// The pages shown, as lines for the GM.
    pub pages: Vec<String>,
    pub beats: Vec<&'a str>,
    /// What the GM must do in this reply, in the order that it arose.
    pub requests: Vec<String>,
    /// Whether this is the reply that closes the story.
    pub closes: bool,
}

impl<'a> Telling<'a> {
    pub fn new(player: Option<&'a str>) -> Self {
        Self { player, ..Self::default() }
    }

    /// Tells an event that the engine has just fired.
    pub fn event(&mut self, story: &Story<'a>, event: &'a Event, fired: Fired<'a>) {
        self.pieces.extend(fired.pieces);
        self.requests.extend(fired.moves.iter().map(|place| {
            format!("The party is now at {}. Narrate how they come there.", one_line(&place.name))
        }));
        if let Some(ending) = fired.ending {
            self.ending(story, ending);
        }
        for effect in done(event, Some(&fired.acts)) {
            if let Effect::Deed(deed) = effect {
                self.pieces
                    .push(Command { origin: Origin::StoryEvent.into(), ..deed.clone() }.into());
            }
            self.effect(story, effect);
        }
    }

    /// Tells what is left of an event that the GM marked in the latest reply.
    pub fn mark(&mut self, story: &Story<'a>, mark: &MarkedEvent) {
        if let Some(ending) = story.ending().filter(|ending| ending.shown.id == mark.ending) {
            self.ending(story, ending);
        }
        let Some(event) = story.script.events.get(&mark.id) else { return };
        for effect in done(event, mark.branched.then_some(&mark.acts)) {
            // The standing prompt gave the GM the beats, to narrate with the mark.
            if !matches!(effect, Effect::Play(scene) if matches!(**scene, Scene::Beats(_))) {
                self.effect(story, effect);
            }
        }
    }

    /// The engine's text, with the sheet changes last.
    pub fn into_opening(mut self) -> Vec<Piece> {
        self.pieces.append(&mut self.sheet_changes);
        self.pieces
    }

    fn effect(&mut self, story: &Story<'a>, effect: &'a Effect) {
        match effect {
            Effect::Tell(text) => self.requests.push(text.clone()),
            Effect::Play(scene) => self.scene(story, scene),
            Effect::Sheet(change) => {
                let command = Command { origin: Origin::StoryEvent.into(), ..change.clone() };
                self.sheet_changes.push(command.into());
            }
            _ => {}
        }
    }

    fn ending(&mut self, story: &Story<'a>, ending: &'a Ending) {
        let (title, epilogue) = (&ending.shown.title, &ending.shown.epilogue);
        self.closes = true;
        self.requests.push(format!(
            "The story ends now: {title}. This is its last reply. Close on this epilogue: {epilogue}"
        ));
        if let Some(scene) = &ending.scene {
            self.scene(story, scene);
        }
    }

    fn scene(&mut self, story: &Story<'a>, scene: &'a Scene) {
        match scene {
            Scene::Beats(beats) => self.beats.extend(beats.iter().map(String::as_str)),
            Scene::Pages { pages, background } => {
                let mut background = background.clone();
                for page in pages.iter().filter(|page| story.holds(&page.conditions)) {
                    self.page(page, std::mem::take(&mut background));
                }
            }
        }
    }

    fn page(&mut self, page: &Page, background: String) {
        let mut shown = turn::Page { text: page.text.clone(), background, ..Default::default() };
        let speaker = match &page.speaker {
            Speaker::Narrator => None,
            Speaker::Player => self.player.map(|name| (PLAYER, one_line(name))),
            Speaker::Person(person) => Some((person.id.as_str(), person.name.clone())),
        };
        match speaker.filter(|(_, name)| !name.is_empty()) {
            Some((id, name)) => {
                self.pages.push(format!("{name}: {}", page.text));
                shown.speaker = name;
                shown.speaker_id = id.to_owned();
                shown.expression.clone_from(&page.expression);
            }
            None => self.pages.push(page.text.clone()),
        }
        self.pieces.push(shown.into());
    }
}

/// The effects of the actions in `acts`, or of them all.
fn done<'e>(event: &'e Event, acts: Option<&Vec<u32>>) -> impl Iterator<Item = &'e Effect> {
    let numbered = event.actions.iter().zip(0..);
    numbered
        .filter(move |(_, index)| acts.is_none_or(|acts| acts.contains(index)))
        .map(|(action, _)| &action.effect)
}
