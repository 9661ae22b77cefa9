//! Writing a whole game as its file arrives.
//!
//! One transaction would hold up every other game on SQLite for as long as the upload took. So the
//! rows go in by small ones, under a game with no head, which no call can see. The last gives it
//! its head. One that never gets it is deleted, by the sweep if its replica has died.

use std::time::Duration;

use loremesh_diagnostics::Code;
use loremesh_proto::game::v1::{ArchivedEntry, Carry, States};
use loremesh_runtime::{Error, Result};
use prost::Message;

use super::{
    Entry, GameKey, GameRow, Once, Refusal, Store, Writes, entries, now, party_edits, states,
};
use crate::archive::Record;

/// Longer than an import's deadline.
const LEASE: Duration = Duration::from_secs(150);
const BATCH_BYTES: usize = 1 << 20;
const BATCH_RECORDS: usize = 256;

/// A game that is being imported. Dropping it unfinished deletes it.
pub(crate) struct Import {
    /// `None` once there is nothing to delete.
    cleanup: Option<Claim>,
    claim: Claim,
    waiting: Vec<Record>,
    waiting_bytes: usize,
    party_edits: u32,
}

#[derive(Clone)]
struct Claim {
    store: Store,
    key: GameKey,
    token: String,
}

impl Store {
    /// Takes a game's id for an import, unless a game or another import has it.
    pub async fn begin_import(&self, key: &GameKey) -> Result<Import> {
        let token = uuid::Uuid::new_v4().simple().to_string();
        let claim = Claim { store: self.clone(), key: key.clone(), token };
        // Made first, so that a call which is dropped while it commits is cleaned up too.
        let import = Import {
            cleanup: Some(claim.clone()),
            claim,
            waiting: Vec::new(),
            waiting_bytes: 0,
            party_edits: 0,
        };
        let abandoned = key.sql(
            "DELETE FROM games WHERE tenant = $1 AND id = $2 AND head = 0 AND held_until <= $3",
        );
        let insert = key.sql(
            "INSERT INTO games (tenant, id, name, revision, head, setup, world_digest, story_digest,
                                held_by, held_until, updated_at)
             VALUES ($1, $2, '', 0, 0, $3, '', '', $4, $5, 0) ON CONFLICT DO NOTHING",
        );
        let insert = insert.bytes(&[]).text(&import.claim.token).int((now() + LEASE).as_millis());
        let mut writes = Writes::default();
        writes.write(abandoned.int(now().as_millis()));
        let message = format!("there is a game {} already, or one is being imported", key.id);
        writes.require(insert, Refusal::Worded(Error::new(Code::GameExists, message)));
        self.write(key, writes).await?;
        Ok(import)
    }
}

impl Import {
    /// Adds a state, an entry, an edit of the party or a checkpoint.
    pub async fn add(&mut self, record: Record) -> Result<()> {
        self.waiting_bytes += record.encoded_len();
        self.waiting.push(record);
        if self.waiting_bytes >= BATCH_BYTES || self.waiting.len() >= BATCH_RECORDS {
            self.flush().await?;
        }
        Ok(())
    }

    /// An entry that has been added, with its states.
    pub async fn entry(&mut self, entry: &ArchivedEntry) -> Result<Entry> {
        self.flush().await?;
        let Claim { store, key, .. } = &self.claim;
        let mut states: [Vec<u8>; 3] = Default::default();
        for (state, hash) in states.iter_mut().zip(&entry.state_hashes) {
            let read =
                key.sql("SELECT content FROM states WHERE tenant = $1 AND game = $2 AND hash = $3");
            *state = store.db.row(read.bytes(hash)).await?.ok_or_else(expired)?.bytes("content")?;
        }
        let [story, world, rules] = states;
        Ok(Entry {
            id: entry.id,
            lineage: entry.lineage.unwrap_or_default(),
            states: States { story, world, rules },
            carry: Carry::decode(&*entry.carry).map_err(Error::internal)?,
        })
    }

    /// Makes the game real, as `game` says.
    pub async fn finish(
        &mut self,
        game: &GameRow,
        once: &Once,
        response: &impl Message,
    ) -> Result<()> {
        let mut writes = self.take_waiting();
        let reveal = game.key.sql(
            "UPDATE games
             SET name = $3, revision = $4, head = $5, setup = $6, world_digest = $7, story_digest = $8,
                 held_by = '', held_until = 0, updated_at = $9
             WHERE tenant = $1 AND id = $2",
        );
        let reveal = reveal.text(&game.name).int(game.revision).int(game.head).message(&game.setup);
        let reveal = reveal.text(&game.world_digest).text(&game.story_digest);
        writes.write(reveal.int(now().as_millis()));
        self.claim.store.write_once(&game.key, writes, once, response).await?;
        self.cleanup = None;
        Ok(())
    }

    /// Deletes the game if it is unfinished, so that its id is free by the time the caller hears.
    pub async fn close(mut self) {
        if let Some(claim) = self.cleanup.clone() {
            claim.give_up().await;
            self.cleanup = None;
        }
    }

    async fn flush(&mut self) -> Result<()> {
        let writes = self.take_waiting();
        self.claim.store.write(&self.claim.key, writes).await
    }

    /// What waits, to be written only while the claim holds.
    fn take_waiting(&mut self) -> Writes {
        let Claim { key, token, .. } = &self.claim;
        let hold = key.sql(
            "UPDATE games SET head = 0 WHERE tenant = $1 AND id = $2 AND head = 0 AND held_by = $3",
        );
        let mut writes = Writes::default();
        writes.require(hold.text(token), Refusal::Known(expired));
        self.waiting_bytes = 0;
        for record in std::mem::take(&mut self.waiting) {
            let statement = match &record {
                Record::State(state) => states::insert(key, &states::state_hash(state), state),
                Record::Entry(entry) => entries::insert_row(key, entry),
                Record::PartyEdit(edit) => {
                    self.party_edits += 1;
                    party_edits::insert(key, self.party_edits, edit)
                }
                Record::Checkpoint(checkpoint) => super::checkpoints::save(key, checkpoint),
                Record::Game(_) | Record::Document(_) => continue,
            };
            writes.write(statement);
        }
        writes
    }
}

impl Drop for Import {
    fn drop(&mut self) {
        if let Some(claim) = self.cleanup.take() {
            tokio::spawn(claim.give_up());
        }
    }
}

impl Claim {
    async fn give_up(self) {
        let delete = self
            .key
            .sql("DELETE FROM games WHERE tenant = $1 AND id = $2 AND head = 0 AND held_by = $3");
        if let Err(error) = self.store.db.write(delete.text(&self.token)).await {
            tracing::warn!(%error, "an unfinished import is left for the sweep");
        }
    }
}

fn expired() -> Error {
    Error::new(Code::Deadline, "the import took too long, and was given up")
}
