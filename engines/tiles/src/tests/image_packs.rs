//! Version 2 packs.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

use super::{check, errors};
use crate::colour::Colour;
use crate::{Grid, Picture};

pub const LEFT: Colour = Colour::rgb(0xff00ff);
pub const RIGHT: Colour = Colour::rgb(0x00ffff);

/// Four cells of 32 pixels each way, in two colours.
fn sheet() -> Vec<u8> {
    Picture(Grid::from_fn(128, 128, |x, _| if x < 64 { LEFT } else { RIGHT })).png().unwrap()
}

fn url(png: &[u8]) -> Value {
    json!(format!("data:image/png;base64,{}", STANDARD.encode(png)))
}

pub fn image_pack() -> Value {
    json!({
        "tilePackVersion": 2, "id": "inks", "name": "Inks", "family": "fantasy", "version": 1,
        "tileSize": 32, "sheets": [{ "id": "a", "png": url(&sheet()), "width": 128, "height": 128 }],
        "tiles": {
            "grass": [{ "sheet": "a", "x": 3, "y": 3 }],
            "dn_floor": [{ "sheet": "a", "x": 0, "y": 0, "w": 2, "h": 2 }],
            "fringe_forest@winter": [{ "sheet": "a", "x": 0, "y": 0, "w": 4, "h": 4 }],
            "edge_road": [{ "sheet": "a", "x": 0, "y": 0, "w": 4, "h": 4 }],
        },
        "characters": [{
            "id": "hero", "sheet": "a", "x": 0, "y": 0, "h": 2, "for": "party",
            "recolour": { "hair": ["#112233"] },
        }],
    })
}

fn fault_with(png: &[u8]) -> String {
    let mut file = image_pack();
    file["sheets"][0]["png"] = url(png);
    assert_eq!(errors(&file), ["sheets.0.png"]);
    check(&file).problems.remove(0).message
}

#[test]
fn a_sound_pack_has_no_problem() {
    assert_eq!(check(&image_pack()).problems, []);
}

#[test]
fn every_fault_is_reported_at_once() {
    let mut file = image_pack();
    file["tiles"]["grass"] =
        json!([{ "sheet": "a", "x": 3, "y": 0, "w": 2 }, { "sheet": "b", "x": 0, "y": 0 }]);
    file["tiles"]["dn_floor"][0]["w"] = json!(0);
    file["tiles"]["edge_road"][0]["h"] = json!(3);
    file["tiles"]["fringe_forest@winter"][0]["w"] = json!(2);
    file["characters"][0]["h"] = json!(4);
    file["characters"][0]["for"] = json!("foes");
    file["characters"][0]["recolour"]["hair"] = json!(["red"]);
    let expected = [
        "characters.0.for",
        "characters.0.h",
        "characters.0.recolour.hair.0",
        "tiles.dn_floor.0.w",
        "tiles.edge_road.0",
        "tiles.fringe_forest@winter.0",
        "tiles.grass.0",
        "tiles.grass.1.sheet",
    ];
    assert_eq!(errors(&file), expected);
}

#[test]
fn a_tile_size_is_a_multiple_of_sixteen_up_to_ninety_six() {
    for size in [0, 24, 112] {
        let mut file = image_pack();
        file["tileSize"] = json!(size);
        assert_eq!(errors(&file), ["tileSize"]);
    }
}

#[test]
fn a_png_is_judged_by_its_header_before_it_is_decoded() {
    let mut header_alone = Vec::new();
    drop(png::Encoder::new(&mut header_alone, 60_000, 60_000).write_header().unwrap());
    assert_eq!(
        fault_with(&header_alone),
        "is 60000 by 60000 pixels, and the sheet says 128 by 128"
    );
}

#[test]
fn a_png_that_is_cut_short_or_damaged_anywhere_is_refused() {
    let png = sheet();
    for length in [0, 20, png.len() / 2, png.len() - 12] {
        assert!(fault_with(&png[..length]).starts_with("is not an intact PNG"), "{length}");
    }
    let mut damaged = png.clone();
    damaged[png.len() - 30] ^= 1;
    assert!(fault_with(&damaged).starts_with("is not an intact PNG"));
}

#[test]
fn sheets_past_the_limits_are_refused_undecoded() {
    let mut file = image_pack();
    let sheet =
        |id, side: u32| json!({ "id": id, "png": "no picture", "width": side, "height": side });
    file["sheets"] = json!([sheet("a", 4096), sheet("b", 16), sheet("c", u32::MAX)]);
    assert_eq!(errors(&file), ["sheets", "sheets.2.height", "sheets.2.width"]);
}
