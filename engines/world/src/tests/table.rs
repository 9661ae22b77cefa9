//! Plays turns by making the calls that the game service makes.

use loremesh_diagnostics::Fault;
use loremesh_proto::turn::v1::*;
use loremesh_proto::world::v1::*;

use crate::World;

pub struct Table<'w> {
    world: Option<&'w World>,
    party: Option<PartyFacts>,
    seed: u64,
    pub state: Vec<u8>,
    pub venue: Venue,
    /// Those of the latest turn.
    pub signals: Vec<Signal>,
}

/// `"place name=Aldby;day=new"` as a command of the GM's.
pub fn tag(text: &str) -> Command {
    let (name, attributes) = text.split_once(' ').unwrap_or((text, ""));
    let attributes = attributes.split(';').filter_map(|pair| pair.split_once('='));
    attributes
        .fold(Command::new(name, Origin::Gm), |command, (key, value)| command.with(key, value))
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
        Self { world, party, seed, state, venue: venue.unwrap(), signals: Vec::new() }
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
        let advanced = crate::advance(self.world, request).unwrap();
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
            self.world,
            ApplyRequest { state, opening, commands, party, seed, ..Default::default() },
        )
        .unwrap()
    }

    pub fn set_clock(&mut self, day: Option<i32>, time: &str) -> Result<(), Fault> {
        let (state, party) = (self.state.clone(), self.party.clone());
        let request =
            SetClockRequest { state, day, time_of_day: time.into(), party, ..Default::default() };
        let SetClockResponse { state, venue } = crate::set_clock(self.world, request)?;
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
        crate::describe(self.world, request).unwrap().view.unwrap()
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
