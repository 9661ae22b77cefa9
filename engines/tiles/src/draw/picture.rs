//! A finished drawing.

use std::collections::BTreeMap;

use loremesh_diagnostics::{Code, Fault};

use super::Cell;
use super::canvas::Canvas;
use super::style::Tileset;
use crate::Grid;
use crate::colour::Colour;

#[derive(Debug, PartialEq, Eq)]
pub struct Picture(pub(crate) Grid<Colour>);

/// A map's cells and no more, for a client to write its own names on.
#[derive(Debug)]
pub struct Backdrop {
    pub picture: Picture,
    /// The colour of windows and lamps, as `#rrggbb`.
    pub lamplight: String,
    /// The cells that each of an overworld's ways passes through.
    pub ways: Vec<Vec<Cell>>,
}

impl Backdrop {
    pub(super) fn of(canvas: Canvas, tiles: &Tileset) -> Self {
        let lamplight = tiles.colour(b'P').hex();
        Self { picture: Picture(canvas.into_pixels()), lamplight, ways: Vec::new() }
    }
}

impl Picture {
    /// The picture as a PNG file, with a palette if it has few enough colours for one.
    pub fn png(&self) -> Result<Vec<u8>, Fault> {
        let mut file = Vec::new();
        let mut encoder =
            png::Encoder::new(&mut file, self.0.width() as u32, self.0.height() as u32);
        let samples = match self.indexed() {
            Some((palette, indexes)) => {
                encoder.set_color(png::ColorType::Indexed);
                encoder.set_palette(palette);
                indexes
            }
            None => {
                encoder.set_color(png::ColorType::Rgb);
                self.0.values().iter().flat_map(|colour| opaque(*colour)).collect()
            }
        };
        // Pixel art repeats itself exactly, and a filter would only hide that from the compressor.
        encoder.set_filter(png::Filter::NoFilter);
        let written = encoder.write_header().and_then(|mut writer| {
            writer.write_image_data(&samples)?;
            writer.finish()
        });
        written.map_err(|cause| Fault::new(Code::Internal, format!("no PNG was made: {cause}")))?;
        Ok(file)
    }

    fn indexed(&self) -> Option<(Vec<u8>, Vec<u8>)> {
        let (mut known, mut palette, mut indexes) = (BTreeMap::new(), Vec::new(), Vec::new());
        for run in self.0.values().chunk_by(PartialEq::eq) {
            let (colour, next) = (*run.first()?, known.len());
            let index = *known.entry(u32::from_be_bytes(colour.0)).or_insert_with(|| {
                palette.extend(opaque(colour));
                next
            });
            indexes.resize(indexes.len() + run.len(), u8::try_from(index).ok()?);
        }
        Some((palette, indexes))
    }
}

fn opaque(Colour([red, green, blue, _]): Colour) -> [u8; 3] {
    [red, green, blue]
}
