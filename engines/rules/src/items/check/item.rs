//! A catalog entry's `item`.

use loremesh_diagnostics::At;

use super::check_cost;
use super::market::check_terms;
use crate::catalog::Holds;
use crate::format::{Definition, Effect, ModifierTarget};
use crate::items::bag::LARGEST_STACK;
use crate::items::{Item, Items};
use crate::validate::{Rules, check_effect, check_ref, check_value, entry_ref};

pub(crate) fn check_item(rules: &Definition, item: &Item, at: &At) {
    let Some(items) = &rules.items else {
        return at.refuse("an item needs the ruleset's \"items\" block");
    };
    check_words(items, item, at);
    check_trade(items, item, at);
    at.may_be("stack", item.stack, 1..=LARGEST_STACK);
    at.key("binds").require(
        item.binds.is_none() || items.binding.is_some(),
        "needs \"binding\" in the \"items\" block",
    );
    if let Some(toggle) = &item.toggle {
        let at = at.key("toggle");
        at.key("label").text(&toggle.label, 80);
        at.may_say("onLabel", &toggle.on_label, 80);
        at.may_say("offLabel", &toggle.off_label, 80);
    }
    for (key, effect) in [("worn", &item.worn), ("carried", &item.carried)] {
        effect.iter().for_each(|effect| check_item_effect(rules, effect, &at.key(key)));
    }
    at.may_list("requires", &item.requires, 1..=4);
    for (at, requirement) in at.each("requires", item.requires.as_deref().unwrap_or_default()) {
        check_ref(rules, &requirement.value, &at.key("value"));
        check_item_effect(rules, &requirement.otherwise, &at.key("otherwise"));
    }
    if let Some(original) = &item.passes_for {
        entry_ref(rules, original, Holds::Items, &at.key("passesFor"));
        at.key("passesFor").warn(
            "unsupported",
            "fakes are not played: this is never sold, and goes by its own name",
        );
    }
    at.may_say("risky", &item.risky, 160);
}

/// Every word of the item is one that the block declares.
fn check_words(items: &Items, item: &Item, at: &At) {
    at.key("category").names("category", &item.category, &items.categories);
    at.may_name("rarity", "rarity", &item.rarity, &items.rarities);
    at.key("tags").count(item.tags.len(), 0..=16);
    at.unique("tags", &item.tags, String::as_str);
    at.all_name("tags", "item tag", Some(&item.tags), &items.tags);
    for (id, value) in &item.stats {
        let at = at.key("stats").key(id);
        at.names("item stat", id, &items.stats)
            .into_iter()
            .for_each(|stat| check_value(stat, value, &at));
    }
    for (id, count) in &item.slots {
        let at = at.key("slots").key(id);
        at.names("slot", id, &items.slots)
            .into_iter()
            .for_each(|slot| at.within(*count, 1..=slot.count.max(1)));
    }
}

fn check_trade(items: &Items, item: &Item, at: &At) {
    item.cost.iter().for_each(|cost| check_cost(items, cost, &at.key("cost")));
    match (&item.sold, &items.market) {
        (Some(sold), Some(market)) => {
            check_terms(market, &sold.place, sold.limited, &at.key("sold"))
        }
        (Some(_), None) => at.key("sold").refuse("needs a \"market\" in the \"items\" block"),
        (None, _) => {}
    }
    if item.service {
        at.key("service").require(item.cost.is_some(), "a service needs a \"cost\"");
        let of_a_thing = [
            ("slots", !item.slots.is_empty()),
            ("stack", item.stack.is_some()),
            ("binds", item.binds.is_some()),
            ("worn", item.worn.is_some()),
            ("carried", item.carried.is_some()),
            ("requires", item.requires.is_some()),
            ("attack", item.attack.is_some()),
            ("use", item.usage.is_some()),
            ("charges", item.charges.is_some()),
            ("passesFor", item.passes_for.is_some()),
        ];
        for (key, is_given) in of_a_thing {
            at.key(key).require(!is_given, "cannot go with a service, which is never carried");
        }
    }
}

fn check_item_effect(rules: &Definition, effect: &Effect, at: &At) {
    check_effect(rules, effect, at);
    for (at, modifier) in at.each("modifiers", &effect.modifiers) {
        let is_idle = modifier.to != ModifierTarget::Unread && modifier.flat == Some(0.0);
        at.key("flat").require(!is_idle, "must not be 0");
    }
    if let Some(light) = &effect.light {
        let at = at.key("light");
        at.require(light.bright >= 0.0 && light.dim >= 0.0, "a radius cannot be negative");
        let is_only_shade =
            light.bright == 0.0 && light.reveals.is_none() && light.sunlight.is_none();
        at.require(
            !light.shade || is_only_shade,
            "a shade has no bright radius, no \"reveals\" and no \"sunlight\"",
        );
    }
}
