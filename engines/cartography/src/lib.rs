//! What there is to draw in a world: it turns the world engine's maps into the tile engine's.
//!
//! [`written`] gives a world as its author made it, with names. [`Scene`] is a map of a game in
//! play, made only from what its reader may see.

mod in_play;
mod land;
pub mod written;

use loremesh_tiles::Family;
use loremesh_world_engine::file::kit::Kit;

pub use in_play::Scene;

/// The id of the family of settings that a kit belongs to. A kit that names none takes that of the
/// starter kit with its id.
pub fn family_id(kit: &Kit) -> Option<&str> {
    Some(kit.family_id()).filter(|family| !family.is_empty())
}

/// A kit's family, if it is one that has art of its own.
pub fn family(kit: &Kit) -> Option<Family> {
    family_id(kit)?.parse().ok()
}

fn cell(x: u32, y: u32) -> Option<loremesh_tiles::Cell> {
    Some((x.try_into().ok()?, y.try_into().ok()?))
}
