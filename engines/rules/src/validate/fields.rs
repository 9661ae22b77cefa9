//! Fields and columns, their values, and `hideWhen`.

use std::collections::BTreeMap;

use loremesh_diagnostics::At;

use super::Rules;
use crate::format::{Comparison, Field, FieldKind, HideWhen, Layout, Scalar, Subject};

/// Checks the keys of a field, a column or an item stat that need nothing else of the ruleset.
pub(crate) fn check_field(field: &Field, at: &At) {
    match &field.kind {
        FieldKind::Number { min, max, .. } => at.key("min").require(min <= max, "is above \"max\""),
        FieldKind::Text { max_length } => at.key("maxLength").within(*max_length, 1..=500),
        FieldKind::LongText { max_length } => at.key("maxLength").within(*max_length, 1..=4000),
        FieldKind::Enum { values, labels } => {
            at.key("values").count(values.len(), 1..=40);
            at.each("values", values).for_each(|(at, value)| at.length(value, 1..=80));
            check_choices(values, labels, at);
        }
        FieldKind::Boolean | FieldKind::Dice => {}
    }
    if field.has_default {
        check_value(field, &field.blank, &at.key("default"));
    }
    at.key("suggestions").count(field.suggestions.len(), 0..=40);
}

/// `values` are distinct, and `valueLabels` labels only them.
pub(super) fn check_choices(values: &[String], labels: &BTreeMap<String, String>, at: &At) {
    at.unique("values", values, String::as_str);
    for (value, label) in labels {
        let at = at.key("valueLabels").key(value);
        at.known("value", value, values);
        at.text(label, 80);
    }
}

/// Checks that `field` can hold `value`.
pub(crate) fn check_value(field: &Field, value: &Scalar, at: &At) {
    match (&field.kind, value) {
        (FieldKind::Number { min, max, integer }, Scalar::Number(number)) => {
            if min <= max {
                at.within(*number, *min..=*max);
            }
            at.require(!integer || number.fract() == 0.0, "must be a whole number");
        }
        (
            FieldKind::Text { max_length } | FieldKind::LongText { max_length },
            Scalar::Text(text),
        ) => {
            at.length(text, 0..=*max_length);
        }
        (FieldKind::Dice, Scalar::Text(text)) => at.length(text, 0..=40),
        (FieldKind::Enum { values, .. }, Scalar::Text(text)) => _ = at.known("value", text, values),
        (FieldKind::Boolean, Scalar::Flag(_)) => {}
        _ => at.error(
            "wrong-type",
            format!("does not fit {:?}, which is of type {}", field.id, field.field_type().name()),
        ),
    }
}

/// Checks the `hideWhen` of the entry at `at`.
pub(super) fn check_hide_when(layout: &Layout, rule: &Option<HideWhen>, at: &At) {
    let Some(HideWhen { subject, test }) = rule else { return };
    let at = at.key("hideWhen");
    let Subject::Field(id) = subject else {
        return at.key("derived").refuse("only a live text may be hidden by a derived value");
    };
    if let Comparison::In(values) = test {
        at.key("in").count(values.len(), 1..=24);
    }
    let Some(field) = at.key("field").names("field", id, &layout.fields) else { return };
    // To equal a value out of range is merely never true, where the other tests would always hide.
    let needs_only_the_type = matches!(test, Comparison::Equals(_)) && field.values().is_empty();
    for value in
        test.values().iter().filter(|value| !(needs_only_the_type && field.has_type_of(value)))
    {
        check_value(field, value, &at);
    }
}
