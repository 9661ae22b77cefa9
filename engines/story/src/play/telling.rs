//! What events put before the players and the GM as a turn begins.

use loremesh_proto::story::v1::MarkedEvent;
use loremesh_proto::turn::v1::{self as turn, Command, Origin, Piece};
use loremesh_tags::Tag;
use loremesh_text::one_line;

use super::actions::Fired;
use super::fights;
use super::story::Story;
use crate::format::PLAYER;
use crate::script::{Effect, Ending, Event, Page, Person, Scene, Speaker};

/// Gathers the reply's opening, and the prompt's account of it.
#[derive(Default)]
pub(super) struct Telling<'a> {
    player: Option<&'a str>,
    pieces: Vec<Piece>,
    sheet_changes: Vec<Piece>,
    /// Saves, and then Owing.
    rolls: Vec<Piece>,
    /// Each person who has joined or left on this turn, and whether they joined.
    party_changes: Vec<(&'a Person, bool)>,
    /// Which of the requests starts a fight.
    fight: Option<usize>,
    /// The pages shown, as lines for the GM.
    pub pages: Vec<String>,
    pub beats: Vec<&'a str>,
    /// What the GM must do in this reply, in the order that it arose.
    pub requests: Vec<String>,
    /// The author's own words for what happens.
    pub happenings: Vec<&'a str>,
    /// Set on the reply that closes the story.
    pub epilogue: Option<&'a str>,
}

impl<'a> Telling<'a> {
    pub fn new(player: Option<&'a str>) -> Self {
        Self { player, ..Self::default() }
    }

    /// Writes a record of the engine's that is not an event's.
    pub fn record(&mut self, tag: Tag) {
        self.pieces.push(tag.with("by", "engine").accepted().into());
    }

    /// Gives the GM some news, with what the author has to `tell` of it.
    pub fn request(&mut self, mut news: String, tell: Option<&'a str>) {
        if let Some(tell) = tell {
            news.extend([" ", tell]);
            self.happenings.push(tell);
        }
        self.requests.push(news);
    }

    pub fn change_sheets(&mut self, change: Command) {
        self.sheet_changes.push(by_the_engine(change));
    }

    /// Has the rules roll something, once all else is done.
    pub fn roll(&mut self, command: Command) {
        self.rolls.push(by_the_engine(command));
    }

    /// Tells an event that the engine has just fired.
    pub fn event(&mut self, story: &Story<'a>, event: &'a Event, fired: Fired<'a>) {
        self.pieces.extend(fired.pieces);
        self.requests.extend(fired.moves.iter().map(|place| {
            format!("The party is now at {}. Narrate how they come there.", one_line(&place.name))
        }));
        if let Some(fight) = &fired.fight {
            // Of two fights on one turn, the later is fought.
            if let Some(earlier) = self.fight {
                self.requests.remove(earlier);
            }
            self.fight = Some(self.requests.len());
            self.requests.push(fights::announce(fight));
        }
        for (person, joins) in fired.party_changes {
            self.party_change(story, person, joins);
        }
        if let Some(ending) = fired.ending {
            self.ending(story, ending);
        }
        for effect in done(event, Some(&fired.acts)) {
            if let Effect::Deed(deed) = effect {
                self.pieces.push(by_the_engine(deed.clone()));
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

    /// The engine's text, with the sheet changes and the rolls last.
    pub fn into_opening(mut self) -> Vec<Piece> {
        self.pieces.append(&mut self.sheet_changes);
        self.pieces.append(&mut self.rolls);
        self.pieces
    }

    /// Says nothing of a change that the rules will refuse, or that changes nothing.
    fn party_change(&mut self, story: &Story<'a>, person: &'a Person, joins: bool) {
        let latest = self.party_changes.iter().rfind(|(earlier, _)| earlier.id == person.id);
        let travels = latest.map_or_else(|| story.travels(person), |(_, joined)| *joined);
        if joins != travels && (travels || story.script.cast.may_join(person)) {
            self.party_changes.push((person, joins));
            let news = if joins { "joins the party" } else { "leaves the party" };
            self.requests.push(format!("{} {news}. Narrate how.", person.name));
        }
    }

    fn effect(&mut self, story: &Story<'a>, effect: &'a Effect) {
        match effect {
            Effect::Tell(text) => {
                self.requests.push(text.clone());
                self.happenings.push(text);
            }
            Effect::Play(scene) => self.scene(story, scene),
            Effect::Sheet(change) => self.change_sheets(change.clone()),
            _ => {}
        }
    }

    fn ending(&mut self, story: &Story<'a>, ending: &'a Ending) {
        let (title, epilogue) = (&ending.shown.title, &ending.shown.epilogue);
        self.epilogue = Some(epilogue);
        self.requests.push(format!(
            "The story ends now: {title}. This is its last reply. Close on this epilogue: {epilogue}"
        ));
        if let Some(scene) = &ending.scene {
            self.scene(story, scene);
        }
    }

    fn scene(&mut self, story: &Story<'a>, scene: &'a Scene) {
        match scene {
            Scene::Beats(beats) => {
                self.beats.extend(beats.iter().map(String::as_str));
                self.happenings.extend(beats.iter().map(String::as_str));
            }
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

fn by_the_engine(command: Command) -> Piece {
    Command { origin: Origin::StoryEvent.into(), ..command }.into()
}

/// The effects of the actions in `acts`, or of them all.
fn done<'e>(event: &'e Event, acts: Option<&Vec<u32>>) -> impl Iterator<Item = &'e Effect> {
    let numbered = event.actions.iter().zip(0..);
    numbered
        .filter(move |(_, index)| acts.is_none_or(|acts| acts.contains(index)))
        .map(|(action, _)| &action.effect)
}
