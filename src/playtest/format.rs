//! The playtest file.

use std::collections::BTreeMap;

use loremesh_diagnostics::schema::{Schemas, named, suggest};
use loremesh_diagnostics::{At, Checked, Shape, Source};
use schemars::{JsonSchema, Schema, json_schema};
use serde::Deserialize;
use serde_json::Value;

use super::expect::Expect;
use super::fights::FightVerb;
use super::maps::{Destination, MapVerb, Walk};

const VERSION: u32 = 1;

/// `ruleset`, `world`, `story`, `people`, `overlay`, `scene_map` and each of `layers` is a path or
/// the document itself.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Playtest {
    #[schemars(extend("const" = VERSION))]
    playtest: u32,
    pub name: Option<String>,
    #[schemars(transform = path_or(&["ruleset", "package"]))]
    pub ruleset: Option<Value>,
    #[serde(default)]
    #[schemars(extend("items" = { "anyOf": [{ "type": "string" }, named("layer")] }))]
    pub layers: Vec<Value>,
    #[schemars(transform = path_or(&["world"]))]
    pub world: Option<Value>,
    #[schemars(transform = path_or(&["story"]))]
    pub story: Option<Value>,
    #[schemars(transform = path_or(&["scene-map"]))]
    pub scene_map: Option<Value>,
    pub seed: Option<u64>,
    pub party: Option<Vec<Member>>,
    #[schemars(length(min = 1))]
    pub steps: Vec<Step>,
    #[schemars(transform = path_or(&["people"]))]
    pub people: Option<Value>,
    #[schemars(transform = path_or(&["overlay"]))]
    pub overlay: Option<Value>,
    pub intro: Option<Intro>,
}

/// The player's choice, which is never locked, whatever it says.
#[derive(Deserialize, JsonSchema)]
pub struct Intro {
    pub mode: String,
    #[serde(default)]
    pub text: String,
    #[serde(default)]
    pub locked: bool,
}

#[derive(Default, Deserialize, JsonSchema)]
pub struct Member {
    pub name: String,
    #[schemars(transform = suggest(named("sheet")))]
    pub sheet: Option<Value>,
    #[schemars(transform = suggest(named("live")))]
    pub live: Option<Value>,
    #[serde(default)]
    pub bag: BTreeMap<String, u32>,
    #[serde(default)]
    pub worn: Vec<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Step {
    pub reply: Option<String>,
    pub regenerate: Option<String>,
    pub select: Option<u32>,
    pub rewind: Option<u32>,
    #[schemars(transform = suggest(named("story")))]
    pub save_story: Option<Value>,
    pub set_clock: Option<ClockSetting>,
    pub walk: Option<Walk>,
    pub map: Option<MapVerb>,
    pub destination: Option<Destination>,
    pub switch: Option<Switch>,
    pub say: Option<String>,
    pub action: Option<String>,
    #[serde(default)]
    pub dice: Vec<u32>,
    #[serde(default)]
    #[schemars(schema_with = "Expect::schema")]
    pub expect: Expect,
    #[serde(default)]
    pub next_session: bool,
    pub fight: Option<FightVerb>,
}

#[derive(Deserialize, JsonSchema)]
pub struct ClockSetting {
    pub day: Option<i32>,
    pub time: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
pub struct Switch {
    #[serde(default)]
    pub who: String,
    pub item: String,
    pub on: bool,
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
    Source::parse(bytes).map_or_else(Checked::refused, |source| {
        source.check(|report| {
            let root = report.root();
            let test: Playtest = root.read(source.value(), Shape::Strict)?;
            test.check(&root);
            Some(test)
        })
    })
}

impl Playtest {
    fn check(&self, at: &At<'_>) {
        if self.playtest != VERSION {
            at.key("playtest").error("version", format!("must be {VERSION}"));
        }
        let documents = [
            ("ruleset", &self.ruleset),
            ("world", &self.world),
            ("story", &self.story),
            ("people", &self.people),
            ("overlay", &self.overlay),
            ("sceneMap", &self.scene_map),
        ];
        let documents =
            documents.into_iter().filter_map(|(key, value)| Some((at.key(key), value.as_ref()?)));
        for (at, document) in documents.chain(at.each("layers", &self.layers)) {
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
