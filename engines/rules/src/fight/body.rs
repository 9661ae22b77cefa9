//! A member's health, and what becomes of them without it.

use loremesh_proto::rules::v1::{FightState, Seat};
use loremesh_proto::turn::v1::{FightEvent, FightLine, HeldGround};

use crate::Rulebook;
use crate::format::Health;
use crate::party::Member;
use crate::sheet::{Live, PoolSlot, Reading, TrackSlot};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Status {
    Up,
    Down,
    Stable,
    Felled,
    Dead,
}

impl Status {
    pub fn of(
        book: Option<&Rulebook>,
        members: &[Member],
        fight: &FightState,
        seat: &Seat,
    ) -> Self {
        if seat.felled {
            Self::Felled
        } else if seat.foe {
            let is_defeated = fight.foes.iter().any(|foe| foe.name == seat.name && foe.defeated);
            if is_defeated { Self::Dead } else { Self::Up }
        } else {
            let member = members.iter().find(|member| member.name() == seat.name);
            member.zip(book).map_or(Self::Up, |(it, book)| Body::new(&it.read(book)).status())
        }
    }

    pub fn word(self) -> &'static str {
        match self {
            Self::Up => "up",
            Self::Down => "down",
            Self::Stable => "stable",
            Self::Felled => "felled",
            Self::Dead => "dead",
        }
    }

    /// What the log says of someone who comes to this.
    pub fn event(self) -> FightEvent {
        match self {
            Self::Up => FightEvent::Rose,
            Self::Down => FightEvent::Down,
            Self::Stable => FightEvent::Stable,
            Self::Felled => FightEvent::Felled,
            Self::Dead => FightEvent::Died,
        }
    }
}

/// The pool or the track that is a character's health.
pub(super) enum Gauge<'a> {
    Pool(PoolSlot<'a>),
    Track(TrackSlot<'a>),
}

impl<'a> Gauge<'a> {
    pub fn of(reading: &Reading<'a>) -> Option<Self> {
        match reading.book.rules.combat.health.as_ref()? {
            Health::Pool(id) => reading.pool(id).map(Self::Pool),
            Health::Track(id) => reading.track(id).map(Self::Track),
        }
    }

    pub fn left(&self, live: &Live) -> i32 {
        match self {
            Self::Pool(slot) => slot.value(live),
            Self::Track(slot) => slot.max - slot.value(live),
        }
    }

    pub fn max(&self) -> i32 {
        match self {
            Self::Pool(slot) => slot.max,
            Self::Track(slot) => slot.max - slot.track.min,
        }
    }

    /// Returns the damage that was left over. `kind` is a wound's id; by default the first.
    pub fn hurt(&self, live: &mut Live, amount: i32, kind: Option<&str>) -> i32 {
        let slot = match self {
            Self::Pool(slot) => return slot.damage(live, amount),
            Self::Track(slot) => slot,
        };
        let left = self.left(live);
        slot.set(live, slot.value(live).saturating_add(amount));
        if let Some(wounds) = &slot.wounds
            && let Some(kind) = kind.and_then(|id| wounds.kinds.find(id)).or(wounds.kinds.first())
            && wounds.mark(live, kind, amount, 0).is_none()
        {
            wounds.mark(live, kind, left, 0);
        }
        (amount - left).max(0)
    }

    pub fn heal(&self, live: &mut Live, amount: i32) {
        match self {
            Self::Pool(slot) => slot.add(live, amount),
            Self::Track(TrackSlot { wounds: Some(wounds), .. }) => wounds.heal(live, None, amount),
            Self::Track(slot) => slot.set(live, slot.value(live).saturating_sub(amount)),
        }
    }

    /// Leaves exactly 1, however far past the end a wound track has run.
    pub fn revive(&self, live: &mut Live) {
        let overflow = match self {
            Self::Track(TrackSlot { wounds: Some(wounds), .. }) => wounds.read(live).overflow,
            _ => 0,
        };
        self.heal(live, overflow + 1);
    }
}

/// A change to one member's live state.
pub(super) struct Body<'r, 'a> {
    pub reading: &'r Reading<'a>,
    pub gauge: Option<Gauge<'a>>,
    pub live: Live,
    /// Whether the fight has seen them fall.
    pub down: bool,
    pub felled: bool,
    ground: Option<&'r HeldGround>,
    /// For the log, with nobody named.
    pub lines: Vec<FightLine>,
}

impl<'r, 'a> Body<'r, 'a> {
    pub fn new(reading: &'r Reading<'a>) -> Self {
        let (gauge, live) = (Gauge::of(reading), reading.live.clone());
        Self { reading, gauge, live, down: false, felled: false, ground: None, lines: Vec::new() }
    }

    pub fn in_fight(reading: &'r Reading<'a>, seat: &Seat, ground: Option<&'r HeldGround>) -> Self {
        Self { down: seat.down, felled: seat.felled, ground, ..Self::new(reading) }
    }

    pub fn has_no_health(&self) -> bool {
        self.gauge.as_ref().is_some_and(|gauge| gauge.left(&self.live) <= 0)
    }

    pub fn status(&self) -> Status {
        if self.is_dead() {
            Status::Dead
        } else if self.felled {
            Status::Felled
        } else if !self.has_no_health() {
            Status::Up
        } else if self.live.stable {
            Status::Stable
        } else {
            Status::Down
        }
    }

    /// Lets them fall if their health has gone, and rise if it has come back.
    pub fn settle(&mut self, takes_life: bool) {
        let was_down = self.down;
        self.down = self.has_no_health();
        match (was_down, self.down, self.ground) {
            _ if self.is_dead() => {}
            (false, true, Some(ground)) if !takes_life => self.fell(ground),
            (false, true, _) => self.start_dying(),
            (true, false, _) if self.felled => self.stop_being_felled(),
            (true, false, _) => self.stop_dying(),
            _ => {}
        }
    }

    fn fell(&mut self, ground: &HeldGround) {
        (self.felled, self.live.stable) = (true, true);
        self.set_condition(&ground.condition, true);
        for mark in &ground.marks {
            if let Some(slot) = self.reading.track_named(&mark.track) {
                let value = slot.value(&self.live).saturating_add(mark.by);
                slot.set(&mut self.live, value);
            }
        }
    }

    pub fn stop_being_felled(&mut self) {
        (self.felled, self.live.stable) = (false, false);
        if let Some(ground) = self.ground {
            self.set_condition(&ground.condition, false);
        }
    }

    /// Gives them 1 health, and lets them rise.
    pub fn revive(&mut self) {
        if let Some(gauge) = &self.gauge {
            gauge.revive(&mut self.live);
        }
        self.settle(false);
    }

    /// A condition that the ruleset lacks is passed over.
    pub fn set_condition(&mut self, name: &str, on: bool) {
        if let Some(condition) = self.reading.layout.live.conditions.find(name) {
            self.live.set_condition(&condition.id, on);
        }
    }
}
