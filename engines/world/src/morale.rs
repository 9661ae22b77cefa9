//! The party's morale, which colours the narration and never changes a roll.

use loremesh_proto::world::v1 as view;
use strum::{Display, EnumString, VariantNames};

const LEVEL: u32 = 50;
const HIGHEST: u32 = 100;

#[derive(Debug, Clone, Copy, Display, EnumString, VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum MoraleEvent {
    BossDefeated,
    QuestCompleted,
    RestCompleted,
    CombatVictory,
    AllyRescued,
    TreasureFound,
    NpcAllied,
    CriticalSuccess,
    PartyHealed,
    AllyLost,
    CombatDefeat,
    NpcBetrayed,
    QuestFailed,
    PartyMemberDown,
    TrapTriggered,
    CriticalFailure,
}

impl MoraleEvent {
    fn change(self) -> i32 {
        match self {
            Self::BossDefeated => 15,
            Self::QuestCompleted | Self::RestCompleted => 10,
            Self::CombatVictory | Self::AllyRescued => 8,
            Self::TreasureFound => 6,
            Self::NpcAllied | Self::CriticalSuccess => 5,
            Self::PartyHealed => 4,
            Self::AllyLost => -20,
            Self::CombatDefeat => -15,
            Self::NpcBetrayed => -12,
            Self::QuestFailed => -10,
            Self::PartyMemberDown => -8,
            Self::TrapTriggered => -5,
            Self::CriticalFailure => -3,
        }
    }
}

/// A score from 0 to 100.
#[derive(Debug, Clone, Copy)]
pub struct Morale(u32);

impl Morale {
    pub const START: Self = Self(LEVEL);

    pub fn new(score: u32) -> Self {
        Self(score.min(HIGHEST))
    }

    pub fn score(self) -> u32 {
        self.0
    }

    pub fn tier(self) -> &'static str {
        match self.0 {
            0..=14 => "broken",
            15..=34 => "low",
            35..=64 => "steady",
            65..=84 => "high",
            _ => "inspired",
        }
    }

    pub fn after(self, event: MoraleEvent) -> Self {
        Self::new(self.0.saturating_add_signed(event.change()))
    }

    /// Moves `points` toward the level, and never past it.
    pub fn drifted(self, points: u64) -> Self {
        let points = points.try_into().unwrap_or(u32::MAX);
        Self(LEVEL.clamp(self.0.saturating_sub(points), self.0.saturating_add(points)))
    }
}

impl From<Morale> for view::Morale {
    fn from(morale: Morale) -> Self {
        Self { score: morale.score(), tier: morale.tier().to_owned() }
    }
}
