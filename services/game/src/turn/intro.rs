//! A defined intro: a first turn that no GM writes, that fires nothing and takes no time.

use loremesh_proto::game::v1::{Carry, Draft, Lineage, Part, StoredTurn, part};

use super::telling::tell;
use crate::store::{Entry, GameRow, Position};

/// The intro as the turn after `root`, to which it moves the new game's head.
pub(crate) fn introduce(game: &mut GameRow, root: &Entry, text: String) -> (Entry, StoredTurn) {
    let (id, parent) = (root.id + 1, root.id);
    (game.revision, game.head) = (id, id);
    let lineage =
        Lineage { parent, turn_count: 1, previous_turn: 0, latest_turn: id, latest_reply: id };
    let reply = vec![Part { kind: Some(part::Kind::Prose(text)) }];
    let turn = StoredTurn { reply, intro: true, ..StoredTurn::default() };
    let carry = Carry { played: None, ..root.carry.clone() };
    (Entry { id, lineage, states: root.states.clone(), carry }, turn)
}

/// The draft that tells the intro again after `parent`, word for word.
pub(super) fn retell(parent: &Position, lineage: Lineage, intro: StoredTurn) -> Draft {
    Draft {
        revision: parent.game.revision,
        lineage: Some(lineage),
        swipe: parent.swipes,
        states: Some(parent.entry.states.clone()),
        carry: Some(parent.child_carry()),
        turn: Some(intro),
        ..Draft::default()
    }
}

/// The text of the intro that a draft tells again, or nothing.
pub(crate) fn defined_reply(draft: &Draft) -> String {
    draft.turn.as_ref().filter(|turn| turn.intro).map(|turn| tell(turn).text).unwrap_or_default()
}
