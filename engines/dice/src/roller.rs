//! Where rolls come from.

use std::collections::VecDeque;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use sha2::{Digest, Sha256};

/// A seed that is independent of `seed` and of every other `stream` derived from it.
pub fn derive_seed(seed: u64, stream: &str) -> u64 {
    Roller::new(seed, stream).generator.next_u64()
}

/// A scripted face that the die it fell to does not have.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("the scripted face {face} is not on a die of {sides} sides")]
pub struct MisfitFace {
    pub face: u32,
    pub sides: u32,
}

/// One named stream of rolls. Streams are apart, so a new check never changes the weather.
#[derive(Debug, Clone)]
pub struct Roller {
    generator: ChaCha8Rng,
    script: VecDeque<u32>,
    misfit: Option<MisfitFace>,
    /// Kept only by a stream that takes a script.
    thrown: Option<Vec<u32>>,
}

impl Roller {
    /// The stream called `stream` under `seed`.
    pub fn new(seed: u64, stream: &str) -> Self {
        let key = Sha256::new().chain_update(seed.to_le_bytes()).chain_update(stream).finalize();
        Self {
            generator: ChaCha8Rng::from_seed(key.into()),
            script: VecDeque::new(),
            misfit: None,
            thrown: None,
        }
    }

    /// Makes the next dice show these faces.
    #[must_use]
    pub fn scripted(mut self, faces: impl IntoIterator<Item = u32>) -> Self {
        self.script.extend(faces);
        self.thrown.get_or_insert_default();
        self
    }

    /// Throws one die: 1 to `sides`. A die with one side takes no scripted face.
    pub fn die(&mut self, sides: u32) -> u32 {
        if sides <= 1 {
            return 1;
        }
        let face = self.next_face(sides);
        self.thrown.iter_mut().for_each(|thrown| thrown.push(face));
        face
    }

    /// The script that would repeat a [`scripted`](Self::scripted) stream's rolls so far.
    pub fn thrown(&self) -> &[u32] {
        self.thrown.as_deref().unwrap_or_default()
    }

    fn next_face(&mut self, sides: u32) -> u32 {
        let Some(face) = self.script.pop_front() else {
            // The high half of the product is off from uniform by under 2^-32.
            let scaled = u128::from(self.generator.next_u64()) * u128::from(sides);
            return (scaled >> 64) as u32 + 1;
        };
        if !(1..=sides).contains(&face) {
            self.misfit.get_or_insert(MisfitFace { face, sides });
        }
        face.clamp(1, sides)
    }

    /// Throws one die as large as the total weight, and takes the first choice that reaches it.
    pub fn weighted<'a, T>(
        &mut self,
        choices: &'a [T],
        weight: impl Fn(&T) -> u32,
    ) -> Option<&'a T> {
        let roll = self.die(choices.iter().map(&weight).fold(0, u32::saturating_add));
        let mut reached = 0u32;
        choices.iter().find(|choice| {
            reached = reached.saturating_add(weight(choice));
            reached >= roll
        })
    }

    /// The scripted faces that no die took, or the first that did not fit its die.
    pub fn finish(self) -> Result<Vec<u32>, MisfitFace> {
        self.misfit.map_or_else(|| Ok(self.script.into()), Err)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn throws(mut roller: Roller) -> Vec<u32> {
        (0..16).map(|_| roller.die(20)).collect()
    }

    #[test]
    fn a_stream_repeats_and_differs_from_its_neighbours() {
        assert_eq!(throws(Roller::new(7, "checks")), throws(Roller::new(7, "checks")));
        assert_ne!(throws(Roller::new(7, "checks")), throws(Roller::new(7, "weather")));
        assert_ne!(throws(Roller::new(7, "checks")), throws(Roller::new(8, "checks")));
    }

    #[test]
    fn every_face_comes_up_about_as_often() {
        let mut roller = Roller::new(1, "fairness");
        let mut counts = [0; 6];
        (0..60_000).for_each(|_| counts[roller.die(6) as usize - 1] += 1);
        assert!(counts.iter().all(|count| (9_600..10_400).contains(count)), "{counts:?}");
    }

    #[test]
    fn scripted_faces_come_first_and_a_sure_roll_takes_none() {
        let mut roller = Roller::new(1, "checks").scripted([4, 3, 9]);
        assert_eq!([roller.die(1), roller.die(6)], [1, 4]);
        assert_eq!(roller.weighted(&[2, 0, 5], |weight| *weight), Some(&5));
        assert_eq!(roller.thrown(), [4, 3]);
        assert_eq!(roller.finish(), Ok(vec![9]));
    }

    #[test]
    fn a_face_that_the_die_lacks_is_reported() {
        let mut roller = Roller::new(1, "checks").scripted([21]);
        roller.die(20);
        assert_eq!(roller.finish(), Err(MisfitFace { face: 21, sides: 20 }));
    }
}
