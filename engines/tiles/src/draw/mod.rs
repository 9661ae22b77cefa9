//! Draws maps.

mod canvas;
mod ground;
mod labels;
mod lettering;
mod overworld;
mod picture;
mod routes;
mod site;
mod soften;
mod style;
mod town;

use loremesh_diagnostics::{Code, Fault};

pub use self::overworld::{Landmark, Mark, Overworld};
pub use self::picture::{Backdrop, Picture};
pub use self::routes::{Link, Way};
pub use self::site::Site;
pub use self::style::Style;
pub use self::town::{Building, Town};
use crate::Grid;
use crate::tile::CELL;

/// The most cells along a side of a map that can be drawn.
const LONGEST_SIDE: u32 = 256;

/// A cell's `x` and `y`. What lies outside its map is not drawn.
pub type Cell = (u8, u8);

/// Words to write across a part of a map, such as a region or a room.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Name {
    pub text: String,
    pub at: Cell,
}

/// A ground of one character to a cell, as a grid. Refuses one that is too large to draw.
pub fn cells<T: Copy>(
    (width, height): (u32, u32),
    ground: &str,
    meaning: impl Fn(char) -> T,
) -> Result<Grid<T>, Fault> {
    if ![width, height].iter().all(|side| (1..=LONGEST_SIDE).contains(side)) {
        let message = format!(
            "the map is {width} by {height} cells, and one of 1 to {LONGEST_SIDE} a side can be drawn"
        );
        return Err(Fault::new(Code::Limit, message));
    }
    let mut characters = ground.chars();
    Ok(Grid::from_fn(width as i32, height as i32, |_, _| meaning(characters.next().unwrap_or('.'))))
}

/// The dot in the middle of a cell.
fn middle((x, y): Cell) -> (i32, i32) {
    (i32::from(x) * CELL + CELL / 2, i32::from(y) * CELL + CELL / 2)
}
