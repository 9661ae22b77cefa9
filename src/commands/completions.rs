//! `loremesh completions`

use anyhow::Result;
use clap::CommandFactory;
use clap_complete::Shell;

use crate::{Command, Outcome};

#[derive(clap::Args)]
pub struct Arguments {
    /// The shell that will run the script
    shell: Shell,
}

pub fn run(Arguments { shell }: Arguments) -> Result<Outcome> {
    // Into memory first, since the generator panics if its reader has gone.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Command::command(), "loremesh", &mut script);
    super::print(String::from_utf8(script)?.trim_end())?;
    Ok(Outcome::Fine)
}
