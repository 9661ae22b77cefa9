//! The people of an image pack. They are checked here, and drawn by clients.

use loremesh_diagnostics::{At, Shape};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::image::Cut;
use super::read_colour;
use super::sheet::Sheets;

#[derive(Deserialize, JsonSchema)]
pub(super) struct Character {
    id: String,
    sheet: String,
    x: u16,
    y: u16,
    w: Option<u16>,
    h: Option<u16>,
    #[serde(rename = "for")]
    _cast_as: Option<Part>,
    recolour: Option<Recolour>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Part {
    Party,
    Folk,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
struct Recolour {
    hair: Vec<String>,
    eyes: Vec<String>,
    skin: Vec<String>,
    clothes: Vec<String>,
}

pub(super) fn check(root: &At, file: &Value, sheets: &Sheets) {
    let at = root.key("characters");
    let listed = file.get("characters").and_then(|listed| at.read(listed, Shape::Lenient));
    let characters: Vec<Character> = listed.flatten().unwrap_or_default();
    at.count(characters.len(), 0..=64);
    root.unique("characters", &characters, |character| &character.id);
    for (at, character) in root.each("characters", &characters) {
        let &Character { x, y, w, h, .. } = character;
        at.key("id").length(&character.id, 1..=80);
        at.key("w").within(w.unwrap_or(1), 1..=2);
        at.key("h").within(h.unwrap_or(1), 1..=3);
        sheets.cut(&at, &Cut { sheet: character.sheet.clone(), x, y, w, h });
        character.recolour.iter().for_each(|recolour| recolour.check(&at.key("recolour")));
    }
}

impl Recolour {
    fn check(&self, at: &At) {
        let Self { hair, eyes, skin, clothes } = self;
        for (key, list) in [("hair", hair), ("eyes", eyes), ("skin", skin), ("clothes", clothes)] {
            at.key(key).count(list.len(), 0..=8);
            for (at, text) in at.each(key, list) {
                read_colour(&at, text);
            }
        }
    }
}
