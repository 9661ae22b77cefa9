//! The art of our own.

use serde_json::Value;
use strum::VariantArray;

use super::check;
use crate::pack::ids;
use crate::{Family, Terrain};

#[test]
fn each_family_has_a_valid_pack_with_every_tile_and_ground_that_varies() {
    for family in Family::ALL {
        let file: Value = serde_json::from_slice(&family.pack_file()).unwrap();
        let checked = check(&file);
        assert_eq!(checked.problems, [], "{family:?}");
        let tiles = checked.value.unwrap().tiles;
        assert_eq!(tiles.len(), ids::drawn().len());
        for look in Terrain::VARIANTS {
            let variants = &tiles[look.id()];
            let is_opaque =
                |tile: &crate::tile::Tile| tile.sheet.values().iter().all(|it| it.0[3] == 255);
            assert!(variants.iter().all(is_opaque), "{family:?} {look:?}");
            assert!(variants.iter().any(|it| it.sheet != variants[0].sheet), "{family:?} {look:?}");
        }
    }
}

#[test]
fn no_tile_of_a_pack_is_too_large_for_its_cell() {
    for family in Family::ALL {
        let art = family.art();
        for id in ids::drawn() {
            let fits = art.shapes(&id).iter().all(|it| it.width() <= 16 && it.height() <= 16);
            assert!(fits, "{family:?} {id}");
        }
    }
}

#[test]
fn the_words_of_a_terrain_choose_its_look() {
    for look in Terrain::VARIANTS {
        assert_eq!(Terrain::named(look.id()), Some(*look));
    }
    assert_eq!(Terrain::named("black_pines"), Some(Terrain::ConiferForest));
    assert_eq!(Terrain::named("burnt_woods"), Some(Terrain::DeadForest));
    assert_eq!(Terrain::named("dead_sea"), Some(Terrain::Sea));
    assert_eq!(Terrain::named("research"), None);
}
