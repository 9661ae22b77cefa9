//! A world as text, with the ids that stories and edits refer to.

use std::collections::BTreeMap;
use std::fmt::Write;

use anyhow::Result;
use loremesh_text::{number, one_line};
use loremesh_world_engine::file::kit::label;
use loremesh_world_engine::file::land::Place;
use loremesh_world_engine::file::snapshot::Snapshot;
use loremesh_world_engine::{CheckedWorld, World};

use super::find_place;

/// The whole world in outline, or one place in full.
pub fn of(world: &CheckedWorld, place: Option<&str>) -> Result<String> {
    let loaded = World::load(&world.content)?;
    let (mut text, snapshot) = (String::new(), loaded.snapshot());
    match place {
        None => outline(&mut text, &world.name, snapshot)?,
        Some(wanted) => detail(&mut text, find_place(snapshot, wanted)?, snapshot)?,
    }
    // A snapshot's texts may hold anything, and a terminal would obey some of it.
    Ok(text.replace(|letter: char| letter.is_control() && letter != '\n', " "))
}

fn outline(text: &mut String, name: &str, snapshot: &Snapshot) -> std::fmt::Result {
    let (Snapshot { kit, brief, seed, history, .. }, land) = (snapshot, snapshot.land());
    writeln!(text, "{name}\n{}\n", brief.premise)?;
    writeln!(
        text,
        "Kit {}, seed {seed}, {} by {} cells, starting at {}.",
        kit.id, land.width, land.height, land.start_id
    )?;
    let counts =
        (land.places.len(), land.links.len(), snapshot.people().count(), history.events.len());
    writeln!(
        text,
        "{} places, {} links, {} people, {} past events.\n",
        counts.0, counts.1, counts.2, counts.3
    )?;

    let mut inner = BTreeMap::<_, Vec<_>>::new();
    land.places
        .iter()
        .rev()
        .for_each(|place| inner.entry(place.parent_id.as_ref()).or_default().push(place));
    let mut waiting = inner.remove(&None).unwrap_or_default();
    while let Some(place) = waiting.pop() {
        writeln!(text, "{}{}", "  ".repeat(place.depth.into()), heading(place, snapshot))?;
        waiting.extend(inner.remove(&Some(&place.id)).unwrap_or_default());
    }
    section(
        text,
        "Groups",
        brief.groups.iter().map(|group| {
            let seat = group.seat.as_ref().map(|seat| format!(", at {seat}")).unwrap_or_default();
            let leader = history.leaders.get(&group.name).map(|it| format!(", led by {}", it.name));
            format!(
                "{} ({}{seat}{})",
                group.name,
                label(&kit.group_kinds, &group.kind),
                leader.unwrap_or_default()
            )
        }),
    )
}

fn detail(text: &mut String, place: &Place, snapshot: &Snapshot) -> std::fmt::Result {
    let (Snapshot { kit, history, casts, towns, .. }, land) = (snapshot, snapshot.land());
    writeln!(text, "{}", heading(place, snapshot))?;
    let keeper = history.keepers.get(&place.id).map(|group| format!("Kept by {group}."));
    let aliases = place.aliases.iter().map(|alias| format!("Once called {alias}."));
    for line in place.note.iter().cloned().chain(keeper).chain(aliases) {
        writeln!(text, "{}", one_line(&line))?;
    }
    let inside = land.places.iter().filter(|it| it.parent_id.as_ref() == Some(&place.id));
    section(text, "Inside", inside.map(|it| heading(it, snapshot)))?;
    let names: BTreeMap<_, _> = land.places.iter().map(|it| (&it.id, &it.name)).collect();
    section(
        text,
        "Links",
        land.links.iter().filter_map(|link| {
            let far = [(&link.from, &link.to), (&link.to, &link.from)]
                .into_iter()
                .find(|ends| *ends.0 == place.id)?
                .1;
            Some(format!(
                "{far} {}: {} days by {}",
                names.get(far)?,
                number(link.days),
                label(&kit.travel, &link.way)
            ))
        }),
    )?;
    let people = casts.get(&place.id).into_iter().flatten();
    section(text, "People", people.map(|it| format!("{} {} ({})", it.id, it.name, it.role)))?;
    let buildings = towns.get(&place.id).into_iter().flat_map(|town| &town.buildings);
    section(
        text,
        "Buildings",
        buildings.map(|it| {
            let what = it
                .name
                .as_ref()
                .or(it.role.as_ref())
                .map(|what| format!(" {what}"))
                .unwrap_or_default();
            format!("{}{what} ({} by {} at {},{})", it.id, it.w, it.h, it.x, it.y)
        }),
    )?;
    let past = history.events.iter().filter(|event| event.places.contains(&place.id));
    section(
        text,
        "Years ago",
        past.map(|it| format!("{}: {}", number(it.years_ago), one_line(&it.text))),
    )
}

fn heading(place: &Place, Snapshot { kit, .. }: &Snapshot) -> String {
    let kind = place
        .size
        .as_ref()
        .map_or(label(&kit.layers, &place.layer), |size| label(&kit.sizes, size));
    let tags: String =
        place.tags.iter().map(|tag| format!(", {}", label(&kit.place_tags, tag))).collect();
    format!("{} {} ({kind}{tags}) at {},{}", place.id, place.name, place.at.x, place.at.y)
}

fn section(
    text: &mut String,
    title: &str,
    lines: impl Iterator<Item = String>,
) -> std::fmt::Result {
    for (nth, line) in lines.enumerate() {
        if nth == 0 {
            writeln!(text, "\n{title}")?;
        }
        writeln!(text, "  {line}")?;
    }
    Ok(())
}
