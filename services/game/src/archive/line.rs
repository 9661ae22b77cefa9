//! The line of play that leads to an exported game's head.

use std::collections::BTreeMap;

use futures_util::Stream;
use loremesh_proto::game::v1::{ArchivedEntry, ArchivedGame, Carry, Played, StoredTurn};
use loremesh_runtime::Result;
use prost::Message;

use super::{Reader, Record, damaged};
use crate::store::state_hash;

/// A game without the tellings and the turns that were gone back on.
#[derive(Default)]
pub struct Line {
    pub game: ArchivedGame,
    /// From the game's creation on.
    pub entries: Vec<LineEntry>,
    /// By digest, as they are stored.
    pub documents: BTreeMap<String, Vec<u8>>,
    /// By hash.
    states: BTreeMap<Vec<u8>, Vec<u8>>,
}

/// One change to a game.
pub struct LineEntry {
    pub played: Played,
    /// Its text, if it is a turn.
    pub turn: Option<StoredTurn>,
    /// How many hand edits the party has had by then.
    pub party_edits: u32,
    rules_hash: Vec<u8>,
}

impl Line {
    /// Reads the parts of a file that `ExportGame` gave.
    pub async fn read(chunks: impl Stream<Item = Result<Vec<u8>>> + Unpin) -> Result<Self> {
        let (mut reader, mut line) = (Reader::open(chunks).await?, Self::default());
        let mut entries = BTreeMap::new();
        while let Some(record) = reader.next().await? {
            match record {
                Record::Game(game) => line.game = game,
                Record::State(state) => _ = line.states.insert(state_hash(&state), state),
                Record::Entry(entry) => _ = entries.insert(entry.id, entry),
                Record::Document(piece) if piece.language.is_empty() => {
                    line.documents.entry(piece.digest).or_default().extend(piece.chunk);
                }
                _ => {}
            }
        }
        let mut next = line.game.head;
        while let Some(entry) = entries.remove(&next) {
            let ArchivedEntry { id, lineage, carry, turn, mut state_hashes } = entry;
            let (lineage, unreadable) =
                (lineage.unwrap_or_default(), |_| damaged("an entry cannot be read"));
            let carry = Carry::decode(carry.as_slice()).map_err(unreadable)?;
            let turn = (lineage.latest_turn == id).then(|| StoredTurn::decode(turn.as_slice()));
            line.entries.push(LineEntry {
                played: carry.played.unwrap_or_default(),
                turn: turn.transpose().map_err(unreadable)?,
                party_edits: carry.party_edits,
                rules_hash: state_hashes.pop().unwrap_or_default(),
            });
            next = lineage.parent;
        }
        line.entries.reverse();
        Ok(line)
    }

    /// The rules' state just after `entry`.
    pub fn rules_state(&self, entry: &LineEntry) -> Result<&[u8]> {
        let state = self.states.get(&entry.rules_hash).map(Vec::as_slice);
        state.ok_or_else(|| damaged("it lacks a state"))
    }
}
