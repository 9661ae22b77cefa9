//! A small world, and a game that passes the engine what the other services would.

use loremesh_diagnostics::{Problem, Source};
use loremesh_proto::story::v1::{
    DescribeRequest, MarkRequest, MarkResponse, OpenRequest, OpenResponse, StoryProgress, StoryView,
};
use loremesh_proto::turn::v1::{
    Clock, Command, Moved, Origin, PartyFacts, Piece, Section, Signal, Venue, piece, signal,
};
use loremesh_proto::world::v1::{Footing, Gazetteer, GazetteerPerson, GazetteerPlace};
use serde_json::{Value, json};

use crate::Script;

pub const VALE: &str = "p0";
pub const FORD: &str = "p1";
pub const INN: &str = "p2";
pub const TOR: &str = "p3";

/// The vale holds the ford, which holds the inn. The tor stands apart.
/// The ford is two cells wide, and only its first column can be walked.
pub fn world() -> Gazetteer {
    let places = [(VALE, "Vale", ""), (FORD, "Ford", VALE), (INN, "Inn", FORD), (TOR, "Tor", "")];
    let people = [("p1-1", "Mara Venn"), ("p1-2", "Odo Pike"), ("p3-1", "Wen"), ("p1-3", "smith")];
    Gazetteer {
        places: Vec::from(places.map(|(id, name, parent)| GazetteerPlace {
            id: id.into(),
            name: name.into(),
            parent_id: parent.into(),
        })),
        people: Vec::from(people.map(|(id, name)| GazetteerPerson {
            id: id.into(),
            name: name.into(),
            named: name != "smith",
        })),
        groups: vec!["Reeves".into(), "Eelers".into()],
        change_kinds: ["fortunes", "rivalry", "leadership"].map(String::from).into(),
        footings: [(FORD.into(), Footing { width: 2, cells: [1, 0].repeat(256) })].into(),
    }
}

pub fn problems(story: &Value, world: Option<&Gazetteer>) -> Vec<Problem> {
    let source = Source::parse(story.to_string().as_bytes()).unwrap();
    let checked = source.check(|report| {
        crate::check(&report.root(), source.value(), world);
        Some(())
    });
    checked.problems
}

/// The file with values set at dotted paths.
pub fn changed(mut file: Value, changes: &[(&str, Value)]) -> Value {
    for (path, value) in changes {
        let place = path.split('.').fold(&mut file, |place, step| match step.parse::<usize>() {
            Ok(index) => &mut place[index],
            Err(_) => &mut place[step],
        });
        *place = value.clone();
    }
    file
}

/// An event that only tells its id, with `more` keys laid over it.
pub fn event(id: &str, when: Value, more: Value) -> Value {
    let mut event = json!({"id": id, "when": when, "do": [{"tell": format!("Told {id}.")}]});
    event.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    event
}

pub fn is(flag: &str, value: impl Into<Value>) -> Value {
    json!([{"flag": flag, "is": "=", "value": value.into()}])
}

pub fn text(sections: &[Section]) -> String {
    sections.iter().map(|section| format!("{}\n{}\n", section.title, section.body)).collect()
}

/// Each piece on a line: a record's text, a command's attributes, or a page's fields.
pub fn lines(pieces: &[Piece]) -> Vec<String> {
    let line = |piece: &Piece| match piece.kind.as_ref().unwrap() {
        piece::Kind::Record(record) => record.text.clone(),
        piece::Kind::Command(command) => {
            let attributes = command.attributes.iter().map(|(key, it)| format!(" {key}={it}"));
            format!("{:?} {}{}", command.origin(), command.name, attributes.collect::<String>())
        }
        piece::Kind::Page(page) => {
            format!("{}|{}|{}|{}", page.background, page.speaker, page.expression, page.text)
        }
    };
    pieces.iter().map(line).collect()
}

pub struct Game {
    pub script: Option<Script>,
    pub state: Vec<u8>,
    pub day: u32,
    pub party: Vec<&'static str>,
    pub reply: String,
    pub messages: Vec<String>,
    pub signals: Vec<Signal>,
    turn: u32,
    place: String,
}

