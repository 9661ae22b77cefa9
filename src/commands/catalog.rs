//! `loremesh catalog`

mod documents;
mod packages;

use anyhow::{Context, Result};
use loremesh_runtime::settings::HttpUrl;
use loremesh_runtime::{Error, Peer};

use crate::Outcome;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// The server whose library it is
    #[arg(long, global = true, value_name = "URL", default_value = "http://127.0.0.1:7420")]
    #[arg(value_parser = |url: &str| HttpUrl::try_from(url.to_owned()))]
    server: HttpUrl,
    /// The key to send to the server
    #[arg(long, global = true, env = "LOREMESH_KEY", hide_env_values = true)]
    key: Option<String>,
}

#[derive(clap::Subcommand)]
enum Command {
    #[command(flatten)]
    Documents(documents::Command),
    #[command(flatten)]
    Packages(packages::Command),
}

pub async fn run(arguments: Arguments) -> Result<Outcome> {
    let mut gateway = Peer::remote("gateway", &arguments.server.0)?;
    if let Some(key) = arguments.key.as_deref().map(str::trim).filter(|key| !key.is_empty()) {
        gateway = gateway.with_key(key).context("the key holds characters that no key has")?;
    }
    match arguments.command {
        Command::Documents(command) => documents::run(command, gateway).await,
        Command::Packages(command) => packages::run(command, gateway).await,
    }
}

/// A call's answer, or its refusal in the server's own words.
async fn ask<T>(
    call: impl Future<Output = Result<tonic::Response<T>, tonic::Status>>,
) -> Result<T> {
    Ok(call.await.map_err(Error::from)?.into_inner())
}

/// Prints a line that holds other people's text, which must not steer the terminal.
fn print(line: impl AsRef<str>) -> Result<()> {
    Ok(super::print(harmless(line.as_ref()))?)
}

fn warn(line: impl AsRef<str>) {
    eprintln!("warning: {}", harmless(line.as_ref()));
}

fn harmless(line: &str) -> String {
    line.trim_end().replace(char::is_control, " ")
}

/// Prints rows in columns. The last may hold text in any script, as it needs no padding.
fn print_table<const N: usize>(rows: &[[String; N]]) -> Result<()> {
    let width = |column| rows.iter().filter_map(|row| row.get(column)).map(String::len).max();
    let widths: Vec<_> = (0..N).filter_map(width).collect();
    rows.iter().try_for_each(|row| {
        let cells = row
            .iter()
            .zip(&widths)
            .map(|(cell, width)| format!("{cell}{}", " ".repeat(width - cell.len() + 2)));
        print(cells.collect::<String>())
    })
}
