//! The pools that a character has: declared ones, and those that rows make.

use std::borrow::Cow;
use std::collections::BTreeSet;

use loremesh_text::fold;

use super::live::{LARGEST, Points};
use super::{Live, Reading, Row};
use crate::format::{List, Pool, PoolChoice, Scalar, Start};

/// A pool with its bounds worked out. Its points are in a [`Live`].
#[derive(Debug, Clone)]
pub(crate) struct PoolSlot<'a> {
    pub key: Cow<'a, str>,
    pub label: &'a str,
    pub max: i32,
    start: i32,
    pub declared: Option<&'a Pool>,
    pub row: Option<(&'a List, &'a Row)>,
}

impl<'a> Reading<'a> {
    /// The declared pool with this id, if the character has it.
    pub fn pool(&self, id: &str) -> Option<PoolSlot<'a>> {
        self.declared_pool(self.layout.live.pools.by_id(id)?)
    }

    /// Whether this is a character's sheet, and not the one that the party shares.
    pub fn is_character(&self) -> bool {
        std::ptr::eq(self.layout, &self.book.rules.sheet)
    }

    /// The id of the pool that is health.
    pub fn health_pool(&self) -> Option<&'a str> {
        self.book.rules.health_pool().filter(|_| self.is_character())
    }

    /// Declared pools in order, then row pools.
    pub fn pools(&self) -> Vec<PoolSlot<'a>> {
        let declared = self.layout.live.pools.iter().filter_map(|pool| self.declared_pool(pool));
        declared.chain(self.layout.lists.iter().flat_map(|list| self.row_pools(list))).collect()
    }

    /// A pool's `level`, or else its place in its group, from 1.
    pub fn pool_level(&self, pool: &Pool) -> f64 {
        let group = self.layout.live.pools.iter().filter(|other| other.group == pool.group);
        let place = || group.take_while(|other| other.id != pool.id).count() as f64 + 1.0;
        pool.level.as_ref().map_or_else(place, |level| self.value(level))
    }

    fn declared_pool(&self, pool: &'a Pool) -> Option<PoolSlot<'a>> {
        let mut max = self.whole(&pool.max);
        if max <= 0 || !self.shows(&pool.hide_when) {
            return None;
        }
        if self.health_pool() == Some(&pool.id) {
            let raises = self.live.raised.iter().filter(|(condition, _)| self.live.has(condition));
            max = raises.fold(max, |max, (_, raise)| max.saturating_add(*raise));
        }
        let max = max.clamp(1, LARGEST);
        let start = match (&pool.start_from, pool.start) {
            (Some(reference), _) => self.whole(reference).clamp(0, max),
            (None, Start::Full) => max,
            (None, Start::Empty) => 0,
        };
        Some(PoolSlot {
            key: Cow::Borrowed(&pool.id),
            label: &pool.label,
            max,
            start,
            declared: Some(pool),
            row: None,
        })
    }

    fn row_pools(&self, list: &'a List) -> Vec<PoolSlot<'a>> {
        let Some(columns) = &list.pools else { return Vec::new() };
        let mut seen = BTreeSet::new();
        let slots = self.rows(list).iter().filter_map(|row| {
            let label = row.get(&columns.name_column)?.text()?.trim();
            let max = (row.get(&columns.max_column)?.number()?.floor() as i32).min(LARGEST);
            let key = format!("{}:{}", list.id, label.to_lowercase());
            (max > 0 && !label.is_empty() && seen.insert(key.clone())).then(|| PoolSlot {
                key: key.into(),
                label,
                max,
                start: max,
                declared: None,
                row: Some((list, row)),
            })
        });
        slots.collect()
    }
}

impl<'a> PoolSlot<'a> {
    pub fn allows_temp(&self) -> bool {
        self.declared.is_some_and(|pool| pool.allow_temp)
    }

    pub fn group(&self) -> Option<&'a str> {
        self.declared?.group.as_deref()
    }

    /// Whether a rest's step is for this pool.
    pub fn is_among(&self, choice: &PoolChoice) -> bool {
        match choice {
            PoolChoice::One(id) => self.key == *id,
            PoolChoice::Group { group, .. } => self.group() == Some(group),
            PoolChoice::Rows { list, recharge, row } => {
                self.row.is_some_and(|(own, _)| own.id == *list)
                    && recharge
                        .as_ref()
                        .is_none_or(|all| all.iter().any(|one| self.recharge() == Some(one)))
                    && row.as_ref().is_none_or(|name| fold(name) == fold(self.label))
            }
        }
    }

    /// A row pool's recharge value.
    pub fn recharge(&self) -> Option<&'a str> {
        let (list, row) = self.row?;
        row.get(list.pools.as_ref()?.recharge_column.as_ref()?).and_then(Scalar::text)
    }

    /// The points as they read: the value is within bounds, and then has `above` on top.
    pub fn points(&self, live: &Live) -> Points {
        let start = Points { value: self.start, ..Points::default() };
        let stored = live.pools.get(&*self.key).copied().unwrap_or(start);
        Points { value: stored.value.clamp(0, self.max).saturating_add(stored.above), ..stored }
    }

    /// Stores points of the form that [`points`](Self::points) gives. `above` is the first to go.
    pub fn store(&self, live: &mut Live, points: Points) {
        let lost = self.points(live).value.saturating_sub(points.value.max(0)).max(0);
        let above = points.above.saturating_sub(lost).max(0);
        let stored = Points {
            value: points.value.saturating_sub(above).clamp(0, self.max),
            above,
            ..points
        };
        if stored == (Points { value: self.start, ..Points::default() }) {
            live.pools.remove(&*self.key);
        } else {
            live.pools.insert(self.key.to_string(), stored);
        }
        if stored.value == self.max {
            live.waited.remove(&*self.key);
        }
    }

    pub fn value(&self, live: &Live) -> i32 {
        self.points(live).value
    }

    /// Moves the value, as far as its bounds allow. A rise stops short of sealed points.
    pub fn set(&self, live: &mut Live, value: i32) {
        let points = self.points(live);
        let ceiling =
            (self.max - points.sealed.max(points.lasting) + points.above).max(points.value);
        self.store(live, Points { value: value.min(ceiling), ..points });
    }

    pub fn add(&self, live: &mut Live, amount: i32) {
        self.set(live, self.value(live).saturating_add(amount));
    }

    /// Takes temporary points first. Returns what the pool could not take.
    pub fn damage(&self, live: &mut Live, amount: i32) -> i32 {
        let points = self.points(live);
        let soaked = points.temp.min(amount);
        let value = points.value - (amount - soaked);
        self.store(live, Points { temp: points.temp - soaked, value, ..points });
        (-value).max(0)
    }

    /// Takes `amount` if the pool has it. Temporary points are never spent.
    pub fn spend(&self, live: &mut Live, amount: i32) -> bool {
        let has_it = self.value(live) >= amount;
        if has_it {
            self.add(live, amount.saturating_neg());
        }
        has_it
    }

    /// `4/9`, or `4/9 +2 temp`.
    pub fn show(&self, live: &Live) -> String {
        match self.points(live) {
            Points { value, temp: 0, .. } => format!("{value}/{}", self.max),
            Points { value, temp, .. } => format!("{value}/{} +{temp} temp", self.max),
        }
    }
}
