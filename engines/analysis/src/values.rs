//! A set of numbers: all that a variable may hold, or all that a condition accepts.

use std::cmp::Ordering;
use std::rc::Rc;

use loremesh_story_engine::format::Comparison;

/// A set of more spans is widened to one.
const MOST_SPANS: usize = 64;

/// Closed spans of finite numbers, in order and apart. False is 0 and true is 1.
///
/// Rounding never reorders two sums, so adding to a span's ends gives exactly what play would.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Values(Rc<[(f64, f64)]>);

impl Values {
    pub fn one(value: f64) -> Self {
        Self::span(value, value)
    }

    pub fn span(least: f64, most: f64) -> Self {
        Self::of([(least, most)])
    }

    pub fn either() -> Self {
        Self::of([(0.0, 0.0), (1.0, 1.0)])
    }

    /// The numbers that compare so with `value`.
    pub fn that_are(is: Comparison, value: f64) -> Self {
        let (below, above) = ((f64::MIN, value.next_down()), (value.next_up(), f64::MAX));
        match is {
            Comparison::Equal => Self::one(value),
            Comparison::Unequal => Self::of([below, above]),
            Comparison::Above => Self::of([above]),
            Comparison::AtLeast => Self::span(value, f64::MAX),
            Comparison::Below => Self::of([below]),
            Comparison::AtMost => Self::span(f64::MIN, value),
        }
    }

    pub fn of(spans: impl IntoIterator<Item = (f64, f64)>) -> Self {
        // Adding 0 turns -0 into 0, so that equal sets are ordered alike.
        let spans = spans.into_iter().map(|(least, most)| (least + 0.0, most + 0.0));
        let mut spans: Vec<_> = spans.filter(|(least, most)| least <= most).collect();
        spans.sort_by(|a, b| a.0.total_cmp(&b.0));
        spans.dedup_by(|next, kept| {
            let touches = next.0 <= kept.1;
            if touches {
                kept.1 = kept.1.max(next.1);
            }
            touches
        });
        let values = Self(spans.into());
        if values.0.len() > MOST_SPANS { Self::span(values.least(), values.most()) } else { values }
    }

    pub fn spans(&self) -> impl Iterator<Item = (f64, f64)> + '_ {
        self.0.iter().copied()
    }

    pub fn least(&self) -> f64 {
        self.0.first().map_or(f64::INFINITY, |span| span.0)
    }

    pub fn most(&self) -> f64 {
        self.0.last().map_or(f64::NEG_INFINITY, |span| span.1)
    }

    pub fn has(&self, value: f64) -> bool {
        self.spans().any(|(least, most)| (least..=most).contains(&value))
    }

    pub fn meets(&self, other: &Self) -> bool {
        self.spans().any(|a| other.spans().any(|b| a.0 <= b.1 && b.0 <= a.1))
    }

    pub fn is_within(&self, other: &Self) -> bool {
        self.spans().all(|a| other.spans().any(|b| b.0 <= a.0 && a.1 <= b.1))
    }

    pub fn and(&self, other: &Self) -> Self {
        Self::of(
            self.spans().flat_map(|a| other.spans().map(move |b| (a.0.max(b.0), a.1.min(b.1)))),
        )
    }

    pub fn or(&self, other: &Self) -> Self {
        Self::of(self.spans().chain(other.spans()))
    }

    pub fn complement(&self) -> Self {
        let starts = [f64::MIN].into_iter().chain(self.spans().map(|(_, most)| most.next_up()));
        Self::of(starts.zip(self.spans().map(|(least, _)| least.next_down()).chain([f64::MAX])))
    }

    /// After an `add`, held within `range`. One whose sum is too large to be a number is skipped.
    pub fn plus(&self, amount: f64, range: &Self) -> Self {
        let sum = |value: f64| range.nearest(value + amount);
        let sums = Self::of(self.spans().map(|(least, most)| (sum(least), sum(most))));
        let overflows = [self.least(), self.most()].iter().any(|it| (it + amount).is_infinite());
        if overflows { sums.or(self) } else { sums }
    }

    /// The member that is nearest to `value`.
    pub fn nearest(&self, value: f64) -> f64 {
        let each = self.spans().map(|(least, most)| value.max(least).min(most));
        each.min_by(|a, b| (a - value).abs().total_cmp(&(b - value).abs())).unwrap_or(value)
    }

    /// A member near `value` that a person would write: a whole number if there is one.
    pub fn plain_near(&self, value: f64) -> f64 {
        let nearest = self.nearest(value);
        let span = self.spans().find(|(least, most)| (*least..=*most).contains(&nearest));
        let middle = span.map_or(nearest, |(least, most)| least.midpoint(most));
        [nearest.ceil(), nearest.floor()].into_iter().find(|it| self.has(*it)).unwrap_or(middle)
    }
}

impl Eq for Values {}

impl Ord for Values {
    fn cmp(&self, other: &Self) -> Ordering {
        let bits = |(least, most): (f64, f64)| (least.to_bits(), most.to_bits());
        self.spans().map(bits).cmp(other.spans().map(bits))
    }
}

impl PartialOrd for Values {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
