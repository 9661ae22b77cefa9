//! A stored turn as clients get it: the answered reply, plain narration and typed segments.

use loremesh_proto::game::v1::{Part, PlayerMessage, Refusal, StoredTurn, Telling, Turn, part};
use loremesh_proto::turn::v1::{Page, Prose, Record, Segment, segment};
use loremesh_tags::Seamed;

use crate::store::TurnRow;

const PARAGRAPH: &str = "\n\n";

/// A committed turn, for a client.
pub(crate) fn told_turn(row: TurnRow) -> Turn {
    let Telling { text, narration, segments } = tell(&row.turn);
    let refused = records(&row.turn.opening).chain(records(&row.turn.reply));
    let refusals = refused
        .filter(|record| !record.refusal.is_empty())
        .map(|record| Refusal { tag: record.text.clone(), code: record.refusal.clone() })
        .collect();
    let StoredTurn { mut messages, move_line, fired, marked, knowledge, .. } = row.turn;
    match messages.first_mut() {
        _ if move_line.is_empty() => {}
        Some(first) => first.text = format!("{move_line}\n{}", first.text),
        None => messages.push(PlayerMessage { speaker: String::new(), text: move_line }),
    }
    Turn {
        id: row.id,
        number: row.number,
        messages,
        reply: text,
        narration,
        segments,
        refusals,
        fired,
        marked,
        knowledge,
        swipe: row.swipe,
        swipe_count: row.swipe_count,
    }
}

/// A turn, or as much of it as there is, in all three forms.
pub(crate) fn tell(turn: &StoredTurn) -> Telling {
    let (mut narration, mut prose) = (Seamed::default(), Seamed::default());
    let mut segments = Vec::new();
    for kind in kinds(&turn.opening).chain(kinds(&turn.reply)) {
        let shown = match kind {
            part::Kind::Prose(text) => {
                narration.push(text);
                prose.push(text);
                continue;
            }
            part::Kind::Page(page) => {
                narration.push(&format!("{PARAGRAPH}{}{PARAGRAPH}", plain_line(page)));
                Segment { kind: Some(segment::Kind::Page(page.clone())) }
            }
            part::Kind::Record(Record { segment: Some(segment), .. }) => segment.clone(),
            part::Kind::Record(_)
            | part::Kind::Reasoning(_)
            | part::Kind::Emphasis(_)
            | part::Kind::Written(_) => continue,
        };
        segments.extend(prose_segment(std::mem::take(&mut prose)).into_iter().chain([shown]));
    }
    segments.extend(prose_segment(prose));
    Telling { text: text(turn, true), narration: narration.into_text(), segments }
}

/// The answered reply without its reasoning, in which the story looks for names.
pub(crate) fn spoken_text(turn: &StoredTurn) -> String {
    text(turn, false)
}

/// Whether neither the engine nor the GM said anything.
pub(crate) fn is_blank(turn: &StoredTurn) -> bool {
    kinds(&turn.opening).chain(kinds(&turn.reply)).all(|kind| match kind {
        part::Kind::Prose(text) => text.trim().is_empty(),
        part::Kind::Reasoning(_) | part::Kind::Emphasis(_) | part::Kind::Written(_) => true,
        part::Kind::Record(_) | part::Kind::Page(_) => false,
    })
}

pub(crate) fn records(parts: &[Part]) -> impl Iterator<Item = &Record> {
    kinds(parts).filter_map(|kind| match kind {
        part::Kind::Record(record) => Some(record),
        _ => None,
    })
}

fn kinds(parts: &[Part]) -> impl Iterator<Item = &part::Kind> {
    parts.iter().filter_map(|part| part.kind.as_ref())
}

