//! Setting the clock by hand, which is an entry like a turn and goes back like one.

use loremesh_proto::game::v1::{Carry, SetClockRequest, SetClockResponse, States};
use loremesh_proto::world;
use loremesh_runtime::Result;

use crate::Games;
use crate::store::{Change, Entry, GameKey, NewEntry, Once, hashes};

impl Games {
    pub(crate) async fn set_clock(&self, request: SetClockRequest) -> Result<SetClockResponse> {
        let key = GameKey::named(&request.game_id)?;
        let once = Once::new(&key, "set clock", &request.request_id, &request)?;
        let attempt = async {
            let parent = self.store.head(&key).await?;
            let set = world::v1::SetClockRequest {
                world_digest: parent.game.world_digest.clone(),
                state: parent.entry.states.world.clone(),
                day: request.day,
                time_of_day: request.time_of_day,
                party: parent.entry.carry.party.clone(),
            };
            let set = self.evaluators.world().set_clock(set).await?.into_inner();

            let game = parent.game.clone().with_new_head();
            let entry = Entry {
                id: game.head,
                lineage: parent.child_lineage(),
                states: States { world: set.state, ..parent.entry.states.clone() },
                carry: Carry { venue: set.venue, ..parent.child_carry() },
            };
            let response =
                SetClockResponse { game: Some(self.evaluators.describe(&game, &entry).await?) };
            let entry = Some(NewEntry {
                entry: &entry,
                turn: None,
                stored_hashes: &hashes(&parent.entry.states),
            });
            self.store.apply(Change { game: &game, entry, token: None }, &once, &response).await?;
            Ok(response)
        };
        self.store.once(&once, attempt).await
    }
}
