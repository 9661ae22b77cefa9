//! `add`, and a story's gifts: things that come into the party's bags.

use loremesh_proto::turn::v1::{Command, Gift, Record};
use loremesh_tags::Tag;

use super::Clerk;
use super::order::{Action, Order};
use super::read::{MOST_AT_ONCE, written_count};
use super::resolve::{held_as, is_party};
use crate::items::Thing;
use crate::items::load::{Room, room};
use crate::items::names::unit_of;
use crate::refusal::Refusal;
use crate::validate::{is_ref, is_slug};

/// The attributes with which a GM describes an item of their own.
const INVENTING: [&str; 10] =
    ["like", "category", "rarity", "tags", "stats", "slots", "binds", "worn", "carried", "summary"];

impl Clerk<'_, '_> {
    pub(super) fn add(&mut self, order: &mut Order) -> Result<Vec<Record>, Refusal> {
        order.thing = self.gained(&order.thing.label);
        let receiver = self.receiver(order.command)?;
        let is_described = INVENTING.iter().any(|key| order.command.text(key).is_some());
        self.admit(&order.thing, is_described)?;
        self.guard(order, receiver.unwrap_or_default())?;
        Ok(self.hand_out(order, receiver))
    }

    pub(super) fn gift(&mut self, command: &Command, gift: &Gift) -> Vec<Record> {
        let Some(thing) = self.choose(gift) else {
            let tag = Tag::new("story").with("event", &gift.event);
            let note = "The ruleset has no such item, so nothing was given.";
            return vec![
                Refusal::new("unknown-item", note)
                    .on(tag.with("give", gift.alternatives.join("|"))),
            ];
        };
        let count = written_count(command).unwrap_or(1).min(MOST_AT_ONCE);
        let order = Order { command, action: Action::Add, thing, count };
        match self.admit(&order.thing, false).and_then(|()| self.turn.party.find(order.who())) {
            Ok(receiver) => self.hand_out(&order, Some(receiver)),
            Err(refusal) => vec![order.refused(count, &refusal)],
        }
    }

    /// The first alternative that the ruleset has, else the first plain name, else the first bare id.
    fn choose(&self, gift: &Gift) -> Option<Thing> {
        let (names, mut alternatives) = (self.names(), gift.alternatives.iter());
        let known = alternatives.clone().find_map(|name| names?.by_entry(name));
        known.cloned().or_else(|| {
            let named = alternatives.clone().find(|name| !is_ref(name) && !is_slug(name));
            let name = named.or_else(|| alternatives.find(|name| is_slug(name)))?;
            let known = names.and_then(|names| names.exact(name));
            Some(known.cloned().unwrap_or_else(|| Thing::plain(name)))
        })
    }

    /// Refuses a name that is not the ruleset's, where the game does not take it as a plain thing.
    fn admit(&self, thing: &Thing, is_described: bool) -> Result<(), Refusal> {
        if !thing.is_plain() {
            return Ok(());
        }
        let name = &thing.label;
        if self
            .names()
            .is_some_and(|names| names.all(name).any(|gone| unit_of(&gone.reference).is_some()))
        {
            return Err(self.unknown_coin(name));
        }
        let items = self.turn.book.and_then(|book| book.rules.items.as_ref());
        if is_described {
            let code = if items.is_none_or(|items| items.propose) {
                "unsupported"
            } else {
                "no-invention"
            };
            return Err(Refusal::new(
                code,
                "This game has no invented items. Add it by its name alone.",
            ));
        }
        if items.is_some_and(|items| !items.native)
            && held_as(&self.turn.party.members, name).is_none()
        {
            let hint = self.names().map(|names| names.hint(name)).unwrap_or_default();
            return Err(Refusal::unknown("not-ruleset-item", "item", name, &hint));
        }
        Ok(())
    }

    /// The member whom the tag names. `None` leaves it to whoever has room.
    pub(super) fn receiver(&self, command: &Command) -> Result<Option<usize>, Refusal> {
        let who = command.text("who");
        if who.is_none() || is_party(who) {
            return Ok(None);
        }
        self.turn.party.find(who).map(Some)
    }

    /// Puts the order's things in bags: one answer for each bag, and a refusal for what is left.
    pub(super) fn hand_out(&mut self, order: &Order, receiver: Option<usize>) -> Vec<Record> {
        let (book, members) = (self.turn.book, &mut self.turn.party.members);
        if order.thing.item(book).is_some_and(|item| item.service) {
            let refusal = Refusal::new("service", "A service is paid for, and never carried.");
            return vec![order.refused(order.count, &refusal)];
        }
        let candidates = members
            .iter()
            .enumerate()
            .filter(|(place, _)| receiver.is_none_or(|only| only == *place));
        let rooms = candidates.map(|(place, member)| (place, room(book, member, &order.thing)));
        let (mut left, mut records) = (order.count, Vec::new());
        for (place, count) in share(order.count, rooms) {
            if let Some(member) = members.get_mut(place).filter(|_| count > 0) {
                member.bag.put(book, &order.thing, count);
                records.push(order.done(member, count).record());
                left -= count;
            }
        }
        records.extend((left > 0).then(|| order.refused(left, &too_heavy())));
        records
    }
}

pub(super) fn too_heavy() -> Refusal {
    Refusal::new("too-heavy", "That is more than can be carried. Leave it, or let another take it.")
}

/// All to the first who can take them unencumbered. Failing that, each in turn takes what they can
/// unencumbered, and then what they can at all.
fn share(count: u32, rooms: impl Iterator<Item = (usize, Room)>) -> Vec<(usize, u32)> {
    let mut shares = Vec::new();
    for (place, room) in rooms {
        if room.unencumbered >= count {
            return vec![(place, count)];
        }
        shares.push((place, room, 0));
    }
    let mut left = count;
    for is_straining in [false, true] {
        for (_, room, share) in &mut shares {
            let bound = if is_straining { room.at_most } else { room.unencumbered };
            let more = bound.saturating_sub(*share).min(left);
            *share += more;
            left -= more;
        }
    }
    shares.into_iter().map(|(place, _, share)| (place, share)).collect()
}
