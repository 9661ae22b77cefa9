//! The entries of an event's `do`.

use loremesh_diagnostics::At;
use loremesh_text::fold;

use super::names::Names;
use super::strings::Strings;
use super::{flags, land};
use crate::format::{Action, Deed, Gift, SheetChange, Verb};

pub(super) fn check(at: &At<'_>, action: &Action, names: &Names<'_>) {
    flags::check_conditions(at, &action.conditions, names);
    let verb = at.key(action.verb.key());
    match &action.verb {
        Verb::Set { flag, value } => {
            if let Some(flag) = names.flags.find(&verb, flag) {
                flags::check_value(&at.key("value"), flag, *value);
            }
        }
        Verb::Add { flag, .. } => {
            if let Some(flag) = names.flags.find(&verb, flag) {
                flags::need_number(&verb, flag);
            }
        }
        Verb::Show(id) => {
            let flag = names.flags.find(&verb, id);
            if flag.is_some_and(|flag| flag.quest.is_none() && flag.clock.is_none()) {
                verb.error("invalid", format!("the flag {id:?} has no quest or clock to show"));
            }
        }
        Verb::Tell(text) => verb.text(text, 600),
        Verb::Cutscene(id) => _ = names.cutscenes.find(&verb, id),
        Verb::Fight(id) => _ = names.fights.find(&verb, id),
        Verb::Ending(id) => _ = names.endings.find(&verb, id),
        Verb::Move(place) => names.place(&verb, place),
        Verb::Recruit(person) | Verb::Dismiss(person) => names.person(&verb, person),
        Verb::Music(Some(track)) => verb.id(track),
        Verb::Music(None) => {}
        Verb::World(deed) => check_deed(&verb, deed, names),
        Verb::Give(gift) => check_gift(&verb, gift),
        Verb::Season(change) => names.place_if_any(&verb, "place", &change.place),
        Verb::Sheet(SheetChange::Condition { condition, .. }) => {
            verb.key("condition").sheet_name(condition);
        }
        Verb::Sheet(SheetChange::Track(change)) => land::check_track_move(&verb, change),
    }
}

fn check_gift(at: &At<'_>, gift: &Gift) {
    for (entry, item) in at.entries("item", gift.item.alternatives(), 1..=8) {
        let at = if gift.item.is_list() { entry } else { at.key("item") };
        if item.trim().is_empty() {
            at.error("too-few", "must not be blank");
        } else {
            at.word(item, 120);
        }
    }
    at.key("count").within(gift.count, 1..=99);
    for (key, word, most) in [("who", &gift.who, 80), ("summary", &gift.summary, 200)] {
        if let Some(word) = word {
            at.key(key).word(word, most);
        }
    }
}

fn check_deed(at: &At<'_>, deed: &Deed, names: &Names<'_>) {
    let Deed { deed: kind, place, group, with, who } = deed;
    for (key, value) in [("place", place), ("group", group), ("with", with), ("who", who)] {
        match value {
            Some(id) if key == "place" => names.place(&at.key(key), id),
            Some(word) => at.key(key).word(word, 80),
            None if kind.needs().contains(&key) => {
                at.key(key).error("missing-key", format!("this deed needs {key:?}"));
            }
            None => {}
        }
    }
    for (key, group) in [("group", group), ("with", with)] {
        group.iter().for_each(|group| names.group(&at.key(key), group));
    }
    names.change_kind(&at.key("deed"), kind.change_kind().into());
    if group.as_deref().zip(with.as_deref()).is_some_and(|(one, other)| fold(one) == fold(other)) {
        at.key("with").error("invalid", "must be another group than \"group\"");
    }
}
