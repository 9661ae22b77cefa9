//! A bag on one line.

use indexmap::IndexMap;
use loremesh_proto::rules::v1::{HeldStack, Load};
use loremesh_text::number;

use crate::Rulebook;
use crate::items::bag::state;
use crate::items::load::load;
use crate::items::names::{item_of, unit_of};
use crate::party::Member;

const MOST_LISTED: usize = 80;

/// What a member holds, what their coins are worth and what it all weighs. Empty for an empty bag.
pub(crate) fn bag_line(book: Option<&Rulebook>, member: &Member) -> String {
    let mut piles: IndexMap<_, (&HeldStack, u32)> = IndexMap::new();
    for stack in &member.bag.stacks {
        let (_, count) =
            piles.entry((&stack.r#ref, &stack.name, state(stack))).or_insert((stack, 0));
        *count = count.saturating_add(stack.count);
    }
    let mut things: Vec<_> =
        piles.values().take(MOST_LISTED).map(|(stack, count)| pile(book, stack, *count)).collect();
    things.extend(
        (piles.len() > MOST_LISTED).then(|| format!("and {} more", piles.len() - MOST_LISTED)),
    );
    let mut line = things.join(", ");
    if let Some(book) = book.filter(|_| !line.is_empty()) {
        let purse: Vec<_> =
            book.goods.mint.purse(&member.bag).into_iter().map(|money| money.text).collect();
        if !purse.is_empty() {
            line += &format!("; coins worth {}", purse.join(" and "));
        }
        line.extend(load(book, member).map(|load| weighing(&load)));
    }
    line
}

fn pile(book: Option<&Rulebook>, stack: &HeldStack, count: u32) -> String {
    let count = if count == 1 { String::new() } else { format!(" x{count}") };
    let remarks = remarks(book, stack);
    if remarks.is_empty() {
        format!("{}{count}", stack.name)
    } else {
        format!("{}{count} ({})", stack.name, remarks.join(", "))
    }
}

/// Its state, and the stats of one that is in use.
fn remarks(book: Option<&Rulebook>, stack: &HeldStack) -> Vec<String> {
    let item = item_of(book, &stack.r#ref);
    let has_switch = item.is_some_and(|item| item.toggle.is_some());
    let unit = unit_of(&stack.r#ref).zip(book);
    let states = [
        (stack.equipped, "equipped"),
        (stack.bound, "bound"),
        (stack.bound && item.is_some_and(|item| item.is_cursed()), "cursed"),
        (has_switch, if stack.switched_on { "on" } else { "off" }),
        (unit.is_some_and(|(unit, book)| book.goods.mint.coin(unit).is_none()), "not money here"),
    ];
    let mut remarks: Vec<_> =
        states.iter().filter(|(holds, _)| *holds).map(|(_, word)| word.to_string()).collect();
    let items = book.and_then(|book| book.rules.items.as_ref());
    if let Some((items, item)) = items.zip(item.filter(|item| item.is_worn(stack))) {
        let weight = items.carry.as_ref().map(|carry| &carry.stat);
        let shown =
            items.stats.iter().filter(|stat| stat.prompt_visible && Some(&stat.id) != weight);
        remarks.extend(shown.filter_map(|stat| {
            Some(format!("{} {}", stat.label, stat.show(item.stats.get(&stat.id)?)))
        }));
    }
    remarks
}

fn weighing(load: &Load) -> String {
    let (weight, bound) =
        (number((load.weight * 100.0).round() / 100.0), number(load.encumbered_above));
    let share = format!("{weight} of {bound} {}", load.unit);
    format!("; load {}{}", share.trim_end(), if load.encumbered { ", encumbered" } else { "" })
}
