//! Setting the clock by hand, which is an entry like a turn and goes back like one.

use loremesh_proto::game::v1::{
    Carry, PlayedClock, SetClockRequest, SetClockResponse, States, played,
};
use loremesh_proto::world;
use loremesh_runtime::Result;

use crate::Games;
use crate::moves::Moved;
use crate::store::{GameKey, Once};

impl Games {
    pub(crate) async fn set_clock(&self, request: SetClockRequest) -> Result<SetClockResponse> {
        let key = GameKey::named(&request.game_id)?;
        let once = Once::new(&key, "set clock", &request.request_id, &request)?;
        let attempt = async {
            let parent = self.store.head(&key).await?;
            let asked = PlayedClock { day: request.day, time_of_day: request.time_of_day.clone() };
            let carry = parent.child_carry_by(Some(played::Kind::SetClock(asked)));
            let set = world::v1::SetClockRequest {
                world_digest: parent.game.world_digest.clone(),
                state: parent.entry.states.world.clone(),
                day: request.day,
                time_of_day: request.time_of_day,
                party: parent.entry.carry.party.clone(),
                story_digest: parent.game.story_digest.clone(),
            };
            let set = self.evaluators.world().set_clock(set).await?.into_inner();

            let states = States { world: set.state, ..parent.entry.states.clone() };
            let carry = Carry { venue: set.venue, ..carry };
            self.store_move(Moved::to_child(parent, states, carry), &once, |game| {
                SetClockResponse { game }
            })
            .await
        };
        self.store.once(&once, attempt).await
    }
}
