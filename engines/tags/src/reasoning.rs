//! Tells a model's reasoning from what it says.

use crate::{part, tail};

const MARKERS: [(&str, Marker); 4] = [
    ("<think>", Marker::Open),
    ("[think]", Marker::Open),
    ("</think>", Marker::Close),
    ("[/think]", Marker::Close),
];

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Marker {
    Open,
    Close,
}

pub(crate) enum Stretch<'a> {
    Said(&'a str),
    Reasoning(&'a str),
}

/// Cuts a reply into stretches. Reasoning includes its markers.
pub(crate) fn split(reply: &str) -> Vec<Stretch<'_>> {
    let mut stretches = Vec::new();
    let mut start = 0;
    let mut reasoning = false;
    for (at, _) in reply.match_indices(['<', '[']) {
        let Some((length, marker)) = marker_at(tail(reply, at)) else { continue };
        match marker {
            Marker::Open if reasoning => continue,
            Marker::Open => {
                stretches.push(Stretch::Said(part(reply, start, at)));
                start = at;
            }
            Marker::Close => {
                // Some servers put the opening marker in the prompt, so only its end arrives.
                if !reasoning {
                    stretches.clear();
                    start = 0;
                }
                stretches.push(Stretch::Reasoning(part(reply, start, at + length)));
                start = at + length;
            }
        }
        reasoning = marker == Marker::Open;
    }
    let rest = tail(reply, start);
    stretches.push(if reasoning { Stretch::Reasoning(rest) } else { Stretch::Said(rest) });
    stretches
}

/// A model's answer without its reasoning.
pub fn said(answer: &str) -> String {
    let said = split(answer).into_iter().filter_map(|stretch| match stretch {
        Stretch::Said(text) => Some(text),
        Stretch::Reasoning(_) => None,
    });
    said.collect()
}

/// Whether `text` is the start of a marker.
pub(crate) fn may_be_marker(text: &str) -> bool {
    let starts =
        |spelling: &str| spelling.get(..text.len()).is_some_and(|it| it.eq_ignore_ascii_case(text));
    MARKERS.iter().any(|(spelling, _)| starts(spelling))
}

/// The marker that `text` starts with, and its length.
pub(crate) fn marker_at(text: &str) -> Option<(usize, Marker)> {
    MARKERS.iter().find_map(|(spelling, marker)| {
        let found = text.get(..spelling.len())?.eq_ignore_ascii_case(spelling);
        found.then_some((spelling.len(), *marker))
    })
}
