//! Tile packs, and maps drawn with them.
//!
//! [`check`] accepts a `.tilepack.json`, and each [`Family`] has a pack of its own. An
//! [`Overworld`], a [`Town`] or a [`Site`] says what is where, and draws itself in a [`Style`].

mod art;
mod chance;
mod colour;
mod draw;
mod grid;
mod pack;
mod terrain;
mod tile;

pub use art::Family;
pub use draw::{
    Backdrop, Building, Cell, Landmark, Link, Mark, Name, Overworld, Picture, Site, Style, Town,
    Way, cells,
};
pub use grid::Grid;
pub use pack::{Pack, add_schemas, check};
pub use terrain::Terrain;

#[cfg(test)]
mod tests;
