//! Turns a name into pixels.

use std::convert::Infallible;

use embedded_graphics_core::pixelcolor::BinaryColor;
use embedded_graphics_core::prelude::{DrawTarget, OriginDimensions, Pixel, Point, Size};
use u8g2_fonts::types::{FontColor, VerticalPosition};
use u8g2_fonts::{FontRenderer, fonts};

use crate::colour::Colour;

const LONGEST_NAME: usize = 48;

/// How loudly a name is written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Voice {
    Aside,
    Small,
    Large,
    Great,
    Region,
}

/// The pixels of a line of text, from 0 at its left and its top.
#[derive(Default)]
pub(super) struct Lettering {
    pub pixels: Vec<(i32, i32)>,
    pub width: i32,
    pub height: i32,
}

impl Voice {
    pub fn colour(self) -> Colour {
        Colour::rgb(match self {
            Self::Aside => 0xffd9a0,
            Self::Small | Self::Large => 0xffffff,
            Self::Great => 0xffe680,
            Self::Region => 0xf4ecd0,
        })
    }

    /// The voice's own face, and those that lend it Cyrillic and Greek.
    fn faces(self, serif: bool) -> [FontRenderer; 3] {
        let own = match (self, serif) {
            (Self::Aside, _) => FontRenderer::new::<fonts::u8g2_font_helvR10_te>(),
            (Self::Small, true) => FontRenderer::new::<fonts::u8g2_font_ncenB10_te>(),
            (Self::Small, false) => FontRenderer::new::<fonts::u8g2_font_helvB10_te>(),
            (Self::Large, true) => FontRenderer::new::<fonts::u8g2_font_ncenB12_te>(),
            (Self::Large, false) => FontRenderer::new::<fonts::u8g2_font_helvB12_te>(),
            (Self::Great, true) => FontRenderer::new::<fonts::u8g2_font_ncenB14_te>(),
            (Self::Great, false) => FontRenderer::new::<fonts::u8g2_font_helvB14_te>(),
            (Self::Region, _) => FontRenderer::new::<fonts::u8g2_font_ncenR14_te>(),
        };
        let cyrillic = FontRenderer::new::<fonts::u8g2_font_9x15_t_cyrillic>();
        [own, cyrillic, FontRenderer::new::<fonts::u8g2_font_10x20_t_greek>()]
    }
}

impl Lettering {
    /// Letters that no face has are spelt in Latin ones.
    pub fn new(text: &str, voice: Voice, serif: bool) -> Self {
        let mut text: String = text.chars().take(LONGEST_NAME).collect();
        if voice == Voice::Region {
            text = text.to_uppercase();
        }
        let (faces, mut pen) = (voice.faces(serif), Self::default());
        let spacing = if voice == Voice::Region { 5 } else { 0 };
        for letter in text.chars() {
            if !pen.write(letter, &faces, spacing) {
                for letter in deunicode::deunicode_char(letter).unwrap_or("?").chars() {
                    pen.write(letter, &faces, spacing);
                }
            }
        }
        let top = pen.pixels.iter().map(|(_, y)| *y).min().unwrap_or(0);
        pen.pixels.iter_mut().for_each(|(_, y)| *y -= top);
        pen.width = pen.pixels.iter().map(|(x, _)| x + 1).max().unwrap_or(0);
        pen.height = pen.pixels.iter().map(|(_, y)| y + 1).max().unwrap_or(0);
        pen
    }

    fn write(&mut self, letter: char, faces: &[FontRenderer], spacing: i32) -> bool {
        let (at, ink) = (Point::new(self.width, 0), FontColor::Transparent(BinaryColor::On));
        let written = faces
            .iter()
            .find_map(|face| face.render(letter, at, VerticalPosition::Baseline, ink, self).ok());
        written.map(|letter| self.width += letter.advance.x + spacing).is_some()
    }
}

impl OriginDimensions for Lettering {
    fn size(&self) -> Size {
        Size::new(u16::MAX.into(), u16::MAX.into())
    }
}

impl DrawTarget for Lettering {
    type Color = BinaryColor;
    type Error = Infallible;

    fn draw_iter<I>(&mut self, pixels: I) -> Result<(), Infallible>
    where
        I: IntoIterator<Item = Pixel<BinaryColor>>,
    {
        self.pixels.extend(pixels.into_iter().map(|Pixel(at, _)| (at.x, at.y)));
        Ok(())
    }
}
