//! The `rests` list.

use loremesh_diagnostics::At;

use super::{Rules, check_ref};
use crate::format::{
    Change, Definition, FieldType, Layout, PoolChoice, Ref, Rest, RestAction, RestDice, When,
};

pub(super) fn check(rules: &Definition, root: &At) {
    root.declares("rests", &rules.rests, 0..=12);
    for (at, rest) in root.each("rests", &rules.rests) {
        check_rest(rules, rest, &at);
    }
}

fn check_rest(rules: &Definition, rest: &Rest, at: &At) {
    let live = &rules.sheet.live;
    at.key("restore").count(rest.restore.len(), 0..=40);
    for (at, step) in at.each("restore", &rest.restore) {
        check_action(&rules.sheet, &step.action, &at);
        check_when(rules, &step.when, &at);
    }
    let cleared = rest.clear.conditions.as_ref().map(|conditions| conditions.listed());
    at.key("clear").all_name("conditions", "condition", cleared, &live.conditions);
    at.key("clear").all_name("text", "live text", Some(&rest.clear.text), &live.text);
    for (at, put) in at.each("puts", &rest.puts) {
        at.key("condition").names("condition", &put.condition, &live.conditions);
        check_when(rules, &put.when, &at);
    }
    at.key("every").require(rest.every.is_none_or(|hours| hours > 0.0), "must be more than 0");
    if let Some(dice) = &rest.dice {
        at.key("dice").count(dice.entries.len(), 1..=12);
        for (listed, entry) in at.each("dice", &dice.entries) {
            check_dice(rules, entry, &if dice.is_list { listed } else { at.key("dice") });
        }
    }
}

fn check_when(rules: &Definition, when: &Option<When>, at: &At) {
    when.iter().for_each(|when| check_ref(rules, &when.value, &at.key("when").key("value")));
}

fn check_action(layout: &Layout, action: &RestAction, at: &At) {
    let live = &layout.live;
    match action {
        RestAction::Pools(choice, change) => {
            check_pools(layout, choice, at);
            check_change(*change, at);
        }
        RestAction::Track { id, kind, change } => {
            check_change(*change, at);
            let Some(track) = at.key("track").names("track", id, &live.tracks) else { return };
            match &track.kinds {
                Some(kinds) => at.may_name("kind", "kind of wound", kind, kinds),
                None => at.key("kind").require(kind.is_none(), "goes only with a wound track"),
            }
        }
        RestAction::State { id, value } => {
            if let (Some(state), Some(value)) =
                (at.key("state").names("state", id, &live.states), value)
            {
                at.key("to").known("value", value, &state.values);
            }
        }
    }
}

fn check_pools(layout: &Layout, choice: &PoolChoice, at: &At) {
    match choice {
        PoolChoice::One(id) => _ = at.key("pool").names("pool", id, &layout.live.pools),
        PoolChoice::Group { group, .. } => {
            _ = at.key("poolGroup").known("pool group", group, layout.live.groups())
        }
        PoolChoice::Rows { list, recharge, .. } => {
            let Some(list) = at.key("listPools").names("list", list, &layout.lists) else { return };
            at.key("listPools").require(list.pools.is_some(), "this list has no \"pools\"");
            at.may_list("recharge", recharge, 1..=12);
            for (at, value) in at.each("recharge", recharge.as_deref().unwrap_or_default()) {
                at.known("recharge value", value, list.recharge_values());
            }
        }
    }
}

fn check_change(change: Change, at: &At) {
    if let Change::ByFraction { of_max, .. } = change {
        at.key("by")
            .key("fractionOfMax")
            .require(of_max > 0.0 && of_max <= 1.0, "must be more than 0, and at most 1");
    }
}

fn check_dice(rules: &Definition, dice: &RestDice, at: &At) {
    at.key("pool").names("pool", &dice.pool, &rules.sheet.live.pools);
    at.key("heals").names("pool", &dice.heals, &rules.sheet.live.pools);
    let check_die = |die: &Ref, at: At| match die {
        Ref::Field(id) => {
            let types = [FieldType::Number, FieldType::Text, FieldType::Enum, FieldType::Dice];
            at.key("field").typed("field", id, &rules.sheet.fields, &types);
        }
        _ => check_ref(rules, die, &at),
    };
    check_die(&dice.die, at.key("die"));
    for (key, reference) in [("add", &dice.add), ("times", &dice.times)] {
        reference.iter().for_each(|reference| check_ref(rules, reference, &at.key(key)));
    }
    if let Some(extra) = &dice.extra {
        check_die(&extra.die, at.key("extra").key("die"));
        extra.add.iter().for_each(|add| check_ref(rules, add, &at.key("extra").key("add")));
    }
}
