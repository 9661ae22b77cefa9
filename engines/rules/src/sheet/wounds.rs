//! Wound tracks: boxes that marks of several kinds fill.

use std::cmp::Reverse;

use super::live::{LARGEST, Marks};
use super::{Live, Reading};
use crate::format::{BoxCount, Fill, Keyed, OnFull, Track, WoundKind, WoundLevel};

pub(crate) const MOST_BOXES: usize = 64;

/// A wound track as one character has it.
#[derive(Debug, Clone)]
pub(crate) struct Wounds<'a> {
    track: &'a Track,
    pub kinds: &'a Keyed<WoundKind>,
    /// Best first, with those that rows add. Empty on a track of plain boxes.
    levels: Vec<WoundLevel>,
    length: usize,
}

impl Marks {
    pub fn filled(&self) -> i32 {
        self.marks.iter().map(|mark| i32::from(!mark.is_empty())).sum()
    }
}

impl<'a> Wounds<'a> {
    pub(super) fn of(reading: &Reading, track: &'a Track) -> Option<Self> {
        let kinds = track.kinds.as_ref()?;
        let Some(mut levels) = track.levels.clone() else {
            let length =
                usize::try_from(reading.amount(&track.max)).unwrap_or_default().min(MOST_BOXES);
            return Some(Self { track, kinds, levels: Vec::new(), length });
        };
        if let Some(extra) = &track.extra
            && let Some(list) = reading.layout.lists.by_id(&extra.list)
        {
            for row in reading.rows(list) {
                let count = (list.number(row, &extra.count_column) as usize)
                    .min(16)
                    .min(MOST_BOXES.saturating_sub(levels.len()));
                let penalty =
                    (list.number(row, &extra.penalty_column).floor() as i32).clamp(-1000, 0);
                let before = levels.iter().enumerate().rfind(|(_, level)| level.penalty >= penalty);
                let alike = before.filter(|(_, level)| level.penalty == penalty);
                let label =
                    alike.map_or_else(|| penalty.to_string(), |(_, level)| level.label.clone());
                let place = before.map_or(0, |(place, _)| place + 1);
                levels.splice(
                    place..place,
                    std::iter::repeat_n(WoundLevel { label, penalty }, count),
                );
            }
        }
        Some(Self { track, kinds, length: levels.len(), levels })
    }

    pub fn boxes(&self) -> i32 {
        self.length as i32
    }

    fn is_indexed(&self) -> bool {
        self.track.fill == Some(Fill::Indexed)
    }

    fn severity(&self, mark: &str) -> Option<i32> {
        self.kinds.by_id(mark).map(|kind| kind.severity)
    }

    /// The marks as they read: those of unknown kinds are gone, and those past the end overflow.
    pub fn read(&self, live: &Live) -> Marks {
        let mut state = live.wounds.get(&self.track.id).cloned().unwrap_or_default();
        state.marks.iter_mut().filter(|mark| self.severity(mark).is_none()).for_each(String::clear);
        self.tidy(&mut state);
        let past =
            Marks { marks: state.marks.split_off(self.length.min(state.marks.len())), overflow: 0 };
        state.overflow = state.overflow.saturating_add(past.filled()).min(LARGEST);
        self.tidy(&mut state);
        state
    }

    fn tidy(&self, state: &mut Marks) {
        if !self.is_indexed() {
            state.marks.sort_by_key(|mark| Reverse(self.severity(mark)));
        }
        while state.marks.pop_if(|mark| mark.is_empty()).is_some() {}
    }

    fn store(&self, live: &mut Live, mut state: Marks) {
        self.tidy(&mut state);
        if state == Marks::default() {
            live.wounds.remove(&self.track.id);
        } else {
            live.wounds.insert(self.track.id.clone(), state);
        }
    }

    /// The worst level that is marked.
    pub fn level(&self, live: &Live) -> Option<&WoundLevel> {
        self.levels.get(self.read(live).marks.len().checked_sub(1)?)
    }

    pub fn penalty(&self, live: &Live) -> i32 {
        let Some(boxes) = &self.track.boxes else {
            return self.level(live).map_or(0, |level| level.penalty);
        };
        let filled = self.read(live).filled();
        let count = match boxes.penalty.by {
            BoxCount::Filled => filled,
            BoxCount::Remaining => self.boxes() - filled,
        };
        boxes.penalty.table.at(count.into()).floor() as i32
    }

    /// Lands `amount` marks, on an indexed track from the box at `first` on. Returns the new
    /// overflow; `None`, with nothing changed, if the track refuses any.
    pub fn mark(
        &self,
        live: &mut Live,
        kind: &WoundKind,
        amount: i32,
        first: usize,
    ) -> Option<i32> {
        let mut state = self.read(live);
        state.marks.resize(self.length, String::new());
        let mut left = amount;
        let free = state
            .marks
            .iter_mut()
            .skip(if self.is_indexed() { first } else { 0 })
            .filter(|mark| mark.is_empty());
        for (mark, _) in free.zip(0..amount) {
            mark.clone_from(&kind.id);
            left -= 1;
        }
        if left > 0 && self.track.on_full == Some(OnFull::Refuse) {
            return None;
        }
        while left > 0 && self.worsen_lightest(&mut state.marks).is_some() {
            left -= 1;
        }
        state.overflow = state.overflow.saturating_add(left).min(LARGEST);
        self.store(live, state);
        Some(left)
    }

    fn worsen_lightest(&self, marks: &mut [String]) -> Option<()> {
        let lightest = marks.iter_mut().min_by_key(|mark| self.severity(mark))?;
        let worse = self.kinds.iter().filter(|kind| Some(kind.severity) > self.severity(lightest));
        lightest.clone_from(&worse.min_by_key(|kind| kind.severity)?.id);
        Some(())
    }

    /// Each point takes overflow first, then the lightest mark, and the last box among equals.
    /// With a `kind`, only marks of that kind go.
    pub fn heal(&self, live: &mut Live, kind: Option<&str>, points: i32) {
        let mut state = self.read(live);
        // Overflow is what the worst kind could not hold, so healing a lighter kind leaves it.
        let worst = self.kinds.iter().map(|kind| kind.severity).max();
        let reaches_overflow = kind.is_none_or(|kind| self.severity(kind) == worst);
        let from_overflow = if reaches_overflow { state.overflow.min(points.max(0)) } else { 0 };
        state.overflow -= from_overflow;
        for _ in from_overflow..points {
            let marks = state
                .marks
                .iter_mut()
                .filter(|mark| !mark.is_empty() && kind.is_none_or(|kind| kind == *mark));
            let Some(lightest) = marks.rev().min_by_key(|mark| self.severity(mark)) else { break };
            lightest.clear();
        }
        self.store(live, state);
    }
}
