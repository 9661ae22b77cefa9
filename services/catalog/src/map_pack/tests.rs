use serde_json::{Value, json};

use super::*;
use crate::{Against, Authored, inspect};

const PNG: &[u8] = b"\x89PNG\r\n\x1a\n face";
const OGG: &[u8] = b"OggS tune";

/// A pack that uses every part.
struct Pack {
    documents: BTreeMap<&'static str, Value>,
    media: BTreeMap<&'static str, Vec<u8>>,
}

impl Pack {
    fn new() -> Self {
        let sample = |text| serde_json::from_str::<Value>(text).unwrap();
        let manifest = json!({
            "mapPackVersion": 1, "id": "moths", "version": 1, "name": "Moths",
            "capabilityApi": { "major": 1, "minor": 372 },
            "ruleset": "rules/ruleset.json", "people": "people.json", "overlay": "overlay.json",
            "worlds": [{ "id": "road", "file": "world.json", "story": "story.json" }],
            "intro": { "mode": "defined", "text": "It is late." },
            "music": [{ "id": "dusk", "file": "dusk.ogg", "places": ["p1"] }],
            "backgrounds": [{ "id": "Backgrounds:Inn", "file": "face.png" }],
            "sprites": [{ "id": "walker", "file": "face.png" }],
        });
        let sheet = json!({ "level": ["level"], "builds": [{ "at": 1, "build": { "fields": { "level": 1 } } }] });
        let world = sample(include_str!("../../samples/world.json"));
        let people = json!({ "peopleVersion": 1, "people": [{
            "person": somebody(), "portrait": "face.png", "expressions": { "sad": "face.png" },
            "sprite": "walker", "companion": { "sheets": { "lantern-road": sheet } },
        }] });
        let actions = json!([{ "music": "dusk" }, { "recruit": somebody() }]);
        let story = json!({ "storyVersion": 1, "events": [{ "id": "dawn", "when": { "on": "start" }, "do": actions }] });
        let documents = [
            (MAP_PACK_FILE, manifest),
            ("rules/ruleset.json", sample(include_str!("../../samples/ruleset.json"))),
            ("world.json", world),
            ("story.json", story),
            ("people.json", people),
            ("overlay.json", json!({ "overlayVersion": 1, "ruleset": "lantern-road" })),
        ];
        let media = [("face.png", PNG.into()), ("dusk.ogg", OGG.into())];
        Self { documents: documents.into(), media: media.into() }
    }

    /// Replaces a value, or with null removes a key.
    fn with(mut self, file: &str, pointer: &str, value: Value) -> Self {
        let (holder, key) = pointer.rsplit_once('/').unwrap();
        let holder = self.documents.get_mut(file).unwrap().pointer_mut(holder).unwrap();
        match value {
            Value::Null => _ = holder.as_object_mut().unwrap().remove(key),
            value => holder[key] = value,
        }
        self
    }

    fn check(&self) -> Checked<Authored> {
        let beside = |path: &str| match self.documents.get(path) {
            Some(document) => Some(format!("{document:#}").into_bytes()),
            None => self.media.get(path).cloned(),
        };
        let manifest = beside(MAP_PACK_FILE).unwrap();
        inspect(&manifest, Against { beside: &beside, ..Against::default() }).checked
    }

    /// Each error, as its file, its path and its code.
    fn errors(&self) -> Vec<String> {
        let Checked { value, problems } = self.check();
        let errors =
            problems.iter().filter(|it| it.severity() == loremesh_diagnostics::Severity::Error);
        let errors: Vec<_> =
            errors.map(|it| format!("{} {} {}", it.file, it.path, it.code)).collect();
        assert_eq!(value.is_some(), errors.is_empty());
        errors.iter().map(|error| error.trim().to_owned()).collect()
    }
}

/// A named person of the sample's world.
fn somebody() -> String {
    static ID: std::sync::LazyLock<String> = std::sync::LazyLock::new(|| {
        let world = inspect(include_bytes!("../../samples/world.json"), Against::default());
        let Some(Authored::World { world, .. }) = world.checked.value else { panic!("no world") };
        world.gazetteer.people.into_iter().find(|person| person.named).unwrap().id
    });
    ID.clone()
}

#[test]
fn a_whole_pack_gives_its_media_and_its_need() {
    let Checked { value, problems } = Pack::new().check();
    let Some(Authored::MapPack(pack)) = value else { panic!("{problems:#?}") };
    assert_eq!(pack.need, Some(Need::DEFAULT_INTRO));
    assert_eq!(pack.intro.unwrap().mode, "defined");
    assert_eq!((pack.files.len(), pack.media.files().count()), (2, 5));
    assert_eq!(pack.media.backgrounds["backgrounds:inn"].media_type, "image/png");
    assert_eq!(pack.files[&pack.media.people[&somebody()].expressions["sad"].digest], PNG);
}