impl Game {
    pub fn new(story: Value) -> Self {
        let mut game = Self {
            script: None,
            state: Vec::new(),
            day: 1,
            party: vec!["Ash"],
            reply: String::new(),
            messages: Vec::new(),
            signals: Vec::new(),
            turn: 0,
            place: FORD.into(),
        };
        game.save(story);
        game
    }

    pub fn save(&mut self, mut story: Value) {
        story["storyVersion"] = 1.into();
        assert_eq!(problems(&story, Some(&world())), []);
        self.script = Some(Script::compile(story.to_string().as_bytes(), &world()).unwrap());
    }

    pub fn open(&mut self) -> OpenResponse {
        self.turn += 1;
        let clock = Some(Clock { day: self.day, ..Clock::default() });
        let request = OpenRequest {
            state: self.state.clone(),
            turn: self.turn,
            venue: Some(Venue { clock, place_id: self.place.clone(), ..Venue::default() }),
            party: Some(self.party()),
            signals: std::mem::take(&mut self.signals),
            latest_reply: std::mem::take(&mut self.reply),
            messages: std::mem::take(&mut self.messages),
            ..OpenRequest::default()
        };
        let response = crate::open(self.script.as_ref(), request).unwrap();
        self.state.clone_from(&response.state);
        self.follow_moves(&response.opening);
        response
    }

    /// Begins a turn, and gives the ids of the events fired, with spaces between.
    pub fn fired(&mut self) -> String {
        self.open().fired.join(" ")
    }

    /// Begins a turn, and gives its turn prompt.
    pub fn prompt(&mut self) -> String {
        text(&self.open().prompt.unwrap().turn)
    }

    /// Each tag is written `key=value key=value`.
    pub fn mark(&mut self, tags: &[impl AsRef<str>]) -> MarkResponse {
        let commands = tags.iter().map(|tag| {
            let pairs = tag.as_ref().split(' ').filter_map(|pair| pair.split_once('='));
            pairs.fold(Command::new("story", Origin::Gm), |tag, (key, value)| tag.with(key, value))
        });
        let request = MarkRequest {
            state: self.state.clone(),
            commands: commands.collect(),
            party: Some(self.party()),
            ..MarkRequest::default()
        };
        let response = crate::mark(self.script.as_ref(), request).unwrap();
        self.state.clone_from(&response.state);
        response.answers.iter().for_each(|answer| self.follow_moves(&answer.pieces));
        response
    }

    /// Marks, and gives each tag's refusal code or "ok", with spaces between.
    pub fn results(&mut self, tags: &[impl AsRef<str>]) -> String {
        let answers = self.mark(tags).answers;
        let results = answers.iter().map(|answer| match &answer.pieces[0].kind {
            Some(piece::Kind::Record(record)) if !record.refusal.is_empty() => &record.refusal,
            _ => "ok",
        });
        results.collect::<Vec<_>>().join(" ")
    }

    pub fn go(&mut self, origin: Origin, place: &str) {
        let from_place_id = std::mem::replace(&mut self.place, place.into());
        let moved = Moved { place_id: place.into(), from_place_id };
        self.signals.push(Signal::new(origin, signal::Kind::Moved(moved)));
    }

    pub fn view(&self) -> StoryView {
        let request = DescribeRequest { state: self.state.clone(), ..DescribeRequest::default() };
        crate::describe(self.script.as_ref(), request).unwrap().view.unwrap()
    }

    pub fn progress(&self) -> StoryProgress {
        self.view().progress.unwrap()
    }

    fn party(&self) -> PartyFacts {
        let names = self.party.iter().map(|name| name.to_string()).collect();
        PartyFacts { names, size: self.party.len() as u32, ..PartyFacts::default() }
    }

    fn follow_moves(&mut self, pieces: &[Piece]) {
        for piece in pieces {
            if let Some(piece::Kind::Command(command)) = &piece.kind
                && command.name == "place"
            {
                self.go(command.origin(), command.get("id").unwrap());
            }
        }
    }
}
