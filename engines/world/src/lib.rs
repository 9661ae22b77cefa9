//! The world's part in a game: the clock, the weather, morale, every map, and what play changes.
//!
//! [`check`] accepts a `.world.json`, and [`World::load`] parses what was accepted. [`start`],
//! [`apply`], [`advance`], [`act`], [`set_clock`], [`board`](board()), [`describe`] and [`show`] are
//! functions of a [`Setting`] and a request. A Classic game has no world, and no maps but scene maps.

mod act;
mod action;
mod board;
mod clock;
mod delve;
mod edits;
mod evaluate;
pub mod file;
mod generate;
mod living;
mod market;
mod morale;
mod prompt;
mod scene;
mod scene_map;
mod setting;
pub mod site_map;
mod tags;
mod travel;
mod views;
mod weather;
mod world;

pub use act::act;
pub use board::board;
pub use clock::Season;
pub use edits::{MOST_REASONS, Saving, save_edits};
pub use evaluate::{advance, apply, describe, set_clock, start};
pub use file::{CheckedKit, CheckedWorld, NewWorld, add_schemas, check, check_kit, export};
pub use generate::{STARTER_KITS, brief_request};
pub use setting::{Setting, StoryOutline};
pub use views::show;
pub use world::World;

#[cfg(test)]
mod tests;
