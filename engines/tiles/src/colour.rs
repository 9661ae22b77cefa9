//! Colours.

/// Red, green, blue and opacity.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Colour(pub [u8; 4]);

impl Colour {
    pub const CLEAR: Self = Self([0; 4]);
    pub const WHITE: Self = Self::rgb(0xffffff);
    /// What shadows are made of: a blue black looks deeper than a true one.
    pub const NIGHT: Self = Self::rgb(0x0d0b1a);

    pub const fn rgb(hex: u32) -> Self {
        let [_, red, green, blue] = hex.to_be_bytes();
        Self([red, green, blue, u8::MAX])
    }

    /// Reads `#rrggbb` or `#rrggbbaa`.
    pub fn parse(text: &str) -> Option<Self> {
        let digits =
            text.strip_prefix('#').filter(|it| it.chars().all(|c| c.is_ascii_hexdigit()))?;
        let number = u32::from_str_radix(digits, 16).ok()?;
        match digits.len() {
            6 => Some(Self::rgb(number)),
            8 => Some(Self(number.to_be_bytes())),
            _ => None,
        }
    }

    /// The shorter form that [`parse`](Self::parse) reads.
    pub fn hex(self) -> String {
        let number = u32::from_be_bytes(self.0);
        match self.0 {
            [.., u8::MAX] => format!("#{:06x}", number >> 8),
            _ => format!("#{number:08x}"),
        }
    }

    /// This colour, as a wash that hides `percent` of what is under it.
    pub const fn wash(self, percent: u8) -> Self {
        let [red, green, blue, _] = self.0;
        Self([red, green, blue, (percent as u32 * 255 / 100) as u8])
    }

    /// An opaque colour in light of this one, which brightens it by up to `percent`.
    pub fn lighting(self, Self([red, green, blue, alpha]): Self, percent: u32) -> Self {
        let lit = |under: u8, light: u8| {
            let gain = (u32::from(under) + 24) * u32::from(light).pow(2) / 255 * percent / 25_500;
            (u32::from(under) + gain).min(255) as u8
        };
        let [light_red, light_green, light_blue, _] = self.0;
        Self([lit(red, light_red), lit(green, light_green), lit(blue, light_blue), alpha])
    }

    /// This colour laid on an opaque one.
    pub fn over(self, under: Self) -> Self {
        match (self.0, under.0) {
            ([.., u8::MAX], _) => self,
            ([.., 0], _) => under,
            ([red, green, blue, alpha], [red_under, green_under, blue_under, _]) => {
                let alpha = u32::from(alpha);
                let mix = |top, under| {
                    ((u32::from(top) * alpha + u32::from(under) * (255 - alpha)) / 255) as u8
                };
                Self([mix(red, red_under), mix(green, green_under), mix(blue, blue_under), u8::MAX])
            }
        }
    }
}
