//! Writes names on a finished drawing, where they cover neither each other nor what they name.

use super::Picture;
use super::canvas::Canvas;
use super::lettering::{Lettering, Voice};
use super::style::Tileset;
use crate::colour::Colour;
use crate::grid::area;
use crate::{Family, Grid};

/// Room is reckoned in squares of this many of the lettering's pixels.
const SQUARE: i32 = 4;
const BAND: i32 = 40;
const HALO: Colour = Colour::rgb(0x14121c);
const RULE: Colour = Colour::rgb(0x8c7c48);

/// Positions here are in the lettering's pixels, each of which is `boldness` of the picture's.
pub(super) struct Labels {
    pixels: Grid<Colour>,
    boldness: i32,
    /// The picture's pixels to a dot.
    zoom: i32,
    serif: bool,
    taken: Grid<bool>,
}

impl Labels {
    /// Finishes the drawing, and puts its title on a band below it, where it covers nothing.
    pub fn new(canvas: Canvas, tiles: &Tileset, title: &str) -> Self {
        let (pixels, zoom) = canvas.finish();
        let boldness = (zoom / 2).max(1);
        let squares = |side: i32| side / boldness / SQUARE;
        let taken = Grid::filled(squares(pixels.width()), squares(pixels.height()), false);
        let serif = !matches!(tiles.own, Some(Family::Modern | Family::Scifi | Family::Wasteland));
        let title = Lettering::new(title, Voice::Great, serif);
        if title.width == 0 {
            return Self { pixels, boldness, zoom, serif, taken };
        }

        let (width, foot) = (pixels.width() / boldness, pixels.height() / boldness);
        let pixels = pixels.extended(BAND * boldness, HALO);
        let mut labels = Self { pixels, boldness, zoom, serif, taken };
        let (left, rule) = ((width - title.width) / 2, foot + BAND / 2);
        labels.paint(16, rule, left - 32, 1, RULE);
        labels.paint(left + title.width + 16, rule, left - 32, 1, RULE);
        labels.write(&title, left, rule - title.height / 2, Voice::Great);
        labels
    }

    /// Keeps names off the cell whose middle is this dot.
    pub fn keep_clear(&mut self, at: (i32, i32)) {
        let ((x, y), reach) = (self.scaled(at), self.scaled((6, 6)).0);
        self.take(x - reach, y - reach, 2 * reach, 2 * reach);
    }

    /// Writes a name next to the cell whose middle is this dot, if there is room.
    pub fn beside(&mut self, text: &str, at: (i32, i32), voice: Voice) {
        let (text, (x, y)) = (Lettering::new(text, voice, self.serif), self.scaled(at));
        let (gap, width, height) = (self.scaled((12, 0)).0, text.width, text.height);
        let rows = [y + gap, y - gap - height, y + gap + height];
        let stacked =
            [width / 2, 0, width].into_iter().flat_map(|back| rows.map(|y| (x - back, y)));
        let level = [x + gap, x - gap - width].map(|x| (x, y - height / 2));
        let mut spots: Vec<_> = stacked.collect();
        spots.splice(2..2, level);
        self.settle(&text, spots, voice);
    }

    /// Writes a name across this dot, or as near as there is room.
    pub fn across(&mut self, text: &str, at: (i32, i32), voice: Voice) {
        let (text, (x, y)) = (Lettering::new(text, voice, self.serif), self.scaled(at));
        let (left, top) = (x - text.width / 2, y - text.height / 2);
        let mut shifts: Vec<_> = area(7, 13).map(|(x, y)| (16 * (x - 3), 8 * (y - 6))).collect();
        shifts.sort_by_key(|(dx, dy)| dx * dx + dy * dy);
        self.settle(
            &text,
            shifts.into_iter().map(|(dx, dy)| (left + dx, top + dy)).collect(),
            voice,
        );
    }

    pub fn finish(self) -> Picture {
        Picture(self.pixels)
    }

    fn scaled(&self, (x, y): (i32, i32)) -> (i32, i32) {
        (x * self.zoom / self.boldness, y * self.zoom / self.boldness)
    }

    fn settle(&mut self, text: &Lettering, spots: Vec<(i32, i32)>, voice: Voice) {
        let rightmost = (self.taken.width() - 2) * SQUARE - text.width;
        let mut spots = spots.into_iter().map(|(x, y)| (x.min(rightmost).max(SQUARE), y));
        if let Some((x, y)) = spots.find(|&(x, y)| self.is_free(x, y, text.width, text.height)) {
            self.write(text, x, y, voice);
            self.take(x - 6, y - 2, text.width + 12, text.height + 4);
        }
    }

    fn is_free(&self, left: i32, top: i32, width: i32, height: i32) -> bool {
        squares(left, top, width, height).all(|(x, y)| self.taken.get(x, y) == Some(false))
    }

    fn take(&mut self, left: i32, top: i32, width: i32, height: i32) {
        squares(left, top, width, height).for_each(|(x, y)| self.taken.set(x, y, true));
    }

    fn write(&mut self, text: &Lettering, left: i32, top: i32, voice: Voice) {
        for (x, y) in text.pixels.iter().map(|(x, y)| (left + x, top + y)) {
            self.paint(x - 2, y - 1, 5, 3, HALO);
            self.paint(x - 1, y - 2, 3, 5, HALO);
        }
        text.pixels.iter().for_each(|(x, y)| self.paint(left + x, top + y, 1, 1, voice.colour()));
    }

    fn paint(&mut self, left: i32, top: i32, width: i32, height: i32, colour: Colour) {
        let bold = self.boldness;
        for (x, y) in area(width * bold, height * bold) {
            self.pixels.set(left * bold + x, top * bold + y, colour);
        }
    }
}

fn squares(left: i32, top: i32, width: i32, height: i32) -> impl Iterator<Item = (i32, i32)> {
    let span =
        |from: i32, length: i32| from.div_euclid(SQUARE)..=(from + length).div_euclid(SQUARE);
    span(top, height).flat_map(move |y| span(left, width).map(move |x| (x, y)))
}
