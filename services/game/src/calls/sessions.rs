//! Carrying a game into its next game session, which is an entry and goes back like a turn.

use loremesh_proto::game::v1::{StartNextSessionRequest, StartNextSessionResponse, States, played};
use loremesh_proto::story::v1::NextSessionRequest;
use loremesh_runtime::Result;

use crate::Games;
use crate::moves::Moved;
use crate::store::{GameKey, Once};

impl Games {
    pub(crate) async fn start_next_session(
        &self,
        request: StartNextSessionRequest,
    ) -> Result<StartNextSessionResponse> {
        let key = GameKey::named(&request.game_id)?;
        let once = Once::new(&key, "next session", &request.request_id, &request)?;
        let attempt = async {
            let parent = self.store.head(&key).await?;
            let next = NextSessionRequest { state: parent.entry.states.story.clone() };
            let story = self.evaluators.story().next_session(next).await?.into_inner().state;
            let states = States { story, ..parent.entry.states.clone() };
            let mut carry = parent.child_carry_by(Some(played::Kind::NextSession(true)));
            carry.past_sessions = carry.past_sessions.saturating_add(1);

            let mut moved = Moved::to_child(parent, states, carry);
            moved.entry.lineage.latest_reply = 0;
            self.store_move(moved, &once, |game| StartNextSessionResponse { game }).await
        };
        self.store.once(&once, attempt).await
    }
}
