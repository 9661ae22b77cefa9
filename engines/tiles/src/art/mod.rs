//! The built-in art: shapes that all families share, and each family's colours and changes.

mod export;
mod nature;
mod roofs;
mod shape;
mod sheet;

use strum::VariantArray;

use self::shape::Shape;
pub(crate) use self::sheet::Art;
use crate::Terrain;
use crate::chance::pick;
use crate::pack::ids::ROOF_PARTS;
use crate::tile::CELL;

macro_rules! sheets {
    ($($name:literal),*) => { &[$(include_str!(concat!("../../art/", $name, ".txt"))),*] };
}

/// A family of settings, which has a built-in pack.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, strum::EnumString, strum::IntoStaticStr, strum::VariantArray,
)]
#[strum(serialize_all = "snake_case")]
pub enum Family {
    Fantasy,
    Wuxia,
    Modern,
    JazzAge,
    Scifi,
    Wasteland,
}

impl Family {
    pub const ALL: &[Self] = Self::VARIANTS;

    pub fn id(self) -> &'static str {
        self.into()
    }

    pub(crate) fn art(self) -> Art {
        let mut art = shared(match self {
            Self::Fantasy => &[],
            Self::Wuxia => sheets!("wuxia"),
            Self::Modern => sheets!("modern"),
            Self::JazzAge => sheets!("modern", "jazz_age"),
            Self::Scifi => sheets!("modern", "scifi"),
            Self::Wasteland => sheets!("modern", "wasteland"),
        });
        for look in Terrain::VARIANTS {
            if art.shapes(look.id()).is_empty() {
                art.insert(look.id(), ground_tiles(&art, *look));
            }
        }
        for (roof, whole) in [("roof", art.shapes("roofs")), ("hall", art.shapes("halls"))] {
            for (nth, part) in (0..).zip(ROOF_PARTS) {
                let parts = whole.iter().map(|shape| shape.cell(nth % 3, nth / 3)).collect();
                art.insert(&format!("{roof}_{part}"), parts);
            }
        }
        art
    }
}

/// Flat colours and simple signs for every tile of a drawn pack that a map uses.
pub(crate) fn plain() -> Art {
    let mut art = shared(sheets!("plain"));
    for (roof, top) in [("roof", "house_top"), ("hall", "hall_top")] {
        ROOF_PARTS.iter().for_each(|part| art.insert(&format!("{roof}_{part}"), art.shapes(top)));
    }
    art
}

/// The art of a site's map in this look. An unknown look is a plain cave.
pub(crate) fn site(look: &str) -> Art {
    let mut art = shared(sheets!("sites/cave_rock"));
    let changes: &[_] = match look {
        "cave_ice" => sheets!("sites/cave_ice"),
        "cave_crystal" => sheets!("sites/cave_crystal"),
        "cave_lava" => sheets!("sites/cave_lava"),
        "dungeon_crypt" => sheets!("sites/dungeon_crypt"),
        "dungeon_sewer" => sheets!("sites/dungeon_crypt", "sites/dungeon_sewer"),
        "dungeon_temple" => sheets!("sites/dungeon_crypt", "sites/dungeon_temple"),
        "station_corridor" => sheets!("sites/station_corridor"),
        "station_lab" => {
            sheets!("sites/dungeon_crypt", "sites/station_corridor", "sites/station_lab")
        }
        "station_engine" => sheets!("sites/station_corridor", "sites/station_engine"),
        "station_hydro" => sheets!("sites/station_corridor", "sites/station_hydro"),
        _ => &[],
    };
    changes.iter().for_each(|sheet| art.read(sheet));
    art
}

fn shared(changes: &[&'static str]) -> Art {
    let mut art = Art::default();
    nature::grow(&mut art);
    roofs::build(&mut art);
    let common: &[_] = sheets!("colours", "land", "town", "indoors");
    common.iter().chain(changes).for_each(|sheet| art.read(sheet));
    art
}

/// A look's ground with its scenery on it, within one cell as a pack needs it.
fn ground_tiles(art: &Art, look: Terrain) -> Vec<Shape> {
    let bare = art.shapes(&format!("bare_{}", look.id()));
    let mut scenery = art.shapes(&format!("on_{}", look.id()));
    scenery.retain(|shape| shape.width() <= CELL && shape.height() <= CELL);
    let (per_side, percent) = look.crowding();
    let variant = |(nth, ground): (u32, &Shape)| {
        let mut cell = ground.clone();
        let corners: &[_] = match per_side {
            _ if percent < 40 && nth > 0 => &[],
            1 => &[(1, 1)],
            _ => &[(0, 0), (2, 1), (nth as i32 % 2, 2)],
        };
        for (step, (across, down)) in (0..).zip(corners) {
            if let Some(shape) = pick(&scenery, nth + step * 3) {
                let room = (CELL - shape.width(), CELL - shape.height());
                cell.stamp(shape, room.0 * across / 2, room.1 * down / 2);
            }
        }
        cell
    };
    (0..6).zip(bare.iter().cycle()).map(variant).collect()
}
