//! A game to play tags against, and small rulesets to vary.

use loremesh_diagnostics::{Checked, Severity, Source};
use loremesh_proto::rules::v1::{
    ApplyRequest, ApplyResponse, DescribeRequest, Member, NewMember, Phase, SheetView, StartRequest,
};
use loremesh_proto::turn::v1::{Clock, Command, Origin, Record, StoryFacts, Venue, piece};
use serde_json::Value;

use crate::{
    CheckedRuleset, Choice, Overlay, Pack, People, Rulebook, Ruleset, apply, check_ruleset,
    describe, start,
};

/// A d20 game with items and a market.
pub const FENLIGHT: &str = include_str!("fenlight.json");
/// Pools of d10, and a wound track.
pub const BARROW: &str = include_str!("barrow.json");
/// A sheet on its second layout.
pub const GUILD: &str = include_str!("guild.json");

/// `base` with each JSON pointer set. A final `-` appends, and null removes.
pub fn patched(base: &str, patches: Value) -> Value {
    let mut file: Value = serde_json::from_str(base).unwrap();
    for (pointer, value) in patches.as_object().unwrap() {
        let (parent, last) = pointer.rsplit_once('/').unwrap();
        match file.pointer_mut(parent).unwrap_or_else(|| panic!("no {parent}")) {
            Value::Array(list) if last.starts_with('-') => list.push(value.clone()),
            Value::Array(list) => list[last.parse::<usize>().unwrap()] = value.clone(),
            Value::Object(keys) if value.is_null() => _ = keys.shift_remove(last),
            object => object[last] = value.clone(),
        }
    }
    file
}

pub fn source(file: &Value) -> Source {
    Source::parse(file.to_string().as_bytes()).unwrap()
}

pub fn check(file: &Value) -> Checked<CheckedRuleset> {
    check_ruleset(&source(file), &|_| None)
}

/// The paths of the errors.
pub fn errors<T>(checked: &Checked<T>) -> Vec<&str> {
    let errors = checked.problems.iter().filter(|problem| problem.severity() == Severity::Error);
    errors.map(|problem| problem.path.as_str()).collect()
}

pub fn ruleset(file: &Value) -> Ruleset {
    let checked = check(file);
    Ruleset::load(&checked.value.unwrap_or_else(|| panic!("{:#?}", checked.problems)).content)
        .unwrap()
}

pub fn book(file: &Value, layers: &[&str]) -> Rulebook {
    let choice =
        Choice { layers: layers.iter().map(|id| id.to_string()).collect(), ..Choice::default() };
    Rulebook::resolve(&ruleset(file), &choice).unwrap()
}

/// A member whose build and live state are given.
pub fn member(name: &str, build: Value, live: Value) -> NewMember {
    let sheet_json = serde_json::json!({"v": 1, "build": build}).to_string();
    NewMember { name: name.into(), sheet_json, live_json: live.to_string(), ..NewMember::default() }
}

/// Reads `name: key=value, key=value`.
pub fn command(text: &str) -> Command {
    let (name, body) = text.split_once(':').unwrap();
    let command = Command { raw: body.into(), ..Command::new(name, Origin::Gm) };
    let pairs = body.split(", ").filter_map(|pair| pair.trim().split_once('='));
    pairs.fold(command, |command, (key, value)| command.with(key, value))
}

pub struct Table {
    pub book: Rulebook,
    pub state: Vec<u8>,
    /// Each turn takes an hour.
    pub hours: u32,
    pub story: StoryFacts,
    pub people: Option<People>,
    pub overlay: Option<Overlay>,
    pub opening: ApplyResponse,
    pub latest: ApplyResponse,
}

impl Table {
    pub fn new(book: Rulebook, party: Vec<NewMember>) -> Self {
        let state =
            start(Some(&book), Pack::default(), StartRequest { party, ..Default::default() })
                .unwrap()
                .state;
        Self {
            book,
            state,
            hours: 32,
            story: StoryFacts::default(),
            people: None,
            overlay: None,
            opening: ApplyResponse::default(),
            latest: ApplyResponse::default(),
        }
    }

    /// Plays one turn, whose rolls must take exactly `dice`.
    pub fn play(&mut self, tags: &[&str], dice: &[u32]) -> Vec<Record> {
        self.play_commands(tags.iter().map(|tag| command(tag)).collect(), dice)
    }

    pub fn play_commands(&mut self, commands: Vec<Command>, dice: &[u32]) -> Vec<Record> {
        self.opening = self.call(Phase::Opening, Vec::new(), &[]);
        self.latest = self.call(Phase::Reply, commands, dice);
        self.hours += 1;
        self.records()
    }

    /// Begins a turn with the story's commands.
    pub fn open(&mut self, commands: Vec<Command>, dice: &[u32]) -> Vec<Record> {
        self.latest = self.call(Phase::Opening, commands, dice);
        self.records()
    }

    fn records(&self) -> Vec<Record> {
        assert!(self.latest.dice.is_empty(), "dice left over: {:?}", self.latest);
        let pieces = self.latest.answers.iter().flat_map(|answer| &answer.pieces);
        let record =
            |kind| if let Some(piece::Kind::Record(record)) = kind { Some(record) } else { None };
        pieces.filter_map(|piece| record(piece.kind.clone())).collect()
    }

    fn call(&mut self, phase: Phase, commands: Vec<Command>, dice: &[u32]) -> ApplyResponse {
        let clock = Clock { day: self.hours / 24, hour: self.hours % 24, minute: 0 };
        let request = ApplyRequest {
            state: self.state.clone(),
            phase: phase.into(),
            commands,
            dice: dice.to_vec(),
            story: Some(self.story.clone()),
            venue: Some(Venue { clock: Some(clock), ..Venue::default() }),
            ..ApplyRequest::default()
        };
        let pack = Pack { people: self.people.as_ref(), overlay: self.overlay.as_ref() };
        let response = apply(Some(&self.book), pack, request).unwrap();
        self.state.clone_from(&response.state);
        response
    }

    pub fn members(&self) -> Vec<Member> {
        describe(
            Some(&self.book),
            DescribeRequest { state: self.state.clone(), ..Default::default() },
        )
        .unwrap()
        .members
    }

    pub fn sheet(&self, place: usize) -> SheetView {
        self.members()[place].sheet.clone().unwrap()
    }
}

/// A game of `base`, patched, whose one member is Ira.
pub fn solo(base: &str, patches: Value, build: Value, live: Value) -> Table {
    Table::new(book(&patched(base, patches), &[]), vec![member("Ira", build, live)])
}

impl Table {
    /// Plays a turn of one tag, and asserts that its answer holds `wanted`.
    #[track_caller]
    pub fn expect(&mut self, tag: &str, dice: &[u32], wanted: &str) -> Record {
        let record = self.play(&[tag], dice).remove(0);
        assert!(record.text.contains(wanted), "{wanted}\nis not in\n{}", record.text);
        record
    }

    /// Plays a turn, and gives each tag's refusal code or else its `now`.
    pub fn outcomes(&mut self, tags: &[&str], dice: &[u32]) -> Vec<String> {
        let now = |text: &str| {
            text.rsplit_once("now=\"")
                .map_or("ok", |(_, now)| now.trim_end_matches("\"]"))
                .to_owned()
        };
        let outcome = |record: Record| {
            if record.refusal.is_empty() { now(&record.text) } else { record.refusal }
        };
        self.play(tags, dice).into_iter().map(outcome).collect()
    }

    pub fn live(&self, place: usize) -> Value {
        serde_json::from_str(&self.sheet(place).live_json).unwrap()
    }
}
