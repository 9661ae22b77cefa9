//! The `inventory` tag.

use loremesh_proto::turn::v1::{Answer, Command, Gift, ItemChange, Record, segment};
use loremesh_tags::Tag;
use loremesh_text::cut;

use super::names::{self, Thing};
use crate::Rulebook;
use crate::refusal::Refusal;
use crate::turn::Turn;
use crate::validate::is_slug;

const MOST_TAGS: usize = 40;
const MOST_AT_ONCE: u32 = 9999;
const ACTIONS: [&str; 14] = [
    "add", "remove", "give", "equip", "unequip", "bind", "unbind", "use", "pay", "earn", "buy",
    "sell", "reveal", "inspect",
];

/// Answers a reply's `inventory` tags and then its `loot` tags, which come in that order.
pub(crate) fn answer(turn: &mut Turn, commands: &[&Command]) -> Vec<Answer> {
    let answers = commands.iter().enumerate().map(|(nth, command)| {
        if nth >= MOST_TAGS && !command.origin().is_story() {
            let note = format!("A reply takes at most {MOST_TAGS} inventory and loot tags.");
            Refusal::new("too-many", note).quoting(command).into()
        } else if command.name == "loot" {
            Refusal::unsupported("The loot tag").quoting(command).into()
        } else {
            inventory(turn, command)
        }
    });
    answers.collect()
}

fn inventory(turn: &mut Turn, command: &Command) -> Answer {
    let written =
        command.text("action").into_iter().chain(command.words.iter().map(String::as_str));
    let mut actions = written
        .filter_map(|word| ACTIONS.into_iter().find(|known| known.eq_ignore_ascii_case(word)));
    let action = actions.next().unwrap_or("add");
    if !matches!(action, "add" | "remove") || command.text("to").is_some() {
        return Refusal::unsupported("This inventory action").quoting(command).into();
    }
    let count = ["count", "quantity", "qty"].into_iter().find_map(|key| command.text(key));
    let count = count.and_then(|count| count.parse::<u64>().ok()).filter(|count| *count > 0);
    let count = count.map_or(1, |count| count.min(MOST_AT_ONCE.into()) as u32);
    let things = match &command.gift {
        Some(gift) => match choose(turn.book, gift) {
            Some(thing) => vec![thing],
            None => return unknown_gift(gift).into(),
        },
        None => listed(turn.book, command.text("item").or(command.text("items")).unwrap_or("")),
    };
    if things.is_empty() {
        return Refusal::new("unreadable", "Name the thing with item=.").quoting(command).into();
    }
    things.iter().map(|thing| change(turn, command, action, thing, count)).collect()
}

/// A comma list of names, unless the whole of it is a known name.
fn listed(book: Option<&Rulebook>, list: &str) -> Vec<Thing> {
    if let Some(whole) = names::find(book, list) {
        return vec![whole.clone()];
    }
    let thing = |name| names::find(book, name).cloned().unwrap_or_else(|| Thing::plain(name));
    list.split(',').map(thing).filter(|thing| !thing.label.is_empty()).collect()
}

/// The first alternative that the ruleset has, else the first plain name, else the first bare id.
fn choose(book: Option<&Rulebook>, gift: &Gift) -> Option<Thing> {
    let is_ref = |name: &str| {
        name.split_once('/')
            .is_some_and(|(catalog, id)| crate::validate::is_id(catalog) && is_slug(id))
    };
    let mut alternatives = gift.alternatives.iter();
    let known = alternatives.clone().find_map(|name| book?.names.by_entry(name));
    known.cloned().or_else(|| {
        let named = alternatives.clone().find(|name| !is_ref(name) && !is_slug(name));
        let name = named.or_else(|| alternatives.find(|name| is_slug(name)))?;
        Some(names::find(book, name).cloned().unwrap_or_else(|| Thing::plain(name)))
    })
}

fn unknown_gift(gift: &Gift) -> Record {
    let tag =
        Tag::new("story").with("event", &gift.event).with("give", gift.alternatives.join("|"));
    Refusal::new("unknown-item", "The ruleset has no such item, so nothing was given.").on(tag)
}

fn change(turn: &mut Turn, command: &Command, action: &str, thing: &Thing, count: u32) -> Record {
    let from_story = command.origin().is_story();
    let tag = |count: u32, who: Option<&str>| {
        let summary = command.text("summary").filter(|_| from_story && thing.reference.is_empty());
        Tag::new("inventory")
            .with("action", action)
            .with("item", &thing.label)
            .with("count", count)
            .maybe("who", who.map(|who| cut(who, 120)))
            .maybe("summary", summary)
            .maybe("source", from_story.then_some("story"))
    };
    let who = command.text("who");
    let holder = turn.party.members.iter().position(|member| member.bag.count(thing) > 0);
    let place = match (who, action) {
        (None, "remove") => Ok(holder.unwrap_or_default()),
        _ => turn.party.find(who),
    };
    let member = match place.and_then(|place| turn.party.member_mut(place)) {
        Ok(member) => member,
        Err(refusal) => return refusal.on(tag(count, who)),
    };
    let (moved, refusal) = if action == "add" {
        (member.bag.add(thing, count), ("too-heavy", "The bag has no room for it."))
    } else {
        (member.bag.take(thing, count), ("none-held", "Only what a bag holds can be removed."))
    };
    if moved == 0 {
        return Refusal::new(refusal.0, refusal.1).on(tag(count, who));
    }
    let (who, held) = (member.name().to_owned(), member.bag.count(thing));
    let record = tag(moved, Some(&who)).with("result", "ok").with("now", held).record();
    let (action, item) = (action.to_owned(), thing.label.clone());
    record.shown_as(segment::Kind::Item(ItemChange {
        who,
        action,
        item,
        count: moved,
        held,
        from_story,
    }))
}
