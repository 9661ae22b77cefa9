//! The playtest file.

use std::collections::BTreeMap;

use loremesh_catalog::{Inspection, Kind};
use loremesh_diagnostics::schema::{Schemas, named, suggest};
use loremesh_diagnostics::{At, Checked, Problem, Shape, Source, describe};
use schemars::{JsonSchema, Schema, json_schema};
use serde::Deserialize;
use serde_json::{Value, json};

use super::expect::Expect;
use super::fights::FightVerb;
use super::maps::{Destination, MapVerb, Walk};
use crate::files::Input;
use crate::problems::is_error;

const VERSION: u32 = 1;

/// A playtest: it sets a game up, plays the GM's part and says what should be true. Paths count
/// from its folder.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Playtest {
    #[schemars(extend("const" = VERSION))]
    playtest: u32,
    pub name: Option<String>,
    /// A ruleset or a package: its path, or the document itself.
    #[schemars(transform = path_or(&["ruleset", "package"]))]
    pub ruleset: Option<Value>,
    /// Ids of the ruleset's layers, and layer files.
    #[serde(default)]
    #[schemars(extend("items" = { "anyOf": [{ "type": "string" }, named("layer")] }))]
    pub layers: Vec<Value>,
    /// A path, or the document itself.
    #[schemars(transform = path_or(&["world"]))]
    pub world: Option<Value>,
    /// A path, or the document itself.
    #[schemars(transform = path_or(&["story"]))]
    pub story: Option<Value>,
    /// The scene map to start on: a path, or the document itself.
    #[schemars(extend("type" = ["string", "object"]), transform = suggest(named("scene-map")))]
    pub scene_map: Option<Value>,
    /// Seeds every roll, and is 1 by default.
    pub seed: Option<u64>,
    /// The player comes first. By default it is Ira alone, with a blank sheet.
    pub party: Option<Vec<Member>>,
    #[schemars(length(min = 1))]
    pub steps: Vec<Step>,
    /// A path, or the document itself.
    #[schemars(transform = path_or(&["people"]))]
    pub people: Option<Value>,
    /// A path, or the document itself.
    #[schemars(transform = path_or(&["overlay"]))]
    pub overlay: Option<Value>,
    pub intro: Option<Intro>,
}

/// The player's choice, which is never locked, whatever it says.
#[derive(Deserialize, JsonSchema)]
pub struct Intro {
    /// `defined`, `guided` or `none`.
    pub mode: String,
    #[serde(default)]
    pub text: String,
    #[serde(default)]
    pub locked: bool,
}

#[derive(Default, Deserialize, JsonSchema)]
pub struct Member {
    pub name: String,
    /// A path, or the sheet itself.
    #[schemars(transform = suggest(named("sheet")))]
    pub sheet: Option<Value>,
    /// What play has changed on the sheet: a path, or the state itself.
    #[schemars(transform = suggest(named("live")))]
    pub live: Option<Value>,
    /// How many of each item or coin, by its name.
    #[serde(default)]
    pub bag: BTreeMap<String, u32>,
    /// The names of the items that are worn.
    #[serde(default)]
    pub worn: Vec<String>,
}

/// One thing that is done, and what should then be true. With only `expect`, it just looks.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(transform = with_a_reply)]
pub struct Step {
    /// Plays a turn, on which the GM writes this.
    pub reply: Option<String>,
    /// Plays the latest turn again with this reply.
    pub regenerate: Option<String>,
    /// Chooses the latest turn's nth swipe, from 0.
    pub select: Option<u32>,
    /// Goes back to just after this turn.
    pub rewind: Option<u32>,
    /// Saves a script, or deletes it with `null`.
    #[schemars(transform = suggest(named("story")))]
    pub save_story: Option<Value>,
    /// Sets the clock by hand.
    pub set_clock: Option<ClockSetting>,
    /// Walks to a place, to a building of the town, or to a cell of the open map.
    pub walk: Option<Walk>,
    /// Goes down into the place's map, or out of it.
    pub map: Option<MapVerb>,
    /// A move on the scene map, which goes with a `reply`.
    pub destination: Option<Destination>,
    /// Turns an item's switch.
    pub switch: Option<Switch>,
    /// What the player says before the `reply`.
    pub say: Option<String>,
    /// What the turn costs in time, such as `dialogue`; `none` is free.
    pub action: Option<String>,
    /// Faces that the step's rolls take first, in order.
    #[serde(default)]
    pub dice: Vec<u32>,
    /// What is true after the step. Objects compare as subsets, in which `null` means absent.
    #[serde(default)]
    #[schemars(schema_with = "Expect::schema")]
    pub expect: Expect,
    /// Carries the game into its next game session.
    #[serde(default)]
    pub next_session: bool,
    /// Starts a fight, or takes one step of the one that is running.
    pub fight: Option<FightVerb>,
}

