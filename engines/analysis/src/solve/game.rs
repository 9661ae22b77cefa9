//! A game played on the three engines in memory, where trying a reply costs a clone.
//!
//! It takes the route of a real turn, but for what no story can see: the prompt, a Held Ground's
//! release inside a fight, and the dice, which are seeded otherwise. `tests/story_tools.rs` plays
//! the ways that it finds through the real services, and fails if any turn fires other events.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::take;

use loremesh_diagnostics::{Code, Fault};
use loremesh_proto::rules::v1::{self as rules, NewMember, Phase};
use loremesh_proto::story::v1::{self as story, StoryPin, StoryView};
use loremesh_proto::turn::v1::{
    Answer, Command, Origin, PartyFacts, Piece, Signal, StoryFacts, Venue, piece,
};
use loremesh_proto::world::v1::act_request::Act;
use loremesh_proto::world::v1::{self as world, Goal, Subject, TownView, Trip};
use prost_types::value::Kind;
use {
    loremesh_rules_engine as rules_engine, loremesh_story_engine as story_engine,
    loremesh_world_engine as world_engine,
};

use super::moves::Move;
use crate::Campaign;

/// A playtest's player, unless it names another.
const PLAYER: &str = "Ira";

#[derive(Clone, Default)]
pub(crate) struct Game {
    story: Vec<u8>,
    world: Vec<u8>,
    rules: Vec<u8>,
    venue: Venue,
    party: PartyFacts,
    /// The party as the story saw it when the turn began.
    opening_party: PartyFacts,
    facts: Option<StoryFacts>,
    flags: BTreeMap<String, prost_types::Value>,
    ending: Option<String>,
    for_story: Vec<Signal>,
    for_world: Vec<Signal>,
    /// The latest turn's text, in which the story looks for names.
    text: String,
    ever_fired: BTreeSet<String>,
    pub turn: u32,
    /// On the latest turn.
    pub fired: Vec<String>,
    /// `None` until that turn has its reply.
    pub marked: Option<Vec<String>>,
}

impl Game {
    pub fn start(campaign: &Campaign) -> Result<Self, Fault> {
        let started = story_engine::start(&campaign.script, story::StartRequest::default())?;
        let facts = story_engine::describe(&campaign.script, Default::default())?.facts;
        let party = vec![NewMember { name: PLAYER.into(), ..NewMember::default() }];
        let request = rules::StartRequest { party, story: facts, ..Default::default() };
        let rules = rules_engine::start(campaign.rules, campaign.pack(), request)?;
        let request = world::StartRequest { party: rules.party.clone(), ..Default::default() };
        let world = world_engine::start(campaign.setting(), request)?;
        Ok(Self {
            story: started.state,
            world: world.state,
            rules: rules.state,
            venue: world.venue.unwrap_or_default(),
            party: rules.party.unwrap_or_default(),
            turn: (!started.defined_intro.is_empty()).into(),
            text: started.defined_intro,
            ..Self::default()
        })
    }

    /// Begins the next turn.
    pub fn open(&mut self, campaign: &Campaign) -> Result<(), Fault> {
        (self.turn, self.opening_party) = (self.turn + 1, self.party.clone());
        let request = story::OpenRequest {
            story: pin(campaign),
            state: take(&mut self.story),
            turn: self.turn,
            venue: Some(self.venue.clone()),
            party: Some(self.party.clone()),
            signals: take(&mut self.for_story),
            latest_reply: take(&mut self.text),
            messages: Vec::new(),
        };
        let opened = story_engine::open(&campaign.script, request)?;
        (self.story, self.facts, self.for_world) = (opened.state, opened.facts, opened.signals);
        self.ever_fired.extend(opened.fired.iter().cloned());
        (self.fired, self.marked) = (opened.fired, None);
        self.see(opened.view.unwrap_or_default());
        self.answer(campaign, opened.opening, Phase::Opening)
    }

