//! The five kinds of check. Each file holds one kind's keys, its import checks, its dice and what
//! the GM is taught about it.

mod dice_highest;
mod dice_pool;
mod dice_sum;
mod roll_against;
mod symbol_pool;

use std::ops::RangeInclusive;

use loremesh_diagnostics::schema::when;
use loremesh_diagnostics::{At, Shape};
use loremesh_dice::Roller;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::Deserialize;
use serde_json::Value;

pub use self::dice_highest::*;
pub use self::dice_pool::*;
pub use self::dice_sum::*;
pub use self::roll_against::*;
pub use self::symbol_pool::*;
use super::ask::Ask;
use super::throw::{Attempt, Throw};
use crate::format::{LadderStep, Method, Span, Unread};
use crate::refusal::Refusal;
use crate::validate::{Rules, Scope};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    /// Dice plus the check's number must reach `dc`.
    #[default]
    DiceSum,
    /// That many dice, counting those that reach a target.
    DicePool,
    /// That many dice, keeping the highest.
    DiceHighest,
    /// The dice must show at most, or at least, the check's number plus `dc`.
    RollAgainst,
    /// Dice of symbols that cancel, against `dc` opposing dice.
    SymbolPool,
}

/// The keys that belong to one kind.
#[derive(Debug)]
pub enum Mechanic {
    Sum(DiceSum),
    Pool(Box<DicePool>),
    Highest(DiceHighest),
    Against(RollAgainst),
    Symbols(Box<SymbolPool>),
}

impl Default for Mechanic {
    fn default() -> Self {
        Self::Sum(DiceSum::default())
    }
}

/// What every kind does.
pub(crate) trait Resolver {
    /// Checks the kind's own keys.
    fn check(&self, scope: &Scope, at: &At);
    /// Checks the numbers of one step of a ladder.
    fn check_step(&self, step: &LadderStep, at: &At);
    /// What a tag may give as `dc`.
    fn difficulties(&self, ladder: &[LadderStep]) -> RangeInclusive<i32>;
    /// The sides of the usual die.
    fn sides(&self) -> i32;
    /// Refuses a tag that asks for what cannot be rolled.
    fn admit(&self, _ask: &Ask) -> Result<(), Refusal> {
        Ok(())
    }
    fn throw(&self, attempt: &Attempt, roller: &mut Roller) -> Throw;
    /// What `dc` means, and then a line for each attribute that this ruleset offers.
    fn teaching(&self) -> Vec<String>;
}

impl Mechanic {
    pub(crate) fn read(kind: Kind, keys: &Value, at: &At) -> Option<Self> {
        match kind {
            Kind::DiceSum => at.read(keys, Shape::Lenient).map(Self::Sum),
            Kind::DicePool => at.read(keys, Shape::Lenient).map(Self::Pool),
            Kind::DiceHighest => at.read(keys, Shape::Lenient).map(Self::Highest),
            Kind::RollAgainst => at.read(keys, Shape::Lenient).map(Self::Against),
            Kind::SymbolPool => at.read(keys, Shape::Lenient).map(Self::Symbols),
        }
    }

    /// Gives the schema of a resolution the keys of each kind.
    pub(crate) fn add_to_schema(schema: &mut Schema, generator: &mut SchemaGenerator) {
        let kinds = [
            ("dice-sum", generator.subschema_for::<DiceSum>()),
            ("dice-pool", generator.subschema_for::<DicePool>()),
            ("dice-highest", generator.subschema_for::<DiceHighest>()),
            ("roll-against", generator.subschema_for::<RollAgainst>()),
            ("symbol-pool", generator.subschema_for::<SymbolPool>()),
        ];
        for (kind, keys) in kinds {
            when(schema, "kind", &[kind], keys.into());
        }
    }

    pub(crate) fn resolver(&self) -> &dyn Resolver {
        match self {
            Self::Sum(kind) => kind,
            Self::Pool(kind) => kind.as_ref(),
            Self::Highest(kind) => kind,
            Self::Against(kind) => kind,
            Self::Symbols(kind) => kind.as_ref(),
        }
    }

    pub(crate) fn has_advantage(&self) -> bool {
        matches!(self, Self::Sum(sum) if sum.advantage)
    }

    pub(crate) fn adds_two_abilities(&self) -> bool {
        matches!(self, Self::Pool(kind) if kind.pool.ability_plus_ability)
    }

    pub(crate) fn has_movable_target(&self) -> bool {
        matches!(self, Self::Pool(kind) if kind.target.min < kind.target.max)
    }

    pub(crate) fn stances(&self) -> &[Stance] {
        if let Self::Pool(kind) = self { kind.stances.as_deref().unwrap_or_default() } else { &[] }
    }
}

impl Method {
    pub(crate) fn check(&self, scope: &Scope, at: &At) {
        self.mechanic.resolver().check(scope, at);
        if let Some(outcomes) = &self.outcomes {
            outcomes.check(&self.mechanic, &at.key("outcomes"));
        }
    }
}

/// One die, by its size.
#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
pub struct Die {
    pub sides: i32,
}

/// Checks a step that has a `dc`, as those of every kind but the dice pool do.
fn check_dc(step: &LadderStep, range: RangeInclusive<i32>, at: &At) {
    at.require(step.dc.is_some(), "needs a \"dc\"");
    at.may_be("dc", step.dc, range);
    at.require(
        step.successes.is_none() && step.target.is_none(),
        "only the steps of a dice-pool have successes and target",
    );
}

fn check_undivided(step: &LadderStep, at: &At) {
    at.key("divide").require(step.divide.is_none(), "only the steps of a roll-against divide");
}

fn check_situational(offered: Option<Span>, at: &At) {
    if let Some(Span { min, max }) = offered {
        at.key("situationalDice").key("min").within(min, -20..=0);
        at.key("situationalDice").key("max").within(max, 0..=20);
    }
}

fn teach_situational(offered: Option<Span>) -> Option<String> {
    offered.map(|Span { min, max }| {
        format!("bonus=\"N\" ({min} to +{max}) adds or removes dice for the situation.")
    })
}

/// 1 to 40, or as far as the ladder goes.
fn widened(ladder: &[LadderStep]) -> RangeInclusive<i32> {
    let steps = ladder.iter().map(LadderStep::difficulty);
    steps.clone().fold(1, i32::min)..=steps.fold(40, i32::max)
}

fn note_unsupported(keys: &[(&str, Unread)], at: &At) {
    for (key, _) in keys.iter().filter(|(_, value)| value.is_some()) {
        at.key(key)
            .warn("unsupported", "this rule is kept unread, and checks are rolled without it");
    }
}
