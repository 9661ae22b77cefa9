//! The line of play that leads to an exported game's head.

use std::collections::BTreeMap;

use futures_util::Stream;
use loremesh_proto::game::v1::{ArchivedEntry, ArchivedGame, Carry, Played, StoredTurn};
use loremesh_runtime::Result;
use prost::Message;

use super::{Reader, Record, damaged};

/// A game without the tellings and the turns that were gone back on.
#[derive(Default)]
pub struct Line {
    pub game: ArchivedGame,
    /// From the game's creation on. Each has a text if it is a turn.
    pub entries: Vec<(Played, Option<StoredTurn>)>,
    /// By digest, as they are stored.
    pub documents: BTreeMap<String, Vec<u8>>,
}

impl Line {
    /// Reads the parts of a file that `ExportGame` gave.
    pub async fn read(chunks: impl Stream<Item = Result<Vec<u8>>> + Unpin) -> Result<Self> {
        let (mut reader, mut line) = (Reader::open(chunks).await?, Self::default());
        let mut entries = BTreeMap::new();
        while let Some(record) = reader.next().await? {
            match record {
                Record::Game(game) => line.game = game,
                Record::Entry(entry) => _ = entries.insert(entry.id, entry),
                Record::Document(piece) if piece.language.is_empty() => {
                    line.documents.entry(piece.digest).or_default().extend(piece.chunk);
                }
                _ => {}
            }
        }
        let mut next = line.game.head;
        while let Some(ArchivedEntry { id, lineage, carry, turn, .. }) = entries.remove(&next) {
            let (lineage, unreadable) =
                (lineage.unwrap_or_default(), |_| damaged("an entry cannot be read"));
            let played = Carry::decode(carry.as_slice()).map_err(unreadable)?.played;
            let turn = (lineage.latest_turn == id).then(|| StoredTurn::decode(turn.as_slice()));
            line.entries.push((played.unwrap_or_default(), turn.transpose().map_err(unreadable)?));
            next = lineage.parent;
        }
        line.entries.reverse();
        Ok(line)
    }
}
