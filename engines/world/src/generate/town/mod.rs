//! Lays out a settlement: water, streets and lots first, then who lives where, then the greenery.

mod housing;
mod scenery;
mod streets;

use std::collections::BTreeMap;

pub(crate) use self::housing::{Residents, use_of};
use super::Chance;
use super::nature::{Nature, Need, Survey};
use super::plane::{Point, around, best_first, distance, point};
use crate::file::hand_map::HandMap;
use crate::file::kit::Kit;
use crate::file::land::Place;
use crate::file::snapshot::Snapshot;
use crate::file::town::Town;

/// The most towns that one call lays out, so that a stored world stays within a file's limit.
pub(crate) const MOST_LAID_OUT: usize = 300;

/// The width and height of a town and of its square, by tier. The last is for a crowded town.
const SIZES: [(Point, Point); 5] = [
    ((22, 16), (3, 3)),
    ((30, 20), (5, 3)),
    ((40, 28), (7, 5)),
    ((52, 36), (9, 7)),
    ((80, 56), (9, 7)),
];

/// What the country round a settlement brings into its layout.
struct Setting {
    /// The step toward the sea, if it is next to the settlement.
    coast: Option<Point>,
    has_river: bool,
    /// How much of the open ground is wooded, in percent.
    wooded: u32,
    has_fields: bool,
    has_stalls: bool,
}

/// From 0 to 3.
pub(super) fn tier(settlement: &Place, kit: &Kit) -> usize {
    let rank = settlement.rank.unwrap_or_default();
    (rank.saturating_mul(3) / kit.sizes.len().saturating_sub(1).max(1)).min(3)
}

/// A town for each settlement that has none.
pub(crate) fn lay_out_missing(snapshot: &Snapshot, maps: &[HandMap]) -> BTreeMap<String, Town> {
    let survey = Survey::of(snapshot.land(), &snapshot.kit);
    let missing = Residents::of_each(snapshot, maps).into_iter();
    let missing = missing.filter(|it| !snapshot.towns.contains_key(&it.settlement.id));
    let towns = missing.take(MOST_LAID_OUT).map(|it| lay_out(&it, &survey, snapshot.seed));
    towns.map(|town| (town.settlement_id.clone(), town)).collect()
}

fn lay_out(residents: &Residents, survey: &Survey, seed: u32) -> Town {
    let setting = Setting::of(residents.settlement, survey);
    let mut chance = Chance::new(seed, &format!("town {}", residents.settlement.id));
    let tier = tier(residents.settlement, residents.kit);
    let mut plan = streets::Plan::default();
    // A town outgrows its tier only if its people cannot be housed even wall to wall.
    let tries = |size| [1, 1, 1, 0, 0, 0, 0, 0].map(|gap| (size, gap));
    for (&(size, square), gap) in SIZES.iter().skip(tier).flat_map(tries) {
        plan = streets::plan(size, square, gap, &setting, &mut chance);
        if plan.lots.len() >= residents.lots_needed() {
            break;
        }
    }
    let mut town = plan.town(&residents.settlement.id);
    residents.found(&mut town, &mut chance);
    scenery::dress(&mut town, plan.ground, &setting, &mut chance);
    town
}

impl Setting {
    fn of(settlement: &Place, survey: &Survey) -> Self {
        let at = point(settlement.at);
        let near = |nature| around(at, 1).filter(move |it| survey.at(*it) == Some(nature));
        let has = |nature| near(nature).next().is_some();
        let is_tagged = |need| settlement.tags.iter().any(|tag| Need::of(tag) == Some(need));
        let sea = best_first(near(Nature::Sea), |it| -distance(at, *it)).first().copied();
        let is_barren = has(Nature::Void) || has(Nature::Cloud) || has(Nature::Dry);
        Self {
            coast: sea.map(|(x, y)| {
                if x == at.0 { (0, if y < at.1 { -1 } else { 1 }) } else { (x - at.0, 0) }
            }),
            has_river: has(Nature::Fresh),
            wooded: if is_barren || has(Nature::Works) {
                3
            } else {
                14 + 4 * near(Nature::Forest).count() as u32
            },
            has_fields: is_tagged(Need::Fields) || has(Nature::Farm),
            has_stalls: settlement
                .tags
                .iter()
                .any(|it| ["trade", "market", "port"].iter().any(|word| it.contains(word))),
        }
    }
}
