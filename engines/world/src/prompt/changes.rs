//! What play has changed in the wider world, and what the party has heard of it.

use std::cmp::Reverse;

use loremesh_proto::world::v1::Happening;

use super::{Lines, amount, name, prose};
use crate::World;
use crate::clock::DAY;
use crate::file::edits::Lock;
use crate::file::kit;
use crate::living::standing_word;
use crate::scene::Scene;

const NEWS: usize = 5;
const OF_EACH: usize = 8;
const LOCKED: usize = 12;

pub fn changes(scene: &Scene, world: &World) -> String {
    let changes = &scene.changes;
    let mut lines = Lines::default();
    let news = scene.heard().take(NEWS).map(|heard| {
        let source =
            world.place(&heard.news.place_id).map(|at| format!(", {}", name(&at.place.name)));
        let doubt = if heard.is_rumour { ", a rumour" } else { "" };
        format!(
            "{}{}{doubt}: {}",
            ago(scene, world, heard.news),
            source.unwrap_or_default(),
            prose(&heard.news.text)
        )
    });
    lines.bullets("News", news);
    let feuds = changes
        .feuds
        .iter()
        .map(|feud| format!("{} against {}", name(&feud.one), name(&feud.other)));
    lines.inline("Wars brewing", feuds);

    let leaders = changes.leaders.iter().take(OF_EACH);
    lines.inline(
        "New leaders",
        leaders.map(|(group, leader)| format!("{} leads {}", name(leader), name(group))),
    );
    let added = changes.groups.iter().rev().filter(|group| !scene.is_destroyed(&group.name));
    let added = added.take(OF_EACH).map(|group| {
        format!(
            "{} ({})",
            name(&group.name),
            name(kit::label(&world.kit().group_kinds, &group.kind))
        )
    });
    lines.inline("New groups", added);
    lines.inline(
        "Groups that are no more",
        changes.destroyed_groups.iter().rev().take(OF_EACH).map(|it| name(it)),
    );
    let ruins = changes.ruined_places.iter().rev().take(OF_EACH).filter_map(|id| scene.known(id));
    lines.inline("In ruins", ruins.map(|place| name(&place.name)));

    lines.inline(
        "The party's renown",
        (changes.deed_count > 0).then(|| scene.renown_word().to_owned()),
    );
    let mut standings: Vec<_> = changes.standings.iter().collect();
    standings.sort_by_key(|(_, standing)| Reverse(standing.unsigned_abs()));
    let standings = standings.into_iter().take(OF_EACH);
    let standings =
        standings.map(|(group, it)| format!("{}: {} ({it})", name(group), standing_word(*it)));
    lines.bullets("The party's standing", standings);

    let locked = world.lockable().filter_map(|at| match scene.lock(at) {
        Lock::Open => None,
        Lock::Sealed => Some(format!("{} (sealed)", name(&at.place.name))),
        Lock::Hidden => Some(format!("{} (hidden)", name(&at.place.name))),
    });
    lines.inline("Locked until you reveal them", locked.take(LOCKED));
    lines.finish()
}

/// `Today`, `3 days ago`.
pub(super) fn ago(scene: &Scene, world: &World, happening: &Happening) -> String {
    match (scene.clock.0 / DAY).saturating_sub(happening.minutes / DAY) {
        0 => "Today".to_owned(),
        days => format!("{} ago", amount(days as f64, &world.kit().calendar.day)),
    }
}
