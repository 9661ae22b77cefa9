//! A turn's parts, in words.

use std::io;

use loremesh_proto::game::v1::{Game, PlayerMessage, Turn};
use loremesh_proto::turn::v1::segment::Kind;
use loremesh_proto::turn::v1::{Check, Clock, ItemChange, Page, Segment, SheetChange};

use super::screen::{Screen, Tone};

pub fn messages(screen: &mut Screen, messages: &[PlayerMessage]) -> io::Result<()> {
    messages.iter().try_for_each(|PlayerMessage { speaker, text }| {
        screen.paragraph(Tone::Heading, &format!("{speaker}> {text}"))
    })
}

pub fn is_prose(segment: &Segment) -> bool {
    matches!(segment.kind, Some(Kind::Prose(_)))
}

pub fn segments<'a>(
    screen: &mut Screen,
    segments: impl IntoIterator<Item = &'a Segment>,
) -> io::Result<()> {
    let mut follows_engine = false;
    for kind in segments.into_iter().filter_map(|segment| segment.kind.as_ref()) {
        let (tone, text) = words(kind);
        let is_engine = matches!(tone, Tone::Engine);
        if !(std::mem::replace(&mut follows_engine, is_engine) && is_engine) {
            screen.gap()?;
        }
        screen.line(tone, &text)?;
    }
    Ok(())
}

/// Such as "Turn 3 · swipe 2 of 2 · Day 1, 08:30 · Wick Hall".
pub fn footer(turn: &Turn, game: &Game) -> String {
    let swipe = format!("swipe {} of {}", turn.swipe + 1, turn.swipe_count);
    let parts = [
        Some(format!("Turn {}", turn.number)),
        (turn.swipe_count > 1).then_some(swipe),
        game.clock.map(clock),
        place(game),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" · ")
}

pub fn clock(Clock { day, hour, minute }: Clock) -> String {
    format!("Day {day}, {hour:02}:{minute:02}")
}

pub fn place(game: &Game) -> Option<String> {
    let world = game.world.as_ref()?;
    world.map.as_ref().map(|map| &map.name).or(world.place.as_ref().map(|it| &it.name)).cloned()
}

fn words(kind: &Kind) -> (Tone, String) {
    let engine = match kind {
        Kind::Prose(prose) => return (Tone::Plain, prose.text.clone()),
        Kind::Page(Page { speaker, text, .. }) if speaker.is_empty() => {
            return (Tone::Plain, text.clone());
        }
        Kind::Page(Page { speaker, text, .. }) => {
            return (Tone::Plain, format!("{speaker}: “{text}”"));
        }
        Kind::Check(Check {
            who, skill, difficulty, dice, rolls, modifier, total, result, ..
        }) => {
            let result = result.replace('_', " ");
            format!(
                "{who}, {skill}: {dice} {rolls:?} {modifier:+} = {total} against {difficulty}, {result}"
            )
        }
        Kind::Item(ItemChange { who, action, item, count, .. }) => {
            let does = match action.as_str() {
                "add" => "gets",
                "remove" => "loses",
                other => &format!("{other}s"),
            };
            format!("{who} {does} {item} × {count}")
        }
        Kind::Sheet(SheetChange { who, op, target, now }) => format!("{who}, {op}: {target} {now}"),
        Kind::Arrival(arrival) => format!("At {}", arrival.name),
        Kind::TimePassed(passed) if passed.days == 1 => "A day passes".to_owned(),
        Kind::TimePassed(passed) => format!("{} days pass", passed.days),
        Kind::Party(change) if change.joined => format!("{} joins the party", change.who),
        Kind::Party(change) => format!("{} leaves the party", change.who),
        Kind::Fight(step) => {
            step.lines.iter().map(|line| line.text.as_str()).collect::<Vec<_>>().join("\n• ")
        }
    };
    (Tone::Engine, format!("• {engine}"))
}
