//! What the GM is told. Every list and every text is cut to a limit, however large the world.

mod battlefield;
mod changes;
mod facts;
mod journey;
mod maps;
mod place;
mod tag_guide;

use loremesh_proto::turn::v1::{FightFacts, PromptSections, Section};
use loremesh_text::{cut, number, one_line};

pub use self::facts::facts;
pub use self::journey::journey;
pub use self::place::place;
pub use self::tag_guide::world_tags;
use crate::file::history::PastEvent;
use crate::file::kit::{self, Kit};
use crate::file::snapshot::Person;
use crate::scene::Scene;
use crate::weather::Weather;
use crate::world::Located;

const HOLDS: usize = 4;

/// `journey` is the walk that this turn tells; `moved` is whether it has a move on the scene map.
pub fn sections(
    scene: &Scene,
    journey: Option<String>,
    moved: bool,
    fight: Option<&FightFacts>,
) -> PromptSections {
    let standing = [
        ("The world", scene.world.map(|world| world.facts().to_owned())),
        ("Place, time, weather and morale tags", Some(tag_guide::tag_guide(scene))),
        ("World and map tags", scene.world.map(|world| world.tag_guide().to_owned())),
    ];
    let turn = [
        ("Time, weather and morale", Some(now(scene))),
        ("Where the party is", whereabouts(scene)),
        ("The wider world", scene.world.map(|world| changes::changes(scene, world))),
        ("The open map", scene.map.as_ref().map(|map| maps::open_map(scene, map))),
        ("The scene map", scene.scene_maps.last().map(|map| maps::scene_map(map, moved))),
        ("The battlefield", fight.and_then(|fight| battlefield::battlefield(scene, fight))),
        ("Since the last turn", journey),
    ];
    let section = |(title, body): (&str, Option<String>)| Some(Section::new(title, body?));
    PromptSections {
        standing: standing.into_iter().filter_map(section).collect(),
        turn: turn.into_iter().filter_map(section).collect(),
    }
}

/// The answer to a `history` tag.
pub fn history(of: &str, events: &[&PastEvent], kit: &Kit) -> String {
    let events: String =
        events.iter().map(|event| format!("\n  - {}", past_event(event, kit))).collect();
    let events =
        if events.is_empty() { " nothing is recorded, so you may invent it." } else { &events };
    format!("The history of {}:{events}", name(of))
}

fn now(scene: &Scene) -> String {
    let Scene { clock, morale, .. } = scene;
    let Weather { sky, temperature, wind, visibility } = scene.weather;
    let held = if scene.held_season().is_some() { " (held here, whatever the date)" } else { "" };
    let now = format!(
        "Time: {clock}, {}{held}.\n\
         Weather: {sky}, {temperature} °C, wind {wind}, visibility {visibility}. {}\n\
         Morale: {} ({}/100). Let it colour the party's mood, and never state it.",
        scene.season(),
        scene.weather.description(scene.climate().biome),
        morale.tier(),
        morale.score(),
    );
    let holds = scene.holds().take(HOLDS).map(|hold| {
        let place = scene.known(&hold.place_id).map_or("the world".to_owned(), |it| name(&it.name));
        let parts = [
            ("weather ", &hold.weather),
            ("season ", &hold.season),
            ("light ", &hold.light),
            ("", &hold.note),
        ];
        let parts = parts.iter().filter(|(_, held)| !held.is_empty());
        let parts: Vec<_> = parts.map(|(part, held)| format!("{part}{}", prose(held))).collect();
        format!("Over {place}: {}", parts.join("; "))
    });
    let mut lines = Lines(vec![now]);
    lines.bullets("Held until released, the nearest first", holds);
    lines.finish()
}

fn whereabouts(scene: &Scene) -> Option<String> {
    let mut text = match scene.here() {
        Some(here) => place::as_it_stands(scene, here),
        None => format!("Place: {}.", scene.place()?.name),
    };
    if let Some(last) = scene.last_on_the_map().filter(|_| scene.here().is_none()) {
        text += &format!(
            "\nIt is not on the world's map. Last place on it: {}.",
            name(&last.place.name)
        );
    }
    if !scene.position.named_size.is_empty() {
        text += &format!("\nSize: {}.", name(&scene.position.named_size));
    }
    Some(text)
}

/// An author's name or word, safe in a prompt.
fn name(text: &str) -> String {
    one_line(cut(text, 120))
}

/// An author's sentence, safe in a prompt.
fn prose(text: &str) -> String {
    one_line(cut(text, 400))
}

/// `1 day`, `0.5 days`. A kit's own word for a unit has no known plural, so it stays as it is.
fn amount(count: f64, unit: &str) -> String {
    let plural =
        if count != 1.0 && matches!(unit, "minute" | "hour" | "day" | "year") { "s" } else { "" };
    format!("{} {}{plural}", number((count * 100.0).round() / 100.0), name(unit))
}

fn past_event(event: &PastEvent, kit: &Kit) -> String {
    format!("{} ago: {}", amount(event.years_ago, &kit.calendar.year), prose(&event.text))
}

/// `Ilsa Crane (innkeeper)`, or `the miller` for someone known only by their role.
fn called(person: &Person) -> String {
    let role = name(&person.role);
    if person.named { format!("{} ({role})", name(&person.name)) } else { format!("the {role}") }
}

/// `Oakmere (town)`: a place with its size, or else its layer.
fn titled(Located { world, place, .. }: Located) -> String {
    let kit = world.kit();
    let kind = match &place.size {
        Some(size) => kit::label(&kit.sizes, size),
        None => kit::label(&kit.layers, &place.layer),
    };
    format!("{} ({})", name(&place.name), name(kind))
}

/// Lines of a prompt, without those that would be empty.
#[derive(Default)]
struct Lines(Vec<String>);

impl Lines {
    /// `Title: a, b.`
    fn inline(&mut self, title: &str, items: impl IntoIterator<Item = String>) {
        self.0.extend(listed(title, items).map(|line| line + "."));
    }

    /// The title, and then an item to a line.
    fn bullets(&mut self, title: &str, items: impl IntoIterator<Item = String>) {
        let items: String = items.into_iter().map(|item| format!("\n- {item}")).collect();
        self.0.extend((!items.is_empty()).then(|| format!("{title}:{items}")));
    }

    fn finish(self) -> String {
        self.0.join("\n")
    }
}

/// `title: a, b`, unless there are no items.
fn listed(title: &str, items: impl IntoIterator<Item = String>) -> Option<String> {
    let items: Vec<_> = items.into_iter().collect();
    (!items.is_empty()).then(|| format!("{title}: {}", items.join(", ")))
}
