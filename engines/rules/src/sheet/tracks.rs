//! The tracks that a character has.

use super::live::LARGEST;
use super::{Live, Reading, Wounds};
use crate::format::{Track, TrackRead};

/// A track with its bounds worked out. Its value is in a [`Live`].
#[derive(Debug, Clone)]
pub(crate) struct TrackSlot<'a> {
    pub track: &'a Track,
    pub max: i32,
    pub start: i32,
    /// Present on a wound track.
    pub wounds: Option<Wounds<'a>>,
}

impl<'a> Reading<'a> {
    /// The track with this id, if the character has it.
    pub fn track(&self, id: &str) -> Option<TrackSlot<'a>> {
        let track =
            self.layout.live.tracks.by_id(id).filter(|track| self.shows(&track.hide_when))?;
        let wounds = Wounds::of(self, track);
        let max = wounds
            .as_ref()
            .map_or_else(|| self.amount(&track.max), Wounds::boxes)
            .min(LARGEST)
            .max(track.min);
        let start =
            track.start_from.as_ref().map(|reference| self.whole(reference)).or(track.default);
        Some(TrackSlot {
            track,
            max,
            start: start.unwrap_or(track.min).clamp(track.min, max),
            wounds,
        })
    }

    /// The same, by id or label.
    pub fn track_named(&self, name: &str) -> Option<TrackSlot<'a>> {
        self.track(&self.layout.live.tracks.find(name)?.id)
    }

    pub fn tracks(&self) -> impl Iterator<Item = TrackSlot<'a>> {
        self.layout.live.tracks.ids().filter_map(|id| self.track(id))
    }

    /// Whether the failed death saves have filled their track.
    pub fn is_dead(&self) -> bool {
        let failures =
            self.book.rules.combat.dying.as_ref().and_then(|dying| self.track(&dying.failures));
        failures.is_some_and(|slot| slot.max > 0 && slot.value(self.live) == slot.max)
    }
}

impl TrackSlot<'_> {
    /// On a wound track, the count of marks.
    pub fn value(&self, live: &Live) -> i32 {
        match &self.wounds {
            Some(wounds) => wounds.read(live).filled(),
            None => live
                .tracks
                .get(&self.track.id)
                .map_or(self.start, |value| (*value).clamp(self.track.min, self.max)),
        }
    }

    pub fn read(&self, live: &Live, read: TrackRead) -> i32 {
        match read {
            TrackRead::Value => self.value(live),
            TrackRead::Filled => self.value(live).saturating_sub(self.track.min),
            TrackRead::Remaining => self.max.saturating_sub(self.value(live)),
            TrackRead::Penalty => self.wounds.as_ref().map_or(0, |wounds| wounds.penalty(live)),
        }
    }

    /// Sets a plain track, within its bounds. A wound track is left alone.
    pub fn set(&self, live: &mut Live, value: i32) {
        let value = value.clamp(self.track.min, self.max);
        if value == self.start {
            live.tracks.remove(&self.track.id);
        } else if self.wounds.is_none() {
            live.tracks.insert(self.track.id.clone(), value);
        }
    }

    /// `Heat 3`, or `Hurt 2/4 Sore`.
    pub fn show(&self, live: &Live) -> String {
        let (label, value) = (&self.track.label, self.value(live));
        match self.wounds.as_ref().map(|wounds| wounds.level(live)) {
            Some(Some(level)) => format!("{label} {value}/{} {}", self.max, level.label),
            Some(None) => format!("{label} {value}/{}", self.max),
            None => format!("{label} {value}"),
        }
    }
}
