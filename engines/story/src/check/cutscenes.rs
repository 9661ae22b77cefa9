//! Cutscenes, and the room that their beats take in the standing prompt.

use std::collections::{BTreeMap, BTreeSet};

use loremesh_diagnostics::At;

use super::flags;
use super::names::Names;
use super::strings::Strings;
use crate::format::{Cutscene, Event, PLAYER, Scene, Verb};

const MOST_STANDING_BEATS: usize = 16_000;

pub(super) fn check(at: &At<'_>, cutscene: &Cutscene, names: &Names<'_>) {
    match &cutscene.scene {
        Scene::Beats(beats) => {
            for (at, beat) in at.entries("beats", beats, 1..=20) {
                at.text(beat, 600);
            }
        }
        Scene::Pages { pages, background } => {
            if let Some(background) = background {
                check_background(&at.key("background"), background);
            }
            for (at, page) in at.entries("pages", pages, 1..=40) {
                at.key("text").text(&page.text, 600);
                if let Some(speaker) = page.speaker.as_deref().filter(|id| *id != PLAYER) {
                    names.person(&at.key("speaker"), speaker);
                }
                flags::check_conditions(&at, &page.conditions, names);
            }
        }
    }
}

fn check_background(at: &At<'_>, background: &str) {
    at.length(background, 0..=120);
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b':' | b'_' | b'-');
    let fits = background.split_once(':').is_some_and(|(head, name)| {
        head.eq_ignore_ascii_case("backgrounds") && !name.is_empty() && name.bytes().all(is_plain)
    });
    if !fits {
        at.error("invalid", "must be \"backgrounds:\" and then only letters, digits, :, _ and -");
    }
}

/// The GM holds the beats of every event that they may mark, on every turn.
pub(super) fn check_standing_beats(at: &At<'_>, events: &[Event], names: &Names<'_>) {
    let mut lengths = BTreeMap::new();
    let mut total = 0_usize;
    for event in events.iter().filter(|event| event.gm) {
        let played = event.actions.iter().filter_map(|action| match &action.verb {
            Verb::Cutscene(id) => Some(id),
            _ => None,
        });
        for id in played.collect::<BTreeSet<_>>() {
            let length = lengths.entry(id).or_insert_with(|| match names.cutscenes.get(id) {
                Some(Cutscene { scene: Scene::Beats(beats), .. }) => {
                    beats.iter().map(|beat| loremesh_text::length(beat)).sum()
                }
                _ => 0,
            });
            total = total.saturating_add(*length);
        }
    }
    if total > MOST_STANDING_BEATS {
        let found = format!("the beats of the events that the GM may mark have {total} characters");
        at.error("limit", format!("{found}, and the limit is {MOST_STANDING_BEATS}"));
    }
}