#[test]
fn each_fault_refuses_the_pack_once_in_the_file_at_fault() {
    let cases = [
        (
            "story.json",
            "/events/0/do/0/music",
            json!("dust"),
            "story.json events.0.do.0.music unknown-name",
        ),
        (
            "story.json",
            "/events/0/when",
            json!({ "on": "arrive", "place": "p999" }),
            "story.json events.0.when.place unknown-name",
        ),
        (
            "people.json",
            "/people/0/companion",
            Value::Null,
            "story.json events.0.do.1.recruit unknown-name",
        ),
        (
            "people.json",
            "/people/0/portrait",
            json!("lost.png"),
            "people.json people.0.portrait missing-file",
        ),
        (
            "people.json",
            "/people/0/portrait",
            json!("../face.png"),
            "people.json people.0.portrait bad-path",
        ),
        (
            "people.json",
            "/people/0/sprite",
            json!("runner"),
            "people.json people.0.sprite unknown-name",
        ),
        ("world.json", "/story", json!({ "storyVersion": 1 }), "worlds.0.story repeated"),
        (MAP_PACK_FILE, "/capabilityApi/minor", json!(371), "capabilityApi level-too-low"),
        (MAP_PACK_FILE, "/music/0/file", json!("face.png"), "music.0.file wrong-kind"),
        (MAP_PACK_FILE, "/music/0/file", json!("/dusk.ogg"), "music.0.file bad-path"),
        (MAP_PACK_FILE, "/music/0/file", json!("music\\dusk.ogg"), "music.0.file bad-path"),
        (MAP_PACK_FILE, "/music/0/places", json!(["p999"]), "music.0.places.0 unknown-name"),
        (
            MAP_PACK_FILE,
            "/backgrounds/0/file",
            json!("story.json"),
            "backgrounds.0.file wrong-kind",
        ),
        (MAP_PACK_FILE, "/backgrounds/0/id", json!("inn"), "backgrounds.0.id bad-id"),
        (MAP_PACK_FILE, "/worlds/0/file", json!("story.json"), "worlds.0.file wrong-kind"),
        (MAP_PACK_FILE, "/people", json!("folk.json"), "people missing-file"),
        (MAP_PACK_FILE, "/tracks", json!([]), "tracks unknown-key"),
    ];
    for (file, pointer, value, error) in cases {
        assert_eq!(Pack::new().with(file, pointer, value).errors(), [error]);
    }
    let for_others = Pack::new().with("overlay.json", "/ruleset", json!("other")).errors();
    assert!(matches!(&for_others[..], [only] if only.starts_with("overlay.json ruleset")));
    let stranger = Pack::new().with("people.json", "/people/0/person", json!("p1-999")).errors();
    assert!(stranger.contains(&"people.json people.0.person unknown-name".into()), "{stranger:?}");
}

#[test]
fn a_story_in_a_world_file_that_does_not_fit_refuses_the_pack() {
    let story = json!({ "storyVersion": 1, "seasons": [{ "season": "winter", "place": "p999" }] });
    let pack = Pack::new().with(MAP_PACK_FILE, "/worlds/0/story", Value::Null);
    let errors = pack.with("world.json", "/story", story).errors();
    assert_eq!(errors, ["world.json story.seasons.0.place unknown-name"]);
}

#[test]
fn the_declared_level_must_cover_the_stories() {
    let pack = |minor: u32| {
        let pack = Pack::new().with(MAP_PACK_FILE, "/intro", Value::Null);
        let pack = pack.with("story.json", "/seasons", json!([{ "season": "winter" }]));
        pack.with(MAP_PACK_FILE, "/capabilityApi/minor", minor.into()).errors()
    };
    assert_eq!(pack(350), ["capabilityApi level-too-low"]);
    assert!(pack(351).is_empty());
}

#[test]
fn an_image_past_its_limit_is_refused() {
    let mut pack = Pack::new().with(MAP_PACK_FILE, "/backgrounds/0/file", json!("vast.png"));
    pack.media.insert("vast.png", [PNG, &vec![0; Medium::Image.most_bytes()]].concat());
    assert_eq!(pack.errors(), ["backgrounds.0.file limit"]);
}

#[test]
fn what_can_run_a_script_is_no_medium() {
    for text in [&b"<svg onload='x'/>"[..], b"<!doctype html>", b"\xff\xfe<\0", b"RIFF", b""] {
        assert_eq!(media_type(text), None);
    }
    assert_eq!(media_type(b"\xff\xfb\x90"), Some((Medium::Sound, "audio/mpeg")));
}
