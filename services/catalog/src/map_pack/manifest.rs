//! A `mappack.json`.

use loremesh_diagnostics::At;
use loremesh_packages_engine::Level;
use loremesh_story_engine::check_intro;
use loremesh_story_engine::format::Intro;
use schemars::JsonSchema;
use serde::Deserialize;

pub(super) const MOST_PEOPLE: usize = 64;
const MOST_WORLDS: usize = 16;
/// Of music tracks, of backgrounds, of sprites, and of one track's places.
const MOST_IN_A_LIST: usize = 128;
const BACKGROUND_PREFIX: &str = "backgrounds:";

/// A map pack: worlds, with what they are played with. Paths count from its folder.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Manifest {
    #[schemars(extend("const" = 1))]
    map_pack_version: u32,
    pub id: String,
    /// Raise it to import a changed pack.
    pub version: u32,
    pub name: String,
    #[serde(default)]
    pub description: String,
    /// How new a reader the pack needs. `loremesh check` gives the level.
    pub capability_api: Level,
    /// The path of a ruleset, which is imported with the pack.
    pub ruleset: Option<String>,
    pub worlds: Vec<WorldEntry>,
    /// The path of a people file.
    pub people: Option<String>,
    /// The path of an overlay.
    pub overlay: Option<String>,
    /// Takes the place of every story's own intro.
    pub intro: Option<Intro>,
    /// Tracks, which a story cues by id.
    #[serde(default)]
    pub music: Vec<TrackEntry>,
    /// Pictures, under the ids that cutscenes give, such as `backgrounds:inn`.
    #[serde(default)]
    pub backgrounds: Vec<Picture>,
    /// Small figures, under the ids that the people file gives.
    #[serde(default)]
    pub sprites: Vec<Picture>,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct WorldEntry {
    pub id: String,
    /// The path of a world file.
    pub file: String,
    /// The path of its story, if that is kept in a file of its own.
    pub story: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct TrackEntry {
    pub id: String,
    pub file: String,
    /// The ids of the places where it plays while no cue holds.
    #[serde(default)]
    pub places: Vec<String>,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Picture {
    pub id: String,
    pub file: String,
}

impl Manifest {
    /// Returns whether its lists are short enough to read the files that they name.
    pub fn check(&self, root: &At<'_>) -> bool {
        if self.map_pack_version != 1 {
            root.key("mapPackVersion").error("out-of-range", "must be 1");
        }
        check_id(&root.key("id"), &self.id);
        root.key("version").within(self.version, 1..=100_000);
        root.key("name").length(self.name.trim(), 1..=120);
        root.key("description").length(&self.description, 0..=2000);
        self.capability_api.check_support(&root.key("capabilityApi"));
        if let Some(intro) = &self.intro {
            check_intro(&root.key("intro"), intro);
        }

        let mut all_fit = true;
        let mut count = |at: At<'_>, length: usize, least: usize, most: usize| {
            at.count(length, least..=most);
            all_fit &= length <= most;
        };
        count(root.key("worlds"), self.worlds.len(), 1, MOST_WORLDS);
        count(root.key("music"), self.music.len(), 0, MOST_IN_A_LIST);
        count(root.key("backgrounds"), self.backgrounds.len(), 0, MOST_IN_A_LIST);
        count(root.key("sprites"), self.sprites.len(), 0, MOST_IN_A_LIST);
        for (at, track) in root.each("music", &self.music).take(MOST_IN_A_LIST) {
            count(at.key("places"), track.places.len(), 0, MOST_IN_A_LIST);
        }
        if all_fit {
            self.check_ids(root);
        }
        all_fit
    }

    fn check_ids(&self, root: &At<'_>) {
        root.unique("worlds", &self.worlds, |world| &world.id);
        root.each("worlds", &self.worlds).for_each(|(at, it)| check_id(&at.key("id"), &it.id));
        root.unique("music", &self.music, |track| &track.id);
        root.each("music", &self.music).for_each(|(at, it)| check_id(&at.key("id"), &it.id));
        root.unique("sprites", &self.sprites, |sprite| &sprite.id);
        for (at, sprite) in root.each("sprites", &self.sprites) {
            at.key("id").length(&sprite.id, 1..=80);
        }

        let backgrounds = self.background_ids();
        root.unique("backgrounds", &backgrounds, String::as_str);
        for (at, id) in root.each("backgrounds", &backgrounds) {
            let words = id.strip_prefix(BACKGROUND_PREFIX).unwrap_or_default();
            if id.len() > 120 || !is_id(&words.replace(':', "-")) {
                let message = "must be as a cutscene names it, such as \"backgrounds:inn\"";
                at.key("id").error("bad-id", message);
            }
        }
    }

    /// In lower case, since a cutscene may name one in any.
    pub fn background_ids(&self) -> Vec<String> {
        self.backgrounds.iter().map(|picture| picture.id.to_ascii_lowercase()).collect()
    }
}

fn check_id(at: &At<'_>, id: &str) {
    if id.len() > 80 || !is_id(id) {
        at.error("bad-id", "must be 1 to 80 of a-z, 0-9, _ and -");
    }
}

fn is_id(id: &str) -> bool {
    !id.is_empty() && id.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_' | b'-'))
}
