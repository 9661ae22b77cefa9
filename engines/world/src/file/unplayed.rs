//! Names each part of an accepted world that is stored but has no effect on play.

use loremesh_diagnostics::At;

use super::battlefield::Battlefield;
use super::snapshot::Snapshot;

/// The kit is under `kit_holder` in the file, and the rest is under `at`.
pub fn note(kit_holder: &At, at: &At, snapshot: &Snapshot) {
    let Snapshot { kit, .. } = snapshot;
    let note = |path: &[&str], present: bool, what: &str| {
        if present {
            let holder = if path.first() == Some(&"kit") { kit_holder } else { at };
            let at = path.iter().fold(holder.clone(), |at, key| at.key(key));
            at.warn(
                "unsupported",
                format!("Loremesh keeps {what} with the world, but does not play them"),
            );
        }
    };
    note(&["kit", "loot"], kit.loot.is_some(), "the kit's loot words");
    note(&["kit", "money"], kit.money.is_some(), "the kit's coins");
    note(&["kit", "shop"], !kit.shop.is_empty(), "the kit's wares");
    note(&["kit", "elements"], !kit.elements.is_empty(), "elements");
    note(&["kit", "reactions"], !kit.reactions.is_empty(), "reactions");
    note(&["kit", "scenes"], kit.scenes.is_some(), "battle scenes");
    note(&["kit", "tiles"], !kit.tiles.is_empty(), "battle tile names");
    if let Some(edits) = &snapshot.edits {
        note(&["edits", "interiors"], !edits.interiors.is_empty(), "interiors");
        note(&["edits", "bands"], !edits.bands.is_empty(), "foe levels");
        for (at, board) in at.key("edits").each("battlefields", &edits.battlefields) {
            note_board(&at, board);
        }
    }
}

fn note_board(at: &At, board: &Battlefield) {
    let needs_positions = |at: At| {
        at.warn(
            "unsupported",
            "is kept, but not played: Loremesh does not track where fighters stand",
        );
    };
    if board.light_rule.is_some() {
        needs_positions(at.key("lightRule"));
    }
    for ((at, written), event) in at.each("events", &board.events).zip(board.played_events()) {
        if let Err(why) = event {
            at.warn("unsupported", format!("this event is kept, but not played: {why}"));
        }
        let changes = |key: &&str| written.get("change").is_some_and(|it| it.get(key).is_some());
        for key in ["light", "obscured", "push", "drift"].into_iter().filter(changes) {
            needs_positions(at.key("change").key(key));
        }
    }
}
