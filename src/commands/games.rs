//! `loremesh games`

mod playtest;
mod transfer;

use std::path::PathBuf;

use anyhow::{Result, bail};
use loremesh_proto::game::v1::game_service_client::GameServiceClient;
use loremesh_proto::game::v1::*;
use loremesh_runtime::limits::MESSAGE_BYTES;
use loremesh_runtime::settings::Settings;
use loremesh_runtime::{Call, DEFAULT_TENANT, Peer};

use super::client::{Server, ask, print, print_table};
use crate::{Outcome, mesh};

type Games = GameServiceClient<Peer>;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    server: Server,
    /// Work on this data folder, and call no server
    #[arg(long, global = true, value_name = "DIR", conflicts_with = "server")]
    data: Option<PathBuf>,
    /// Whose games in the data folder [default: default]
    #[arg(long, global = true, value_name = "NAME")]
    tenant: Option<String>,
}

#[derive(clap::Subcommand)]
enum Command {
    /// List the games, newest first
    List,
    /// Say how a game stands
    Show { id: String },
    /// Save a whole game, with its history and its documents, as one file
    Export(transfer::Export),
    /// Bring back a game that was exported
    Import(transfer::Import),
    /// Delete a game and its history, for good
    Delete { id: String },
}

pub async fn run(Arguments { command, server, data, tenant }: Arguments) -> Result<Outcome> {
    let Some(folder) = data else {
        if tenant.is_some() {
            bail!("--tenant goes with --data; on a server, the key says whose games they are");
        }
        return obey(command, server.gateway()?).await;
    };
    let holds_games = loremesh_game::SCHEMA.file_in(&folder).is_file();
    if !holds_games && !matches!(command, Command::Import(_)) {
        bail!("{} is not a Loremesh data folder", folder.display());
    }
    let settings = Settings { data: Some(folder), ..Settings::default() };
    let (_, game) = mesh::behind_the_gateway(&settings).await?;
    Call::for_tenant(tenant.as_deref().unwrap_or(DEFAULT_TENANT)).scope(obey(command, game)).await
}

async fn obey(command: Command, service: Peer) -> Result<Outcome> {
    let mut games = Games::new(service).max_decoding_message_size(MESSAGE_BYTES);
    match command {
        Command::List => list(&mut games).await?,
        Command::Show { id } => {
            let request = GetGameRequest { game_id: id };
            show(ask(games.get_game(request)).await?.game.unwrap_or_default())?
        }
        Command::Export(arguments) => transfer::export(&mut games, arguments).await?,
        Command::Import(arguments) => transfer::import(&mut games, arguments).await?,
        Command::Delete { id } => {
            let request = DeleteGameRequest { game_id: id.clone(), ..Default::default() };
            ask(games.delete_game(request)).await?;
            print(format!("deleted {id}"))?
        }
    }
    Ok(Outcome::Fine)
}

async fn list(games: &mut Games) -> Result<()> {
    let (mut rows, mut request) = (Vec::new(), ListGamesRequest::default());
    loop {
        let page = ask(games.list_games(request.clone())).await?;
        rows.extend(page.games.into_iter().map(|game| {
            let played = game.update_time.unwrap_or_default();
            let played = prost_types::Timestamp { nanos: 0, ..played }.to_string();
            [game.id, super::counted(game.turn_count as usize, "turn"), played, game.name]
        }));
        if page.next_page_token.is_empty() {
            return print_table(&rows);
        }
        request.page_token = page.next_page_token;
    }
}

fn show(game: Game) -> Result<()> {
    let (setup, clock) = (game.setup.unwrap_or_default(), game.clock.unwrap_or_default());
    let ruleset = match setup.ruleset_id.as_str() {
        "" => String::new(),
        id => format!("{id} version {}", setup.ruleset_version),
    };
    let rows = [
        ("id", game.id),
        ("name", game.name),
        ("ruleset", ruleset),
        ("layers", setup.layers.join(", ")),
        ("world", setup.world_id),
        ("party", game.party.join(", ")),
        ("place", game.world.and_then(|world| world.place).unwrap_or_default().name),
        ("time", format!("Day {}, {:02}:{:02}", clock.day, clock.hour, clock.minute)),
        ("turns", game.turn_count.to_string()),
        ("revision", game.revision.to_string()),
    ];
    let known = rows.into_iter().filter(|(_, value)| !value.is_empty());
    print_table(&known.map(|(label, value)| [label.to_owned(), value]).collect::<Vec<_>>())
}
