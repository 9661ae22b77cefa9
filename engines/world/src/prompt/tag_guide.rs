//! Teaches the GM the world's tags, as this game accepts them.

use std::sync::LazyLock;

use loremesh_tags::DeedKind;
use strum::{VariantArray, VariantNames};

use super::name;
use crate::World;
use crate::action::Action;
use crate::clock::TimeOfDay;
use crate::file::kit::ChangeKind;
use crate::morale::MoraleEvent;
use crate::scene::Scene;
use crate::scene_map::NODE;
use crate::site_map::Look;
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
    if scene.scene_maps.last().is_some_and(|map| map.r#type == NODE) {
        guide += "\n- [map_update: new_location=\"…\" connected_to=\"…\" node_emoji=\"🚪\"] when the \
                  party enters another room of the scene map, new or old.";
    }
    guide + "\n" + &IN_EVERY_GAME
}

/// The tags of a game with a world, without the kinds of change that its kit has off.
pub fn world_tags(world: &World) -> String {
    let group_kinds: Vec<_> = world.kit().group_kinds.iter().map(|kind| name(&kind.id)).collect();
    let is_on = |kind: &&str| kind.parse().is_ok_and(|kind| world.allows(kind));
    let kinds: Vec<_> = ChangeKind::VARIANTS.iter().copied().filter(is_on).collect();
    let deeds =
        <DeedKind as VariantArray>::VARIANTS.iter().filter(|deed| world.allows(deed.change_kind()));
    let deeds: Vec<_> = deeds.map(|deed| format!("{deed} ({})", deed.needs().join(", "))).collect();

    let mut guide = format!(
        "- [world: fact=\"place\" name=\"…\" in=\"…\"] to add a lasting place inside a known one.\n\
         - [world: fact=\"group\" name=\"…\" kind=\"…\" seat=\"…\"] to add a group. Kinds: {}.\n",
        group_kinds.join(", "),
    );
    if !kinds.is_empty() {
        guide += &format!(
            "- [world: event=\"what happened\" kind=\"…\" place=\"…\" group=\"…\"] for news that will \
             spread; place and group are optional. Kinds: {}.\n",
            kinds.join(", "),
        );
    }
    if !deeds.is_empty() {
        guide += &format!(
            "- [world: deed=\"…\" group=\"…\" note=\"…\"] when the party does something that the world \
             will remember. Deeds, with the attributes that each needs: {}.\n",
            deeds.join(", "),
        );
    }
    guide
        + &format!(
            "- [history: place=\"…\"] or [history: group=\"…\"] to be told its past next turn.\n\
         - [environment: place=\"…\" weather=\"…\" season=\"…\" light=\"dark\" note=\"…\"] to hold any of \
         these over a place, or over \"world\". Light: dark, dusk, day. \"none\" frees one, and \
         [environment: place=\"…\" release] all.\n\
         - [map: name=\"…\" set=\"…\"] when the party goes underground or aboard, and [map: leave] when \
         the story takes it out. Sets: {}.\n\
         - [map: reveal name=\"…\"] when the party learns the way into a locked site.",
            <Look as VariantNames>::VARIANTS.join(", "),
        )
}
