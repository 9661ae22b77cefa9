//! `[environment: place="…" weather="…" season="…" light="…"]`: holds them there until released.

use std::fmt::Display;
use std::str::FromStr;

use loremesh_proto::turn::v1::{Command, Record};
use loremesh_proto::world::v1::Hold;
use loremesh_tags::Tag;
use strum::VariantNames;

use super::{Refusal, choice, place_in, refusal, value};
use crate::clock::Season;
use crate::living::{Light, MOST_HOLDS};
use crate::scene::Scene;
use crate::weather::Sky;

const FREE: &str = "none";
const HOW: &str = r#"Write [environment: place="…" weather="…"], with any of weather, season, light and note; or release."#;

pub fn answer(scene: &mut Scene, command: &Command) -> Result<Record, Refusal> {
    let unreadable = || refusal(command, "unreadable", HOW);
    let written = command.text("place").ok_or_else(unreadable)?;
    let (place_id, name) = match place_in(scene, command, "place") {
        _ if written.eq_ignore_ascii_case("world") => (String::new(), "world".to_owned()),
        place => place?.map(|place| (place.id, place.name)).ok_or_else(unreadable)?,
    };
    let weather = part::<Sky>(command, "weather")?;
    let (season, light) = (part::<Season>(command, "season")?, part::<Light>(command, "light")?);
    let note = value(command, "note");
    let release = command.has_word("release")
        || command.get("action").is_some_and(|action| action.eq_ignore_ascii_case("release"));
    let parts = [("weather", weather), ("season", season), ("light", light), ("note", note)];
    if !release && parts.iter().all(|(_, given)| given.is_none()) {
        return Err(unreadable());
    }

    let holds = &mut scene.changes.holds;
    let earlier =
        holds.iter().position(|hold| hold.place_id == place_id).map(|nth| holds.remove(nth));
    let mut hold = earlier.filter(|_| !release).unwrap_or(Hold { place_id, ..Hold::default() });
    let mut record =
        Tag::new("environment").with("place", name).maybe("action", release.then_some("release"));
    let mut holds_anything = false;
    let held = [&mut hold.weather, &mut hold.season, &mut hold.light, &mut hold.note];
    for (held, (key, given)) in held.into_iter().zip(parts) {
        if let Some(given) = given {
            record = record.with(key, &given);
            *held = if given.eq_ignore_ascii_case(FREE) { String::new() } else { given };
        }
        holds_anything |= !held.is_empty();
    }
    if holds_anything && holds.len() >= MOST_HOLDS {
        return Err(refusal(
            command,
            "limit",
            format!("{MOST_HOLDS} places are held. Release one."),
        ));
    }
    holds.extend(holds_anything.then_some(hold));
    Ok(record.accepted())
}

/// The id that the tag gives for one part, which may be `none`.
fn part<T: FromStr + VariantNames + Display>(
    command: &Command,
    key: &str,
) -> Result<Option<String>, Refusal> {
    match command.text(key) {
        None => Ok(None),
        Some(written) if written.eq_ignore_ascii_case(FREE) => Ok(Some(FREE.to_owned())),
        Some(written) => match choice::<T>(key, written) {
            Ok(part) => Ok(Some(part.to_string())),
            Err(advice) => Err(refusal(command, "unreadable", advice)),
        },
    }
}
