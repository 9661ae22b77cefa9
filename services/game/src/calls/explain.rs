//! Why the story's events fired on a turn, or did not.

use loremesh_diagnostics::Code;
use loremesh_proto::game::v1::{ExplainEventsRequest, ExplainEventsResponse, Lineage, StoredTurn};
use loremesh_proto::story::v1::{ExplainRequest, OpenRequest};
use loremesh_runtime::{Error, Result};

use super::check_name;
use crate::Games;
use crate::store::{GameKey, Position};
use crate::turn::spoken_text;

impl Games {
    /// Nothing is kept for this while a game is played: the turn is begun again from its parent.
    pub(crate) async fn explain_events(
        &self,
        request: ExplainEventsRequest,
    ) -> Result<ExplainEventsResponse> {
        let key = GameKey::named(&request.game_id)?;
        check_name("event_id", &request.event_id)?;
        let head = self.store.head(&key).await?;
        let Lineage { turn_count, latest_turn, .. } = head.entry.lineage;
        let number = if request.turn == 0 { turn_count.max(1) } else { request.turn };
        let (parent, played) = match turn_count.checked_sub(number) {
            Some(steps) => {
                let id = self.store.turn_before(&key, latest_turn, steps).await?;
                let (parent, played) = self.store.turn(&key, id).await?;
                let mut parent = self.store.position(&key, parent).await?;
                self.catch_up(&mut parent).await?;
                (parent, Some(played))
            }
            None if number - turn_count == 1 => (head, None),
            None => {
                let message =
                    format!("there is no turn {number}: the game is at turn {turn_count}");
                return Err(Error::new(Code::UnknownEntry, message));
            }
        };
        if played.as_ref().is_some_and(|turn| turn.intro) {
            let message = "turn 1 is the story's written intro, on which no event fires";
            return Err(Error::new(Code::InvalidArgument, message));
        }
        let explain = ExplainRequest {
            open: Some(self.reopening(&key, parent, number).await?),
            event_id: request.event_id,
            marked: played.iter().flat_map(|turn| turn.marked.clone()).collect(),
        };
        let explained = self.evaluators.story().explain(explain).await?.into_inner();
        let differs = played.is_some_and(|turn| turn.fired != explained.fired);
        Ok(ExplainEventsResponse { turn: number, events: explained.events, differs })
    }

    /// No trigger reads the players' messages, so they are left out.
    async fn reopening(&self, key: &GameKey, parent: Position, turn: u32) -> Result<OpenRequest> {
        let latest_reply = match parent.entry.lineage.latest_reply {
            0 => StoredTurn::default(),
            id => self.store.turn(key, id).await?.1,
        };
        Ok(OpenRequest {
            story: Some(parent.game.story_pin()),
            state: parent.entry.states.story,
            turn,
            venue: parent.entry.carry.venue,
            party: parent.entry.carry.party,
            signals: parent.entry.carry.signals,
            latest_reply: spoken_text(&latest_reply),
            messages: Vec::new(),
        })
    }
}
