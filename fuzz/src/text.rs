//! Mutation of free text, with the pieces that its parser looks for.

use loremesh_dice::Roller;

use crate::mutate::{index, pick, replace};

/// Half the time splices one of `pieces` in, and otherwise mutates as libFuzzer does.
pub fn mutate(bytes: &mut [u8], size: usize, room: usize, seed: u32, pieces: &[&str]) -> usize {
    let roller = &mut Roller::new(seed.into(), "mutation");
    if roller.die(2) == 1 {
        return libfuzzer_sys::fuzzer_mutate(bytes, size, room);
    }
    let (before, after) = bytes[..size].split_at(index(roller, size + 1));
    let new = [before, pick(roller, pieces).as_bytes(), after].concat();
    replace(bytes, size, room, &new)
}

/// Gives the target a mutator that knows these pieces.
#[macro_export]
macro_rules! fuzz_pieces {
    ($pieces:expr) => {
        libfuzzer_sys::fuzz_mutator!(|bytes: &mut [u8], size: usize, room: usize, seed: u32| {
            $crate::text::mutate(bytes, size, room, seed, $pieces)
        });
    };
}
