//! The `loremesh` binary: the server, and the tools for authors.

mod commands;
mod files;
mod mesh;
mod playtest;
mod problems;
mod views;

use std::process::ExitCode;

use clap::Parser;

/// The back end for a Game Master: it keeps the rules, the story and the world.
#[derive(Parser)]
#[command(version)]
enum Command {
    /// Run the whole mesh, or one service of it
    Serve(commands::serve::Arguments),
    /// Ask a server whether it is ready, as a container's health check
    Health(commands::health::Arguments),
    /// Play the sample adventure as fast as a server takes it, and print its speed
    Bench(commands::bench::Arguments),
    /// Make, list and revoke keys
    Keys(commands::keys::Arguments),
    /// Start a campaign folder, with a story and a playtest to build on
    Init(commands::init::Arguments),
    /// Play in the terminal: with no arguments, the sample adventure
    Play(commands::play::Arguments),
    /// Check rulesets, packages, translations, indexes, layer files, worlds, stories, map packs and playtests
    Check(commands::check::Arguments),
    /// Print the JSON Schema of an authored format, for editors to complete and check with
    Schema(commands::schema::Arguments),
    /// Manage a server's library: documents, packages and languages
    Catalog(commands::catalog::Arguments),
    /// List, show, export, import and delete games
    Games(commands::games::Arguments),
    /// Bring the database's tables up to date
    Migrate(commands::migrate::Arguments),
    /// Look into a ruleset, translate it or publish it
    #[command(subcommand)]
    Rules(commands::rules::Command),
    /// Find what a story can never reach, solve it, draw it, or ask why an event did not fire
    #[command(subcommand)]
    Story(commands::story::Command),
    /// Generate, read and edit worlds
    #[command(subcommand)]
    World(commands::world::Command),
    /// Run playtests, on a throw-away mesh or on a server
    Playtest(commands::playtest::Arguments),
    /// Print a script that makes a shell complete these commands
    Completions(commands::completions::Arguments),
}

/// How a command ended that has said all there is to say.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Outcome {
    Fine,
    /// The input was refused, or a test failed.
    Refused,
}

impl Outcome {
    fn fine_if(fine: bool) -> Self {
        if fine { Self::Fine } else { Self::Refused }
    }
}

#[tokio::main]
async fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Serve(arguments) => commands::serve::run(arguments).await,
        Command::Health(arguments) => commands::health::run(arguments).await,
        Command::Bench(arguments) => commands::bench::run(arguments).await,
        Command::Keys(arguments) => commands::keys::run(arguments).await,
        Command::Init(arguments) => commands::init::run(arguments),
        Command::Play(arguments) => commands::play::run(arguments).await,
        Command::Check(arguments) => commands::check::run(&arguments),
        Command::Schema(arguments) => commands::schema::run(arguments),
        Command::Completions(arguments) => commands::completions::run(arguments),
        Command::Catalog(arguments) => commands::catalog::run(arguments).await,
        Command::Games(arguments) => commands::games::run(arguments).await,
        Command::Migrate(arguments) => commands::migrate::run(arguments).await,
        Command::Rules(command) => commands::rules::run(command),
        Command::Story(command) => commands::story::run(command).await,
        Command::World(command) => commands::world::run(command).await,
        Command::Playtest(arguments) => commands::playtest::run(arguments).await,
    };
    match outcome {
        Ok(Outcome::Fine) => ExitCode::SUCCESS,
        Ok(Outcome::Refused) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
