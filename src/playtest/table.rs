//! A playtest's game, and the calls that its steps make.

use std::collections::BTreeMap;

use loremesh_proto::game::v1::game_service_client::GameServiceClient;
use loremesh_proto::game::v1::*;
use loremesh_proto::rules::v1::{Fight, Member};
use loremesh_runtime::limits::MESSAGE_BYTES;
use loremesh_runtime::{Peer, Result};

use super::fights::FightVerb;
use super::format::{Step, Switch};
use super::maps::MapVerb;

pub struct Table {
    client: GameServiceClient<Peer>,
    pub game: Game,
    /// By turn id. The server keeps no prompts, and a step may go back to an earlier turn.
    prompts: BTreeMap<u64, Prompt>,
}

impl Table {
    pub fn new(gateway: Peer, game: Game) -> Self {
        let client = GameServiceClient::new(gateway).max_decoding_message_size(MESSAGE_BYTES);
        Self { client, game, prompts: BTreeMap::new() }
    }

    /// Does what a step's verb says. `story_json` is the script, if the verb is to save one.
    pub async fn act(&mut self, step: &Step, story_json: String) -> Result<()> {
        let (game_id, request_id) = (self.game.id.clone(), String::new());
        if let Some(reply) = step.reply.as_ref().or(step.regenerate.as_ref()) {
            self.turn(step, reply).await?;
        } else if let Some(swipe) = step.select {
            self.client.select_swipe(SelectSwipeRequest { game_id, swipe, request_id }).await?;
        } else if let Some(turn) = step.rewind {
            self.client.rewind(RewindRequest { game_id, turn, request_id }).await?;
        } else if step.save_story.is_some() {
            self.client
                .save_story(SaveStoryRequest { game_id, story_json, ..Default::default() })
                .await?;
        } else if let Some(walk) = step.walk.clone() {
            self.client.walk(WalkRequest { game_id, to: Some(walk.into()), request_id }).await?;
        } else if let Some(MapVerb::Enter) = step.map {
            self.client.enter_map(EnterMapRequest { game_id, request_id }).await?;
        } else if let Some(MapVerb::Leave) = step.map {
            self.client.leave_map(LeaveMapRequest { game_id, request_id }).await?;
        } else if let Some(Switch { who, item, on }) = &step.switch {
            let (who, item) = (who.clone(), item.clone());
            self.client
                .switch_item(SwitchItemRequest { game_id, who, item, on: *on, request_id })
                .await?;
        } else if step.next_session {
            self.client.start_next_session(StartNextSessionRequest { game_id, request_id }).await?;
        } else if let Some(verb) = step.fight.clone() {
            self.step_fight(verb, step.dice.clone()).await?;
        } else if let Some(clock) = &step.set_clock {
            let time_of_day = clock.time.clone().unwrap_or_default();
            self.client
                .set_clock(SetClockRequest { game_id, day: clock.day, time_of_day, request_id })
                .await?;
        }
        Ok(())
    }

    async fn step_fight(&mut self, verb: FightVerb, dice: Vec<u32>) -> Result<()> {
        let game_id = self.game.id.clone();
        if let Some(creatures) = verb.start {
            let battlefield = verb.battlefield.unwrap_or_default();
            let start =
                StartFightRequest { game_id, creatures, battlefield, dice, ..Default::default() };
            self.client.start_fight(start).await?;
        } else {
            let step =
                StepFightRequest { game_id, step: verb.steps().next(), dice, ..Default::default() };
            self.client.step_fight(step).await?;
        }
        Ok(())
    }

    async fn turn(&mut self, step: &Step, reply: &str) -> Result<()> {
        let begin = BeginTurnRequest {
            game_id: self.game.id.clone(),
            message: step.say.clone().unwrap_or_default(),
            action: step.action.clone().unwrap_or_default(),
            destination: step.destination.clone().map(Into::into),
            regenerate: step.regenerate.is_some(),
            dice: step.dice.clone(),
            ..Default::default()
        };
        let BeginTurnResponse { turn_token, prompt, .. } =
            self.client.begin_turn(begin).await?.into_inner();
        let commit = CommitTurnRequest {
            game_id: self.game.id.clone(),
            turn_token,
            reply: reply.into(),
            ..Default::default()
        };
        let turn = self.client.commit_turn(commit).await?.into_inner().turn.unwrap_or_default();
        self.prompts.insert(turn.id, prompt.unwrap_or_default());
        Ok(())
    }

    /// Reads the game afresh, so that a test sees what was stored and not only what was answered.
    pub async fn refresh(&mut self) -> Result<()> {
        let read = self.client.get_game(GetGameRequest { game_id: self.game.id.clone() }).await?;
        self.game = read.into_inner().game.unwrap_or_default();
        Ok(())
    }

    /// The latest turn and its prompt; both empty before the first.
    pub async fn latest_turn(&mut self) -> Result<(Turn, Prompt)> {
        let list =
            ListTurnsRequest { game_id: self.game.id.clone(), page_size: 1, ..Default::default() };
        let turn = self.client.list_turns(list).await?.into_inner().turns.pop().unwrap_or_default();
        let prompt = self.prompts.get(&turn.id).cloned().unwrap_or_default();
        Ok((turn, prompt))
    }

    pub async fn party(&mut self) -> Result<Vec<Member>> {
        Ok(self
            .client
            .get_party(GetPartyRequest {
                game_id: self.game.id.clone(),
                language: "en".into(),
                with_layout: false,
            })
            .await?
            .into_inner()
            .members)
    }

    /// The fight, if one is running.
    pub async fn fight(&mut self) -> Result<Option<Fight>> {
        if self.game.fight.is_none() {
            return Ok(None);
        }
        let read = GetFightRequest { game_id: self.game.id.clone(), language: "en".into() };
        Ok(self.client.get_fight(read).await?.into_inner().fight)
    }

    /// The game's script; empty if it has none.
    pub async fn story(&mut self) -> Result<String> {
        let read = GetStoryRequest { game_id: self.game.id.clone() };
        Ok(self.client.get_story(read).await?.into_inner().story_json)
    }

    /// Deletes the game.
    pub async fn clear(mut self) -> Result<()> {
        self.client
            .delete_game(DeleteGameRequest { game_id: self.game.id, ..Default::default() })
            .await?;
        Ok(())
    }
}
