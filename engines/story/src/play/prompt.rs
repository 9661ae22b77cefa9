//! What the GM is told of the story on each turn.

use std::fmt::{Display, Write};

use loremesh_proto::turn::v1::Section;

use super::mark::may_mark;
use super::story::Story;
use super::telling::Telling;
use super::{cast, ground};
use crate::format::{Clock, FlagValue};
use crate::script::Knowledge;
use crate::words::Phrase;

/// What only this turn's prompt holds, besides what its events tell.
pub(super) struct Briefing<'a, F> {
    /// A guided intro's text, or empty.
    pub guidance: &'a str,
    pub filled: &'a [&'a Clock],
    pub knowledge: &'a [&'a Knowledge],
    pub in_scene: F,
}

pub(super) fn sections(
    story: &Story<'_>,
    telling: &Telling<'_>,
    Briefing { guidance, filled, knowledge, in_scene }: Briefing<'_, impl Fn(Phrase) -> bool>,
) -> Vec<Section> {
    let script = story.script;
    let directions = script.directions.iter().filter(|it| story.holds(&it.conditions));
    let clocks = script.tables.clocks.iter().filter_map(|flag| {
        let clock = flag.declared.clock.as_ref()?;
        let filled = clock.filled(story.value(flag).number());
        Some(format!("{}: {filled} of {}", clock.title, clock.segments))
    });
    let filled = filled.iter().map(|clock| format!("{}: {}", clock.title, clock.full));
    let opening = (!guidance.is_empty()).then(|| {
        Section::new("The opening", format!("Open the game along these lines.\n{guidance}"))
    });
    let [travelling, people, lore] = cast::sections(story, in_scene);
    let knowledge = knowledge.iter().map(|entry| match &entry.person {
        Some(person) => format!("{}: {}", person.name, entry.text),
        None => entry.text.clone(),
    });
    let ended = story.ending().filter(|_| telling.epilogue.is_none()).map(|ending| {
        let body =
            format!("The story has ended: {}. Nothing more happens in it.", ending.shown.title);
        Section::new("The end", body)
    });
    let markable = script.tables.markable.iter().filter_map(|index| script.events.at(*index));
    let barred = markable.filter(|event| may_mark(story, event).is_err());

    let sections = [
        flags(story),
        list("Story directions", "Follow these.", directions.map(|direction| &direction.text)),
        list(
            "Scene just shown",
            "The players have just read this. Go on from it, and do not repeat it.",
            &telling.pages,
        ),
        list("Beats", "Narrate these now, in order, in your own words.", &telling.beats),
        list("Story clocks", "Segments filled so far.", clocks),
        list("Clocks just filled", "Bring these about now.", filled),
        ground::section(story),
        travelling,
        people,
        lore,
        list("Knowledge", "People may say these things if the subject comes up.", knowledge),
        opening,
        list("In this reply", "Work each of these into your reply.", &telling.requests),
        ended,
        list("Events closed", "Do not mark these now.", barred.map(|event| &event.id)),
    ];
    sections.into_iter().flatten().collect()
}

fn flags(story: &Story<'_>) -> Option<Section> {
    let lines = &story.script.tables.lines;
    lines.first()?;
    let mut body = String::from("Keep these flags secret from the players.");
    body.reserve(lines.len() * 24);
    for (line, value) in lines.iter().zip(story.values()) {
        body.push_str(line);
        push_value(&mut body, *value);
    }
    Some(Section::new("Story state", body))
}

/// As a value is displayed. A turn writes hundreds, and the formatter is slow.
#[inline]
pub(super) fn push_value(text: &mut String, value: FlagValue) {
    match value {
        FlagValue::Bool(value) => text.push_str(if value { "true" } else { "false" }),
        FlagValue::Number(value) => loremesh_text::push_number(text, value),
    }
}

/// `None` if there are no items.
pub(super) fn list(
    title: &str,
    lead: &str,
    items: impl IntoIterator<Item: Display>,
) -> Option<Section> {
    let mut items = items.into_iter().peekable();
    items.peek()?;
    let mut body = lead.to_owned();
    items.try_for_each(|item| write!(body, "\n- {item}")).ok()?;
    Some(Section::new(title, body))
}
