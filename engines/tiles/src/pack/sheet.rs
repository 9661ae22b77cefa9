//! The PNG sheets of an image pack. No pixel is decoded until the sizes have been judged.

use std::io::Cursor;
use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use loremesh_diagnostics::At;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::image::Cut;
use super::required;
use crate::Grid;
use crate::colour::Colour;
use crate::tile::{CELL, Tile};

const DATA_URL: &str = "data:image/png;base64,";
const MOST_SHEETS: usize = 16;
const LONGEST_SIDE: u32 = 4096;
const MOST_CHARACTERS: usize = 6_000_000;
const MOST_PIXELS: u64 = 16_777_216;

type Pixels = Arc<Grid<Colour>>;

#[derive(Deserialize, JsonSchema)]
pub(super) struct Sheet {
    id: String,
    png: String,
    width: u32,
    height: u32,
}

/// A pack's sheets, each with its pixels if it is sound.
pub(super) struct Sheets {
    list: Option<Vec<(Sheet, Option<Pixels>)>>,
    tile_size: Option<i32>,
}

impl Sheets {
    pub fn read(root: &At, file: &Value, tile_size: Option<i32>) -> Self {
        let list = required::<Vec<Sheet>>(root, file, "sheets").and_then(|sheets| {
            root.key("sheets").count(sheets.len(), 1..=MOST_SHEETS);
            root.unique("sheets", &sheets, |sheet| &sheet.id);
            (sheets.len() <= MOST_SHEETS).then_some(())?;
            let affordable = check_totals(&root.key("sheets"), &sheets);
            let pixels: Vec<_> =
                root.each("sheets", &sheets).map(|(at, it)| it.check(&at, affordable)).collect();
            Some(sheets.into_iter().zip(pixels).collect())
        });
        Self { list, tile_size }
    }

    /// The tile that `cut` names. Refuses a cut that is not inside a sheet.
    pub fn cut(&self, at: &At, cut: &Cut) -> Option<Tile> {
        let list = self.list.as_ref()?;
        let Some((sheet, pixels)) = list.iter().find(|(sheet, _)| sheet.id == cut.sheet) else {
            at.key("sheet").unknown("sheet", &cut.sheet, list.iter().map(|(sheet, _)| &sheet.id));
            return None;
        };
        let size = self.tile_size?;
        let [x, y, w, h] = [cut.x, cut.y, cut.w.unwrap_or(1), cut.h.unwrap_or(1)].map(i32::from);
        let [columns, rows] = [sheet.width, sheet.height].map(|side| (side / size as u32) as i32);
        if x + w > columns || y + h > rows {
            let message = format!("reaches outside its sheet, which is {columns} by {rows} cells");
            at.error("out-of-range", message);
        }
        let (corner, width, height) = ((x * CELL, y * CELL), w * CELL, h * CELL);
        Some(Tile { sheet: pixels.clone()?, detail: size / CELL, corner, width, height })
    }
}

/// Whether the sheets together are within their limits.
fn check_totals(at: &At, sheets: &[Sheet]) -> bool {
    let characters: usize = sheets.iter().map(|sheet| sheet.png.len()).sum();
    let sized = sheets.iter().filter(|sheet| sheet.has_fair_size());
    let pixels: u64 = sized.map(|sheet| u64::from(sheet.width * sheet.height)).sum();
    if characters > MOST_CHARACTERS {
        let message = format!("hold {characters} characters, and the limit is {MOST_CHARACTERS}");
        at.error("limit", message);
    }
    if pixels > MOST_PIXELS {
        at.error("limit", format!("hold {pixels} pixels, and the limit is {MOST_PIXELS}"));
    }
    characters <= MOST_CHARACTERS && pixels <= MOST_PIXELS
}

impl Sheet {
    fn has_fair_size(&self) -> bool {
        [self.width, self.height].iter().all(|side| (1..=LONGEST_SIDE).contains(side))
    }

    fn check(&self, at: &At, affordable: bool) -> Option<Pixels> {
        at.key("id").length(&self.id, 1..=80);
        at.key("width").within(self.width, 1..=LONGEST_SIDE);
        at.key("height").within(self.height, 1..=LONGEST_SIDE);
        (affordable && self.has_fair_size()).then_some(())?;
        self.decode().map(Arc::new).map_err(|fault| at.key("png").error("invalid", fault)).ok()
    }

    fn decode(&self) -> Result<Grid<Colour>, String> {
        let encoded = self.png.strip_prefix(DATA_URL).ok_or(format!("must start {DATA_URL:?}"))?;
        let bytes = STANDARD.decode(encoded).map_err(|cause| format!("is not base64: {cause}"))?;
        let broken = |cause| format!("is not an intact PNG: {cause}");

        let mut decoder = png::Decoder::new(Cursor::new(bytes));
        let (width, height) = decoder.read_header_info().map_err(broken)?.size();
        if (width, height) != (self.width, self.height) {
            let stated = format!("{} by {}", self.width, self.height);
            return Err(format!("is {width} by {height} pixels, and the sheet says {stated}"));
        }
        decoder.set_transformations(png::Transformations::normalize_to_color8());
        decoder.set_ignore_text_chunk(true);
        decoder.set_ignore_iccp_chunk(true);
        let mut reader = decoder.read_info().map_err(broken)?;
        let mut samples = vec![0; reader.output_buffer_size().unwrap_or_default()];
        let frame = reader.next_frame(&mut samples).map_err(broken)?;
        reader.finish().map_err(broken)?;

        let mut pixels = samples.chunks_exact(frame.color_type.samples());
        Ok(Grid::from_fn(width as i32, height as i32, |_, _| match pixels.next() {
            Some(&[grey]) => Colour([grey, grey, grey, u8::MAX]),
            Some(&[grey, alpha]) => Colour([grey, grey, grey, alpha]),
            Some(&[red, green, blue]) => Colour([red, green, blue, u8::MAX]),
            Some(&[red, green, blue, alpha]) => Colour([red, green, blue, alpha]),
            _ => Colour::CLEAR,
        }))
    }
}
