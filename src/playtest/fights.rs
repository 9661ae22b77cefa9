//! The `fight` verb, and the `fight` expectation.

use loremesh_diagnostics::At;
use loremesh_proto::game::v1::step_fight_request::Step;
use loremesh_proto::game::v1::{Blow, ConditionChange, Healing, ItemUse, Reinforcements, Summons};
use loremesh_proto::rules::v1::Fight;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::views::object;

/// The keys of a `fight` verb, of which one names the step.
#[derive(Clone, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct FightVerb {
    /// Starts a fight with these creatures, by name or catalog ref.
    pub start: Option<Vec<String>>,
    /// The id of the board that it starts on.
    pub battlefield: Option<String>,
    /// Creatures that join the fight.
    join: Option<Vec<String>>,
    /// The fighter whom `damage`, `heal` or `condition` is for.
    target: Option<String>,
    /// A number, or dice.
    damage: Option<Amount>,
    /// Whether the blow kills even on Held Ground.
    #[serde(default)]
    takes_life: bool,
    #[serde(default)]
    critical: bool,
    kind: Option<String>,
    /// A number, or dice.
    heal: Option<Amount>,
    condition: Option<String>,
    state: Option<State>,
    defeat: Option<String>,
    /// An action that summons, which the foe `by` takes.
    call: Option<String>,
    by: Option<String>,
    /// A foe who spends a Legendary Resistance.
    resist: Option<String>,
    /// The label of a prop that is broken.
    r#break: Option<String>,
    /// An item that the member `who` uses.
    r#use: Option<String>,
    who: Option<String>,
    /// Starts the next round, in which the dying roll.
    round: Option<Next>,
    turn: Option<Next>,
    /// Ends the fight: `victory`, `defeat` or `flee`.
    outcome: Option<String>,
}

#[derive(Clone, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "must be a whole number, or dice such as \"2d6+1\"")]
enum Amount {
    Fixed(i64),
    Dice(String),
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum State {
    On,
    Off,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Next {
    Next,
}

impl Amount {
    fn text(self) -> String {
        match self {
            Self::Fixed(number) => number.to_string(),
            Self::Dice(dice) => dice,
        }
    }
}

impl FightVerb {
    pub fn check(&self, at: &At<'_>) {
        if self.clone().steps().count() + usize::from(self.start.is_some()) != 1 {
            at.error("invalid", "must start a fight, or be exactly one of its steps");
        }
    }

    /// The steps that its keys name. A start is none of them.
    pub fn steps(self) -> impl Iterator<Item = Step> {
        let Self { takes_life, critical, .. } = self;
        let [target, kind, by, who] =
            [self.target, self.kind, self.by, self.who].map(Option::unwrap_or_default);
        let off = self.state == Some(State::Off);
        let steps = [
            self.join.map(|creatures| Step::Join(Reinforcements { creatures })),
            self.damage.map(Amount::text).map(|amount| {
                Step::Damage(Blow { target: target.clone(), amount, takes_life, critical, kind })
            }),
            self.heal.map(|it| Step::Heal(Healing { target: target.clone(), amount: it.text() })),
            self.condition
                .map(|condition| Step::Condition(ConditionChange { target, condition, off })),
            self.defeat.map(Step::Defeat),
            self.call.map(|action| Step::Call(Summons { action, by })),
            self.resist.map(Step::Resist),
            self.r#break.map(Step::BreakProp),
            self.r#use.map(|item| Step::UseItem(ItemUse { item, who })),
            self.round.map(|_| Step::NextRound(true)),
            self.turn.map(|_| Step::NextTurn(true)),
            self.outcome.map(Step::Outcome),
        ];
        steps.into_iter().flatten()
    }
}

pub fn observe(fight: Fight) -> Value {
    let fighters = || fight.fighters.iter().map(|fighter| (&fighter.name, fighter));
    let foes = || fighters().filter(|(_, fighter)| fighter.foe);
    json!({
        "id": Some(&fight.id).filter(|id| !id.is_empty()),
        "battlefield": fight.board.as_ref().map(|board| &board.id),
        "round": fight.round,
        "foes": foes().map(|(name, _)| name).collect::<Vec<_>>(),
        "health": object(fighters(), |fighter| fighter.health.into()),
        "status": object(fighters(), |fighter| fighter.status.as_str().into()),
        "legendaryResistance": object(foes(), |foe| foe.legendary_resistance.into()),
    })
}
