//! What an event does.

use loremesh_diagnostics::schema;
use loremesh_tags::DeedKind;
use schemars::{JsonSchema, Schema};
use serde::Deserialize;
use serde::de::Error;
use strum::VariantArray;

use super::keys::{Nullable, forms, need, nullable, one, only_true, true_or_absent};
use super::{Condition, FlagValue, Season, TrackMove};

/// One thing that an event does.
#[derive(Debug, JsonSchema)]
#[schemars(with = "ActionKeys", transform = schema::forms(&[
    "set value if?", "add amount if?", "tell if?", "cutscene if?", "show if?", "fight if?",
    "ending if?", "move if?", "recruit if?", "dismiss if?", "music if?", "world if?", "give if?",
    "season if?", "sheet if?",
]))]
pub struct Action {
    pub verb: Verb,
    pub conditions: Vec<Condition>,
}

/// An action, without its `if`.
#[derive(Debug)]
pub enum Verb {
    Set {
        flag: String,
        value: FlagValue,
    },
    Add {
        flag: String,
        amount: f64,
    },
    Tell(String),
    Cutscene(String),
    Show(String),
    Fight(String),
    Ending(String),
    Move(String),
    Recruit(String),
    Dismiss(String),
    /// `None` ends the cue.
    Music(Option<String>),
    World(Deed),
    Give(Gift),
    Season(SeasonChange),
    Sheet(SheetChange),
}

impl Verb {
    /// The key that it is written under.
    pub fn key(&self) -> &'static str {
        match self {
            Self::Set { .. } => "set",
            Self::Add { .. } => "add",
            Self::Tell(_) => "tell",
            Self::Cutscene(_) => "cutscene",
            Self::Show(_) => "show",
            Self::Fight(_) => "fight",
            Self::Ending(_) => "ending",
            Self::Move(_) => "move",
            Self::Recruit(_) => "recruit",
            Self::Dismiss(_) => "dismiss",
            Self::Music(_) => "music",
            Self::World(_) => "world",
            Self::Give(_) => "give",
            Self::Season(_) => "season",
            Self::Sheet(_) => "sheet",
        }
    }
}

forms!(Action, ActionKeys {
    /// The id of a flag, which takes `value`.
    "set" => set: String,
    "value" => value: FlagValue,
    /// The id of a number flag, which changes by `amount`.
    "add" => add: String,
    "amount" => amount: f64,
    /// Something for the GM to work into this reply.
    "tell" => tell: String,
    /// The id of a cutscene to play.
    "cutscene" => cutscene: String,
    /// The id of a flag whose hidden quest or clock the players now see.
    "show" => show: String,
    /// The id of a fight to start.
    "fight" => fight: String,
    /// The id of an ending. Nothing happens in the story after this event.
    "ending" => ending: String,
    /// The id of a place to take the party to.
    "move" => move_to: String,
    /// The id of a person, who joins the party.
    "recruit" => recruit: String,
    /// The id of a person, who leaves the party.
    "dismiss" => dismiss: String,
    /// The id of a track that plays until the next cue, or `null` to end it.
    "music" => music: Nullable<String>,
    /// Does a deed.
    "world" => world: Deed,
    /// Puts an item in a member's bag.
    "give" => give: Gift,
    /// Holds a season, or lets it go.
    "season" => season: SeasonChange,
    /// Changes a condition or a track for the whole party.
    "sheet" => sheet: SheetChange,
    /// Conditions that must all hold. They see what the actions before this one did.
    "if" => conditions: Vec<Condition>,
});

