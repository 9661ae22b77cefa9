//! The `inventory` and `loot` tags: one file for each family of actions.

mod add;
mod guards;
mod loot;
mod moving;
mod order;
mod paying;
mod read;
mod resolve;
mod trading;
mod using;
mod wearing;

use loremesh_proto::turn::v1::{Answer, Command, Origin, Record};

use self::order::{Action, Order};
pub(crate) use self::read::counted;
use self::read::{MOST_AT_ONCE, written_count};
use super::Thing;
use crate::refusal::Refusal;
use crate::turn::Turn;

const MOST_TAGS: usize = 40;

/// Answers a reply's `inventory` tags and then its `loot` tags, which come in that order.
pub(crate) fn answer(turn: &mut Turn, commands: &[&Command]) -> Vec<Answer> {
    let mut clerk = Clerk::new(turn);
    let mut written = 0;
    let answers = commands.iter().enumerate().map(|(nth, command)| {
        clerk.later = commands.get(nth + 1..).unwrap_or_default();
        written += usize::from(!command.origin().is_story());
        if written > MOST_TAGS && !command.origin().is_story() {
            let note = format!("A reply takes at most {MOST_TAGS} inventory and loot tags.");
            Refusal::new("too-many", note).quoting(command).into()
        } else if command.name == "loot" {
            clerk.loot(command).into_iter().collect()
        } else {
            clerk.inventory(command).into_iter().collect()
        }
    });
    answers.collect()
}

/// Uses one of the thing called `name`, from the bag of the member whom the command names.
pub(crate) fn use_one(turn: &mut Turn, command: &Command, name: &str) -> Result<Record, Refusal> {
    let mut order = Order { command, action: Action::Use, thing: Thing::plain(name), count: 1 };
    Clerk::new(turn).use_up(&mut order)
}

/// Puts what a fight has dropped in the bags of whoever has room.
pub(crate) fn share_out(
    turn: &mut Turn,
    command: &Command,
    drops: Vec<(Thing, u32)>,
) -> Vec<Record> {
    let mut clerk = Clerk::new(turn);
    let order = |(thing, count)| Order { command, action: Action::Add, thing, count };
    drops.into_iter().flat_map(|drop| clerk.hand_out(&order(drop), None)).collect()
}

/// Works through one reply's tags.
struct Clerk<'t, 'a> {
    turn: &'t mut Turn<'a>,
    /// The places in the party of those who could not afford something in this reply.
    unpaid: Vec<usize>,
    /// The tags after the one in hand.
    later: &'t [&'t Command],
}

impl<'t, 'a> Clerk<'t, 'a> {
    fn new(turn: &'t mut Turn<'a>) -> Self {
        Self { turn, unpaid: Vec::new(), later: &[] }
    }

    fn inventory(&mut self, command: &Command) -> Vec<Record> {
        let action = Action::of(command);
        if command.origin() == Origin::Client && written_count(command) > Some(MOST_AT_ONCE) {
            let note = format!("The count is at most {MOST_AT_ONCE}.");
            return vec![Refusal::new("too-many", note).quoting(command)];
        }
        let orders = match (&command.gift, action) {
            (Some(gift), _) => return self.gift(command, gift),
            (_, Action::Pay | Action::Earn) => self.sums(command, action),
            _ => self.orders(command, action),
        };
        if orders.is_empty() {
            let note = match action {
                Action::Pay | Action::Earn => "Name the sum with amount=, as a number and a coin.",
                _ => "Name the thing with item=.",
            };
            return vec![Refusal::new("unreadable", note).quoting(command)];
        }
        orders.into_iter().flat_map(|order| self.fill(order)).collect()
    }

    /// Carries out one order. Each action changes nothing until it can no longer be refused.
    fn fill(&mut self, mut order: Order) -> Vec<Record> {
        let one = |record| vec![record];
        let answers = match order.action {
            Action::Add => self.add(&mut order),
            Action::Earn => self.earn(&mut order),
            Action::Pay => self.pay(&mut order).map(one),
            Action::Remove => self.remove(&mut order).map(one),
            Action::Give => self.give(&mut order).map(one),
            Action::Equip => self.equip(&mut order).map(one),
            Action::Unequip => self.unequip(&mut order).map(one),
            Action::Bind => self.bind(&mut order).map(one),
            Action::Unbind => self.unbind(&mut order).map(one),
            Action::Use => self.use_up(&mut order).map(one),
            Action::Switch => self.switch(&mut order).map(one),
            Action::Buy => self.buy(&mut order).map(one),
            Action::Sell => self.sell(&mut order).map(one),
            Action::Reveal | Action::Inspect => Err(Refusal::unsupported("Examining a fake")),
        };
        answers.unwrap_or_else(|refusal| vec![order.refused(order.count, &refusal)])
    }
}
