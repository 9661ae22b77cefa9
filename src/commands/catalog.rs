//! `loremesh catalog`

mod documents;
mod packages;

use anyhow::Result;

use super::client::Server;
use crate::Outcome;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    server: Server,
}

#[derive(clap::Subcommand)]
enum Command {
    #[command(flatten)]
    Documents(documents::Command),
    #[command(flatten)]
    Packages(packages::Command),
}

pub async fn run(arguments: Arguments) -> Result<Outcome> {
    let gateway = arguments.server.gateway()?;
    match arguments.command {
        Command::Documents(command) => documents::run(command, gateway).await,
        Command::Packages(command) => packages::run(command, gateway).await,
    }
}
