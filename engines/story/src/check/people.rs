//! A people file, by itself.

use loremesh_diagnostics::{At, Shape};
use serde_json::Value;

use super::strings::{Strings, is_number};
use crate::format::{Companion, CompanionSheet, Lore, PeopleFile, Profile};

const IMAGE_KINDS: [&str; 5] = ["png", "webp", "jpg", "jpeg", "gif"];

/// Checks the people file `value`, which stands at `at`, and gives as much of it as can be read.
/// [`PeopleFile::check_in`] holds it against its worlds.
pub fn check_people(at: &At<'_>, value: &Value) -> Option<PeopleFile> {
    let file = at.read::<PeopleFile>(value, Shape::Strict)?;
    if file.people_version != 1 {
        at.key("peopleVersion").error("out-of-range", "must be 1");
    }
    at.unique("people", &file.people, |profile| &profile.person);
    for (at, profile) in at.entries("people", &file.people, 0..=64) {
        check_profile(&at, profile);
    }
    check_lore(at, &file.lore, 64);
    Some(file)
}

fn check_profile(at: &At<'_>, profile: &Profile) {
    if !is_person_id(&profile.person) {
        at.key("person").error("bad-id", "must be a person's id, such as \"p3-1\" or \"p3-e1\"");
    }
    for (at, image) in images(at, profile) {
        at.length(image, 1..=240);
        let kind = image.rsplit_once('.').map(|(_, kind)| kind.to_ascii_lowercase());
        if !kind.is_some_and(|kind| IMAGE_KINDS.contains(&kind.as_str())) {
            at.error("invalid", "must end in .png, .webp, .jpg, .jpeg or .gif");
        }
    }
    if let Some(sprite) = &profile.sprite {
        at.key("sprite").length(sprite, 1..=80);
    }
    at.text_if_any("description", &profile.description, 1000);
    at.text_if_any("voice", &profile.voice, 400);
    check_lore(at, &profile.lore, 8);
    if let Some(companion) = &profile.companion {
        check_companion(&at.key("companion"), companion);
    }
}

/// The path of each image of the profile at `at`, with its place.
fn images<'r, 'p>(at: &At<'r>, profile: &'p Profile) -> Vec<(At<'r>, &'p str)> {
    let portrait = profile.portrait.iter().map(|path| (at.key("portrait"), path.as_str()));
    let faces = profile.expressions.iter();
    let faces = faces.map(|(face, path)| (at.key("expressions").key(&face.name()), path.as_str()));
    portrait.chain(faces).collect()
}

fn check_lore(at: &At<'_>, lore: &[Lore], most: usize) {
    for (at, entry) in at.entries("lore", lore, 0..=most) {
        for (at, key) in at.entries("keys", &entry.keys, 1..=8) {
            at.length(key.trim(), 1..=60);
        }
        at.key("content").text(&entry.content, 2000);
        if let Some(name) = &entry.name {
            at.key("name").length(name.trim(), 1..=120);
        }
    }
}

fn check_companion(at: &At<'_>, companion: &Companion) {
    at.text_if_any("role", &companion.role, 200);
    let at = at.key("sheets");
    at.count(companion.sheets.len(), 1..=8);
    for (ruleset, sheet) in companion.sheets.iter().take(8) {
        let at = at.key(ruleset);
        if !is_ruleset_id(ruleset) {
            at.error("bad-id", "must be a ruleset's id, such as \"embers\" or \"local/embers\"");
        }
        check_sheet(&at, sheet);
    }
}

fn check_sheet(at: &At<'_>, sheet: &CompanionSheet) {
    at.key("v").within(sheet.v, 1..=u32::MAX);
    for (at, field) in at.entries("level", &sheet.level, 1..=8) {
        at.length(field, 1..=80);
    }
    let mut last = None;
    for (at, entry) in at.entries("builds", &sheet.builds, 1..=30) {
        let abilities = entry.build.get("abilities").and_then(|it| it.as_object());
        for (id, _) in abilities.into_iter().flatten().filter(|(_, score)| !score.is_number()) {
            let at = at.key("build").key("abilities").key(id);
            at.warn("wrong-type", "is not a number, and reads as the default");
        }
        let at = at.key("at");
        let fields = entry.build.get("fields");
        let parts = sheet.level.iter().take(8).filter_map(|id| fields?.get(id)?.as_f64());
        let level: f64 = parts.sum();
        at.within(entry.at, 1..=30);
        if last.replace(entry.at).is_some_and(|last| entry.at <= last) {
            at.error("out-of-range", "must be above that of the build before");
        } else if !sheet.level.is_empty() && level != f64::from(entry.at) {
            let level = loremesh_text::number(level);
            at.error(
                "invalid",
                format!("must be the build's level, which its fields make {level}"),
            );
        }
    }
}

fn is_plain(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9'))
}

fn is_person_id(id: &str) -> bool {
    id.split_once('-').is_some_and(|(place, number)| {
        let number = number.strip_prefix('e').unwrap_or(number);
        is_plain(place) && place.len() <= 16 && is_number(number) && number.len() <= 4
    })
}

fn is_ruleset_id(id: &str) -> bool {
    id.len() <= 140 && id.splitn(2, '/').all(|part| part.split('-').all(is_plain))
}