impl ActionKeys {
    fn form<E: Error>(&mut self) -> Result<Action, E> {
        let set = self.set.take().map(|flag| {
            need::<_, E>(&mut self.value, "value").map(|value| Verb::Set { flag, value })
        });
        let add = self.add.take().map(|flag| {
            need::<_, E>(&mut self.amount, "amount").map(|amount| Verb::Add { flag, amount })
        });
        let verbs = [
            set.transpose()?,
            add.transpose()?,
            self.tell.take().map(Verb::Tell),
            self.cutscene.take().map(Verb::Cutscene),
            self.show.take().map(Verb::Show),
            self.fight.take().map(Verb::Fight),
            self.ending.take().map(Verb::Ending),
            self.move_to.take().map(Verb::Move),
            self.recruit.take().map(Verb::Recruit),
            self.dismiss.take().map(Verb::Dismiss),
            self.music.take().map(|track| Verb::Music(track.0)),
            self.world.take().map(Verb::World),
            self.give.take().map(Verb::Give),
            self.season.take().map(Verb::Season),
            self.sheet.take().map(Verb::Sheet),
        ];
        let mut verbs = verbs.into_iter().flatten();
        match (verbs.next(), verbs.next()) {
            (Some(verb), None) => {
                Ok(Action { verb, conditions: self.conditions.take().unwrap_or_default() })
            }
            (Some(first), Some(second)) => Err(E::custom(format!(
                "has both {:?} and {:?}; write each as an action of its own",
                first.key(),
                second.key()
            ))),
            (None, _) => Err(E::missing_field(
                "set|add|tell|cutscene|show|fight|ending|move|recruit|dismiss|music|world|give|season|sheet",
            )),
        }
    }
}

/// Something for a member's bag.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Gift {
    /// A catalog ref such as `gear/rope` or a name; or a list, of which the first that the ruleset
    /// has is given.
    pub item: Items,
    #[serde(default = "one")]
    pub count: u32,
    /// The member who gets it, by default the player.
    pub who: Option<String>,
    pub summary: Option<String>,
}

/// What a gift may be.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "must be a text, or a list of texts")]
pub enum Items {
    One(String),
    Several(Vec<String>),
}

impl Items {
    /// The first of these that the ruleset has is given.
    pub fn alternatives(&self) -> &[String] {
        match self {
            Self::One(item) => std::slice::from_ref(item),
            Self::Several(items) => items,
        }
    }

    /// Whether it is written as a list, even of one.
    pub fn is_list(&self) -> bool {
        matches!(self, Self::Several(_))
    }
}

/// A change to every member's sheet.
#[derive(Debug, JsonSchema)]
#[schemars(with = "SheetKeys", transform = schema::forms(&["condition state", "track by upTo?"]))]
pub enum SheetChange {
    Condition { condition: String, state: Switch },
    Track(TrackMove),
}

/// Whether a condition goes on or off.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Switch {
    On,
    Off,
}

forms!(SheetChange, SheetKeys {
    /// A condition of the ruleset.
    "condition" => condition: String,
    "state" => state: Switch,
    /// A track of the ruleset.
    "track" => track: String,
    /// How far the track moves, from -10 to 10.
    "by" => by: i32,
    /// Where the move stops.
    "upTo" => up_to: i32,
});

impl SheetKeys {
    fn form<E: Error>(&mut self) -> Result<SheetChange, E> {
        Ok(match self.condition.take() {
            Some(condition) => {
                SheetChange::Condition { condition, state: need(&mut self.state, "state")? }
            }
            None => SheetChange::Track(TrackMove {
                track: need(&mut self.track, "condition|track")?,
                by: need(&mut self.by, "by")?,
                up_to: self.up_to.take(),
            }),
        })
    }
}

/// Holds a season, or lets it go.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct SeasonChange {
    /// A place's id. Without it, the whole world.
    pub place: Option<String>,
    /// The season to hold, or `null` to let go.
    #[serde(deserialize_with = "nullable")]
    #[schemars(with = "Nullable<Season>")]
    pub to: Option<Season>,
    /// Whether it overrides the holds of the places inside.
    #[serde(default, deserialize_with = "only_true")]
    #[schemars(transform = true_or_absent)]
    pub over: bool,
}

/// Something done to the world.
#[derive(Debug, Deserialize, JsonSchema)]
#[schemars(transform = keys_by_deed)]
pub struct Deed {
    pub deed: DeedKind,
    /// A place's id.
    pub place: Option<String>,
    /// A group's name.
    pub group: Option<String>,
    /// The other group, for `befriend` and `set_against`.
    pub with: Option<String>,
    /// The new leader, for `crown`.
    pub who: Option<String>,
}

fn keys_by_deed(deed: &mut Schema) {
    for kind in DeedKind::VARIANTS {
        schema::when(deed, "deed", &[kind.id()], schema::given(kind.needs()));
    }
}
