//! The three evaluators, and the view of a game that they give together.

use loremesh_proto::game::v1::{Carry, Game, States};
use loremesh_proto::rules::v1::rules_evaluator_service_client::RulesEvaluatorServiceClient;
use loremesh_proto::story::v1::story_evaluator_service_client::StoryEvaluatorServiceClient;
use loremesh_proto::story::v1::{self as story, StoryView};
use loremesh_proto::turn::v1::Board;
use loremesh_proto::world::v1::world_evaluator_service_client::WorldEvaluatorServiceClient;
use loremesh_proto::world::v1::{self as world, WorldView};
use loremesh_runtime::limits::MESSAGE_BYTES;
use loremesh_runtime::{Peer, Result};

use crate::store::{Entry, GameRow};

pub(crate) struct Evaluators {
    rules: RulesEvaluatorServiceClient<Peer>,
    story: StoryEvaluatorServiceClient<Peer>,
    world: WorldEvaluatorServiceClient<Peer>,
}

impl Evaluators {
    pub fn new(rules: Peer, story: Peer, world: Peer) -> Self {
        Self {
            rules: RulesEvaluatorServiceClient::new(rules).max_decoding_message_size(MESSAGE_BYTES),
            story: StoryEvaluatorServiceClient::new(story).max_decoding_message_size(MESSAGE_BYTES),
            world: WorldEvaluatorServiceClient::new(world).max_decoding_message_size(MESSAGE_BYTES),
        }
    }

    pub fn rules(&self) -> RulesEvaluatorServiceClient<Peer> {
        self.rules.clone()
    }

    pub fn story(&self) -> StoryEvaluatorServiceClient<Peer> {
        self.story.clone()
    }

    pub fn world(&self) -> WorldEvaluatorServiceClient<Peer> {
        self.world.clone()
    }

    /// How `game` looks with `head` as its head. Views are never stored, so an edit shows in
    /// every entry, earlier ones too.
    pub async fn describe(&self, game: &GameRow, head: &Entry) -> Result<Game> {
        let (story, world) = self.views(game, &head.states, &head.carry).await?;
        Ok(view(game, head, story, world))
    }

    pub async fn views(
        &self,
        game: &GameRow,
        states: &States,
        carry: &Carry,
    ) -> Result<(Option<StoryView>, Option<WorldView>)> {
        let describe = world::DescribeRequest {
            world_digest: game.world_digest.clone(),
            story_digest: game.story_digest.clone(),
            state: states.world.clone(),
        };
        let world = async { Ok(self.world().describe(describe).await?.into_inner()) };
        let (story, world) = tokio::try_join!(self.story_now(game, states, carry), world)?;
        Ok((story.view, world.view))
    }

    /// The story's view, and its facts for the rules, between turns.
    pub async fn story_now(
        &self,
        game: &GameRow,
        states: &States,
        carry: &Carry,
    ) -> Result<story::DescribeResponse> {
        let describe = story::DescribeRequest {
            story: Some(game.story_pin()),
            state: states.story.clone(),
            venue: carry.venue.clone(),
            signals: carry.signals.clone(),
        };
        Ok(self.story().describe(describe).await?.into_inner())
    }

    /// A painted board as it stands in a round. With no id, `seed` picks one of the nearest.
    pub async fn board(
        &self,
        game: &GameRow,
        states: &States,
        id: &str,
        round: u32,
        seed: u64,
    ) -> Result<Option<Board>> {
        let request = world::BoardRequest {
            world_digest: game.world_digest.clone(),
            story_digest: game.story_digest.clone(),
            state: states.world.clone(),
            battlefield: id.to_owned(),
            seed,
            round,
        };
        Ok(self.world().board(request).await?.into_inner().board)
    }
}

/// How `game` looks with `head` as its head, from views that are already to hand.
pub(crate) fn view(
    game: &GameRow,
    head: &Entry,
    story: Option<StoryView>,
    world: Option<WorldView>,
) -> Game {
    let story = story.unwrap_or_default();
    Game {
        id: game.key.id.clone(),
        name: game.name.clone(),
        revision: game.revision,
        head: head.id,
        turn_count: head.lineage.turn_count,
        clock: head.carry.venue.as_ref().and_then(|venue| venue.clock),
        flags: story.flags(),
        story: Some(story.progress.unwrap_or_default()),
        world,
        party: head.carry.party.as_ref().map(|party| party.names.clone()).unwrap_or_default(),
        setup: game.setup.shown.clone(),
        fight: head.carry.party.as_ref().and_then(|party| party.fight.clone()),
        session: head.carry.past_sessions.saturating_add(1),
    }
}
