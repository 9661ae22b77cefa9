//! Plays turns by making the calls that the game service makes.

use loremesh_diagnostics::Fault;
use loremesh_proto::turn::v1::*;
use loremesh_proto::world::v1::*;

use crate::{Setting, StoryOutline, World};

pub struct Table<'w> {
    world: Option<&'w World>,
    pub story: Option<&'w StoryOutline>,
    party: Option<PartyFacts>,
    seed: u64,
    pub state: Vec<u8>,
    pub venue: Venue,
    /// Those of the latest turn, and of the walks since.
    pub signals: Vec<Signal>,
}

/// `"place name=Aldby;day=new"` as a command of the GM's. A part with no `=` is a bare word.
pub fn tag(text: &str) -> Command {
    let (name, attributes) = text.split_once(' ').unwrap_or((text, ""));
    let words = attributes.split(';').filter(|part| !part.contains('=') && !part.is_empty());
    let command =
        Command { words: words.map(Into::into).collect(), ..Command::new(name, Origin::Gm) };
    let attributes = attributes.split(';').filter_map(|pair| pair.split_once('='));
    attributes.fold(command, |command, (key, value)| command.with(key, value))
}

pub fn refusals(records: &[Record]) -> Vec<&str> {
    records.iter().map(|record| record.refusal.as_str()).collect()
}

impl<'w> Table<'w> {
    pub fn new(world: Option<&'w World>) -> Self {
        Self::with(world, 1, &[])
    }

    /// `sizes` are the ids and labels of the ruleset's market sizes.
    pub fn with(world: Option<&'w World>, seed: u64, sizes: &[(&str, &str)]) -> Self {
        let sizes =
            sizes.iter().map(|&(id, label)| MarketSize { id: id.into(), label: label.into() });
        let party = Some(PartyFacts { market_sizes: sizes.collect(), ..PartyFacts::default() });
        let request = StartRequest { seed, party: party.clone(), ..StartRequest::default() };
        let StartResponse { state, venue, .. } = crate::start(world, request).unwrap();
        Self { world, story: None, party, seed, state, venue: venue.unwrap(), signals: Vec::new() }
    }

    pub fn turn(&mut self, action: &str, tags: &[&str]) -> Vec<Record> {
        self.play(action, tags.iter().map(|text| tag(text)).collect(), Vec::new())
    }

    /// The records of `apply`, and then those of `advance`.
    pub fn play(
        &mut self,
        action: &str,
        commands: Vec<Command>,
        signals: Vec<Signal>,
    ) -> Vec<Record> {
        self.seed = self.seed.wrapping_add(1);
        let closes =
            |command: &Command| ["time", "weather", "morale"].contains(&command.name.as_str());
        let (closing, commands) = commands.into_iter().partition(closes);
        let applied = self.apply(commands, false);
        let request = AdvanceRequest {
            state: applied.state,
            commands: closing,
            signals,
            action: action.into(),
            party: self.party.clone(),
            seed: self.seed,
            ..AdvanceRequest::default()
        };
        let advanced = crate::advance(self.setting(), request).unwrap();
        (self.state, self.venue, self.signals) =
            (advanced.state, advanced.venue.unwrap(), applied.signals);
        let record = |answer: Answer| match answer.pieces.as_slice() {
            [Piece { kind: Some(piece::Kind::Record(record)) }] => record.clone(),
            other => panic!("{other:?}"),
        };
        applied.answers.into_iter().chain(advanced.answers).map(record).collect()
    }

    fn apply(&self, commands: Vec<Command>, opening: bool) -> ApplyResponse {
        let (state, party, seed) = (self.state.clone(), self.party.clone(), self.seed);
        crate::apply(
            self.setting(),
            ApplyRequest { state, opening, commands, party, seed, ..Default::default() },
        )
        .unwrap()
    }