fn text(turn: &StoredTurn, with_reasoning: bool) -> String {
    let mut text = String::new();
    let opening = kinds(&turn.opening).map(|kind| (kind, PARAGRAPH));
    for (kind, after) in opening.chain(kinds(&turn.reply).map(|kind| (kind, ""))) {
        match kind {
            part::Kind::Reasoning(_) if !with_reasoning => {}
            part::Kind::Record(record) if record.text.is_empty() => continue,
            part::Kind::Written(_) => continue,
            part::Kind::Prose(said) | part::Kind::Reasoning(said) | part::Kind::Emphasis(said) => {
                text.push_str(said)
            }
            part::Kind::Record(record) => text.push_str(&record.text),
            part::Kind::Page(page) => text.push_str(&tagged_line(page)),
        }
        text.push_str(after);
    }
    text
}

/// A page as Marinara Engine writes it.
fn tagged_line(page: &Page) -> String {
    let Page { text, speaker, expression, background, .. } = page;
    let scene = if background.is_empty() {
        String::new()
    } else {
        format!("[bg: {background}]{PARAGRAPH}")
    };
    if speaker.is_empty() {
        return format!("{scene}{text}");
    }
    let speaker = speaker.replace(['"', '[', ']', ':'], "");
    let expression = if expression.is_empty() { "neutral" } else { expression };
    format!("{scene}[{speaker}] [main] [{expression}]: \"{}\"", text.replace('"', "'"))
}

fn plain_line(Page { text, speaker, .. }: &Page) -> String {
    if speaker.is_empty() { text.clone() } else { format!("{speaker}: \"{text}\"") }
}

fn prose_segment(prose: Seamed) -> Option<Segment> {
    let prose = Some(Prose { text: prose.into_text() }).filter(|prose| !prose.text.is_empty())?;
    Some(Segment { kind: Some(segment::Kind::Prose(prose)) })
}

#[cfg(test)]
mod tests {
    use loremesh_proto::turn::v1::TimePassed;
    use loremesh_tags::Tag;

    use super::super::slots::Slots;
    use super::super::tags::Step;
    use super::*;

    #[test]
    fn narration_closes_up_where_tags_stood() {
        for (reply, narration) in [
            ("One. [a: b=c] Two [a: b=c].", "One. Two."),
            ("One.\n\n[a: b=c]\n[a: b=c]\n\nTwo.  Three. [a: b=c]\n", "One.\n\nTwo.  Three."),
            ("<think>Hm.</think>\n**[a: b=c]** One. [a: b=c]\nTwo.", "One.\nTwo."),
        ] {
            let turn =
                StoredTurn { reply: Slots::of_reply(reply).into_parts(), ..StoredTurn::default() };
            assert_eq!(tell(&turn).narration, narration);
        }
    }

    #[test]
    fn a_turn_is_told_as_text_as_narration_and_as_segments() {
        let page = Page {
            text: "Mind the \"step\".".into(),
            speaker: "Ilsa".into(),
            background: "backgrounds:inn".into(),
            ..Page::default()
        };
        let days = segment::Kind::TimePassed(TimePassed { days: 2 });
        let mut reply = Slots::of_reply("<think>Ilsa?</think>You ride. [world: days=2] Dawn.");
        reply
            .fill(Step::World, vec![Tag::new("world").accepted().shown_as(days.clone()).into()])
            .unwrap();
        let opening = Slots::of_opening(vec![page.clone().into()]).into_parts();
        let turn = StoredTurn { opening, reply: reply.into_parts(), ..StoredTurn::default() };

        let told = tell(&turn);
        let scene = "[bg: backgrounds:inn]\n\n[Ilsa] [main] [neutral]: \"Mind the 'step'.\"\n\n";
        assert_eq!(
            told.text,
            format!("{scene}<think>Ilsa?</think>You ride. [world: result=\"ok\"] Dawn.")
        );
        assert_eq!(spoken_text(&turn), format!("{scene}You ride. [world: result=\"ok\"] Dawn."));
        assert_eq!(told.narration, "Ilsa: \"Mind the \"step\".\"\n\nYou ride. Dawn.");
        let prose = |text: &str| segment::Kind::Prose(Prose { text: text.into() });
        let kinds: Vec<_> = told.segments.into_iter().filter_map(|segment| segment.kind).collect();
        assert_eq!(kinds, [segment::Kind::Page(page), prose("You ride."), days, prose("Dawn.")]);
    }
}
