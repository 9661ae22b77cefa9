//! What a choice of layers changes, found by comparing two rulebooks.

use loremesh_proto::rules::v1::{Affected, Difficulty, LayerDiff, NarrowedField, RestatedPrice};

use crate::Rulebook;
use crate::format::{Definition, Field, LadderStep, Named};
use crate::items::{Item, Seller, Thing};

/// Compares a ruleset under some layers with the same ruleset under none.
pub fn diff(base: &Rulebook, layered: &Rulebook) -> LayerDiff {
    let (before, after, narrowing) = (&base.rules, &layered.rules, &layered.narrowing);
    let fields = before.sheet.fields.iter().zip(&after.sheet.fields);
    let hidden = narrowing.hidden.iter().filter_map(|reference| entry(after, reference));
    let items = || before.items.iter().zip(&after.items);
    let coins = before.items.iter().flat_map(|items| items.coins()).map(|(_, coin)| coin);
    let tables = items().flat_map(|(old, new)| old.loot_tables.iter().zip(&new.loot_tables));
    let is_gone = |seller: &&Seller| sellers(after).all(|left| left.id != seller.id);
    LayerDiff {
        applied: narrowing.applied.clone(),
        skipped: narrowing.skipped.clone(),
        guidance: added(Some(&before.gm.check_guidance), Some(&after.gm.check_guidance)),
        world_guidance: added(before.gm.world_guidance.as_ref(), after.gm.world_guidance.as_ref()),
        fields: fields.filter_map(|(old, new)| narrowed(old, new)).collect(),
        difficulty_ladder: new_ladder(before, after),
        hidden_entries: hidden.collect(),
        removed_coins: coins
            .filter(|coin| narrowing.removed_coins.contains(&coin.id))
            .map(affected)
            .collect(),
        prices: restated(base, layered),
        removed_sellers: sellers(before).filter(is_gone).map(affected).collect(),
        unsold_items: unsold(base, layered),
        replaced_loot_tables: tables
            .filter(|(old, new)| old != new)
            .map(|(_, new)| affected(new))
            .collect(),
    }
}

fn affected(part: &impl Named) -> Affected {
    Affected { id: part.id().to_owned(), label: part.label().to_owned() }
}

fn entry(rules: &Definition, reference: &str) -> Option<Affected> {
    Some(Affected { id: reference.to_owned(), label: rules.entry(reference)?.label.clone() })
}

fn sellers(rules: &Definition) -> impl Iterator<Item = &Seller> {
    rules.items.iter().flat_map(|items| &items.market).flat_map(|market| &market.sellers)
}

fn added(before: Option<&String>, after: Option<&String>) -> String {
    let [before, after] = [before, after].map(|text| text.map_or("", |text| text.trim()));
    after.strip_prefix(before).unwrap_or(after).trim().to_owned()
}

fn narrowed(old: &Field, new: &Field) -> Option<NarrowedField> {
    let removed = old.values().iter().filter(|value| !new.values().contains(value));
    let field = NarrowedField {
        id: old.id.clone(),
        label: old.label.clone(),
        removed_values: removed.cloned().collect(),
        new_default: if old.blank == new.blank { String::new() } else { new.blank.to_string() },
    };
    (!field.removed_values.is_empty()).then_some(field)
}

fn new_ladder(before: &Definition, after: &Definition) -> Vec<Difficulty> {
    fn parts(step: &LadderStep) -> impl PartialEq {
        (&step.label, step.dc, step.successes, step.target, step.divide)
    }
    let [old, new] = [before, after].map(|rules| rules.resolution.common.difficulty_ladder.iter());
    if old.map(parts).eq(new.clone().map(parts)) {
        return Vec::new();
    }
    new.map(|step| Difficulty { label: step.label.clone(), value: step.difficulty() }).collect()
}

/// The visible items whose cost was written in a removed coin.
fn restated(base: &Rulebook, layered: &Rulebook) -> Vec<RestatedPrice> {
    let restate = |(thing, item): (&Thing, &Item)| {
        let cost = item
            .cost
            .as_ref()
            .filter(|cost| layered.narrowing.removed_coins.contains(&cost.unit))?;
        let [before, after] = [base, layered].map(|book| {
            book.goods.mint.rate(cost).map(|rate| rate.to_string()).unwrap_or_default()
        });
        Some(RestatedPrice {
            r#ref: thing.reference.clone(),
            label: thing.label.clone(),
            before,
            after,
        })
    };
    layered.goods.items(&layered.rules).filter_map(restate).collect()
}

/// The visible items that some seller offered, and that none does now.
fn unsold(base: &Rulebook, layered: &Rulebook) -> Vec<Affected> {
    let [before, after] = [base, layered].map(|book| book.goods.offered(&book.rules));
    let visible = layered.goods.items(&layered.rules).map(|(thing, _)| thing.reference.as_str());
    let gone = visible.filter(|reference| before.contains(reference) && !after.contains(reference));
    gone.filter_map(|reference| entry(&layered.rules, reference)).collect()
}