    /// Ends the turn. Fails if one of the GM's tags is refused.
    pub fn reply(&mut self, campaign: &Campaign, reply: &Move) -> Result<(), Fault> {
        let was_fighting = self.opening_party.fight.is_some() || self.party.fight.is_some();
        self.text.push_str(&reply.prose);
        let mut pieces: Vec<_> = reply.tags.iter().cloned().map(Piece::from).collect();
        let mut marked = Vec::new();
        fill(&mut pieces, &["story"], |commands| {
            if commands.is_empty() {
                return Ok(Vec::new());
            }
            let (state, party) = (take(&mut self.story), Some(self.opening_party.clone()));
            let request =
                story::MarkRequest { story: pin(campaign), state, commands, party, venue: None };
            let it = story_engine::mark(&campaign.script, request)?;
            (self.story, self.facts) = (it.state, it.facts);
            self.see(it.view.unwrap_or_default());
            self.for_world.extend(it.signals);
            marked = it.marked;
            Ok(it.answers)
        })?;
        self.ever_fired.extend(marked.iter().cloned());
        self.marked = Some(marked);
        self.answer(campaign, pieces, Phase::Reply)?;
        let request = world::AdvanceRequest {
            state: take(&mut self.world),
            signals: take(&mut self.for_world),
            party: Some(self.party.clone()),
            fighting: was_fighting || self.party.fight.is_some(),
            ..Default::default()
        };
        let advanced = world_engine::advance(campaign.setting(), request)?;
        (self.world, self.venue) = (advanced.state, advanced.venue.unwrap_or_default());
        Ok(())
    }

    /// Walks between two turns.
    pub fn walk(&mut self, campaign: &Campaign, goal: &Goal) -> Result<Trip, Fault> {
        if self.fight().is_some() {
            return Err(Fault::new(Code::ImpossibleMove, "a fight is running"));
        }
        let request = world::ActRequest {
            state: self.world.clone(),
            party: Some(self.party.clone()),
            signals: self.for_story.clone(),
            act: Some(Act::Walk(goal.clone())),
            ..Default::default()
        };
        let it = world_engine::act(campaign.setting(), request)?;
        (self.world, self.venue, self.for_story) =
            (it.state, it.venue.unwrap_or_default(), it.signals);
        Ok(it.trip.unwrap_or_default())
    }

    fn answer(
        &mut self,
        campaign: &Campaign,
        mut pieces: Vec<Piece>,
        phase: Phase,
    ) -> Result<(), Fault> {
        let opening = phase == Phase::Opening;
        fill(&mut pieces, &["place", "world", "map"], |commands| {
            if commands.is_empty() && !opening {
                return Ok(Vec::new());
            }
            let signals = if opening { take(&mut self.for_world) } else { Vec::new() };
            let (state, party) = (take(&mut self.world), Some(self.party.clone()));
            let request = world::ApplyRequest {
                state,
                opening,
                commands,
                signals,
                party,
                ..Default::default()
            };
            let it = world_engine::apply(campaign.setting(), request)?;
            (self.world, self.venue) = (it.state, it.venue.unwrap_or_default());
            self.for_story.extend(it.signals);
            Ok(it.answers)
        })?;
        let names = ["party_change", "inventory", "save", "release", "sheet", "fight"];
        fill(&mut pieces, &names, |mut commands| {
            if commands.is_empty() && !opening {
                return Ok(Vec::new());
            }
            commands.iter_mut().try_for_each(|command| self.lay_board(campaign, command))?;
            let request = rules::ApplyRequest {
                state: take(&mut self.rules),
                phase: phase.into(),
                commands,
                venue: Some(self.venue.clone()),
                seed: self.turn.into(),
                story: self.facts.clone(),
                ..Default::default()
            };
            let it = rules_engine::apply(campaign.rules, campaign.pack(), request)?;
            (self.rules, self.party) = (it.state, it.party.unwrap_or_default());
            self.for_story.extend(it.signals.iter().cloned());
            self.for_world.extend(it.signals);
            Ok(it.answers)
        })?;
        for kind in pieces.iter().filter_map(|piece| piece.kind.as_ref()) {
            match kind {
                piece::Kind::Record(record) => self.text.extend(["\n", &record.text, "\n"]),
                piece::Kind::Page(page) => {
                    self.text.extend(["\n", &page.speaker, ": ", &page.text, "\n"])
                }
                piece::Kind::Command(_) => {}
            }
        }
        Ok(())
    }

