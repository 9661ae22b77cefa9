//! A family's art as a `.tilepack.json`.

use serde_json::{Map, Value, json};

use super::Family;
use super::shape::{CLEAR, Shape};
use crate::pack::drawn::INDEXES;
use crate::pack::ids;
use crate::tile::CELL;

const MOST_VARIANTS: usize = 8;

impl Family {
    /// The name of the family's built-in pack.
    pub fn pack_name(self) -> &'static str {
        match self {
            Self::Fantasy => "Loremesh fantasy",
            Self::Wuxia => "Loremesh wuxia",
            Self::Modern => "Loremesh modern",
            Self::JazzAge => "Loremesh jazz age",
            Self::Scifi => "Loremesh science fiction",
            Self::Wasteland => "Loremesh wasteland",
        }
    }

    /// The family's built-in pack, as a version 1 file with each row of pixels on a line.
    pub fn pack_file(self) -> Vec<u8> {
        let art = self.art();
        let variants = |id: &str| art.shapes(id).iter().take(MOST_VARIANTS).map(rows).collect();
        let tiles: Map<_, _> =
            ids::drawn().into_iter().map(|id| (id.clone(), variants(&id))).collect();
        let pack = json!({
            "tilePackVersion": 1,
            "id": format!("loremesh/{}", self.id()),
            "name": self.pack_name(),
            "family": self.id(),
            "version": 1,
            "author": "Loremesh",
            "palette": INDEXES.bytes().map(|index| art.colour(index).hex()).collect::<Vec<_>>(),
            "tiles": tiles,
        });
        format!("{pack:#}\n").into_bytes()
    }
}

fn rows(shape: &Shape) -> Value {
    let mut cell = Shape::filled(CELL, CELL, CLEAR);
    cell.stand(shape);
    cell.values().chunks(CELL as usize).map(String::from_utf8_lossy).collect()
}
