//! The fixed facts of a world, which open every prompt.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use loremesh_text::{fold, one_line};

use super::{Lines, listed, name, past_event, prose, titled};
use crate::World;
use crate::file::brief::Group;
use crate::file::history::{History, PastEvent};
use crate::file::kit;
use crate::file::snapshot::Snapshot;

const OUTER_PLACES: usize = 12;
const SETTLEMENTS: usize = 6;
const GROUPS: usize = 8;
const ALLIES: usize = 8;
const EVENTS: usize = 5;
/// A relation this far from 0 makes two groups allies or rivals.
const STRONG_RELATION: f64 = 50.0;

pub fn facts(world: &World) -> String {
    let Snapshot { kit, brief, history, .. } = &world.snapshot;
    let premise = one_line(&brief.premise);
    // A world made with no brief has the kit's summary as its premise.
    let setting =
        (premise != one_line(&kit.summary)).then(|| format!("Setting: {}", prose(&kit.summary)));
    let mut lines = Lines([premise].into_iter().chain(setting).collect());
    lines.inline("Era", kit.calendar.era.as_deref().map(name));

    let (mut settlements, mut outer): (Vec<_>, Vec<_>) =
        world.places().partition(|at| at.place.is_settlement());
    outer.retain(|at| Some(at.place.depth.into()) < kit.settlement_depth());
    outer.sort_by_key(|at| at.place.depth);
    lines.inline("Lands", outer.into_iter().take(OUTER_PLACES).map(titled));
    settlements.sort_by_key(|at| Reverse(at.place.rank));
    lines.inline("Largest settlements", settlements.into_iter().take(SETTLEMENTS).map(titled));

    let briefed: BTreeSet<_> = brief.groups.iter().map(|group| fold(&group.name)).collect();
    let others = history.leaders.keys().filter(|group| !briefed.contains(&fold(group)));
    let groups = brief.groups.iter().map(|group| (&group.name, Some(group)));
    let groups = groups.chain(others.map(|group| (group, None))).take(GROUPS);
    lines.bullets("Groups", groups.map(|(name, briefed)| group(world, name, briefed)));

    lines.bullets("History", landmarks(history).map(|event| past_event(event, kit)));
    lines.finish()
}

fn group(world: &World, group: &str, briefed: Option<&Group>) -> String {
    let Snapshot { kit, brief, history, .. } = &world.snapshot;
    let side = |title, sign: f64, declared: Option<&Vec<String>>| {
        let exists =
            |other: &&String| brief.groups.iter().any(|known| fold(&known.name) == fold(other));
        let related =
            history.relations.iter().filter(|(_, relation)| *relation * sign >= STRONG_RELATION);
        let related = related.filter_map(|(pair, _)| match pair.split_once('|')? {
            (one, other) | (other, one) if one == group => Some(other),
            _ => None,
        });
        let declared = declared.into_iter().flatten().filter(exists).map(String::as_str);
        let mut seen = BTreeSet::new();
        listed(
            title,
            declared.chain(related).filter(|other| seen.insert(fold(other))).take(ALLIES).map(name),
        )
    };
    let seat = briefed.and_then(|group| world.place_named(group.seat.as_ref()?));
    let parts = [
        Some(name(group)),
        listed("kind", briefed.map(|group| name(kit::label(&kit.group_kinds, &group.kind)))),
        listed("seat", seat.map(|seat| name(&seat.place.name))),
        listed("leader", history.leaders.get(group).map(|leader| name(&leader.name))),
        side("allies", 1.0, briefed.map(|group| &group.allies)),
        side("rivals", -1.0, briefed.map(|group| &group.rivals)),
        listed("aim", briefed.and_then(|group| group.note.as_deref()).map(prose)),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join("; ")
}

/// The author's own events, then the severe, then the recent; told oldest first.
fn landmarks(history: &History) -> impl Iterator<Item = &PastEvent> {
    let mut events: Vec<_> = history.events.iter().collect();
    events.sort_by(|a, b| {
        (b.fixed, b.severe).cmp(&(a.fixed, a.severe)).then(a.years_ago.total_cmp(&b.years_ago))
    });
    events.truncate(EVENTS);
    events.sort_by(|a, b| b.years_ago.total_cmp(&a.years_ago));
    events.into_iter()
}
