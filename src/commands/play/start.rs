//! Which game is played: one that is named, a new one, or the sample.

use anyhow::{Context, Result};
use loremesh_proto::game::v1::{CreateGameRequest, Game, GetGameRequest, ListGamesRequest};
use loremesh_proto::rules::v1::NewMember;

use super::seat::Games;
use crate::commands::client::ask;

const SAMPLE_RULESET: &str = "sample/lantern-road";
const SAMPLE_WORLD: &str = "sample-world";

#[derive(clap::Args)]
pub struct Choice {
    /// A game's id [default: the latest game of the sample, or else a new one]
    #[arg(conflicts_with = "NewGame")]
    game: Option<String>,
    #[command(flatten)]
    new: Option<NewGame>,
}

/// Any of these starts a new game.
#[derive(clap::Args, Default)]
struct NewGame {
    /// Start a new game. Each of the next four does so too
    #[arg(long)]
    new: bool,
    /// The ruleset's id in the library [default: the sample's, if no world is named either]
    #[arg(long, value_name = "ID")]
    ruleset: Option<String>,
    /// The world's id in the library [default: the sample's, if no ruleset is named either]
    #[arg(long, value_name = "ID")]
    world: Option<String>,
    /// A layer of the ruleset
    #[arg(long = "layer", value_name = "ID")]
    layers: Vec<String>,
    /// A member of the party, the player first
    #[arg(long = "member", value_name = "NAME")]
    members: Vec<String>,
}

impl Choice {
    pub async fn game(self, mut games: Games) -> Result<Game> {
        let game_id = match (self.game, &self.new) {
            (None, None) => latest_sample(&mut games).await?,
            (named, _) => named,
        };
        let game = match game_id {
            Some(game_id) => ask(games.get_game(GetGameRequest { game_id })).await?.game,
            None => ask(games.create_game(self.new.unwrap_or_default().request())).await?.game,
        };
        game.context("the server answered with no game")
    }
}

impl NewGame {
    fn request(self) -> CreateGameRequest {
        let (ruleset_id, world_id) = match (self.ruleset, self.world) {
            (None, None) => (SAMPLE_RULESET.to_owned(), SAMPLE_WORLD.to_owned()),
            (ruleset, world) => (ruleset.unwrap_or_default(), world.unwrap_or_default()),
        };
        let party = self.members.into_iter().map(|name| NewMember { name, ..Default::default() });
        let (party, layers) = (party.collect(), self.layers);
        CreateGameRequest { ruleset_id, world_id, layers, party, ..Default::default() }
    }
}

async fn latest_sample(games: &mut Games) -> Result<Option<String>> {
    let mut request = ListGamesRequest::default();
    loop {
        let page = ask(games.list_games(request.clone())).await?;
        let mut listed = page.games.into_iter();
        let sample =
            listed.find(|it| it.setup.as_ref().is_some_and(|it| it.world_id == SAMPLE_WORLD));
        if sample.is_some() || page.next_page_token.is_empty() {
            return Ok(sample.map(|sample| sample.id));
        }
        request.page_token = page.next_page_token;
    }
}
