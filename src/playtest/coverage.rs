//! What a run of playtests has reached of each story.

use anyhow::Result;
use loremesh_analysis::Coverage;

use super::table::Table;

/// Playtests of one script share a tally, however each of them names it.
#[derive(Default)]
pub struct Tallies(Vec<Tally>);

struct Tally {
    /// Where the script was first met.
    name: String,
    script: String,
    coverage: Coverage,
}

impl Tallies {
    /// Counts what the game's latest turn and its quests show, under the script that it has now.
    pub(super) async fn look(&mut self, table: &mut Table, name: &str) -> Result<()> {
        let script = table.story().await?;
        if !script.is_empty() && self.0.iter().all(|tally| tally.script != script) {
            let (name, coverage) = (name.to_owned(), Coverage::of(script.as_bytes())?);
            self.0.push(Tally { name, script: script.clone(), coverage });
        }
        if let Some(Tally { coverage, .. }) = self.0.iter_mut().find(|tally| tally.script == script)
        {
            coverage.see_reply(&table.latest_turn().await?.0.reply);
            let quests = table.game.story.iter().flat_map(|story| &story.quests);
            quests.filter(|quest| quest.done).for_each(|quest| coverage.see_quest(&quest.id));
        }
        Ok(())
    }

    pub fn report(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for Tally { name, coverage, .. } in &self.0 {
            let missed: Vec<_> = coverage.all().filter(|(.., reached)| !reached).collect();
            let all = coverage.all().count();
            lines.push(format!("{name}: reached {} of {all}", all - missed.len()));
            lines.extend(missed.iter().map(|(kind, id, _)| format!("  not reached: {kind} {id}")));
        }
        lines
    }
}
