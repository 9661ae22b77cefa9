//! The `.tilepack.json` format: what its two versions share.

mod characters;
pub(crate) mod drawn;
pub(crate) mod ids;
mod image;
mod schema;
mod sheet;

use loremesh_diagnostics::{
    At, Checked, Code, Fault, MAX_PROBLEMS, Report, Shape, Source, did_you_mean,
};
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::Value;

pub use self::schema::add_schemas;
use crate::colour::Colour;
use crate::tile::{Tile, Tiles};

/// An accepted tile pack.
#[derive(Debug)]
pub struct Pack {
    pub id: String,
    pub name: String,
    /// The family of settings that it was made for.
    pub family: String,
    pub version: u32,
    /// The file's JSON, without the tiles that were dropped.
    pub content: Vec<u8>,
    pub(crate) tiles: Tiles,
}

impl Pack {
    /// Reads a pack that was accepted before.
    pub fn load(content: &[u8]) -> Result<Self, Fault> {
        let checked = Source::parse(content)
            .map_or_else(Checked::refused, |source| source.check(|report| check(report, &source)));
        checked.accept(Code::DamagedData, "the stored tile pack").map(|(pack, _)| pack)
    }

    /// The pack with its tiles for this season in place of the plain ones.
    pub fn in_season(mut self, season: &str) -> Self {
        let suffix = format!("@{season}");
        let seasonal = self.tiles.iter().filter_map(|(id, variants)| {
            Some((id.strip_suffix(&suffix)?.to_owned(), variants.clone()))
        });
        let seasonal: Vec<_> = seasonal.collect();
        self.tiles.extend(seasonal);
        self
    }
}

// Each part is read on its own, so that a broken one hides no problem of another.
/// A tile pack: the art that maps are drawn with.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[expect(dead_code, reason = "a field names a key that the file may hold")]
struct Keys {
    /// 1 for a pack that is drawn in text, 2 for one that is cut from PNG sheets.
    #[schemars(with = "u32", range(min = 1, max = 2))]
    tile_pack_version: Option<IgnoredAny>,
    #[schemars(with = "String")]
    id: Option<IgnoredAny>,
    #[schemars(with = "String")]
    name: Option<IgnoredAny>,
    /// The family of settings that it is made for, such as `fantasy`.
    #[schemars(with = "String")]
    family: Option<IgnoredAny>,
    #[schemars(with = "u32")]
    version: Option<IgnoredAny>,
    author: Option<String>,
    /// For each tile's id, 1 to 8 variants.
    #[schemars(with = "serde_json::Map<String, Value>")]
    tiles: Option<IgnoredAny>,
    #[schemars(skip)]
    palette: Option<IgnoredAny>,
    #[schemars(skip)]
    tile_size: Option<IgnoredAny>,
    #[schemars(skip)]
    sheets: Option<IgnoredAny>,
    #[schemars(skip)]
    characters: Option<IgnoredAny>,
}

/// Checks the `.tilepack.json` in `source`. `None` if refused.
pub fn check(report: &Report, source: &Source) -> Option<Pack> {
    let (root, file) = (report.root(), source.value());
    let keys: Keys = root.read(file, Shape::Lenient)?;
    root.key("author").length(keys.author.as_deref().unwrap_or_default(), 0..=80);
    let id = required::<String>(&root, file, "id").inspect(|id| check_id(&root.key("id"), id));
    let text = |key, longest| {
        required::<String>(&root, file, key).inspect(|it| root.key(key).length(it, 1..=longest))
    };
    let (name, family) = (text("name", 80), text("family", 40));
    let version = required(&root, file, "version");
    version.inspect(|version| root.key("version").within(*version, 1..=100_000));

    let tiles = match required::<u32>(&root, file, "tilePackVersion")? {
        1 => {
            admit(&root, file, 1_000_000, &["tileSize", "sheets", "characters"])?;
            drawn::read(&root, file)
        }
        2 => {
            admit(&root, file, 6_300_000, &["palette"])?;
            image::read(&root, file)
        }
        other => {
            root.key("tilePackVersion").within(other, 1..=2);
            return None;
        }
    };

    let mut kept = file.clone();
    kept.get_mut("tiles")?.as_object_mut()?.retain(|id, _| tiles.contains_key(id));
    let content = kept.to_string().into_bytes();
    let pack = Pack { id: id?, name: name?, family: family?, version: version?, content, tiles };
    (!report.has_errors()).then_some(pack)
}

/// Refuses a pack that is too long to read further, and notes the keys of the other version.
fn admit(root: &At, file: &Value, longest: usize, foreign_keys: &[&str]) -> Option<()> {
    for key in foreign_keys.iter().filter(|key| file.get(key).is_some()) {
        let message =
            format!("{key:?} belongs to the other \"tilePackVersion\", and is kept unread");
        root.key(key).warn("unknown-key", message);
    }
    let length = loremesh_text::length(&file.to_string());
    if length > longest {
        root.error(
            "limit",
            format!("the pack has {length} characters, and the limit is {longest}"),
        );
    }
    (length <= longest).then_some(())
}

fn check_id(at: &At, id: &str) {
    let plain = |character: char| character.is_ascii_lowercase() || character.is_ascii_digit();
    if id.starts_with(plain) && id.chars().all(|it| plain(it) || "_/-".contains(it)) {
        at.length(id, 1..=80);
    } else {
        let message = "must start with a small letter or a digit, and hold only those, _, / and -";
        at.error("invalid-id", message);
    }
}

fn member<'v>(at: &At, object: &'v Value, key: &str) -> Option<&'v Value> {
    let value = object.get(key);
    if value.is_none() {
        at.key(key).error("missing-key", format!("{key:?} is required"));
    }
    value
}

fn required<T: DeserializeOwned>(at: &At, object: &Value, key: &str) -> Option<T> {
    at.key(key).read(member(at, object, key)?, Shape::Lenient)
}

fn read_colour(at: &At, text: &str) -> Option<Colour> {
    let colour = Colour::parse(text);
    if colour.is_none() {
        at.error("invalid", "must be a colour, as #rrggbb or #rrggbbaa");
    }
    colour
}

/// Reads the variants of each tile that is `known`, and drops the other tiles with a note.
fn read_tiles<V: DeserializeOwned>(
    root: &At,
    file: &Value,
    known: &[String],
    read_variant: impl Fn(&At, &str, &V) -> Option<Tile>,
) -> Tiles {
    let (mut tiles, at) = (Tiles::new(), root.key("tiles"));
    let Some(listed) = member(root, file, "tiles") else { return tiles };
    let Some(listed) = listed.as_object() else {
        at.error("wrong-type", "must be an object that gives each tile's id a list of variants");
        return tiles;
    };
    for (id, variants) in known.iter().filter_map(|id| Some((id, listed.get(id)?))) {
        let Some(variants) = at.key(id).read::<Vec<V>>(variants, Shape::Lenient) else { continue };
        at.key(id).count(variants.len(), 1..=8);
        let read = at.each(id, &variants).filter_map(|(at, it)| read_variant(&at, id, it));
        tiles.insert(id.clone(), read.collect());
    }

    let image_ids = ids::image();
    for id in listed.keys().filter(|id| !known.contains(id)).take(MAX_PROBLEMS) {
        let shown = loremesh_text::cut(id, 80);
        let message = if image_ids.contains(id) {
            format!("only an image pack can hold the tile {shown:?}, so it is dropped")
        } else {
            format!("there is no tile {shown:?}, so it is dropped{}", did_you_mean(shown, known))
        };
        at.key(id).warn("unknown-name", message);
    }
    tiles
}
