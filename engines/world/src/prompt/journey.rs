//! What the party did by itself since the last turn, for the GM to tell.

use loremesh_proto::world::v1::Journey;

use super::{Lines, amount, called, name};
use crate::clock::DAY;
use crate::delve::area_name;
use crate::scene::Scene;

const PEOPLE: usize = 6;

pub fn journey(scene: &Scene, journey: &Journey) -> String {
    let mut lines = Lines::default();
    let here = name(&scene.place().unwrap_or_default().name);
    let span = |minutes| span(scene, minutes);
    if !journey.left_map.is_empty() {
        lines.0.push(format!("The party left {} by its way out.", name(&journey.left_map)));
    }
    if journey.overworld_minutes > 0 {
        let ways: Vec<_> = journey.ways.iter().map(|way| name(way)).collect();
        let by =
            if ways.is_empty() { String::new() } else { format!(", by {}", ways.join(" and ")) };
        let (from, time) = (name(&journey.from), span(journey.overworld_minutes));
        let to = if from == here { "and back".to_owned() } else { format!("to {here}") };
        lines.0.push(format!("The party travelled from {from} {to}: {time}{by}."));
    }
    if let Some(town) = scene.town().filter(|_| journey.town_minutes > 0)
        && let Some(stop) = town.stop(&scene.position.building_id)
    {
        let (through, to) = (name(&town.settlement.place.name), name(&scene.name_of(&stop)));
        lines.0.push(format!(
            "The party walked through {through} to {to}: {}.",
            span(journey.town_minutes)
        ));
        let there = town.whereabouts().filter(|(_, at)| *at == stop.id).take(PEOPLE);
        let there: Vec<_> = there.map(|(person, _)| called(person)).collect();
        let there = if there.is_empty() { "nobody".to_owned() } else { there.join(", ") };
        lines.0.push(format!("There now: {there}."));
    }
    if let Some(map) = &scene.map {
        if journey.entered_map {
            lines.0.push(format!("The party went down into {}.", name(&map.name)));
        }
        if !journey.areas.is_empty() {
            lines.0.push(format!(
                "The party walked in {}: {}.",
                name(&map.name),
                span(journey.map_minutes)
            ));
            let areas = journey
                .areas
                .iter()
                .filter_map(|nth| Some(format!("{nth} ({})", area_name(map, *nth)?)));
            lines.inline("Areas passed, in order", areas);
        }
    }
    lines.0.push(
        "Narrate this. Its time and place are already counted, so write no tag for either.".into(),
    );
    lines.finish()
}

/// `3 days 12 hours`, `1 hour 5 minutes`.
fn span(scene: &Scene, minutes: u64) -> String {
    let day = scene.world.map_or("day", |world| &world.kit().calendar.day);
    let parts = [(minutes / DAY, day), (minutes % DAY / 60, "hour"), (minutes % 60, "minute")];
    let parts = parts.into_iter().filter(|(count, _)| *count > 0).take(2);
    parts.map(|(count, unit)| amount(count as f64, unit)).collect::<Vec<_>>().join(" ")
}
