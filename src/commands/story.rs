//! `loremesh story`

mod analyze;
mod campaign;
mod solve;
mod why;

use anyhow::Result;
use loremesh_analysis::Graph;

use self::campaign::Paths;
use crate::Outcome;

#[derive(clap::Subcommand)]
pub enum Command {
    /// List what can never happen in a story, and warn of likely slips
    Analyze(analyze::Arguments),
    /// Find a way to an ending, and write it as a playtest
    Solve(solve::Arguments),
    /// Draw how flags, events, fights and endings depend on each other
    Graph {
        #[command(flatten)]
        paths: Paths,
        #[arg(long, value_enum, default_value_t)]
        format: Format,
    },
    /// Say why an event of a game fired on a turn, or did not
    Why(why::Arguments),
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
pub enum Format {
    #[default]
    Mermaid,
    Dot,
}

pub async fn run(command: Command) -> Result<Outcome> {
    match command {
        Command::Analyze(arguments) => analyze::run(&arguments)?,
        Command::Solve(arguments) => solve::run(&arguments).await?,
        Command::Why(arguments) => why::run(arguments).await?,
        Command::Graph { paths, format } => {
            let graph = Graph::of(&paths.read()?.campaign()?);
            super::print(match format {
                Format::Mermaid => graph.mermaid(),
                Format::Dot => graph.dot(),
            })?;
        }
    }
    Ok(Outcome::Fine)
}
