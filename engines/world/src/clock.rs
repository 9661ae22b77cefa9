//! The game's one clock, its parts of the day and its seasons.

use std::fmt;

use loremesh_proto::turn::v1 as turn;
use schemars::JsonSchema;
use serde::Deserialize;
use strum::{Display, EnumString, VariantNames};

const HOUR: u64 = 60;
pub const DAY: u64 = 24 * HOUR;
const DAYS_IN_A_SEASON: u64 = 90;

/// A part of the day.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Display, EnumString, VariantNames)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum TimeOfDay {
    Midnight,
    Dawn,
    Morning,
    Afternoon,
    Evening,
    Night,
}

impl TimeOfDay {
    /// The hour that choosing this part of the day sets.
    fn hour(self) -> u64 {
        match self {
            Self::Midnight => 0,
            Self::Dawn => 6,
            Self::Morning => 8,
            Self::Afternoon => 14,
            Self::Evening => 18,
            Self::Night => 21,
        }
    }
}

/// A quarter of the 360-day year.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    Display,
    EnumString,
    VariantNames,
    Deserialize,
    JsonSchema,
    strum::VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Season {
    Spring,
    Summer,
    Autumn,
    Winter,
}

impl Season {
    /// As a map of seasons writes it.
    pub(crate) fn letter(self) -> char {
        match self {
            Self::Spring => 'p',
            Self::Summer => 's',
            Self::Autumn => 'a',
            Self::Winter => 'w',
        }
    }
}

/// A moment, in minutes since day 1, 00:00.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Clock(pub u64);

impl Clock {
    pub const START: Self = Self(8 * HOUR);

    /// From 1.
    pub fn day(self) -> u64 {
        self.0 / DAY + 1
    }

    pub fn hour(self) -> u64 {
        self.0 % DAY / HOUR
    }

    pub fn time_of_day(self) -> TimeOfDay {
        match self.hour() {
            0..=4 => TimeOfDay::Midnight,
            5..=6 => TimeOfDay::Dawn,
            7..=11 => TimeOfDay::Morning,
            12..=16 => TimeOfDay::Afternoon,
            17..=19 => TimeOfDay::Evening,
            _ => TimeOfDay::Night,
        }
    }

    pub fn season(self) -> Season {
        match self.0 / DAY / DAYS_IN_A_SEASON % 4 {
            0 => Season::Spring,
            1 => Season::Summer,
            2 => Season::Autumn,
            _ => Season::Winter,
        }
    }

    pub fn after(self, minutes: u64) -> Self {
        Self(self.0.saturating_add(minutes))
    }

    /// The minutes until `time` next comes, or none if it is that part of the day already.
    pub fn minutes_until(self, time: TimeOfDay) -> u64 {
        if time == self.time_of_day() { 0 } else { (DAY + time.hour() * HOUR - self.0 % DAY) % DAY }
    }

    /// The same time on another day.
    pub fn on_day(self, day: u32) -> Self {
        Self(u64::from(day.saturating_sub(1)) * DAY + self.0 % DAY)
    }

    /// The same day at another time.
    pub fn at(self, time: TimeOfDay) -> Self {
        Self(self.0 - self.0 % DAY).after(time.hour() * HOUR)
    }

    /// How often the clock reaches 00:00, 06:00, 12:00 or 18:00 on its way to `later`.
    pub fn quarter_days_until(self, later: Self) -> u64 {
        const QUARTER: u64 = DAY / 4;
        (later.0 / QUARTER).saturating_sub(self.0 / QUARTER)
    }
}

impl From<Clock> for turn::Clock {
    fn from(clock: Clock) -> Self {
        let day = clock.day().try_into().unwrap_or(u32::MAX);
        Self { day, hour: clock.hour() as u32, minute: (clock.0 % HOUR) as u32 }
    }
}

impl fmt::Display for Clock {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Day {}, {:02}:{:02} ", self.day(), self.hour(), self.0 % HOUR)?;
        match self.hour() {
            12 => formatter.write_str("(Noon)"),
            _ => write!(formatter, "({})", self.time_of_day()),
        }
    }
}
