//! What the GM is told. Every list and every text is cut to a limit, however large the world.

mod facts;
mod place;
mod tag_guide;

use loremesh_proto::turn::v1::{PromptSections, Section};
use loremesh_text::{cut, number, one_line};

pub use self::facts::facts;
pub use self::place::place;
use crate::file::history::PastEvent;
use crate::file::kit::{self, Kit};
use crate::scene::Scene;
use crate::weather::Weather;
use crate::world::Located;

pub fn sections(scene: &Scene) -> PromptSections {
    let world = scene.world.map(|world| Section::new("The world", world.facts()));
    let tags = Section::new("Place, time, weather and morale tags", tag_guide::tag_guide(scene));
    let place = whereabouts(scene).map(|place| Section::new("Where the party is", place));
    PromptSections {
        standing: world.into_iter().chain([tags]).collect(),
        turn: [Section::new("Time, weather and morale", now(scene))]
            .into_iter()
            .chain(place)
            .collect(),
    }
}

fn now(scene: &Scene) -> String {
    let Scene { clock, morale, .. } = scene;
    let Weather { sky, temperature, wind, visibility } = scene.weather;
    format!(
        "Time: {clock}, {}.\n\
         Weather: {sky}, {temperature} °C, wind {wind}, visibility {visibility}. {}\n\
         Morale: {} ({}/100). Let it colour the party's mood, and never state it.",
        clock.season(),
        scene.weather.description(scene.climate().biome),
        morale.tier(),
        morale.score(),
    )
}

fn whereabouts(scene: &Scene) -> Option<String> {
    let mut text = match scene.here() {
        Some(here) => here.description().to_owned(),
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
    let plural = if count != 1.0 && matches!(unit, "day" | "year") { "s" } else { "" };
    format!("{} {}{plural}", number((count * 100.0).round() / 100.0), name(unit))
}

fn past_event(event: &PastEvent, kit: &Kit) -> String {
    format!("{} ago: {}", amount(event.years_ago, &kit.calendar.year), prose(&event.text))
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
