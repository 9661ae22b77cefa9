//! Rests, and what each restores.

use loremesh_diagnostics::schema::one_key_of;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{OneOrMany, Ref, Round, Scalar, Selection, When, exactly_one, named};

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Rest {
    pub id: String,
    pub label: String,
    /// What it restores, in order.
    #[serde(default)]
    pub restore: Vec<RestStep>,
    #[serde(default)]
    pub clear: Clear,
    /// Dice that are spent to heal, before anything is restored.
    pub dice: Option<OneOrMany<RestDice>>,
    /// Conditions that it turns on.
    #[serde(default)]
    pub puts: Vec<Put>,
    /// The hours that must pass before the next one.
    pub every: Option<f64>,
}

named!(Rest);

impl Rest {
    pub fn dice(&self) -> &[RestDice] {
        self.dice.as_ref().map_or(&[], |dice| &dice.entries)
    }
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Clear {
    pub text: Vec<String>,
    pub conditions: Option<Selection>,
    pub temp: bool,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Put {
    pub condition: String,
    pub when: Option<When>,
}

/// A pool of dice that are spent to heal another pool.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct RestDice {
    pub pool: String,
    pub die: Ref,
    pub heals: String,
    pub add: Option<Ref>,
    pub times: Option<Ref>,
    pub extra: Option<ExtraDie>,
}

/// A die that one member adds to everyone's healing.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct ExtraDie {
    pub die: Ref,
    pub add: Option<Ref>,
}

/// One thing that a rest restores, `to` a value or `by` an amount.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(try_from = "Written")]
#[schemars(with = "Written")]
pub struct RestStep {
    pub action: RestAction,
    pub when: Option<When>,
}

#[derive(Debug)]
pub enum RestAction {
    Pools(PoolChoice, Change),
    Track {
        id: String,
        kind: Option<String>,
        change: Change,
    },
    /// `None` is the state's default.
    State {
        id: String,
        value: Option<String>,
    },
}

#[derive(Debug)]
pub enum PoolChoice {
    One(String),
    /// With `shared`, the group gets one amount between its pools.
    Group {
        group: String,
        shared: bool,
    },
    Rows {
        list: String,
        recharge: Option<Vec<String>>,
        row: Option<String>,
    },
}

#[derive(Debug, Clone, Copy)]
pub enum Change {
    ToMax,
    ToMin,
    To(i32),
    By(i32),
    ByFraction { of_max: f64, round: Round, min: i32 },
}

impl Change {
    /// Where a value between `min` and `max` goes, before it is clamped.
    pub fn from(self, value: i32, min: i32, max: i32) -> i32 {
        match self {
            Self::ToMax => max,
            Self::ToMin => min,
            Self::To(to) => to,
            Self::By(by) => value.saturating_add(by),
            Self::ByFraction { of_max, round, min } => {
                value.saturating_add((round.apply(f64::from(max) * of_max) as i32).max(min))
            }
        }
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(transform = one_key_of(&["pool", "poolGroup", "listPools", "track", "state"]))]
#[schemars(transform = one_key_of(&["to", "by"]))]
struct Written {
    pool: Option<String>,
    pool_group: Option<String>,
    /// The id of a list whose rows are pools.
    list_pools: Option<String>,
    track: Option<String>,
    state: Option<String>,
    recharge: Option<Vec<String>>,
    row: Option<String>,
    kind: Option<String>,
    #[serde(default)]
    shared: bool,
    /// `"max"`, `"min"` or a number; for a state, one of its values or `"default"`.
    to: Option<Scalar>,
    by: Option<WrittenBy>,
    when: Option<When>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "RestAmount", transform = one_key_of(&["const", "fractionOfMax"]))]
struct WrittenBy {
    #[serde(rename = "const")]
    constant: Option<i32>,
    fraction_of_max: Option<f64>,
    #[serde(default)]
    round: Round,
    #[serde(default)]
    min: i32,
}

impl Written {
    fn change(&self) -> Result<Change, String> {
        match (&self.to, &self.by) {
            (Some(Scalar::Text(word)), None) if word == "max" => Ok(Change::ToMax),
            (Some(Scalar::Text(word)), None) if word == "min" => Ok(Change::ToMin),
            (Some(Scalar::Number(to)), None) if to.fract() == 0.0 => Ok(Change::To(*to as i32)),
            (Some(_), None) => Err("\"to\" must be \"max\", \"min\" or a whole number".into()),
            (None, Some(WrittenBy { constant, fraction_of_max, round, min })) => {
                let fraction = |of_max| Change::ByFraction { of_max, round: *round, min: *min };
                let changes = [constant.map(Change::By), fraction_of_max.map(fraction)];
                exactly_one(changes, "const and fractionOfMax in \"by\"")
            }
            _ => Err("needs exactly one of to and by".into()),
        }
    }

    fn state_value(&self) -> Result<Option<String>, String> {
        match (&self.to, &self.by) {
            (Some(Scalar::Text(value)), None) => Ok((value != "default").then(|| value.clone())),
            _ => Err("a state takes only \"to\": one of its values, or \"default\"".into()),
        }
    }
}

impl TryFrom<Written> for RestStep {
    type Error = String;

    fn try_from(keys: Written) -> Result<Self, String> {
        let (change, value) = (keys.change(), keys.state_value());
        if (keys.recharge.is_some() || keys.row.is_some()) && keys.list_pools.is_none() {
            return Err("\"recharge\" and \"row\" go only with \"listPools\"".into());
        }
        if keys.kind.is_some() && keys.track.is_none() {
            return Err("\"kind\" goes only with a wound track".into());
        }
        let is_fraction = matches!(change, Ok(Change::ByFraction { .. }));
        if keys.shared && !(keys.pool_group.is_some() && is_fraction) {
            return Err("\"shared\" goes only with \"poolGroup\" and \"fractionOfMax\"".into());
        }
        let Written { shared, recharge, row, kind, when, .. } = keys;
        let pools = |choice| change.clone().map(|change| RestAction::Pools(choice, change));
        let actions = [
            keys.pool.map(|id| pools(PoolChoice::One(id))),
            keys.pool_group.map(|group| pools(PoolChoice::Group { group, shared })),
            keys.list_pools.map(|list| pools(PoolChoice::Rows { list, recharge, row })),
            keys.track
                .map(|id| change.clone().map(|change| RestAction::Track { id, kind, change })),
            keys.state.map(|id| value.map(|value| RestAction::State { id, value })),
        ];
        let action = exactly_one(actions, "pool, poolGroup, listPools, track and state")??;
        Ok(Self { action, when })
    }
}
