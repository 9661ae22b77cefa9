//! The `sheet` block, but for its lists, live parts and migrations.

use loremesh_diagnostics::At;

use super::fields::check_hide_when;
use super::{Rules, Scope, check_field, check_table, lists, live};
use crate::format::{
    Ability, Advancement, Derived, Either, Field, FieldType, Formula, Keyed, Layout, Lookup, Ref,
    Span, Untrained, UntrainedAmount, UntrainedRule,
};

pub(super) fn check(scope: &Scope, at: &At) {
    let layout = scope.layout;
    at.key("version").require(layout.version >= 1, "must be 1 or more");
    at.declares("sections", &layout.sections, 0..=20);
    at.declares("abilities", &layout.abilities, 0..=20);
    at.declares("skills", &layout.skills, 0..=120);
    at.declares("saves", &layout.saves, 0..=40);
    at.declares("fields", &layout.fields, 0..=240);
    at.declares("derived", &layout.derived, 0..=800);
    at.declares("lists", &layout.lists, 0..=20);
    at.apart("saves", &layout.saves, "skill", &layout.skills);
    at.apart("derived", &layout.derived, "field", &layout.fields);

    for (at, section) in at.each("sections", &layout.sections) {
        check_untrained(scope, &section.untrained, &at);
    }
    for (at, ability) in at.each("abilities", &layout.abilities) {
        check_ability(scope, ability, &at);
    }
    for (at, skill) in at.each("skills", &layout.skills).chain(at.each("saves", &layout.saves)) {
        at.may_name("section", "section", &skill.section, &layout.sections);
        at.may_name("ability", "ability", &skill.ability, &layout.abilities);
        scope.maybe("cap", &skill.cap, &at);
        skill.cap.iter().for_each(|cap| scope.before_skills(cap, &at.key("cap")));
        check_untrained(scope, &skill.untrained, &at);
    }
    for (key, offered) in [("skillTiers", &layout.skill_tiers), ("saveTiers", &layout.save_tiers)] {
        at.may_list(key, offered, 0..=12);
        if !scope.rules.is_broken("resolution") {
            at.all_name(
                key,
                "tier",
                offered.as_deref(),
                &scope.rules.resolution.common.proficiency_tiers,
            );
        }
    }
    if let Some(range) = layout.bonus_range {
        at.key("bonusRange").span(range, Span { min: -100, max: 100 });
    }
    check_fields(scope, at);
    for (place, (at, derived)) in at.each("derived", &layout.derived).enumerate() {
        check_derived(scope, place, derived, &at);
    }
    lists::check(scope, at);
    live::check(scope, &at.key("live"));
    for (at, total) in at.each("totals", &layout.totals) {
        at.unique("fields", &total.fields, String::as_str);
        at.may_say("label", &total.label, 80);
        for (at, id) in at.each("fields", &total.fields) {
            at.typed("field", id, &layout.fields, &[FieldType::Number]);
        }
    }
    if let Some(advancement) = &layout.advancement {
        check_advancement(&layout.fields, advancement, &at.key("advancement"));
    }
}

pub(super) fn check_fields(scope: &Scope, at: &At) {
    for (at, field) in at.each("fields", &scope.layout.fields) {
        check_field(field, &at);
        at.may_name("section", "section", &field.section, &scope.layout.sections);
        check_hide_when(scope.layout, &field.hide_when, &at);
        scope.maybe("pick", &field.pick, &at);
    }
}

pub(super) fn check_advancement(fields: &Keyed<Field>, advancement: &Advancement, at: &At) {
    let Advancement { abilities, skills, saves, .. } = advancement;
    at.require(
        *abilities || *skills || *saves || !advancement.fields.is_empty(),
        "allows nothing to advance",
    );
    at.key("fields").count(advancement.fields.len(), 0..=64);
    for (at, id) in at.each("fields", &advancement.fields) {
        at.typed("field", id, fields, &[FieldType::Number, FieldType::Text, FieldType::LongText]);
    }
    at.may_say("text", &advancement.text, 400);
}

