//! A game's own row, and the one compare-and-swap that every change goes through.

use std::time::Duration;

use loremesh_proto::game::v1::{GameSummary, StoredSetup, StoredTurn};
use loremesh_proto::story::v1::StoryPin;
use loremesh_runtime::Result;
use loremesh_store::Row;
use prost::Message;

use super::{
    Bases, Entry, GameKey, Once, Refusal, Store, Writes, drafts, entries, now, party_edits,
    revisions,
};

#[derive(Debug, Clone)]
pub(crate) struct GameRow {
    pub key: GameKey,
    pub name: String,
    pub revision: u64,
    pub head: u64,
    pub setup: StoredSetup,
    pub world_digest: String,
    pub story_digest: String,
}

impl GameRow {
    pub(super) fn read(key: &GameKey, row: &Row) -> Result<Self> {
        Ok(Self {
            key: key.clone(),
            name: row.text("name")?,
            revision: row.int("revision")?,
            head: row.int("head")?,
            setup: row.message("setup")?,
            world_digest: row.text("world_digest")?,
            story_digest: row.text("story_digest")?,
        })
    }

    /// The game one revision on.
    pub fn next(self) -> Self {
        Self { revision: self.revision + 1, ..self }
    }

    /// The game one revision on, at a new entry that takes that revision as its id.
    pub fn with_new_head(self) -> Self {
        Self { head: self.revision + 1, ..self.next() }
    }

    pub fn story_pin(&self) -> StoryPin {
        StoryPin {
            story_digest: self.story_digest.clone(),
            world_digest: self.world_digest.clone(),
            people_digest: self.setup.people_digest.clone(),
            has_overlay: !self.setup.overlay_digest.is_empty(),
        }
    }
}

/// A change to a game that was read one revision earlier.
pub(crate) struct Change<'a> {
    /// The game as it will be.
    pub game: &'a GameRow,
    pub entry: Option<NewEntry<'a>>,
    /// The draft that this change uses up.
    pub token: Option<&'a str>,
}

impl Change<'_> {
    pub(super) fn writes(self) -> Writes {
        let Self { game, entry, token } = self;
        let swap = game.key.sql(
            "UPDATE games
             SET revision = $3, head = $4, world_digest = $5, story_digest = $6,
                 held_by = '', held_until = 0, updated_at = $7, setup = $9
             WHERE tenant = $1 AND id = $2 AND revision = $3 - 1 AND (held_until <= $7 OR held_by = $8)",
        );
        let swap = swap.int(game.revision).int(game.head);
        let swap = swap.text(&game.world_digest).text(&game.story_digest);
        let swap = swap.int(now().as_millis()).text(token.unwrap_or_default()).message(&game.setup);
        let mut writes = Writes::default();
        writes.require(swap, Refusal::NotFree(Some(game.revision - 1)));
        revisions::note_head(&mut writes, game);
        if let Some(token) = token {
            drafts::use_up(&mut writes, &game.key, token);
        }
        if let Some(entry) = entry {
            entries::insert(&mut writes, &game.key, &entry);
        }
        writes
    }
}

pub(crate) struct NewEntry<'a> {
    pub entry: &'a Entry,
    pub turn: Option<&'a StoredTurn>,
    /// Those of its parent.
    pub bases: &'a Bases,
}

impl Store {
    pub async fn create(
        &self,
        game: &GameRow,
        root: &Entry,
        intro: Option<NewEntry<'_>>,
        once: &Once,
        response: &impl Message,
    ) -> Result<()> {
        let mut writes = Writes::default();
        insert(&mut writes, game);
        let root = NewEntry { entry: root, turn: None, bases: Bases::NONE };
        for entry in [root].into_iter().chain(intro) {
            entries::insert(&mut writes, &game.key, &entry);
        }
        self.write_once(&game.key, writes, once, response).await
    }

    /// Makes a new game from the line of play in `source` that leads to the change's head.
    pub async fn branch(
        &self,
        source: &GameKey,
        change: Change<'_>,
        once: &Once,
        response: &impl Message,
    ) -> Result<()> {
        let Change { game, entry, .. } = change;
        let last_copied = entry.as_ref().map_or(game.head, |new| new.entry.lineage.parent);
        let mut writes = Writes::default();
        insert(&mut writes, game);
        // Copied first: if the source is deleted in between, copying its line is what fails.
        party_edits::copy(&mut writes, source, game);
        entries::copy_line(&mut writes, source, game, last_copied);
        if let Some(entry) = entry {
            entries::insert(&mut writes, &game.key, &entry);
        }
        self.write_once(&game.key, writes, once, response).await
    }

    /// Applies a change, unless another came first or an exclusive draft holds the game.
    pub async fn apply(
        &self,
        change: Change<'_>,
        once: &Once,
        response: &impl Message,
    ) -> Result<()> {
        let key = &change.game.key;
        self.publish(key, change.writes(), once, response).await
    }

    pub async fn delete(&self, key: &GameKey, once: &Once, response: &impl Message) -> Result<()> {
        let delete =
            key.sql("DELETE FROM games WHERE tenant = $1 AND id = $2 AND held_until <= $3");
        let mut writes = Writes::default();
        writes.require(delete.int(now().as_millis()), Refusal::NotFree(None));
        writes.write(key.sql("DELETE FROM receipts WHERE tenant = $1 AND game = $2"));
        self.publish(key, writes, once, response).await
    }

    /// Up to `limit` games, newest first, that were made before the game `after`, if it is given.
    pub async fn list(&self, after: &GameKey, limit: usize) -> Result<Vec<GameSummary>> {
        let page = after.sql(
            "SELECT id, name, setup, updated_at,
                    (SELECT turn_count FROM entries e
                     WHERE e.tenant = g.tenant AND e.game = g.id AND e.id = g.head) AS turn_count
             FROM games g
             WHERE tenant = $1 AND head > 0 AND id < COALESCE(NULLIF($2, ''), 'z')
             ORDER BY id DESC LIMIT $3",
        );
        let summary = |row: &Row| {
            let updated = std::time::UNIX_EPOCH + Duration::from_millis(row.int("updated_at")?);
            Ok(GameSummary {
                id: row.text("id")?,
                name: row.text("name")?,
                turn_count: row.int("turn_count")?,
                setup: row.message::<StoredSetup>("setup")?.shown,
                update_time: Some(updated.into()),
            })
        };
        self.db.rows(page.int(limit)).await?.iter().map(summary).collect()
    }
}

fn insert(writes: &mut Writes, game: &GameRow) {
    let insert = game.key.sql(
        "INSERT INTO games (tenant, id, name, revision, head, setup, world_digest, story_digest,
                            held_by, held_until, updated_at)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8, '', 0, $9)",
    );
    let insert = insert.text(&game.name).int(game.revision).int(game.head).message(&game.setup);
    writes.write(insert.text(&game.world_digest).text(&game.story_digest).int(now().as_millis()));
}
