//! Version 1: tiles written as rows of palette indexes.

use loremesh_diagnostics::At;
use serde_json::Value;

use super::{ids, read_colour, read_tiles, required};
use crate::Grid;
use crate::colour::Colour;
use crate::tile::{CELL, Tile, Tiles};

/// The character for each colour of a palette, in order.
pub(crate) const INDEXES: &str = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
const SIDE: usize = CELL as usize;

pub(super) fn read(root: &At, file: &Value) -> Tiles {
    let listed: Option<Vec<String>> = required(root, file, "palette");
    listed.iter().for_each(|listed| root.key("palette").count(listed.len(), 1..=INDEXES.len()));
    let listed = listed.unwrap_or_default();
    let palette: Vec<_> =
        root.each("palette", &listed).map(|(at, text)| read_colour(&at, text)).collect();
    // Counted in the file, so that a broken palette is not blamed on the tiles as well.
    let colours = file.get("palette").and_then(Value::as_array).map_or(INDEXES.len(), Vec::len);

    read_tiles(root, file, &ids::drawn(), |at, _, rows: &Vec<String>| {
        at.count(rows.len(), SIDE..=SIDE);
        for (y, row) in rows.iter().enumerate().take(SIDE) {
            check_row(&at.index(y), row, colours);
        }
        let colour = |x: i32, y: i32| -> Option<Colour> {
            *palette.get(INDEXES.find(rows.get(y as usize)?.chars().nth(x as usize)?)?)?
        };
        Some(Tile::whole(Grid::from_fn(CELL, CELL, |x, y| colour(x, y).unwrap_or(Colour::CLEAR))))
    })
}

fn check_row(at: &At, row: &str, colours: usize) {
    at.length(row, SIDE..=SIDE);
    let is_known = |it: char| it == '.' || INDEXES.find(it).is_some_and(|index| index < colours);
    if let Some(stray) = row.chars().find(|character| !is_known(*character)) {
        let message =
            format!("{stray:?} is neither \".\" nor one of the palette's {colours} colours");
        at.error("invalid", message);
    }
}
