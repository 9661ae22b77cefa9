//! What the GM is told of the story on each turn.

use std::fmt::{Display, Write};

use loremesh_proto::turn::v1::Section;

use super::mark::may_mark;
use super::story::Story;
use super::telling::Telling;
use crate::script::{Flag, Knowledge};

/// `unfilled` holds the clocks that were not full at the last prompt.
pub(super) fn sections(
    story: &Story<'_>,
    telling: &Telling<'_>,
    unfilled: &[&Flag],
    knowledge: &[&Knowledge],
) -> Vec<Section> {
    let script = story.script;
    let flags = script.flags.iter().map(|flag| {
        std::fmt::from_fn(move |line| write!(line, "{} = {}", flag.declared.id, story.value(flag)))
    });
    let directions = script.directions.iter().filter(|it| story.holds(&it.conditions));
    let clocks = script.flags.iter().filter_map(|flag| {
        let clock = flag.declared.clock.as_ref()?;
        let filled = clock.filled(story.value(flag).number());
        Some(format!("{}: {filled} of {}", clock.title, clock.segments))
    });
    let filled = unfilled.iter().filter_map(|flag| {
        let clock = flag.declared.clock.as_ref()?;
        let is_full = clock.filled(story.value(flag).number()) == clock.segments;
        is_full.then(|| format!("{}: {}", clock.title, clock.full))
    });
    let knowledge = knowledge.iter().map(|entry| match &entry.person {
        Some(person) => format!("{}: {}", person.name, entry.text),
        None => entry.text.clone(),
    });
    let ended = story.ending().filter(|_| !telling.closes).map(|ending| {
        let body =
            format!("The story has ended: {}. Nothing more happens in it.", ending.shown.title);
        Section::new("The end", body)
    });
    let barred = script.events.iter().filter(|event| event.gm && may_mark(story, event).is_err());

    let sections = [
        list("Story state", "Keep these flags secret from the players.", flags),
        list("Story directions", "Follow these.", directions.map(|direction| &direction.text)),
        list(
            "Scene just shown",
            "The players have just read this. Go on from it, and do not repeat it.",
            &telling.pages,
        ),
        list("Beats", "Narrate these now, in order, in your own words.", &telling.beats),
        list("Story clocks", "Segments filled so far.", clocks),
        list("Clocks just filled", "Bring these about now.", filled),
        list("Knowledge", "People may say these things if the subject comes up.", knowledge),
        list("In this reply", "Work each of these into your reply.", &telling.requests),
        ended,
        list("Events closed", "Do not mark these now.", barred.map(|event| &event.id)),
    ];
    sections.into_iter().flatten().collect()
}

/// `None` if there are no items.
fn list(title: &str, lead: &str, items: impl IntoIterator<Item: Display>) -> Option<Section> {
    let mut items = items.into_iter().peekable();
    items.peek()?;
    let mut body = lead.to_owned();
    items.try_for_each(|item| write!(body, "\n- {item}")).ok()?;
    Some(Section::new(title, body))
}
