//! What changes a battlefield as its rounds go by.

use schemars::JsonSchema;
use serde::Deserialize;

use super::grid::Cell;
use crate::clock::Season;

/// No event plays after this round.
pub(crate) const LAST_ROUND: u32 = 100;

/// Keys that need a fighter's position (`light`, `obscured`, `push`, `drift`) are left unread.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct BoardEvent {
    pub at: Moment,
    from: Option<u32>,
    every: Option<u32>,
    until: Option<u32>,
    #[serde(rename = "where")]
    pub area: Area,
    pub only_on: Option<Vec<Terrain>>,
    pub change: Change,
}

impl BoardEvent {
    /// How many times it has played before `round`, if it plays in that round.
    pub(crate) fn count_in(&self, round: u32) -> Option<u32> {
        let (since, every) = (round.checked_sub(self.from.unwrap_or(1))?, self.every.unwrap_or(1));
        let is_due = since.checked_rem(every)? == 0 && round <= self.until.unwrap_or(LAST_ROUND);
        is_due.then(|| since / every)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Moment {
    RoundStart,
    RoundEnd,
}

/// A ring or a sweep starts `start` tiles from its origin, and moves by `step` each time.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Area {
    Cells(Vec<Cell>),
    Block {
        x: u32,
        y: u32,
        w: u32,
        h: u32,
    },
    Ring {
        x: u32,
        y: u32,
        start: i32,
        step: i32,
        #[serde(default)]
        filled: bool,
    },
    Sweep {
        from: Side,
        start: i32,
        step: i32,
        #[serde(default)]
        filled: bool,
    },
    /// The tiles beside those where something grows.
    Spread(Spreading),
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Spreading {
    Growth,
}

#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    North,
    South,
    East,
    West,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Change {
    pub terrain: Option<Terrain>,
    pub height: Option<u8>,
    pub growth: Option<bool>,
    pub season: Option<Season>,
    pub tell: Option<String>,
    /// Quarter turns clockwise, of a square block.
    pub rotate: Option<u8>,
}

/// A kind of tile, as the letter that `rows` write.
#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[repr(u8)]
pub enum Terrain {
    Plains = b'p',
    Forest = b'f',
    Ruin = b'r',
    Mountain = b'm',
    Water = b'w',
    Wall = b'#',
}
