//! A small world, and a game that passes the engine what the other services would.

use std::rc::Rc;

use loremesh_diagnostics::{Problem, Source};
use loremesh_proto::story::v1::*;
use loremesh_proto::turn::v1::*;
use loremesh_proto::world::v1::{
    Footing, Gazetteer, GazetteerBoard, GazetteerPerson, GazetteerPlace,
};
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
            place_id: id.split_once('-').unwrap().0.into(),
        })),
        groups: vec!["Reeves".into(), "Eelers".into()],
        change_kinds: ["fortunes", "rivalry", "leadership"].map(String::from).into(),
        footings: [(FORD.into(), Footing { width: 2, cells: [1, 0].repeat(256) })].into(),
        boards: vec![GazetteerBoard {
            id: "b1".into(),
            name: "Cellar".into(),
            props: vec!["Jar".into(), "Bell".into()],
        }],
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

/// The commands among `pieces`.
pub fn commands(pieces: &[Piece]) -> Vec<&Command> {
    let commands = pieces.iter().filter_map(|piece| match &piece.kind {
        Some(piece::Kind::Command(command)) => Some(command),
        _ => None,
    });
    commands.collect()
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

#[derive(Clone)]
pub struct Game {
    pub script: Rc<Script>,
    pub people: Option<Value>,
    pub state: Vec<u8>,
    pub day: u32,
    pub hour: u32,
    pub lit_shade: bool,
    pub fight: Option<FightFacts>,
    pub party: Vec<&'static str>,
    pub reply: String,
    pub messages: Vec<String>,
    pub signals: Vec<Signal>,
    pub turn: u32,
    place: String,
}

impl Game {
    pub fn new(story: Value) -> Self {
        let mut game = Self {
            script: Rc::new(Script::compile(None, None, &world()).unwrap()),
            people: None,
            state: Vec::new(),
            day: 1,
            hour: 8,
            lit_shade: false,
            fight: None,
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
        self.compile(Some(story));
    }

    pub fn delete(&mut self) {
        self.compile(None);
    }

    fn compile(&mut self, story: Option<Value>) {
        let [story, people] =
            [&story, &self.people].map(|it| it.as_ref().map(|it| it.to_string().into_bytes()));
        self.script =
            Rc::new(Script::compile(story.as_deref(), people.as_deref(), &world()).unwrap());
    }

    /// Takes what the next turn begins with.
    pub fn request(&mut self) -> OpenRequest {
        self.turn += 1;
        let clock = Some(Clock { day: self.day, hour: self.hour, ..Clock::default() });
        OpenRequest {
            state: self.state.clone(),
            turn: self.turn,
            venue: Some(Venue { clock, place_id: self.place.clone(), ..Venue::default() }),
            party: Some(self.party()),
            signals: std::mem::take(&mut self.signals),
            latest_reply: std::mem::take(&mut self.reply),
            messages: std::mem::take(&mut self.messages),
            ..OpenRequest::default()
        }
    }

    pub fn open(&mut self) -> OpenResponse {
        let request = self.request();
        let response = crate::open(&self.script, request).unwrap();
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
        let response = crate::mark(&self.script, request).unwrap();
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

    pub fn signal(&mut self, kind: signal::Kind) {
        self.signals.push(Signal::new(Origin::Client, kind));
    }

    /// Starts a fight on the Held Ground in force.
    pub fn start_fight(&mut self, id: &str) {
        let held_ground = self.facts().held_ground.unwrap_or_default().id;
        self.fight = Some(FightFacts { id: id.into(), held_ground, ..FightFacts::default() });
    }

    pub fn end_fight(&mut self, outcome: &str, party_size: u32) {
        let FightFacts { id, broken, .. } = self.fight.take().unwrap();
        let ended = FightEnded { id, outcome: outcome.into(), broken, party_size };
        self.signal(signal::Kind::FightEnded(ended));
    }

    pub fn spend(&mut self, flag: &str, add: f64) {
        let id = format!("s{}", self.signals.len());
        self.signal(signal::Kind::Spent(Spent { id, item: "Cog".into(), flag: flag.into(), add }));
    }

    /// Asks whether the fight's ground lets go, and if so settles that as the rules would.
    pub fn preview(&mut self) -> Option<Release> {
        let (state, party, signals) =
            (self.state.clone(), Some(self.party()), self.signals.clone());
        let request = PreviewRequest { story: None, state, party, signals };
        let release = crate::preview(&self.script, request).unwrap().release?;
        self.fight.iter_mut().for_each(|fight| fight.held_ground.clear());
        self.signal(signal::Kind::Released(Released { held_ground: release.held_ground.clone() }));
        Some(release)
    }

    pub fn next_session(&mut self) {
        let request = NextSessionRequest { state: self.state.clone() };
        self.state = crate::next_session(request).unwrap().state;
    }

    pub fn facts(&self) -> StoryFacts {
        let story = Some(StoryPin { has_overlay: true, ..StoryPin::default() });
        let (state, signals) = (self.state.clone(), self.signals.clone());
        let request = DescribeRequest { story, state, signals, venue: None };
        crate::describe(&self.script, request).unwrap().facts.unwrap()
    }

    pub fn view(&self) -> StoryView {
        let request = DescribeRequest { state: self.state.clone(), ..DescribeRequest::default() };
        crate::describe(&self.script, request).unwrap().view.unwrap()
    }

    pub fn progress(&self) -> StoryProgress {
        self.view().progress.unwrap()
    }

    fn party(&self) -> PartyFacts {
        let names = self.party.iter().map(|name| name.to_string()).collect();
        PartyFacts {
            names,
            size: self.party.len() as u32,
            lit_shade: self.lit_shade,
            fight: self.fight.clone(),
            ..PartyFacts::default()
        }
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
