//! Keeps hand edits of the party in force wherever the head goes.
//!
//! A game holds its edits as a list that only grows, and each entry counts how many it has
//! absorbed. The head is always up to date: going to an entry that is behind adds one after it
//! that has absorbed the rest.

use loremesh_proto::game::v1::Game;
use loremesh_proto::rules::v1::AbsorbRequest;
use loremesh_runtime::Result;
use prost::Message;

use crate::Games;
use crate::moves::Moved;
use crate::store::{Once, Position};

impl Games {
    /// Moves the head to `position`'s entry, with every edit in force.
    pub(crate) async fn go_to(&self, mut position: Position) -> Result<Moved> {
        let was_behind = self.catch_up(&mut position).await?;
        Ok(if was_behind { Moved::to_edited(position) } else { Moved::to_stored(position) })
    }

    /// Applies, in memory, the edits that `position`'s entry lacks. Returns whether there were any.
    pub(crate) async fn catch_up(&self, position: &mut Position) -> Result<bool> {
        let absorbed = position.entry.carry.party_edits;
        if absorbed >= position.game.setup.party_edits {
            return Ok(false);
        }
        let edits = self.store.party_edits(&position.game, absorbed).await?;
        self.absorb(position, edits).await?;
        Ok(true)
    }

    async fn absorb(
        &self,
        Position { game, entry, .. }: &mut Position,
        edits: Vec<Vec<u8>>,
    ) -> Result<()> {
        let request = AbsorbRequest {
            ruleset: game.setup.ruleset.clone(),
            state: entry.states.rules.clone(),
            edits,
        };
        let absorbed = self.evaluators.rules().absorb(request).await?.into_inner();
        entry.states.rules = absorbed.state;
        entry.carry.party = absorbed.party;
        entry.carry.party_edits = game.setup.party_edits;
        Ok(())
    }

    /// Adds an edit to the list of the game at `head`, and applies it.
    pub(crate) async fn append_edit<R: Message>(
        &self,
        mut head: Position,
        edit: Vec<u8>,
        once: &Once,
        respond: impl FnOnce(Option<Game>) -> R,
    ) -> Result<R> {
        head.game.setup.party_edits += 1;
        self.absorb(&mut head, vec![edit.clone()]).await?;
        let moved = Moved::to_edited(head);
        let response = respond(Some(self.evaluators.describe(&moved.game, &moved.entry).await?));
        self.store.apply_edit(moved.change(), &edit, once, &response).await?;
        Ok(response)
    }
}