#[derive(Deserialize, JsonSchema)]
pub struct ClockSetting {
    pub day: Option<i32>,
    /// A time of day, such as `dawn`.
    pub time: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
pub struct Switch {
    /// A member's name, by default the player's.
    #[serde(default)]
    pub who: String,
    pub item: String,
    pub on: bool,
}

/// `say`, `action` and `destination` go with a turn.
fn with_a_reply(step: &mut Schema) {
    let turn = json!({ "anyOf": [{ "required": ["reply"] }, { "required": ["regenerate"] }] });
    step.insert("dependencies".into(), json!({ "say": turn, "action": turn, "destination": turn }));
}

fn path_or(kinds: &'static [&'static str]) -> impl FnMut(&mut Schema) {
    move |schema| {
        let documents = kinds.iter().map(|kind| named(kind));
        let forms = documents.chain([json_schema!({ "type": "string" })]);
        schema.insert("anyOf".into(), forms.collect());
    }
}

/// Adds the JSON Schema `playtest`, which refers to those of the documents that one may hold.
pub fn add_schema(schemas: &mut Schemas) {
    schemas.add("playtest", Shape::Strict, Playtest::json_schema);
}

/// Reads a playtest, with every problem at once.
pub fn read(bytes: &[u8]) -> Checked<Playtest> {
    read_and(bytes, |_, _| ())
}

/// The problems that [`read`] finds, and the errors of each document that is written inside the
/// playtest, which running it would find as it imports them.
pub fn check(input: &Input) -> Vec<Problem> {
    let checked = read_and(&input.bytes, |test, root| {
        for (at, kind, document) in test.documents(root).filter(|(.., it)| it.is_object()) {
            let bytes = document.to_string().into_bytes();
            check_inside(&Input { path: input.path.clone(), bytes }, kind, &at);
        }
    });
    checked.problems
}

fn read_and(bytes: &[u8], check_more: impl FnOnce(&Playtest, &At<'_>)) -> Checked<Playtest> {
    Source::parse(bytes).map_or_else(Checked::refused, |source| {
        source.check(|report| {
            let root = report.root();
            let test: Playtest = root.read(source.value(), Shape::Strict)?;
            test.check(&root);
            check_more(&test, &root);
            Some(test)
        })
    })
}

fn check_inside(document: &Input, wanted: Kind, at: &At<'_>) {
    let Inspection { kind, checked } = document.inspect(None, None);
    if kind != wanted && (kind, wanted) != (Kind::Package, Kind::Ruleset) {
        return at.error("wrong-kind", format!("is not a {wanted}"));
    }
    for problem in checked.problems.iter().filter(|problem| is_error(problem)) {
        if problem.file.is_empty() {
            let steps = problem.path.split('.').filter(|step| !step.is_empty());
            steps.fold(at.clone(), |at, step| at.key(step)).error(&problem.code, &problem.message);
        } else {
            at.error(&problem.code, describe(problem));
        }
    }
}

impl Playtest {
    /// Each document that is imported, or its path, with its place and its kind.
    fn documents<'r>(&self, at: &At<'r>) -> impl Iterator<Item = (At<'r>, Kind, &Value)> {
        let single = [
            (Kind::Ruleset, &self.ruleset),
            (Kind::World, &self.world),
            (Kind::Story, &self.story),
            (Kind::People, &self.people),
            (Kind::Overlay, &self.overlay),
        ];
        let single = single.map(|(kind, it)| Some((at.key(kind.as_str()), kind, it.as_ref()?)));
        let layers = at.each("layers", &self.layers).map(|(at, it)| (at, Kind::Layer, it));
        single.into_iter().flatten().chain(layers)
    }

    fn check(&self, at: &At<'_>) {
        if self.playtest != VERSION {
            at.key("playtest").error("version", format!("must be {VERSION}"));
        }
        let scene_map = self.scene_map.iter().map(|map| (at.key("sceneMap"), map));
        for (at, document) in self.documents(at).map(|(at, _, it)| (at, it)).chain(scene_map) {
            if !document.is_string() && !document.is_object() {
                at.error("wrong-type", "must be a path, or the document itself");
            }
        }
        at.key("steps").count(self.steps.len(), 1..=usize::MAX);
        for (at, step) in at.each("steps", &self.steps) {
            step.check(&at);
        }
    }
}

impl Step {
    fn check(&self, at: &At<'_>) {
        self.fight.iter().for_each(|fight| fight.check(&at.key("fight")));
        let turns = [self.reply.is_some(), self.regenerate.is_some()];
        let others = [
            self.select.is_some(),
            self.rewind.is_some(),
            self.save_story.is_some(),
            self.set_clock.is_some(),
            self.walk.is_some(),
            self.map.is_some(),
            self.switch.is_some(),
            self.next_session,
            self.fight.is_some(),
        ];
        if turns.iter().chain(&others).filter(|is_given| **is_given).count() > 1 {
            at.error("two-verbs", "a step does one thing; make it two steps");
        }
        if !turns.contains(&true)
            && (self.say.is_some() || self.action.is_some() || self.destination.is_some())
        {
            at.error("missing-key", "\"say\", \"action\" and \"destination\" go with a \"reply\"");
        }
        self.expect.check(&at.key("expect"));
    }
}
