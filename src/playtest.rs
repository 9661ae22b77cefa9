//! Playtests: a file that sets a game up, plays the GM's part and says what should be true.
//! They use the public API alone, so they run the same here and on a server.

mod coverage;
mod expect;
mod fights;
mod format;
pub mod junit;
mod maps;
mod observe;
mod record;
mod set_up;
mod table;

use anyhow::{Context, Result, bail};
use loremesh_runtime::Peer;
use loremesh_runtime::settings::Settings;
use serde_json::Value;
use tempfile::TempDir;

pub use self::coverage::Tallies;
use self::format::{Playtest, Step};
pub use self::format::{add_schema, check, read};
pub use self::record::{Recording, record};
use self::table::Table;
use crate::files::Input;
use crate::mesh;

/// The gateway of a mesh that lasts as long as the folder.
pub async fn throw_away_mesh() -> Result<(Peer, TempDir)> {
    let scratch = tempfile::tempdir().context("cannot make a temporary folder")?;
    let settings = Settings { data: Some(scratch.path().into()), ..Settings::default() };
    Ok((Peer::local(mesh::whole(&settings).await?), scratch))
}

/// Plays a test that a command has made.
pub async fn verify(input: &Input) -> Result<()> {
    let (gateway, _scratch) = throw_away_mesh().await?;
    play(input, input.accept(read(&input.bytes))?, gateway, None).await
}

/// A test's file, with a line for each key and for each step.
pub fn write(test: Value) -> String {
    let keys = test.as_object().into_iter().flatten().map(|(key, value)| match value {
        Value::Array(steps) if key == "steps" => {
            let steps: Vec<_> = steps.iter().map(|step| format!("    {step}")).collect();
            format!("  \"steps\": [\n{}\n  ]", steps.join(",\n"))
        }
        _ => format!("  \"{key}\": {value}"),
    });
    format!("{{\n{}\n}}", keys.collect::<Vec<_>>().join(",\n"))
}

/// Plays the test that was read from `input`, up to its first failing step.
pub async fn play(
    input: &Input,
    test: Playtest,
    gateway: Peer,
    mut tallies: Option<&mut Tallies>,
) -> Result<()> {
    let game = set_up::create_game(input, &test, gateway.clone()).await.context("setting up")?;
    let mut table = Table::new(gateway, game);
    let mut outcome = Ok(());
    for (index, step) in test.steps.iter().enumerate() {
        outcome = play_step(input, &mut table, index, step)
            .await
            .with_context(|| format!("step {}", index + 1));
        if let Some(tallies) = tallies.as_deref_mut() {
            outcome = outcome.and(tallies.look(&mut table, &story_name(input, &test)).await);
        }
        if outcome.is_err() {
            break;
        }
    }
    outcome.and(table.clear().await.context("deleting the game"))
}

/// The file that holds the test's story.
fn story_name(input: &Input, test: &Playtest) -> String {
    let named = test.story.as_ref().or(test.world.as_ref()).and_then(Value::as_str);
    named.map_or(input.path.clone(), |path| input.path.with_file_name(path)).display().to_string()
}

async fn play_step(input: &Input, table: &mut Table, index: usize, step: &Step) -> Result<()> {
    let revision = table.game.revision;
    let place = format!("steps.{index}.saveStory");
    let story = set_up::json_text(input, &place, step.save_story.as_ref())?;
    let refusal = table.act(step, story).await.err();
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