fn check_ability(scope: &Scope, ability: &Ability, at: &At) {
    if ability.min > ability.max {
        at.key("min").refuse("is above \"max\"");
    } else {
        at.key("default").within(ability.default, ability.min..=ability.max);
    }
    at.may_say("short", &ability.short, 8);
    at.may_name("section", "section", &ability.section, &scope.layout.sections);
    scope.maybe("checkAdd", &ability.check_add, at);
    at.may_list("value", &ability.value, 1..=8);
    for (at, part) in at.each("value", ability.value.as_deref().unwrap_or_default()) {
        scope.any(part, &at);
        scope.before_abilities(part, &at);
    }
}

fn check_untrained(scope: &Scope, untrained: &Option<Untrained>, at: &At) {
    let at = at.key("untrained");
    match untrained {
        Some(Either::Long(UntrainedAmount::By(by))) => at.key("by").within(*by, -20..=20),
        Some(Either::Long(UntrainedAmount::Add(reference))) => scope.any(reference, &at.key("add")),
        Some(Either::Short(UntrainedRule::Harder)) if !scope.rules.is_broken("resolution") => at
            .require(
                scope.rules.resolution.method.mechanic.has_movable_target(),
                "\"harder\" needs a dice-pool whose target has room to move",
            ),
        Some(Either::Short(_)) | None => {}
    }
}

fn check_derived(scope: &Scope, place: usize, derived: &Derived, at: &At) {
    let layout = scope.layout;
    at.may_name("section", "section", &derived.section, &layout.sections);
    check_hide_when(layout, &derived.hide_when, at);
    let check_read = |reference: &Ref, at: At| {
        scope.any(reference, &at);
        scope.before_abilities(reference, &at);
        if let Ref::Derived(id) = reference {
            let is_above = layout.derived.position(id).is_none_or(|other| other < place);
            at.require(
                is_above,
                format!("reads {id:?}, which must then come before it in the list"),
            );
        }
    };
    let check_list = |of: &[Ref], length| {
        at.key("of").count(of.len(), length);
        at.each("of", of).for_each(|(at, reference)| check_read(reference, at));
    };
    match &derived.formula {
        Formula::Sum(of) => check_list(of, 1..=12),
        Formula::Min(of) | Formula::Max(of) => check_list(of, 2..=12),
        Formula::Multiply(of) => check_list(of, 2..=6),
        Formula::Scale { of, .. } => check_read(of, at.key("of")),
        Formula::StepTable { from, table } => {
            check_read(from, at.key("from"));
            check_table(table, &at.key("table"));
        }
        Formula::FieldTable { field, table } => {
            let field = at.key("from").key("field").typed(
                "field",
                field,
                &layout.fields,
                &[FieldType::Enum],
            );
            check_lookup(table, field.map(Field::values), at);
        }
        Formula::StateTable { state, table } => {
            let state = at.key("from").key("liveState").names("state", state, &layout.live.states);
            check_lookup(table, state.map(|state| state.values.as_slice()), at);
        }
        Formula::WordsTable { field, table } => {
            at.key("from").key("field").typed("field", field, &layout.fields, &[FieldType::Text]);
            check_lookup(table, None, at);
        }
    }
}

fn check_lookup(table: &Lookup, values: Option<&[String]>, at: &At) {
    at.key("table").count(table.rows.len(), 0..=40);
    for (key, values) in table.rows.keys().filter_map(|key| Some((key, values?))) {
        at.key("table").key(key).known("value", key, values);
    }
}

/// Refuses a table with no rows. It is apart from [`check`] because layers may empty one.
pub(super) fn check_tables_have_rows(layout: &Layout, at: &At) {
    for (at, derived) in at.each("derived", &layout.derived) {
        if let Formula::FieldTable { table, .. }
        | Formula::StateTable { table, .. }
        | Formula::WordsTable { table, .. } = &derived.formula
        {
            at.key("table").require(!table.rows.is_empty(), "must not be empty");
        }
    }
}
