//! The narrator that is no model. It reads only what the players may know, and never the prompt.

use loremesh_proto::game::v1::{Draft, Game, part};
use loremesh_proto::turn::v1::{Clock, segment};
use loremesh_text::one_line;

const NOT_A_MODEL: &str =
    "(This is the built-in narrator, not a model: it tells only what the engine knows.)";

/// The reply to `draft`, as `game` stands once the turn has opened. `gm_reply` may be empty.
pub(super) fn reply(game: &Game, draft: &Draft, gm_reply: &str) -> String {
    let opening = draft.turn.iter().flat_map(|turn| &turn.opening);
    let arrivals = opening.filter_map(|part| {
        let Some(part::Kind::Record(record)) = &part.kind else { return None };
        let Some(segment::Kind::Arrival(arrival)) = &record.segment.as_ref()?.kind else {
            return None;
        };
        Some(format!("You arrive at {}.", arrival.name))
    });
    let told = arrivals.chain([dateline(game)]).chain(draft.happenings.iter().cloned());
    let last = Some(gm_reply).filter(|reply| !reply.trim().is_empty()).unwrap_or(NOT_A_MODEL);
    let paragraphs = told.map(|text| as_prose(&text)).chain([last.to_owned()]);
    paragraphs.filter(|text| !text.is_empty()).collect::<Vec<_>>().join("\n\n")
}

/// Such as "Day 1, 08:00, at Candlewick. A clear sky, 12 °C."
fn dateline(game: &Game) -> String {
    let Clock { day, hour, minute } = game.clock.unwrap_or_default();
    let world = game.world.as_ref();
    let map = world.and_then(|world| Some(format!(", in {}", world.map.as_ref()?.name)));
    let place = || Some(format!(", at {}", world?.place.as_ref()?.name));
    let weather = world.and_then(|world| world.weather.as_ref()).map(|weather| {
        format!(" {}, {} °C.", weather.description.trim_end_matches('.'), weather.temperature)
    });
    let (place, weather) = (map.or_else(place).unwrap_or_default(), weather.unwrap_or_default());
    format!("Day {day}, {hour:02}:{minute:02}{place}.{weather}")
}

/// An author's text, or a name, with nothing left in it that could be read as a tag or a marker.
fn as_prose(text: &str) -> String {
    one_line(&text.replace('[', "(").replace(']', ")").replace('<', "‹"))
}
