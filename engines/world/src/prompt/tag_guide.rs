//! Teaches the GM the world's tags, as this game accepts them.

use std::sync::LazyLock;

use strum::{VariantArray, VariantNames};

use super::name;
use crate::action::Action;
use crate::clock::TimeOfDay;
use crate::morale::MoraleEvent;
use crate::scene::Scene;
use crate::weather::Sky;

static IN_EVERY_GAME: LazyLock<String> = LazyLock::new(|| {
    let actions = <Action as VariantArray>::VARIANTS.iter();
    let actions: Vec<_> = actions.map(|action| format!("{action} {}", action.minutes())).collect();
    format!(
        "- [time: action=\"explore\"] when the turn is more than talk. Minutes: {}.\n\
         - [time: of_day=\"evening\"] to skip ahead to: {}.\n\
         - [world: days=\"3\"] when whole days pass, as on a journey.\n\
         - [weather: type=\"rain\"] only when the scene needs it; weather changes by itself. Types: {}.\n\
         - [morale: event=\"treasure_found\"] when one of these happens: {}.",
        actions.join(", "),
        TimeOfDay::VARIANTS.join(", "),
        Sky::VARIANTS.join(", "),
        MoraleEvent::VARIANTS.join(", "),
    )
});

pub fn tag_guide(scene: &Scene) -> String {
    let mut guide = String::from("- [place: name=\"…\"] whenever the party reaches another place.");
    if scene.world.is_some() {
        guide += " Spell the world's places as the world does.";
    }
    if !scene.sizes.market.is_empty() {
        let which = if scene.world.is_some() { " that is not on the world's map" } else { "" };
        guide += &format!(
            " For a settlement{which}, add size=\"…\", or it has no market. Sizes: {}. \
             Add day=\"new\" for a new market day in the same place.",
            scene.sizes.offered().into_iter().map(name).collect::<Vec<_>>().join(", "),
        );
    }
    guide + "\n" + &IN_EVERY_GAME
}
