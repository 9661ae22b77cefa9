//! Every move of a game's head but a turn's.

use loremesh_proto::game::v1::{Carry, Game, States};
use loremesh_runtime::Result;
use prost::Message;

use crate::Games;
use crate::store::{Bases, Change, Entry, GameRow, NewEntry, Once, Position};

/// A game whose head has moved, and the entry there.
pub(crate) struct Moved {
    pub game: GameRow,
    pub entry: Entry,
    /// Those of its parent, if the entry is new.
    bases: Option<Bases>,
}

impl Moved {
    /// To `position`'s entry, as it is stored.
    pub fn to_stored(Position { game, entry, .. }: Position) -> Self {
        Self { game: GameRow { head: entry.id, ..game.next() }, entry, bases: None }
    }

    /// Nowhere: the head stays, and `game` has been edited.
    pub fn in_place(game: GameRow, entry: Entry) -> Self {
        Self { game, entry, bases: None }
    }

    /// To a new entry after `parent`, such as a walk or a purchase.
    pub fn to_child(parent: Position, states: States, carry: Carry) -> Self {
        let lineage = parent.child_lineage();
        let game = parent.game.with_new_head();
        let entry = Entry { id: game.head, lineage, states, carry };
        Self { game, entry, bases: Some(parent.bases) }
    }

    /// To a new entry that holds `position`'s as it now stands in memory. The seed is kept, so
    /// that an edit rerolls nothing.
    pub fn to_edited(position: Position) -> Self {
        let Entry { states, carry, .. } = position.entry.clone();
        Self::to_child(position, states, Carry { played: None, ..carry })
    }

    pub fn change(&self) -> Change<'_> {
        let new = |bases| NewEntry { entry: &self.entry, turn: None, bases };
        let entry = self.bases.as_ref().map(new);
        Change { game: &self.game, entry, token: None }
    }
}

impl Games {
    /// Stores a move, and answers with how the game then looks.
    pub(crate) async fn store_move<R: Message>(
        &self,
        moved: Moved,
        once: &Once,
        respond: impl FnOnce(Option<Game>) -> R,
    ) -> Result<R> {
        let response = respond(Some(self.evaluators.describe(&moved.game, &moved.entry).await?));
        self.store.apply(moved.change(), once, &response).await?;
        Ok(response)
    }
}
