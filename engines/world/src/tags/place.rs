//! `[place: name="…" size="…" day="new"]`: where the party is, and its market day.

use loremesh_proto::turn::v1::{Arrival, Command, Moved, Record, Signal, segment, signal};
use loremesh_proto::world::v1::{Journey, PlaceView, Position};
use loremesh_tags::Tag;
use loremesh_text::{cut, one_line};

use super::{Applied, no_such, refuse};
use crate::living::Known;
use crate::scene::Scene;
use crate::world::name_key;

const MAX_NAME: usize = 120;
/// How many places of each kind round the party a misspelt name is compared with.
const NEIGHBOURS: usize = 16;

pub fn answer(scene: &mut Scene, command: &Command, applied: &mut Applied) -> Record {
    let written = command.get("name").map(|name| one_line(&name.replace('"', " ")));
    let name =
        written.as_deref().map(|name| cut(name, MAX_NAME).trim()).filter(|name| !name.is_empty());
    if name.is_none() && command.text("size").is_none() {
        return refuse(command, "unreadable", r#"Name the place: [place: name="…"]."#);
    }
    let mapped = match name.and(written.as_deref()) {
        Some(name) => on_the_map(scene, command, name),
        None => scene.place().and_then(|here| scene.known(&here.id)),
    };
    let town = mapped.as_ref().and_then(|place| place.base.town());
    let named_size = match command.text("size").filter(|_| town.is_none()) {
        None => "",
        Some(size) => match scene.sizes.named(size) {
            Some(id) => id,
            None => return refuse(command, "unknown-size", size_advice(scene, size)),
        },
    };
    let near = name.filter(|_| mapped.is_none()).and_then(|name| near_name(scene, name));

    let moved = name.is_some_and(|name| go(scene, mapped.as_ref(), name));
    // A map ends when the party is taken to another of the world's places, but not by the reply
    // that opened it, nor to the place that it is the map of.
    if let Some(place) = mapped.filter(|_| moved && !applied.opened_map) {
        scene.map.take_if(|map| name_key(&map.name) != name_key(&place.name));
    }
    let new_day = command.get("day").is_some_and(|day| day.eq_ignore_ascii_case("new"));
    let Position { market_day, named_size: size, .. } = &mut scene.position;
    *market_day = market_day.wrapping_add(u32::from(new_day && !moved));
    named_size.clone_into(size);

    let arrived = scene.place().filter(|_| name.is_some());
    let record = Tag::new("place")
        .maybe("name", arrived.as_ref().map(|place| &place.name))
        .maybe("size", scene.size())
        .maybe("day", new_day.then_some("new"))
        .accepted();
    let Some(PlaceView { id: place_id, name }) = arrived else { return record };
    let note =
        near.map(|near| format!("{name:?} is not on the world's map; did you mean {near:?}?"));
    let moved = Moved { place_id: scene.mapped_id(), ..Moved::default() };
    applied.signals.push(Signal::new(command.origin(), signal::Kind::Moved(moved)));
    record
        .noting(note.unwrap_or_default())
        .shown_as(segment::Kind::Arrival(Arrival { place_id, name }))
}

/// The record that opens the reply which tells of a walk to another place.
pub fn record_of_walk(scene: &Scene, journey: &Journey) -> Option<Record> {
    let arrived = |here: &PlaceView| journey.overworld_minutes > 0 || here.name != journey.from;
    let PlaceView { id: place_id, name } = scene.place().filter(arrived)?;
    let record = Tag::new("place").with("name", &name).maybe("size", scene.size()).accepted();
    Some(record.shown_as(segment::Kind::Arrival(Arrival { place_id, name })))
}

/// Only the story may point at a place by its id.
fn on_the_map<'w>(scene: &Scene<'w>, command: &Command, name: &str) -> Option<Known<'w>> {
    let id = command.text("id").filter(|_| command.origin().is_story());
    id.and_then(|id| scene.known(id)).or_else(|| scene.known_as(name))
}

/// Puts the party there, and returns whether it was somewhere else.
fn go(scene: &mut Scene, mapped: Option<&Known>, name: &str) -> bool {
    if let Some(place) = mapped {
        return scene.go_to(place);
    }
    let Position { unmapped_name, market_day, .. } = &mut scene.position;
    let moved = name_key(unmapped_name) != name_key(name);
    name.clone_into(unmapped_name);
    *market_day = market_day.wrapping_add(moved.into());
    moved
}

fn size_advice(scene: &Scene, size: &str) -> String {
    match scene.sizes.offered().as_slice() {
        [] => "Places have no sizes in this game. Leave size out.".to_owned(),
        sizes => no_such("size", size, sizes),
    }
}

/// The place round the party that `name` was probably meant to be.
pub(super) fn near_name(scene: &Scene, name: &str) -> Option<String> {
    let around = scene.last_on_the_map()?.outward().take(NEIGHBOURS).flat_map(|outer| {
        let linked = outer.routes().take(NEIGHBOURS).map(|route| route.to);
        outer.children().take(NEIGHBOURS).chain(linked).chain([outer])
    });
    let names: Vec<_> = around.map(|near| near.place.name.as_str()).collect();
    let with_article = || loremesh_diagnostics::nearest(&format!("The {name}"), &names);
    loremesh_diagnostics::nearest(name, &names).or_else(with_article).map(|near| one_line(near))
}
