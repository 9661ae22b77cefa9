//! The game that is timed: the sample adventure, with a party of four. The benchmarks play it too.

use std::time::{Duration, Instant};

use loremesh_diagnostics::Code;
use loremesh_proto::game::v1::game_service_client::GameServiceClient;
use loremesh_proto::game::v1::{
    BeginTurnRequest, CommitTurnRequest, CreateGameRequest, DeleteGameRequest,
};
use loremesh_proto::rules::v1::NewMember;
use loremesh_runtime::{Error, Peer, Result};

/// The sample ends when its week is up, and an ended story would make a turn cheaper.
pub const TURNS_OF_A_GAME: usize = 400;
pub const MESSAGE: &str = "We press on.";
const PARTY: [&str; 4] = ["Ira", "Bo", "Cass", "Dov"];
const PROSE: &str = "The road climbs between dry-stone walls, and the lamps of the vale go out one by one behind you. ";

pub struct SampleGame {
    client: GameServiceClient<Peer>,
    id: String,
    pub turns: usize,
    /// Whether its last commit failed.
    pub is_unsure: bool,
    /// What a turn costs on the clock; empty for the usual.
    pub action: &'static str,
}

impl SampleGame {
    pub async fn create(gateway: Peer) -> Result<Self> {
        let create = CreateGameRequest {
            name: "loremesh bench".into(),
            ruleset_id: "sample/lantern-road".into(),
            layers: vec!["hard_winter".into()],
            world_id: "sample-world".into(),
            party: PARTY.map(|name| NewMember { name: name.into(), ..Default::default() }).into(),
            ..Default::default()
        };
        let mut client = GameServiceClient::new(gateway);
        let id = client.create_game(create).await?.into_inner().game.unwrap_or_default().id;
        Ok(Self { client, id, turns: 0, is_unsure: false, action: "" })
    }

    /// Plays a turn, and returns how long its two calls took.
    pub async fn turn(&mut self) -> Result<Duration> {
        let started = Instant::now();
        let token = self.begin().await?;
        self.commit(token).await?;
        Ok(started.elapsed())
    }

    pub async fn begin(&mut self) -> Result<String> {
        let begin = BeginTurnRequest {
            game_id: self.id.clone(),
            message: MESSAGE.into(),
            action: self.action.into(),
            ..Default::default()
        };
        Ok(self.client.begin_turn(begin).await?.into_inner().turn_token)
    }

    pub async fn commit(&mut self, turn_token: String) -> Result<()> {
        let (game_id, reply) = (self.id.clone(), reply(self.turns));
        let commit = CommitTurnRequest { game_id, turn_token, reply, ..Default::default() };
        let committed = self.client.commit_turn(commit).await;
        self.is_unsure = committed.is_err();
        let turn = committed?.into_inner().turn.unwrap_or_default();
        self.turns += 1;
        match turn.refusals.first() {
            // It would make the turn cheaper.
            Some(refusal) => Err(Error::new(
                Code::InvalidArgument,
                format!("the sample has been changed, and refuses {}", refusal.tag),
            )),
            None => Ok(()),
        }
    }

    pub async fn delete(mut self) -> Result<()> {
        self.client
            .delete_game(DeleteGameRequest { game_id: self.id, ..Default::default() })
            .await?;
        Ok(())
    }
}

/// About 1.5 KB, with a tag for each evaluator, so that no step of the route is skipped and each
/// state becomes one that it has never been.
pub fn reply(turn: usize) -> String {
    let (place, chill) = if turn.is_multiple_of(2) { ("Pennyford", 1) } else { ("Candlewick", -1) };
    let prose = PROSE.repeat(7);
    format!(
        "{prose}[skill_check: skill=\"Wayfind\" dc=\"12\"] [place: name=\"{place}\"] {prose}\
         [sheet: who=\"Bo\" op=\"track\" track=\"chill\" by=\"{chill}\"] [inventory: action=\"add\" item=\"penny\" who=\"Cass\"] \
         [story: flag=\"kindness\" add=\"{chill}\"]"
    )
}
