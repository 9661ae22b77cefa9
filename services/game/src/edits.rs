//! Keeps hand edits of the party in force wherever the head goes.
//!
//! A game holds its edits as a list that only grows, and each entry counts how many it has
//! absorbed. The head is always up to date: going to an entry that is behind adds one after it
//! that has absorbed the rest.

use loremesh_proto::game::v1::Game;
use loremesh_proto::rules::v1::{AbsorbRequest, AbsorbResponse};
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
        let known = position.entry.carry.party_edits;
        if known >= position.game.setup.party_edits {
            return Ok(false);
        }
        let edits = self.store.party_edits(&position.game, known).await?;
        let absorbed = self.absorb(position, edits).await?;
        bring_up_to_date(position, absorbed);
        Ok(true)
    }

    /// What the rules make of `position`'s party after `edits`.
    pub(crate) async fn absorb(
        &self,
        Position { game, entry, .. }: &Position,
        edits: Vec<Vec<u8>>,
    ) -> Result<AbsorbResponse> {
        let request = AbsorbRequest {
            ruleset: game.setup.ruleset.clone(),
            state: entry.states.rules.clone(),
            edits,
        };
        Ok(self.evaluators.rules().absorb(request).await?.into_inner())
    }

    /// Adds an edit to the list of the game at `head`, whose party it has made into `absorbed`.
    pub(crate) async fn append_edit<R: Message>(
        &self,
        mut head: Position,
        edit: &[u8],
        absorbed: AbsorbResponse,
        once: &Once,
        respond: impl FnOnce(Option<Game>) -> R,
    ) -> Result<R> {
        head.game.setup.party_edits += 1;
        bring_up_to_date(&mut head, absorbed);
        let moved = Moved::to_edited(head);
        let response = respond(Some(self.evaluators.describe(&moved.game, &moved.entry).await?));
        self.store.apply_edit(moved.change(), edit, once, &response).await?;
        Ok(response)
    }
}

fn bring_up_to_date(Position { game, entry, .. }: &mut Position, absorbed: AbsorbResponse) {
    entry.states.rules = absorbed.state;
    entry.carry.party = absorbed.party;
    entry.carry.party_edits = game.setup.party_edits;
}
