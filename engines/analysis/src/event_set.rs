//! A set of a script's events, of which there are 256 at most.

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct EventSet([u128; 2]);

impl EventSet {
    #[must_use]
    pub fn with(mut self, index: usize) -> Self {
        if let Some(word) = self.0.get_mut(index / 128) {
            *word |= 1 << (index % 128);
        }
        self
    }

    #[must_use]
    pub fn or(self, Self([c, d]): Self) -> Self {
        let [a, b] = self.0;
        Self([a | c, b | d])
    }

    pub fn has(self, index: usize) -> bool {
        self.with(index) == self
    }

    pub fn count(self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }
}
