//! Lists, their columns, and what their rows stand for.

use loremesh_diagnostics::At;

use super::fields::check_hide_when;
use super::{Rules, Scope, check_boon, check_field};
use crate::format::{
    Contextual, Either, Field, FieldType, List, RollSides, RowCheck, RowCost, RowPools,
};
use crate::sheet::die_sides;

pub(super) const NAME: &[FieldType] = &[FieldType::Text, FieldType::Enum];
const NUMBER: &[FieldType] = &[FieldType::Number];
const FLAG: &[FieldType] = &[FieldType::Boolean];

pub(super) fn check(scope: &Scope, at: &At) {
    for (at, list) in at.each("lists", &scope.layout.lists) {
        at.key("maxItems").within(list.max_items, 1..=500);
        at.declares("columns", &list.columns, 1..=24);
        at.may_name("section", "section", &list.section, &scope.layout.sections);
        check_hide_when(scope.layout, &list.hide_when, &at);
        for (at, column) in at.each("columns", &list.columns) {
            check_field(column, &at);
            scope.maybe("pick", &column.pick, &at);
            check_sum(list, column, &at);
            check_roll(scope, list, column, &at.key("roll"));
        }
        if let Some(pools) = &list.pools {
            check_pools(list, pools, &at.key("pools"));
        }
        at.may_list("checks", &list.checks, 1..=4);
        check_row_checks(scope, list, list.checks.as_deref().unwrap_or_default(), &at);
        if let Some(contextual) = &list.contextual {
            check_contextual(scope, list, contextual, &at.key("contextual"));
        }
        at.may_be_column("ritual", list.ritual.as_ref(), list, FLAG);
    }
}

fn check_sum(list: &List, column: &Field, at: &At) {
    let Some(parts) = &column.sum else { return };
    at.key("sum")
        .require(column.field_type() == FieldType::Number, "only a number column can be a sum");
    at.key("roll").require(column.roll.is_none(), "a column that is a sum cannot be rolled");
    at.key("sum").count(parts.len(), 1..=6);
    at.unique("sum", parts, String::as_str);
    for (at, id) in at.each("sum", parts) {
        if let Some(part) = at.typed("column", id, &list.columns, NUMBER) {
            at.require(part.sum.is_none(), format!("{id:?} is itself a sum"));
        }
    }
}

fn check_roll(scope: &Scope, list: &List, column: &Field, at: &At) {
    let Some(roll) = &column.roll else { return };
    at.require(column.field_type() == FieldType::Number, "only a number column can be rolled");
    at.key("count").require(roll.count >= 1, "must be 1 or more");
    let at = at.key("sides");
    match &roll.sides {
        Either::Short(sides) => at.within(*sides, 2..=100),
        Either::Long(RollSides::Value(reference)) => scope.fixed(reference, &at),
        Either::Long(RollSides::Column(id)) => {
            let at = at.key("column");
            if let Some(other) =
                at.typed("column", id, &list.columns, &[FieldType::Number, FieldType::Enum])
            {
                at.require(other.id != column.id, "must be another column");
                at.require(
                    other.values().iter().all(|value| die_sides(value).is_some()),
                    "each of its values must be a die, such as d8",
                );
            }
        }
    }
}

fn check_pools(list: &List, pools: &RowPools, at: &At) {
    at.may_be_column("nameColumn", Some(&pools.name_column), list, &[FieldType::Text]);
    at.may_be_column("maxColumn", Some(&pools.max_column), list, NUMBER);
    at.may_be_column("rechargeColumn", pools.recharge_column.as_ref(), list, &[FieldType::Enum]);
    at.may_be_column("tallyColumn", pools.tally_column.as_ref(), list, FLAG);
    for (value, days) in &pools.recharge_days {
        let at = at.key("rechargeDays").key(value);
        at.known("recharge value", value, list.recharge_values());
        at.require(*days >= 1, "must be 1 or more");
    }
}

fn check_row_checks(scope: &Scope, list: &List, checks: &[RowCheck], at: &At) {
    at.unique("checks", checks, |check| &check.id);
    for (at, check) in at.each("checks", checks) {
        at.key("id").id(&check.id);
        at.may_be_column("name", Some(&check.name), list, NAME);
        at.may_be_column("rating", Some(&check.rating), list, NUMBER);
        at.may_say("label", &check.label, 24);
        at.require(
            check.label.is_some() || checks.len() == 1,
            "needs a \"label\", as the list has other checks",
        );
        at.may_name("ability", "ability", &check.ability, &scope.layout.abilities);
        if let Some(stance) = check.stance.as_ref().filter(|_| !scope.rules.is_broken("resolution"))
        {
            let stances = scope.rules.resolution.method.mechanic.stances();
            at.key("stance").known("stance", stance, stances.iter().map(|stance| &stance.id));
        }
    }
}

fn check_contextual(scope: &Scope, list: &List, contextual: &Contextual, at: &At) {
    let Contextual { name, skill, bonus, dice, check, cost, .. } = contextual;
    at.require(bonus.is_some() || dice.is_some() || check.is_some(), "needs bonus, dice or check");
    at.may_be_column("name", Some(name), list, NAME);
    at.may_be_column("skill", skill.as_ref(), list, NAME);
    at.may_be_column("bonus", bonus.as_ref(), list, NUMBER);
    let of_dice = [FieldType::Dice, FieldType::Number, FieldType::Text, FieldType::Enum];
    at.may_be_column("dice", dice.as_ref(), list, &of_dice);
    check.iter().for_each(|boon| check_boon(boon, &at.key("check")));
    at.may_list("cost", cost, 1..=2);
    let live = &scope.layout.live;
    for (at, cost) in at.each("cost", cost.as_deref().unwrap_or_default()) {
        match cost {
            RowCost::Pool { pool, amount } => {
                at.key("pool").names("pool", pool, &live.pools);
                at.key("amount").require(*amount >= 1, "must be 1 or more");
            }
            RowCost::Track { track, .. } => _ = at.key("track").names("track", track, &live.tracks),
        }
    }
}
