//! The things and counts that an `inventory` tag lists.

use loremesh_proto::turn::v1::{Command, Origin};

use super::Clerk;
use super::order::{Action, Order};
use crate::items::Thing;

pub(super) const MOST_AT_ONCE: u32 = 9999;
/// The most commas in one name of a list.
const MOST_COMMAS: usize = 3;

impl Clerk<'_, '_> {
    /// One order for each name in `item`.
    pub(super) fn orders<'c>(&self, command: &'c Command, action: Action) -> Vec<Order<'c>> {
        let list = command.text("item").or(command.text("items")).unwrap_or_default();
        let count = written_count(command);
        // A client names one thing, and gives its count apart.
        let is_literal = command.origin() == Origin::Client;
        let names = if is_literal { vec![list.to_owned()] } else { self.split(list) };
        let order = |name: &String| {
            let inner =
                counted(name).filter(|_| count.is_none() && !is_literal && !self.is_name(name));
            let (name, count) = inner.unwrap_or((name, count.unwrap_or(1)));
            Order { command, action, thing: Thing::plain(name), count: count.min(MOST_AT_ONCE) }
        };
        names.iter().map(order).filter(|order| !order.thing.label.is_empty()).collect()
    }

    /// Splits a list at its commas, but for those inside a name that is known.
    fn split(&self, list: &str) -> Vec<String> {
        let is_known = |name: &String| {
            self.is_name(name) || counted(name).is_some_and(|(name, _)| self.is_name(name))
        };
        let parts: Vec<_> = list.split(',').collect();
        let (mut rest, mut names) = (parts.as_slice(), Vec::new());
        while let Some(first) = rest.first() {
            let joined = |length| Some((rest.get(..length)?.join(","), length));
            let mut runs = (2..=MOST_COMMAS + 1).rev().filter_map(joined);
            let (name, length) =
                runs.find(|(name, _)| is_known(name)).unwrap_or((first.to_string(), 1));
            names.push(name);
            rest = rest.get(length..).unwrap_or_default();
        }
        names
    }
}

/// The tag's `count`, if it has one. One that cannot be read, or is 0, is 1.
pub(super) fn written_count(command: &Command) -> Option<u32> {
    let written = ["count", "quantity", "qty"].into_iter().find_map(|key| command.text(key));
    written.map(|count| number(count).unwrap_or(1))
}

/// A whole number from 1, which may have commas between its digits.
pub(super) fn number(text: &str) -> Option<u32> {
    let mut digits = text.chars().filter(|character| *character != ',');
    let number = digits.try_fold(0u32, |number, digit| {
        Some(number.saturating_mul(10).saturating_add(digit.to_digit(10)?))
    });
    number.filter(|number| *number > 0)
}

/// The name and the count in "Arrows x10", "10 Arrows" or "10x Arrows".
pub(crate) fn counted(text: &str) -> Option<(&str, u32)> {
    const TIMES: [char; 3] = ['x', 'X', '×'];
    let text = text.trim();
    let after = text
        .rsplit_once(' ')
        .and_then(|(name, last)| Some((name, number(last.strip_prefix(TIMES)?)?)));
    after.or_else(|| {
        let (first, name) = text.split_once(' ')?;
        Some((name, number(first.strip_suffix(TIMES).unwrap_or(first))?))
    })
}