    fn setting(&self) -> Setting<'w> {
        Setting { world: self.world, story: self.story }
    }

    /// Begins a turn, and answers with the turn's part of the prompt.
    pub fn open(
        &mut self,
        destination: Option<Destination>,
        latest_reply: &str,
    ) -> Result<String, Fault> {
        let (state, latest_reply) = (self.state.clone(), latest_reply.to_owned());
        let request =
            ApplyRequest { state, opening: true, destination, latest_reply, ..Default::default() };
        let ApplyResponse { state, prompt, walk, move_line, .. } =
            crate::apply(self.setting(), request)?;
        self.state = state;
        let sections = prompt.unwrap().turn.into_iter().map(|section| section.body + "\n");
        Ok(sections.chain(walk.map(|record| record.text)).chain([move_line]).collect())
    }

    /// A whole turn with no tags, and its prompt.
    pub fn tell(&mut self) -> String {
        let prompt = self.open(None, "").unwrap();
        self.turn("", &[]);
        prompt
    }

    pub fn act(&mut self, act: act_request::Act) -> Result<Trip, Fault> {
        self.seed = self.seed.wrapping_add(1);
        let (state, signals, seed) = (self.state.clone(), self.signals.clone(), self.seed);
        let request = ActRequest { state, signals, seed, act: Some(act), ..Default::default() };
        let ActResponse { state, venue, signals, trip } = crate::act(self.setting(), request)?;
        (self.state, self.venue, self.signals) = (state, venue.unwrap(), signals);
        Ok(trip.unwrap_or_default())
    }

    pub fn walk(&mut self, goal: goal::Kind) -> Result<Trip, Fault> {
        self.act(act_request::Act::Walk(Goal { kind: Some(goal) }))
    }

    pub fn show(&self, subject: Subject, gm_view: bool) -> ShowResponse {
        let (state, subject) = (self.state.clone(), subject.into());
        crate::show(self.setting(), ShowRequest { state, subject, gm_view, ..Default::default() })
            .unwrap()
    }

    pub fn preview(&self, goal: goal::Kind) -> Result<Trip, Fault> {
        let (state, subject, goal) =
            (self.state.clone(), Subject::Trip.into(), Some(Goal { kind: Some(goal) }));
        let shown =
            crate::show(self.setting(), ShowRequest { state, subject, goal, ..Default::default() });
        Ok(shown?.trip.unwrap())
    }

    pub fn set_clock(&mut self, day: Option<i32>, time: &str) -> Result<(), Fault> {
        let (state, party) = (self.state.clone(), self.party.clone());
        let request =
            SetClockRequest { state, day, time_of_day: time.into(), party, ..Default::default() };
        let SetClockResponse { state, venue } = crate::set_clock(self.setting(), request)?;
        (self.state, self.venue) = (state, venue.unwrap());
        Ok(())
    }

    /// The standing part and the turn's part.
    pub fn prompt(&self) -> (String, String) {
        let PromptSections { standing, turn } = self.apply(Vec::new(), true).prompt.unwrap();
        let join = |sections: Vec<Section>| {
            sections.into_iter().map(|section| section.body + "\n").collect()
        };
        (join(standing), join(turn))
    }

    pub fn view(&self) -> WorldView {
        let request = DescribeRequest { state: self.state.clone(), ..DescribeRequest::default() };
        crate::describe(self.setting(), request).unwrap().view.unwrap()
    }

    pub fn clock(&self) -> (u32, u32, u32) {
        let Clock { day, hour, minute } = self.venue.clock.unwrap();
        (day, hour, minute)
    }

    pub fn weather(&self) -> Weather {
        self.view().weather.unwrap()
    }

    pub fn morale(&self) -> u32 {
        self.view().morale.unwrap().score
    }
}

pub fn assert_has(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(text.contains(part), "{part:?} is not in:\n{text}"));
}

pub fn place(id: &str) -> goal::Kind {
    goal::Kind::PlaceId(id.into())
}

pub fn building(id: &str) -> goal::Kind {
    goal::Kind::BuildingId(id.into())
}

pub fn cell(x: u32, y: u32) -> goal::Kind {
    goal::Kind::Cell(Cell { x, y })
}
