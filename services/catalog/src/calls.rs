//! The calls of the catalog service, grouped by what they act on.

mod bundles;
mod drawings;
mod export;
mod import;
mod indexes;
mod install;
mod installed;
mod keys;
mod languages;
mod library;
mod map_packs;
mod packs;
mod pins;
mod stories;
mod tile_packs;
mod translations;
mod upload;
mod worlds;

pub(crate) use self::drawings::DrawingOrder;
pub(crate) use self::import::Shelf;
pub use self::keys::adopt_admin_key;
pub(crate) use self::worlds::WorldGuidance;
pub use self::worlds::edit_world;

#[cfg(test)]
mod tests;
