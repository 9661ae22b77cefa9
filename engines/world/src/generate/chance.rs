//! Seeded choices.

use loremesh_dice::Roller;
use noise::{NoiseFn, Perlin};

use super::plane::Point;

pub(crate) struct Chance(Roller);

impl Chance {
    pub fn new(seed: u32, stream: &str) -> Self {
        Self(Roller::new(seed.into(), stream))
    }

    /// From 0 to just under `count`.
    pub fn below(&mut self, count: usize) -> usize {
        self.0.die(u32::try_from(count).unwrap_or(u32::MAX)) as usize - 1
    }

    /// From `least` to `most`, or `least` if `most` is less.
    pub fn between(&mut self, least: i32, most: i32) -> i32 {
        least + self.below((most - least + 1).max(1) as usize) as i32
    }

    pub fn percent(&mut self, chance: u32) -> bool {
        self.0.die(100) <= chance
    }

    /// From 0 to 1.
    pub fn fraction(&mut self) -> f64 {
        f64::from(self.0.die(1000)) / 1000.0
    }

    pub fn pick<'a, T>(&mut self, choices: &'a [T]) -> Option<&'a T> {
        choices.get(self.below(choices.len()))
    }

    pub fn weighted<'a, T>(
        &mut self,
        choices: &'a [T],
        weight: impl Fn(&T) -> u32,
    ) -> Option<&'a T> {
        self.0.weighted(choices, weight)
    }

    pub fn shuffle<T>(&mut self, list: &mut [T]) {
        for last in (1..list.len()).rev() {
            list.swap(last, self.below(last + 1));
        }
    }

    /// Smooth noise whose largest features are about `span` cells across.
    pub fn noise(&mut self, span: f64, octaves: u8) -> Noise {
        let origin = (self.fraction() * 64.0, self.fraction() * 64.0);
        Noise { source: Perlin::new(self.0.die(u32::MAX)), origin, span, octaves }
    }
}

pub(crate) struct Noise {
    source: Perlin,
    origin: (f64, f64),
    span: f64,
    octaves: u8,
}

impl Noise {
    /// Mostly from -1 to 1.
    pub fn at(&self, (x, y): Point) -> f64 {
        self.between_cells(x.into(), y.into())
    }

    // The crate's own fractal sum calls `powi`, which differs between platforms.
    pub fn between_cells(&self, x: f64, y: f64) -> f64 {
        let (mut x, mut y) = (x / self.span + self.origin.0, y / self.span + self.origin.1);
        let (mut sum, mut weight) = (0.0, 1.0);
        for _ in 0..self.octaves {
            sum += self.source.get([x, y]) * weight;
            // Turning each octave hides the lattice.
            (x, y, weight) = (1.6 * x - 1.2 * y, 1.2 * x + 1.6 * y, weight * 0.5);
        }
        sum
    }
}
