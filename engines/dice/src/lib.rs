//! Seeded and scripted dice. The same seed gives the same rolls on every platform.

mod expression;
mod roller;

pub use expression::{Dice, UnreadableDice};
pub use roller::{MisfitFace, Roller, derive_seed};
