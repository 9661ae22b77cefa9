//! What a name means, given what the party holds.

use loremesh_text::fold;

use super::Clerk;
use super::order::Order;
use crate::items::Thing;
use crate::items::loose::Loose;
use crate::items::names::Names;
use crate::party::Member;
use crate::refusal::Refusal;

impl<'a> Clerk<'_, 'a> {
    pub(super) fn names(&self) -> Option<&'a Names> {
        self.turn.book.map(|book| &book.goods.names)
    }

    /// Whether the ruleset or a bag has something of exactly this name.
    pub(super) fn is_name(&self, name: &str) -> bool {
        self.names().is_some_and(|names| names.exact(name).is_some())
            || held_as(&self.turn.party.members, name).is_some()
    }

    /// What an add of `name` brings: the ruleset's thing, more of a plain one, or a new plain one.
    pub(super) fn gained(&self, name: &str) -> Thing {
        let names = self.names();
        (names.and_then(|names| names.exact(name)).cloned())
            .or_else(|| held_as(&self.turn.party.members, name).filter(Thing::is_plain))
            .or_else(|| names?.loose(name).cloned())
            .unwrap_or_else(|| Thing::plain(name))
    }

    /// The thing in the bags of `holders` that `name` means. It may be one that a layer has since
    /// withdrawn.
    pub(super) fn held(&self, holders: &[Member], name: &str) -> Result<Thing, Refusal> {
        let stacks: Vec<_> = holders.iter().flat_map(|member| &member.bag.stacks).collect();
        let known: Vec<_> = self.names().into_iter().flat_map(|names| names.all(name)).collect();
        let is_held = |thing: &&&Thing| stacks.iter().any(|stack| thing.is_in(stack));
        let exact = known.iter().find(is_held).map(|thing| (*thing).clone());
        let found = exact.or_else(|| held_as(holders, name)).or_else(|| {
            let mut loose = Loose::default();
            for (place, stack) in stacks.iter().enumerate() {
                let first = stacks.iter().position(|other| other.name == stack.name);
                loose.insert(&stack.name, first.unwrap_or(place));
            }
            let place = loose.find(name).or_else(|| loose.ending_in(name));
            // The name of one of the ruleset's things is never taken for another.
            stacks.get(place.filter(|_| known.is_empty())?).map(|stack| Thing::held(stack))
        });
        found.ok_or_else(|| {
            let hint =
                loremesh_diagnostics::did_you_mean(name, stacks.iter().map(|stack| &stack.name));
            let whose = if let [only] = holders { only.name() } else { "The party" };
            let end = if hint.is_empty() { "." } else { &hint };
            Refusal::new("none-held", format!("{whose} holds no {name:?}{end}"))
        })
    }

    /// Finds the order's thing in the bag of `who`, by default the player. Returns their place.
    pub(super) fn in_hand(&self, order: &mut Order, who: Option<&str>) -> Result<usize, Refusal> {
        let place = self.turn.party.find(who)?;
        let holder = std::slice::from_ref(self.turn.party.member(place)?);
        order.thing = self.held(holder, &order.thing.label)?;
        Ok(place)
    }
}

/// The thing that one of `holders` has under exactly this name.
pub(super) fn held_as(holders: &[Member], name: &str) -> Option<Thing> {
    let name = fold(name);
    let mut stacks = holders.iter().flat_map(|member| &member.bag.stacks);
    stacks.find(|stack| fold(&stack.name) == name).map(Thing::held)
}

/// Whether `who` means everybody.
pub(super) fn is_party(who: Option<&str>) -> bool {
    who.is_some_and(|who| matches!(fold(who).as_str(), "party" | "the party"))
}
