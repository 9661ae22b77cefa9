//! Version 2: tiles cut from PNG sheets.

use loremesh_diagnostics::At;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::sheet::Sheets;
use super::{characters, ids, read_tiles, required};
use crate::tile::{CELL, Tile, Tiles};

/// A block of a sheet's cells.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Cut {
    pub sheet: String,
    pub x: u16,
    pub y: u16,
    pub w: Option<u16>,
    pub h: Option<u16>,
}

pub(super) fn read(root: &At, file: &Value) -> Tiles {
    let tile_size = required::<u16>(root, file, "tileSize").map(i32::from).filter(|size| {
        let fits = (CELL..=6 * CELL).contains(size) && size % CELL == 0;
        if !fits {
            root.key("tileSize").error("out-of-range", "must be 16, 32, 48, 64, 80 or 96");
        }
        fits
    });
    let sheets = Sheets::read(root, file, tile_size);
    characters::check(root, file, &sheets);
    read_tiles(root, file, &ids::image(), |at, id, cut: &Cut| -> Option<Tile> {
        check_size(at, id, cut);
        sheets.cut(at, cut)
    })
}

fn check_size(at: &At, id: &str, cut: &Cut) {
    let (w, h) = (cut.w.unwrap_or(1), cut.h.unwrap_or(1));
    if id.starts_with("fringe_") {
        if (w, h) != (4, 4) {
            at.error("invalid", format!("a fringe is 4 by 4 cells, not {w} by {h}"));
        }
    } else if id.starts_with("edge_") {
        if w != 4 || ![4, 6, 30].contains(&h) {
            let message = format!("an edge is 4 cells wide and 4, 6 or 30 high, not {w} by {h}");
            at.error("invalid", message);
        }
    } else {
        at.key("w").within(w, 1..=8);
        at.key("h").within(h, 1..=8);
    }
}
