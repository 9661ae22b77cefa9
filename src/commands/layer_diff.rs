//! What `loremesh rules diff` prints.

use loremesh_proto::rules::v1::{Affected, LayerDiff, NarrowedField, RestatedPrice};

/// Each kind of change under a heading, one to a line. A kind with none is left out.
pub fn text(diff: &LayerDiff) -> String {
    let said =
        |text: &String| Some(text.clone()).filter(|text| !text.is_empty()).into_iter().collect();
    let ladder = diff.difficulty_ladder.iter().map(|step| format!("{} {}", step.label, step.value));
    let sections: [(&str, Vec<String>); 12] = [
        ("Layers applied", diff.applied.clone()),
        ("Layers skipped, as they would break the ruleset", diff.skipped.clone()),
        ("Guidance added", said(&diff.guidance)),
        ("World guidance added", said(&diff.world_guidance)),
        ("Values removed", diff.fields.iter().map(field).collect()),
        ("Difficulty ladder replaced", ladder.collect()),
        ("Entries hidden", named(&diff.hidden_entries)),
        ("Coins removed", named(&diff.removed_coins)),
        ("Prices restated", diff.prices.iter().map(price).collect()),
        ("Sellers removed", named(&diff.removed_sellers)),
        ("No longer sold", named(&diff.unsold_items)),
        ("Loot tables replaced", named(&diff.replaced_loot_tables)),
    ];
    let shown = sections.iter().filter(|(_, lines)| !lines.is_empty());
    let shown: Vec<_> =
        shown.map(|(heading, lines)| format!("{heading}:\n  {}", lines.join("\n  "))).collect();
    if shown.is_empty() { "No layer is chosen.".to_owned() } else { shown.join("\n") }
}

fn named(parts: &[Affected]) -> Vec<String> {
    parts.iter().map(|Affected { id, label }| format!("{id} ({label})")).collect()
}

fn field(NarrowedField { id, removed_values, new_default, .. }: &NarrowedField) -> String {
    let removed = format!("{id}: {}", removed_values.join(", "));
    if new_default.is_empty() {
        removed
    } else {
        format!("{removed}; the default is now {new_default}")
    }
}

fn price(RestatedPrice { r#ref, before, after, .. }: &RestatedPrice) -> String {
    format!("{}: {before} -> {}", r#ref, if after.is_empty() { "no price" } else { after })
}
