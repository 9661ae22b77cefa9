//! Reading a whole game, a page at a time.
//!
//! Entries and edits never change, so those up to one revision are a snapshot of the game at that
//! revision, and play goes on while they are read.

use std::collections::HashSet;

use futures_util::stream::{self, Stream, TryStreamExt};
use loremesh_proto::game::v1::{ArchivedEntry, ArchivedGame, States};
use loremesh_runtime::Result;
use loremesh_runtime::limits::PAGE_ROWS;

use super::entries::lineage;
use super::states::{Bases, bases_of_e, state_hash};
use super::{GameRow, Store};
use crate::archive::Record;

/// Few, since a turn may hold a reply of 1 MiB.
const ENTRIES_AT_ONCE: usize = 32;

struct Export {
    store: Store,
    game: GameRow,
    next: Next,
    states_given: HashSet<Vec<u8>>,
}

enum Next {
    Game,
    EntriesAfter(u64),
    PartyEdits,
    CheckpointsAfter(String),
    Nothing,
}

impl Store {
    /// The records of `game` as it was when it was read, all but its documents.
    pub fn export(&self, game: GameRow) -> impl Stream<Item = Result<Record>> + use<> {
        let export =
            Export { store: self.clone(), game, next: Next::Game, states_given: HashSet::new() };
        let pages = stream::try_unfold(export, |mut export| async move {
            export.page().await.map(|page| page.map(|page| (page, export)))
        });
        pages.map_ok(|page| stream::iter(page.into_iter().map(<Result<Record>>::Ok))).try_flatten()
    }
}

impl Export {
    async fn page(&mut self) -> Result<Option<Vec<Record>>> {
        let page;
        (page, self.next) = match std::mem::replace(&mut self.next, Next::Nothing) {
            Next::Game => (vec![Record::Game(archived(self.game.clone()))], Next::EntriesAfter(0)),
            Next::EntriesAfter(id) => self.entries(id).await?,
            Next::PartyEdits => {
                let edits = self.store.party_edits(&self.game, 0).await?;
                let edits = edits.into_iter().map(Record::PartyEdit).collect();
                (edits, Next::CheckpointsAfter(String::new()))
            }
            Next::CheckpointsAfter(name) => self.checkpoints(&name).await?,
            // A game that was deleted meanwhile has given only some of its rows.
            Next::Nothing => return self.store.head(&self.game.key).await.map(|_| None),
        };
        Ok(Some(page))
    }

    async fn entries(&mut self, after: u64) -> Result<(Vec<Record>, Next)> {
        let read =
            self.game.key.sql(concat!(
            "SELECT id, parent, turn_count, previous_turn, latest_turn, latest_reply, carry, turn,
             ", bases_of_e!(), "
             FROM entries e WHERE tenant = $1 AND game = $2 AND id > $3 AND id <= $4
             ORDER BY id LIMIT $5",
        ));
        let read = read.int(after).int(self.game.revision).int(ENTRIES_AT_ONCE);
        let (mut records, mut next) = (Vec::new(), Next::PartyEdits);
        for row in self.store.db.rows(read).await? {
            let mut state_hashes = Vec::new();
            let States { story, world, rules } = Bases::read(&row)?.states(&row)?;
            for state in [story, world, rules] {
                let hash = state_hash(&state);
                if self.states_given.insert(hash.clone()) {
                    records.push(Record::State(state));
                }
                state_hashes.push(hash);
            }
            let (id, carry, turn) = (row.int("id")?, row.bytes("carry")?, row.bytes("turn")?);
            let lineage = Some(lineage(&row)?);
            records.push(Record::Entry(ArchivedEntry { id, lineage, state_hashes, carry, turn }));
            next = Next::EntriesAfter(id);
        }
        Ok((records, next))
    }

    async fn checkpoints(&self, after: &str) -> Result<(Vec<Record>, Next)> {
        let mut page = self.store.checkpoints(&self.game.key, after, PAGE_ROWS as usize).await?;
        let next = page.last().map_or(Next::Nothing, |it| Next::CheckpointsAfter(it.name.clone()));
        page.retain(|checkpoint| checkpoint.entry_id <= self.game.revision);
        Ok((page.into_iter().map(Record::Checkpoint).collect(), next))
    }
}

fn archived(game: GameRow) -> ArchivedGame {
    let GameRow { key, name, revision, head, setup, world_digest, story_digest } = game;
    ArchivedGame {
        id: key.id,
        name,
        revision,
        head,
        setup: Some(setup),
        world_digest,
        story_digest,
    }
}
