//! The world's part in a game: the clock, the weather, morale and where the party is.
//!
//! [`check`] accepts a `.world.json`, and [`World::load`] parses what was accepted. [`start`],
//! [`apply`], [`advance`], [`set_clock`] and [`describe`] are functions of a world and a request.
//! The world is `None` in a Classic game, which has everything but a map.

mod action;
mod clock;
mod evaluate;
pub mod file;
mod market;
mod morale;
mod prompt;
mod scene;
pub mod site_map;
mod tags;
mod weather;
mod world;

pub use clock::Season;
pub use evaluate::{advance, apply, describe, set_clock, start};
pub use file::{CheckedKit, CheckedWorld, check, check_kit};
pub use world::World;

#[cfg(test)]
mod tests;
