//! Tells an author about a story script before anyone plays it.
//!
//! - [`analyze`] finds what can never happen, and warns of what is probably a slip.
//! - [`solve`] looks for a way to an ending, by playing the real engines.
//! - [`Graph`] draws how the script's parts depend on each other.
//! - [`Coverage`] counts what games have reached.
//!
//! The first three read a [`Campaign`]. Their budgets count work and not time, so they answer the same on
//! every machine.

mod campaign;
mod coverage;
mod event_set;
mod facts;
mod graph;
mod model;
mod reach;
mod reasons;
mod ruleset;
mod solve;
#[cfg(any(test, feature = "testing"))]
pub mod testing;
mod values;
mod warnings;
mod words;

use loremesh_diagnostics::{At, Fault};
use serde::Serialize;

pub use self::campaign::{Campaign, Files};
pub use self::coverage::Coverage;
pub use self::graph::Graph;
use self::model::Model;
use self::reach::Reach;
use self::reasons::Reasons;
pub use self::solve::{Solution, solve};

/// What the searches for all of a script's endings may spend. A turn costs `TURN_COST`, and
/// `TEST_COST` for each of the script's tests and actions.
const SEARCH_BUDGET: usize = 4_000_000;
const TURN_COST: usize = 3_000;
const TEST_COST: usize = 4;

/// What a script can and cannot reach.
#[derive(Debug, Serialize)]
pub struct Analysis {
    /// By kind, and then in script order.
    pub unreachable: Vec<Unreachable>,
    /// In script order.
    pub endings: Vec<Outlook>,
}

/// Something that no play brings about.
#[derive(Debug, Serialize)]
pub struct Unreachable {
    pub kind: Kind,
    pub id: String,
    pub why: String,
}

/// The kinds of thing that may be out of reach. A quest is reached by completing it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Kind {
    Event,
    Ending,
    Cutscene,
    Fight,
    Quest,
}

/// Whether an ending can be reached.
#[derive(Debug, Serialize)]
pub struct Outlook {
    pub id: String,
    pub reachable: Reachable,
}

/// `Yes` has been played, and `No` has been proved.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Reachable {
    Yes,
    No,
    Unknown,
}

/// Finds what can never happen. Warnings go to `at`, where the script stands in its file.
pub fn analyze(campaign: &Campaign, at: &At<'_>) -> Result<Analysis, Fault> {
    let mut model = Model::of(campaign);
    let guards = warnings::guards(&mut model, at);
    let reach = Reach::of(&model);
    let reasons = Reasons { model: &model, reach: &reach };
    warnings::warn(at, &reasons, &guards);
    ruleset::check(campaign, at);

    let all = &campaign.story.endings;
    let mut open = all.iter().filter(|ending| reasons.ending(ending).is_none()).count();
    let weight: usize = model.rules.iter().map(|rule| rule.weight).sum();
    let mut turns = SEARCH_BUDGET / (weight * TEST_COST + TURN_COST);
    let mut endings = Vec::new();
    for ending in all {
        let mut reachable = Reachable::No;
        if reasons.ending(ending).is_none() {
            let search = solve::search(&model, &reach, &ending.id, turns / open)?;
            (turns, open) = (turns.saturating_sub(search.turns), open - 1);
            reachable = if search.way.is_some() { Reachable::Yes } else { Reachable::Unknown };
        }
        endings.push(Outlook { id: ending.id.clone(), reachable });
    }
    Ok(Analysis { unreachable: reasons.unreachable(), endings })
}

#[cfg(test)]
mod tests;
