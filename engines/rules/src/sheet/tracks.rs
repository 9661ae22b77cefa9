//! The tracks that a character has.

use super::live::LARGEST;
use super::{Live, Reading};
use crate::format::{Track, TrackRead};

/// A track with its bounds worked out. Its value is in a [`Live`].
#[derive(Debug, Clone)]
pub(crate) struct TrackSlot<'a> {
    pub track: &'a Track,
    pub max: i32,
    pub start: i32,
}

impl<'a> Reading<'a> {
    /// The track with this id, if the character has it.
    pub fn track(&self, id: &str) -> Option<TrackSlot<'a>> {
        let track =
            self.layout.live.tracks.by_id(id).filter(|track| self.shows(&track.hide_when))?;
        let max = self.amount(&track.max).min(LARGEST).max(track.min);
        let start =
            track.start_from.as_ref().map(|reference| self.whole(reference)).or(track.default);
        Some(TrackSlot { track, max, start: start.unwrap_or(track.min).clamp(track.min, max) })
    }

    pub fn tracks(&self) -> impl Iterator<Item = TrackSlot<'a>> {
        self.layout.live.tracks.ids().filter_map(|id| self.track(id))
    }
}

impl TrackSlot<'_> {
    pub fn value(&self, live: &Live) -> i32 {
        live.tracks
            .get(&self.track.id)
            .map_or(self.start, |value| (*value).clamp(self.track.min, self.max))
    }

    pub fn read(&self, live: &Live, read: TrackRead) -> i32 {
        match read {
            TrackRead::Value => self.value(live),
            TrackRead::Filled => self.value(live).saturating_sub(self.track.min),
            TrackRead::Remaining => self.max.saturating_sub(self.value(live)),
            TrackRead::Penalty => 0,
        }
    }

    pub fn set(&self, live: &mut Live, value: i32) {
        let value = value.clamp(self.track.min, self.max);
        if value == self.start {
            live.tracks.remove(&self.track.id);
        } else {
            live.tracks.insert(self.track.id.clone(), value);
        }
    }
}
