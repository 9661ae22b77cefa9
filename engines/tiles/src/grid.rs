//! A rectangle of cells or pixels.

/// Values in rows, counted from 0 at the top left. Reading or writing outside it does nothing.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Grid<T> {
    width: i32,
    height: i32,
    values: Vec<T>,
}

/// The four steps to a side.
pub(crate) const SIDES: [(i32, i32); 4] = [(0, -1), (-1, 0), (1, 0), (0, 1)];

/// Every position of a rectangle, row by row.
pub(crate) fn area(width: i32, height: i32) -> impl Iterator<Item = (i32, i32)> {
    (0..height).flat_map(move |y| (0..width).map(move |x| (x, y)))
}

impl<T: Copy> Grid<T> {
    /// A grid of what `value` gives for each `x` and `y`.
    pub fn from_fn(width: i32, height: i32, mut value: impl FnMut(i32, i32) -> T) -> Self {
        let values = area(width, height).map(|(x, y)| value(x, y)).collect();
        Self { width: width.max(0), height: height.max(0), values }
    }

    pub fn width(&self) -> i32 {
        self.width
    }

    pub fn height(&self) -> i32 {
        self.height
    }

    pub fn get(&self, x: i32, y: i32) -> Option<T> {
        self.values.get(self.index(x, y)?).copied()
    }

    pub fn set(&mut self, x: i32, y: i32, value: T) {
        self.update(x, y, |_| value);
    }

    pub(crate) fn filled(width: i32, height: i32, value: T) -> Self {
        Self::from_fn(width, height, |_, _| value)
    }

    /// With more rows of `value` at the bottom.
    pub(crate) fn extended(mut self, rows: i32, value: T) -> Self {
        self.height += rows;
        self.values.resize(self.width as usize * self.height as usize, value);
        self
    }

    /// The value at the nearest position that is inside.
    pub(crate) fn nearest(&self, x: i32, y: i32) -> Option<T> {
        self.get(x.min(self.width - 1).max(0), y.min(self.height - 1).max(0))
    }

    pub(crate) fn update(&mut self, x: i32, y: i32, change: impl FnOnce(T) -> T) {
        if let Some(value) = self.index(x, y).and_then(|index| self.values.get_mut(index)) {
            *value = change(*value);
        }
    }

    pub(crate) fn values(&self) -> &[T] {
        &self.values
    }

    /// Each value with its `x` and `y`, row by row.
    pub(crate) fn cells(&self) -> impl Iterator<Item = (i32, i32, T)> {
        area(self.width, self.height).zip(&self.values).map(|((x, y), value)| (x, y, *value))
    }

    pub(crate) fn map<U>(&self, convert: impl FnMut(T) -> U) -> Grid<U> {
        let values = self.values.iter().copied().map(convert).collect();
        Grid { width: self.width, height: self.height, values }
    }

    /// How far each position is from the nearest value that is `wanted`, up to 85.
    pub(crate) fn distances(&self, wanted: impl Fn(T) -> bool) -> Grid<u8> {
        // Steps of 3 to a side and 4 to a corner come close to true distance.
        let mut thirds = self.map(|value| if wanted(value) { 0 } else { u8::MAX });
        let (right, bottom) = (self.width - 1, self.height - 1);
        for way in [1, -1] {
            for (x, y) in area(self.width, self.height) {
                let (x, y) = if way == 1 { (x, y) } else { (right - x, bottom - y) };
                let mut least = u8::MAX;
                for (dx, dy, step) in [(-1, 0, 3), (-1, -1, 4), (0, -1, 3), (1, -1, 4)] {
                    if let Some(behind) = thirds.get(x + dx * way, y + dy * way) {
                        least = least.min(behind.saturating_add(step));
                    }
                }
                thirds.update(x, y, |known| known.min(least));
            }
        }
        thirds.map(|thirds| thirds / 3)
    }

    fn index(&self, x: i32, y: i32) -> Option<usize> {
        let inside = x >= 0 && y >= 0 && x < self.width && y < self.height;
        inside.then(|| y as usize * self.width as usize + x as usize)
    }
}
