//! The sheet that the whole party shares.

use loremesh_diagnostics::At;

use super::{Rules, Scope, gm, lists, live, sheet};
use crate::format::{Definition, FieldType, PartySheet, Ref};

pub(super) fn check(rules: &Definition, party: &PartySheet, at: &At) {
    let (layout, pools) = (&party.layout, &party.layout.live.pools);
    at.key("label").text(&party.label, 80);
    at.may_say("text", &party.text, 1500);
    at.require(!layout.fields.is_empty() || !pools.is_empty(), "needs at least one field or pool");
    at.declares("fields", &layout.fields, 0..=160);
    at.declares("pools", pools, 0..=60);
    at.declares("lists", &layout.lists, 0..=12);
    at.apart("pools", pools, "field", &layout.fields);
    at.apart("lists", &layout.lists, "field", &layout.fields);
    at.apart("lists", &layout.lists, "pool", pools);

    let scope = Scope::new(rules, layout);
    sheet::check_fields(&scope, at);
    live::check_pools(&scope, at);
    lists::check(&scope, at);
    for (at, pool) in at.each("pools", pools) {
        at.key("max").require(
            matches!(pool.max, Ref::Const(_) | Ref::Field(_)),
            "must be a const, or one of the party's fields",
        );
    }
    at.key("fromMembers").count(party.from_members.len(), 0..=8);
    at.unique("fromMembers", &party.from_members, |rule| &rule.field);
    for (at, rule) in at.each("fromMembers", &party.from_members) {
        at.require(rule.count != rule.sum.is_some(), "needs exactly one of count and sum");
        at.key("field").typed("party field", &rule.field, &layout.fields, &[FieldType::Number]);
        if let Some(id) = &rule.sum {
            at.key("sum").typed("field", id, &rules.sheet.fields, &[FieldType::Number]);
        }
    }
    if let Some(advancement) = &layout.advancement {
        sheet::check_advancement(&layout.fields, advancement, &at.key("advancement"));
    }
    if let Some(summary) = &party.summary {
        gm::check_summary(layout, summary, &at.key("summary"));
    }
}
