//! Checks that a file's records make a game: a checksum proves only that nobody slipped.

use std::collections::HashSet;

use loremesh_proto::game::v1::{ArchivedEntry, ArchivedGame, Carry, StoredTurn};
use loremesh_proto::limits::is_game_id;
use loremesh_runtime::Result;
use prost::Message;

use super::{Record, damaged};
use crate::calls::check_name;
use crate::store::{ROOT_ENTRY, state_hash};

/// No game gets there, and every count past it still fits its column.
const MOST_REVISIONS: u64 = 1 << 31;

/// What the records so far have held.
pub(crate) struct Tree {
    revision: u64,
    head: u64,
    party_edits: u32,
    edits_seen: u32,
    last_entry: u64,
    entries: HashSet<u64>,
    turns: HashSet<u64>,
    states: HashSet<Vec<u8>>,
    checkpoints: HashSet<String>,
    head_entry: Option<ArchivedEntry>,
}

impl Tree {
    pub fn of(game: &ArchivedGame) -> Result<Self> {
        let is_named = check_name("name", &game.name).is_ok();
        require(
            is_game_id(&game.id) && is_named && game.revision < MOST_REVISIONS,
            "its first record is no game",
        )?;
        Ok(Self {
            revision: game.revision,
            head: game.head,
            party_edits: game.setup.as_ref().map_or(0, |setup| setup.party_edits),
            edits_seen: 0,
            last_entry: 0,
            entries: HashSet::new(),
            turns: HashSet::new(),
            states: HashSet::new(),
            checkpoints: HashSet::new(),
            head_entry: None,
        })
    }

    /// Refuses a record that repeats an earlier one, or names what has not come before it.
    pub fn add(&mut self, record: &Record) -> Result<()> {
        match record {
            Record::Game(_) => Err(damaged("it holds two games")),
            Record::State(state) => {
                require(self.states.insert(state_hash(state)), "a state comes twice")
            }
            Record::Entry(entry) => self.add_entry(entry),
            Record::PartyEdit(_) => {
                self.edits_seen += 1;
                require(self.edits_seen <= self.party_edits, "it has too many edits of the party")
            }
            Record::Checkpoint(checkpoint) => require(
                self.entries.contains(&checkpoint.entry_id)
                    && check_name("name", &checkpoint.name).is_ok()
                    && self.checkpoints.insert(checkpoint.name.clone()),
                "a checkpoint does not fit the game",
            ),
            Record::Document(_) => Ok(()),
        }
    }

    /// The entry at the head, if nothing is missing.
    pub fn finish(self) -> Result<ArchivedEntry> {
        require(self.edits_seen == self.party_edits, "it lacks an edit of the party")?;
        self.head_entry.ok_or_else(|| damaged("it lacks the game's head"))
    }

    fn add_entry(&mut self, entry: &ArchivedEntry) -> Result<()> {
        let lineage = entry.lineage.unwrap_or_default();
        let follows_its_parent = match entry.id {
            ROOT_ENTRY => lineage.parent == 0,
            _ => self.entries.contains(&lineage.parent),
        };
        if !entry.turn.is_empty() || lineage.latest_turn == entry.id {
            self.turns.insert(entry.id);
        }
        let turns = [lineage.previous_turn, lineage.latest_turn, lineage.latest_reply];
        let fits = follows_its_parent
            && (self.last_entry + 1..=self.revision).contains(&entry.id)
            && u64::from(lineage.turn_count) < MOST_REVISIONS
            && lineage.previous_turn < entry.id
            && turns.iter().all(|turn| *turn == 0 || self.turns.contains(turn))
            && entry.state_hashes.len() == 3
            && entry.state_hashes.iter().all(|hash| self.states.contains(hash))
            && Carry::decode(&*entry.carry).is_ok_and(|it| it.party_edits <= self.party_edits)
            && StoredTurn::decode(&*entry.turn).is_ok();
        if !fits {
            return Err(damaged(&format!("entry {} does not fit the game", entry.id)));
        }
        self.last_entry = entry.id;
        self.entries.insert(entry.id);
        if entry.id == self.head {
            self.head_entry = Some(entry.clone());
        }
        Ok(())
    }
}

fn require(holds: bool, fault: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(damaged(fault)) }
}
