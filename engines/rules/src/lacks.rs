//! Whether a ruleset has what a story names, asked before anyone plays it.

use loremesh_diagnostics::did_you_mean;

use crate::Rulebook;
use crate::fight::bestiary::{self, Beast};
use crate::validate::{is_ref, is_slug};

/// Why a name is not to be had.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Lack {
    /// The ruleset has it, and a layer hides it.
    Hidden,
    /// `hint` is `; did you mean "…"?`, or empty.
    Missing { hint: String },
}

impl Rulebook {
    /// For one alternative of a gift. A plain name is no lack where the game takes plain things.
    pub fn lacks_item(&self, name: &str) -> Option<Lack> {
        let names = &self.goods.names;
        if names.by_entry(name).or_else(|| names.exact(name)).is_some() {
            return None;
        }
        let has_id = |hidden: &String| hidden.split_once('/').is_some_and(|(_, id)| id == name);
        if names.all(name).next().is_some() || self.narrowing.hidden.iter().any(has_id) {
            return Some(Lack::Hidden);
        }
        let takes_plain = self.rules.items.as_ref().is_none_or(|items| items.native);
        let known =
            names.items(&self.rules).flat_map(|(thing, _)| [&thing.reference, &thing.label]);
        (is_ref(name) || is_slug(name) || !takes_plain)
            .then(|| Lack::Missing { hint: did_you_mean(name, known) })
    }

    /// For a foe of a roster, or one that is summoned.
    pub fn lacks_creature(&self, name: &str) -> Option<Lack> {
        if let Some(beast) = Beast::find(Some(self), name) {
            return self.narrowing.hidden.contains(&beast.reference).then_some(Lack::Hidden);
        }
        let known = bestiary::entries(self)
            .flat_map(|(catalog, entry)| [format!("{catalog}/{}", entry.id), entry.label.clone()]);
        Some(Lack::Missing { hint: did_you_mean(name, known) })
    }

    /// For an action of a creature that the ruleset has.
    pub fn lacks_action(&self, creature: &str, action: &str) -> Option<Lack> {
        let beast = Beast::find(Some(self), creature).filter(|it| it.action(action).is_none())?;
        let known = beast.creature.actions.iter().flat_map(|it| [&it.id, &it.name]);
        Some(Lack::Missing { hint: did_you_mean(action, known) })
    }
}
