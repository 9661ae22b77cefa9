//! Events, and what sets them off.

use loremesh_diagnostics::schema;
use schemars::{JsonSchema, Schema};
use serde::Deserialize;
use serde::de::Error;
use serde_json::json;

use super::keys::{forms, need, only_true, true_or_absent};
use super::{Action, Condition, DeedKind};

/// Actions that run when a trigger is met and the conditions hold.
#[derive(Debug, Deserialize, JsonSchema)]
#[schemars(transform = gm_when_marked)]
pub struct Event {
    pub id: String,
    pub when: Trigger,
    /// What happens, in order.
    #[serde(rename = "do")]
    pub actions: Vec<Action>,
    /// Conditions that must all hold.
    #[serde(default, rename = "if")]
    pub conditions: Vec<Condition>,
    /// Whether it may fire again, at most once a turn.
    #[serde(default, deserialize_with = "only_true")]
    #[schemars(transform = true_or_absent)]
    pub repeat: bool,
    /// Whether the GM may mark it, whatever its trigger.
    #[serde(default, deserialize_with = "only_true")]
    #[schemars(transform = true_or_absent)]
    pub gm: bool,
    /// Tells the GM when to mark it.
    pub note: Option<String>,
    /// Of the `rest`, `travel` and `idle` events, only the highest fires on a turn.
    pub priority: Option<i32>,
}

/// An event that only the GM can fire needs `gm`.
fn gm_when_marked(event: &mut Schema) {
    let marked = json!({ "required": ["on"], "properties": { "on": { "const": "gm" } } });
    event.insert("if".into(), json!({ "required": ["when"], "properties": { "when": marked } }));
    event.insert("then".into(), json!({ "required": ["gm"] }));
}

/// What sets an event off.
#[derive(Debug, JsonSchema)]
#[schemars(with = "TriggerKeys", transform = schema::forms(&[
    "on=start", "on=flags", "on=gm", "on=turn turn", "on=day day", "on=arrive place",
    "on=leave place", "on=meet person", "on=deed deed? place?", "on=fight outcome fight?",
    "on=broke prop", "on=rest rest?", "on=travel from? to?", "on=idle turns", "on=step place x y",
]))]
pub enum Trigger {
    Start,
    Flags,
    Gm,
    Turn(u32),
    Day(u32),
    Arrive { place: String },
    Leave { place: String },
    Meet { person: String },
    Deed { deed: Option<DeedKind>, place: Option<String> },
    Fight { outcome: Outcome, fight: Option<String> },
    Broke { prop: String },
    Rest(Option<String>),
    Travel { from: Option<String>, to: Option<String> },
    Idle { turns: u32 },
    Step { place: String, x: u32, y: u32 },
}

/// How a fight ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Victory,
    Defeat,
    Flee,
}

impl Outcome {
    /// As a script and a tag write it.
    pub fn id(self) -> &'static str {
        match self {
            Self::Victory => "victory",
            Self::Defeat => "defeat",
            Self::Flee => "flee",
        }
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum On {
    /// It is the first turn that the GM writes.
    Start,
    /// The event's `if` holds.
    Flags,
    /// The GM marks it, so the event needs `"gm": true`.
    Gm,
    /// A turn is reached.
    Turn,
    /// A day is reached.
    Day,
    /// The party is in a place, or in one inside it.
    Arrive,
    /// The party has just left a place and all inside it.
    Leave,
    /// A reply of this game session has held a person's whole name.
    Meet,
    /// A reply has held an accepted deed.
    Deed,
    /// A fight has just ended.
    Fight,
    /// A fight that has just ended broke a prop.
    Broke,
    /// The last reply had an accepted rest.
    Rest,
    /// A walk or a `move` of this turn has taken the party elsewhere.
    Travel,
    /// Some replies in a row had no event, fight, walk or change of place.
    Idle,
    /// The walk before this turn crossed a cell of a town or a hand map.
    Step,
}

forms!(Trigger, TriggerKeys {
    "on" => on: On,
    "turn" => turn: u32,
    /// The first day is 1.
    "day" => day: u32,
    /// A place's id, such as `p3`.
    "place" => place: String,
    /// A person's id, such as `p3-1`.
    "person" => person: String,
    "deed" => deed: DeedKind,
    "outcome" => outcome: Outcome,
    /// The id of one of the script's fights. Without it, any fight.
    "fight" => fight: String,
    /// The label of a battlefield's prop.
    "prop" => prop: String,
    /// A rest's id or label. Without it, any rest.
    "rest" => rest: String,
    /// The id of the place that was left.
    "from" => from: String,
    /// The id of the place that was reached.
    "to" => to: String,
    /// How many replies, from 1 to 50.
    "turns" => turns: u32,
    "x" => x: u32,
    "y" => y: u32,
});

impl TriggerKeys {
    fn form<E: Error>(&mut self) -> Result<Trigger, E> {
        Ok(match need(&mut self.on, "on")? {
            On::Start => Trigger::Start,
            On::Flags => Trigger::Flags,
            On::Gm => Trigger::Gm,
            On::Turn => Trigger::Turn(need(&mut self.turn, "turn")?),
            On::Day => Trigger::Day(need(&mut self.day, "day")?),
            On::Arrive => Trigger::Arrive { place: need(&mut self.place, "place")? },
            On::Leave => Trigger::Leave { place: need(&mut self.place, "place")? },
            On::Meet => Trigger::Meet { person: need(&mut self.person, "person")? },
            On::Deed => Trigger::Deed { deed: self.deed.take(), place: self.place.take() },
            On::Fight => Trigger::Fight {
                outcome: need(&mut self.outcome, "outcome")?,
                fight: self.fight.take(),
            },
            On::Broke => Trigger::Broke { prop: need(&mut self.prop, "prop")? },
            On::Rest => Trigger::Rest(self.rest.take()),
            On::Travel => Trigger::Travel { from: self.from.take(), to: self.to.take() },
            On::Idle => Trigger::Idle { turns: need(&mut self.turns, "turns")? },
            On::Step => Trigger::Step {
                place: need(&mut self.place, "place")?,
                x: need(&mut self.x, "x")?,
                y: need(&mut self.y, "y")?,
            },
        })
    }
}
