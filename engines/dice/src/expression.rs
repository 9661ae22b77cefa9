//! Dice as authors write them: `2d6`, `1d8+3`.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Roller;

/// Dice such as `2d6`, `1d8+3` or `3d4-1`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String", into = "String")]
#[schemars(with = "String")]
#[schemars(extend("pattern" = r"^[1-9]\d{0,2}d[1-9]\d{0,3}([+-]\d{1,4})?$"))]
pub struct Dice {
    pub count: u32,
    pub sides: u32,
    pub flat: i32,
}

/// Text that is not dice.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error(
    "{0:?} is not dice such as 2d6 or 1d8+3 (1 to 999 dice of 2 to 9999 sides, with no spaces)"
)]
pub struct UnreadableDice(String);

impl Dice {
    /// Throws the dice and adds the flat part.
    pub fn roll(self, roller: &mut Roller) -> i64 {
        let thrown: i64 = (0..self.count).map(|_| i64::from(roller.die(self.sides))).sum();
        thrown + i64::from(self.flat)
    }

    fn read(text: &str) -> Option<Self> {
        let (count, rest) = text.split_once('d')?;
        let (sides, flat) = rest.split_at_checked(rest.find(['+', '-']).unwrap_or(rest.len()))?;
        Some(Self {
            count: plain_number(count, 1..=999)?,
            sides: plain_number(sides, 2..=9999)?,
            flat: match flat.len() {
                0 => 0,
                2..=5 => flat.parse().ok()?,
                _ => return None,
            },
        })
    }
}

fn plain_number(text: &str, range: RangeInclusive<u32>) -> Option<u32> {
    text.parse().ok().filter(|number| range.contains(number) && !text.starts_with(['0', '+']))
}

impl FromStr for Dice {
    type Err = UnreadableDice;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Self::read(text).ok_or_else(|| UnreadableDice(text.chars().take(40).collect()))
    }
}

impl TryFrom<String> for Dice {
    type Error = UnreadableDice;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl From<Dice> for String {
    fn from(dice: Dice) -> Self {
        dice.to_string()
    }
}

impl fmt::Display for Dice {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}d{}", self.count, self.sides)?;
        if self.flat == 0 { Ok(()) } else { write!(formatter, "{:+}", self.flat) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dice_read_back_as_written() {
        for text in ["1d2", "999d9999", "2d6+3", "1d8-9999"] {
            assert_eq!(text.parse::<Dice>().unwrap().to_string(), text);
        }
    }

    #[test]
    fn anything_else_is_refused() {
        for text in ["d6", "0d6", "1d1", "01d6", "+1d6", "1d6+", "1d6 + 1", "1d6+10000", "1000d6"] {
            assert!(text.parse::<Dice>().is_err(), "{text}");
        }
    }

    #[test]
    fn a_roll_sums_its_dice_and_its_flat_part() {
        let mut roller = Roller::new(1, "loot").scripted([2, 5]);
        assert_eq!("2d6-9".parse::<Dice>().unwrap().roll(&mut roller), -2);
    }
}
