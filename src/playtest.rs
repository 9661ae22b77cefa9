//! Playtests: a file that sets a game up, plays the GM's part and says what should be true.
//! They use the public API alone, so they run the same here and on a server.

mod expect;
mod fights;
mod format;
mod maps;
mod observe;
mod set_up;
mod table;

use anyhow::{Context, Result, bail};
use loremesh_runtime::Peer;

pub use self::format::read;
use self::format::{Playtest, Step};
use self::table::Table;
use crate::files::Input;

/// Plays the test that was read from `input`, up to its first failing step.
pub async fn play(input: &Input, test: Playtest, gateway: Peer) -> Result<()> {
    let game = set_up::create_game(input, &test, gateway.clone()).await.context("setting up")?;
    let mut table = Table::new(gateway, game);
    let mut outcome = Ok(());
    for (number, step) in (1..).zip(&test.steps) {
        outcome =
            play_step(input, &mut table, step).await.with_context(|| format!("step {number}"));
        if outcome.is_err() {
            break;
        }
    }
    outcome.and(table.clear().await.context("deleting the game"))
}

async fn play_step(input: &Input, table: &mut Table, step: &Step) -> Result<()> {
    let revision = table.game.revision;
    let refusal = table.act(step, set_up::json_text(input, step.save_story.as_ref())?).await.err();
    table.refresh().await?;
    match (refusal, step.expect.error()) {
        (None, None) => {}
        (Some(refusal), None) => bail!("it was refused: {refusal}"),
        (None, Some(wanted)) => {
            bail!("error\n  wanted: a refusal that has {wanted:?}\n  found:  no refusal")
        }
        (Some(refusal), Some(wanted)) if !refusal.to_string().contains(wanted) => {
            bail!("error\n  wanted: a refusal that has {wanted:?}\n  found:  {refusal}")
        }
        (Some(refusal), Some(_)) if table.game.revision != revision => {
            bail!("the game changed, though the step was refused: {refusal}")
        }
        (Some(_), Some(_)) => {}
    }
    let differences = step.expect.differences(&observe::observe(table, &step.expect).await?);
    if !differences.is_empty() {
        bail!("{}", differences.iter().map(ToString::to_string).collect::<Vec<_>>().join("\nand "));
    }
    Ok(())
}
