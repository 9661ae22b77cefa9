//! The board of the running fight.

use loremesh_proto::turn::v1::FightFacts;
use strum::VariantArray;

use super::{Lines, name};
use crate::board::Field;
use crate::clock::Season;
use crate::scene::Scene;

pub fn battlefield(scene: &Scene, fight: &FightFacts) -> Option<String> {
    let local = scene.season();
    let field = Field::in_round(scene.battlefield(&fight.battlefield)?, local, fight.round);
    let mut lines =
        Lines(vec![format!("{} ({}).", name(&field.painted.name), field.painted.scene)]);
    let seasons = Season::VARIANTS.iter().map(|season| (*season, field.tiles_in(*season)));
    let seasons = seasons.filter(|(_, tiles)| *tiles > 0);
    if seasons.clone().any(|(season, _)| season != local) {
        lines.inline("Tiles by season", seasons.map(|(season, tiles)| format!("{season} {tiles}")));
    }
    lines.bullets("As this round began", field.told);
    Some(lines.finish())
}
