//! Reads the sheets in `art/`, where the built-in art is written.
//!
//! A shape is rows of palette characters. A later line replaces what an earlier one gave an id,
//! even inside the shapes made from it, so a family's sheet says only what it changes.
//!
//! | Line | Gives |
//! |---|---|
//! | `@ ab 112233 445566` | `a` and `b` their colours |
//! | `: id`, then rows | drawn variants, side by side |
//! | `= id one two/ab>cd` | the variants of `one`, and those of `two` with `c` for `a` and `d` for `b` |
//! | `~ id a one two` | cells of colour `a`, with `one` and `two` strewn on them |
//! | `+ id under over` | `over` at the foot of each variant of `under` |
//!
//! After a drawn id, `outlined` inks its edge, `tiled` repeats it to fill a cell, and `ab>cd` adds
//! a recoloured copy.

use std::collections::BTreeMap;

use super::shape::{CLEAR, Shape};
use crate::chance::{below, pick, roll};
use crate::colour::Colour;
use crate::tile::{CELL, Tile, Tiles};

const STREWN_VARIANTS: i32 = 6;

enum Entry {
    Shapes(Vec<Shape>),
    Drawn { options: Vec<&'static str>, rows: Vec<&'static str> },
    Mixed(Vec<&'static str>),
    Strewn { ground: u8, marks: Vec<&'static str> },
    Laid { under: &'static str, over: &'static str },
}

/// Shapes by id, and the colours to paint them in.
#[derive(Default)]
pub(crate) struct Art {
    entries: BTreeMap<String, Entry>,
    colours: BTreeMap<u8, Colour>,
}

impl Art {
    pub fn insert(&mut self, id: &str, variants: Vec<Shape>) {
        self.entries.insert(id.to_owned(), Entry::Shapes(variants));
    }

    pub fn read(&mut self, sheet: &'static str) {
        let mut lines = sheet.lines();
        while let Some(line) = lines.next() {
            let words: Vec<_> = line.split(' ').collect();
            let [sign, id, rest @ ..] = words.as_slice() else { continue };
            let entry = match (*sign, rest) {
                ("@", hexes) => {
                    let colours = hexes.iter().filter_map(|hex| Colour::parse(&format!("#{hex}")));
                    self.colours.extend(id.bytes().zip(colours));
                    continue;
                }
                (":", options) => Entry::Drawn {
                    options: options.to_vec(),
                    rows: lines.by_ref().take_while(|row| !row.is_empty()).collect(),
                },
                ("=", sources) => Entry::Mixed(sources.to_vec()),
                ("~", [ground, marks @ ..]) => Entry::Strewn {
                    ground: ground.bytes().next().unwrap_or(CLEAR),
                    marks: marks.to_vec(),
                },
                ("+", [under, over]) => Entry::Laid { under, over },
                _ => continue,
            };
            self.entries.insert((*id).to_owned(), entry);
        }
    }

    /// The variants of an id, which may be followed by `/` and a recolouring.
    pub fn shapes(&self, source: &str) -> Vec<Shape> {
        if let Some((id, swap)) = source.split_once('/') {
            return self.shapes(id).iter().map(|shape| shape.recoloured(swap)).collect();
        }
        match self.entries.get(source) {
            None => Vec::new(),
            Some(Entry::Shapes(shapes)) => shapes.clone(),
            Some(Entry::Drawn { options, rows }) => drawn(options, rows),
            Some(Entry::Mixed(sources)) => sources.iter().flat_map(|it| self.shapes(it)).collect(),
            Some(Entry::Strewn { ground, marks }) => self.strewn(*ground, marks),
            Some(Entry::Laid { under, over }) => {
                let (mut shapes, over) = (self.shapes(under), self.shapes(over));
                shapes.iter_mut().zip(over.iter().cycle()).for_each(|(it, over)| it.stand(over));
                shapes
            }
        }
    }

    pub fn colour(&self, character: u8) -> Colour {
        self.colours.get(&character).copied().unwrap_or(Colour::CLEAR)
    }

    /// Every id, painted.
    pub fn tiles(&self) -> Tiles {
        let paint = |shape: &Shape| Tile::whole(shape.map(|character| self.colour(character)));
        let painted = |id: &String| (id.clone(), self.shapes(id).iter().map(paint).collect());
        self.entries.keys().map(painted).collect()
    }

    fn strewn(&self, ground: u8, marks: &[&str]) -> Vec<Shape> {
        let marks: Vec<_> = marks.iter().map(|mark| self.shapes(mark)).collect();
        let variant = |variant| {
            let mut cell = Shape::filled(CELL, CELL, ground);
            for (nth, shapes) in (0..).zip(&marks) {
                // Some are left out, or the ground would look like wallpaper.
                let kept = below(4, variant, nth, 1) > 0;
                if let Some(mark) = pick(shapes, roll(variant, nth, 2)).filter(|_| kept) {
                    let x = below(CELL - mark.width(), variant, nth, 3);
                    cell.stamp(mark, x, below(CELL - mark.height(), variant, nth, 4));
                }
            }
            cell
        };
        (0..if marks.is_empty() { 1 } else { STREWN_VARIANTS }).map(variant).collect()
    }
}

fn drawn(options: &[&str], rows: &[&str]) -> Vec<Shape> {
    let count = rows.first().map_or(0, |row| row.split(' ').count());
    let variant = |nth| {
        let rows: Vec<_> = rows.iter().filter_map(|row| row.split(' ').nth(nth)).collect();
        options.iter().fold(Shape::from_rows(&rows), |shape, option| match *option {
            "outlined" => shape.outlined(),
            "tiled" => shape.tiled(),
            _ => shape,
        })
    };
    let variants: Vec<_> = (0..count).map(variant).collect();
    let swaps = options.iter().filter(|option| option.contains('>'));
    let copies = swaps.flat_map(|swap| variants.iter().map(|shape| shape.recoloured(swap)));
    variants.iter().cloned().chain(copies).collect()
}
