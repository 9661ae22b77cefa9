//! Dice that are read are written back the same, and roll within their bounds.

#![no_main]

use loremesh_dice::{Dice, Roller};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(dice) = String::from_utf8_lossy(bytes).parse::<Dice>() else { return };
    assert_eq!(dice.to_string().parse(), Ok(dice));
    let (count, sides) = (i64::from(dice.count), i64::from(dice.sides));
    let thrown = dice.roll(&mut Roller::new(1, "fuzz")) - i64::from(dice.flat);
    assert!((count..=count * sides).contains(&thrown));
});

loremesh_fuzz::fuzz_pieces!(&["1d6", "d", "+", "-", "0", "9", "999"]);