    fn see(&mut self, view: StoryView) {
        self.flags = view.flags();
        self.ending = view.progress.and_then(|progress| progress.ending).map(|ending| ending.id);
    }

    fn lay_board(&self, campaign: &Campaign, command: &mut Command) -> Result<(), Fault> {
        let named = command.encounter.as_ref().map(|it| it.battlefield.as_str());
        if let Some(battlefield) = named.or(command.get("battlefield")).map(str::to_owned) {
            let state = self.world.clone();
            let request =
                world::BoardRequest { state, battlefield, round: 1, ..Default::default() };
            command.board = world_engine::board(campaign.setting(), request)?.board.map(Box::new);
        }
        Ok(())
    }

    /// The town that the party is in.
    pub fn town(&self, campaign: &Campaign) -> Option<TownView> {
        let (state, subject) = (self.world.clone(), Subject::Town.into());
        let request = world::ShowRequest { state, subject, ..Default::default() };
        world_engine::show(campaign.setting(), request).ok()?.town
    }

    pub fn ending(&self) -> Option<&str> {
        self.ending.as_deref()
    }

    /// True is 1.
    pub fn flag(&self, id: &str) -> f64 {
        match self.flags.get(id).and_then(|value| value.kind.as_ref()) {
            Some(Kind::NumberValue(number)) => *number,
            kind => f64::from(kind == Some(&Kind::BoolValue(true))),
        }
    }

    pub fn has_fired(&self, event: &str) -> bool {
        self.ever_fired.contains(event)
    }

    pub fn day(&self) -> u32 {
        self.venue.clock.map_or(1, |clock| clock.day)
    }

    pub fn place_id(&self) -> &str {
        &self.venue.place_id
    }

    pub fn party(&self) -> &PartyFacts {
        &self.party
    }

    /// As the next turn's events will see it, and as this turn's marks do.
    pub fn parties(&self) -> [&PartyFacts; 2] {
        [&self.party, &self.opening_party]
    }

    pub fn companions(&self) -> impl Iterator<Item = &str> {
        self.facts.iter().flat_map(|facts| &facts.companions).map(|it| it.name.as_str())
    }

    /// The running fight's id, which is empty if it is not the script's.
    pub fn fight(&self) -> Option<&str> {
        Some(&self.party.fight.as_ref()?.id)
    }

    #[cfg(test)]
    pub fn text(&self) -> &str {
        &self.text
    }
}

fn pin(campaign: &Campaign) -> Option<StoryPin> {
    Some(StoryPin { has_overlay: campaign.pack().overlay.is_some(), ..StoryPin::default() })
}

/// Puts the answers to the commands of these `names` in their places.
fn fill(
    pieces: &mut Vec<Piece>,
    names: &[&str],
    answer: impl FnOnce(Vec<Command>) -> Result<Vec<Answer>, Fault>,
) -> Result<(), Fault> {
    let asked = |piece: &Piece| match &piece.kind {
        Some(piece::Kind::Command(command)) if names.contains(&command.name.as_str()) => {
            Some(command.clone())
        }
        _ => None,
    };
    let mut answers = answer(pieces.iter().filter_map(asked).collect())?.into_iter();
    for piece in take(pieces) {
        let Some(command) = asked(&piece) else {
            pieces.push(piece);
            continue;
        };
        let answer = answers.next().unwrap_or_default().pieces;
        if let Some(piece::Kind::Record(record)) = answer.first().and_then(|it| it.kind.as_ref())
            && !record.refusal.is_empty()
            && command.origin() == Origin::Gm
        {
            return Err(Fault::new(Code::InvalidArgument, &record.text));
        }
        pieces.extend(answer);
    }
    Ok(())
}
