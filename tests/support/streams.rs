//! A game's two streams, over gRPC.

use std::time::Duration;

use loremesh_narrator::testing::Endpoint;
use loremesh_proto::game::v1::game_service_client::GameServiceClient;
use loremesh_proto::game::v1::*;
use loremesh_runtime::{Error, Peer};
use tonic::Streaming;

use super::{Game, Server};

/// Long enough for the busiest machine, so that it fails only a test that would hang.
const PATIENCE: Duration = Duration::from_secs(60);

/// A server whose model is a scripted endpoint, with these further settings.
pub async fn narrated_server(settings: &[(&str, &str)]) -> (Server, Endpoint) {
    let model = Endpoint::start().await;
    (Server::with(&[settings, &[("LOREMESH_NARRATOR__URL", &model.url)]].concat()), model)
}

/// Someone's connection to one game.
pub struct Seat {
    games: GameServiceClient<Peer>,
    game_id: String,
}

impl Seat {
    pub fn at(game: &Game) -> Self {
        let gateway = Peer::remote("gateway", &game.client.url.parse().unwrap()).unwrap();
        Self { games: GameServiceClient::new(gateway), game_id: game.id.clone() }
    }

    pub async fn try_play(&self, request: PlayTurnRequest) -> Result<Playing, Error> {
        let request = PlayTurnRequest { game_id: self.game_id.clone(), ..request };
        let events = self.games.clone().play_turn(request).await?.into_inner();
        Ok(Playing { events, opened: None, prose: String::new(), all_prose: String::new() })
    }

    /// Begins a turn in which the player says `message`.
    pub async fn say(&self, message: &str) -> Playing {
        self.try_play(PlayTurnRequest { message: message.into(), ..Default::default() })
            .await
            .unwrap()
    }

    /// Plays a turn to its end.
    pub async fn play(&self, request: PlayTurnRequest) -> Result<TurnPlayed, Error> {
        self.try_play(request).await?.end().await
    }

    pub async fn watch(&self, after_revision: u64, language: &str) -> Watching {
        let (game_id, language) = (self.game_id.clone(), language.to_owned());
        let request = WatchGameRequest { game_id, after_revision, language };
        let events = self.games.clone().watch_game(request).await.unwrap().into_inner();
        Watching { events, turns: Vec::new(), changes: Vec::new(), table: None }
    }
}

/// A turn, as a client follows it.
pub struct Playing {
    events: Streaming<PlayTurnResponse>,
    pub opened: Option<TurnOpened>,
    /// What a player sees now.
    pub prose: String,
    /// That, and all that was taken back.
    pub all_prose: String,
}

impl Playing {
    async fn next(&mut self) -> Result<Option<TurnPlayed>, Error> {
        use play_turn_response::Event;
        match next(&mut self.events).await?.event.unwrap() {
            Event::Opened(opened) => self.opened = Some(opened),
            Event::Prose(ProseChunk { text, restart }) => {
                self.prose.truncate(if restart { 0 } else { self.prose.len() });
                self.prose += &text;
                self.all_prose += &text;
            }
            Event::Played(played) => return Ok(Some(played)),
            Event::Heartbeat(_) => {}
        }
        Ok(None)
    }

    /// Reads until the turn has opened and the prose is `prose`.
    pub async fn until(&mut self, prose: &str) {
        while self.opened.is_none() || self.prose != prose {
            assert!(self.next().await.unwrap().is_none(), "the prose ended as {:?}", self.prose);
        }
    }

    pub async fn end(&mut self) -> Result<TurnPlayed, Error> {
        loop {
            if let Some(played) = self.next().await? {
                return Ok(played);
            }
        }
    }
}

/// A game, as a client follows it.
pub struct Watching {
    events: Streaming<WatchGameResponse>,
    /// The turns that lead to the head.
    pub turns: Vec<Turn>,
    pub changes: Vec<GameChange>,
    pub table: Option<Table>,
}

impl Watching {
    pub async fn next(&mut self) -> Result<(), Error> {
        use watch_game_response::Event;
        match next(&mut self.events).await?.event.unwrap() {
            Event::Change(change) => {
                self.turns.retain(|turn| turn.number <= change.kept_turns);
                self.turns.extend(change.turns.clone());
                self.changes.push(change);
            }
            Event::Table(table) => self.table = Some(table),
            Event::Heartbeat(_) => {}
        }
        Ok(())
    }

    pub async fn until(&mut self, is_so: impl Fn(&Self) -> bool) {
        let read = async {
            while !is_so(self) {
                self.next().await.unwrap();
            }
        };
        tokio::time::timeout(PATIENCE, read).await.unwrap();
    }

    pub fn revision(&self) -> u64 {
        self.changes.last().map_or(0, |change| change.game.as_ref().unwrap().revision)
    }

    pub fn narrations(&self) -> Vec<&str> {
        self.turns.iter().map(|turn| turn.narration.as_str()).collect()
    }
}

async fn next<T>(events: &mut Streaming<T>) -> Result<T, Error> {
    Ok(tokio::time::timeout(PATIENCE, events.message()).await.unwrap()?.unwrap())
}
