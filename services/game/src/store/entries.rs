//! The entries of a game's tree.

use loremesh_diagnostics::Code;
use loremesh_proto::game::v1::{ArchivedEntry, Carry, Lineage, Played, States, played};
use loremesh_runtime::{Error, Result};
use loremesh_store::{Row, Statement};
use prost::Message;

use super::states::{Bases, bases_of_e};
use super::{GameKey, GameRow, NewEntry, Refusal, Store, Writes};

/// The id of the entry that a game starts with.
pub(crate) const ROOT_ENTRY: u64 = 1;

#[derive(Debug, Clone)]
pub(crate) struct Entry {
    pub id: u64,
    pub lineage: Lineage,
    pub states: States,
    pub carry: Carry,
}

/// A game and one of its entries, read together.
pub(crate) struct Position {
    pub game: GameRow,
    pub entry: Entry,
    pub bases: Bases,
    /// How many entries follow this one directly.
    pub children: u32,
    /// How many of those are turns.
    pub swipes: u32,
    /// Whether any message waits for the next turn.
    pub has_gathered: bool,
}

impl Position {
    /// The lineage of a new entry after this one that is not a turn.
    pub fn child_lineage(&self) -> Lineage {
        let parent = self.entry.lineage;
        Lineage { parent: self.entry.id, previous_turn: parent.latest_turn, ..parent }
    }

    /// What a new entry after this one starts from. Its seed counts only committed siblings, so
    /// abandoning a turn rerolls nothing.
    pub fn child_carry(&self) -> Carry {
        let seed =
            loremesh_dice::derive_seed(self.entry.carry.seed, &format!("child {}", self.children));
        Carry { seed, played: None, ..self.entry.carry.clone() }
    }

    /// The same, for an entry that a playtest has a verb for.
    pub fn child_carry_by(&self, kind: Option<played::Kind>) -> Carry {
        Carry { played: Some(Played { kind, dice: Vec::new() }), ..self.child_carry() }
    }
}

pub(super) fn lineage(row: &Row) -> Result<Lineage> {
    Ok(Lineage {
        parent: row.int("parent")?,
        turn_count: row.int("turn_count")?,
        previous_turn: row.int("previous_turn")?,
        latest_turn: row.int("latest_turn")?,
        latest_reply: row.int("latest_reply")?,
    })
}

impl Store {
    /// A game at its head.
    pub async fn head(&self, key: &GameKey) -> Result<Position> {
        self.position(key, 0).await
    }

    /// A game at the entry `id`, or at its head if that is 0.
    pub async fn position(&self, key: &GameKey, id: u64) -> Result<Position> {
        let read = key.sql(concat!(
            "SELECT g.name, g.revision, g.head, g.setup, g.world_digest, g.story_digest,
                    e.id, e.parent, e.turn_count, e.previous_turn, e.latest_turn, e.latest_reply, e.carry,
             ", bases_of_e!(), ",
                    (SELECT count(*) FROM entries WHERE tenant = $1 AND game = $2 AND parent = e.id) AS children,
                    (SELECT count(*) FROM entries
                     WHERE tenant = $1 AND game = $2 AND parent = e.id AND latest_turn = id) AS swipes,
                    (SELECT count(*) FROM said WHERE tenant = $1 AND game = $2) AS gathered
             FROM games g
             LEFT JOIN entries e ON e.tenant = $1 AND e.game = $2 AND e.id = COALESCE(NULLIF($3, 0),
                 (SELECT head FROM games WHERE tenant = $1 AND id = $2))
             WHERE g.tenant = $1 AND g.id = $2 AND g.head > 0",
        ));
        let row = self.db.look_up(read.int(id)).await?.pop().ok_or_else(|| key.unknown())?;
        let found = row.int("id")?;
        if found == 0 {
            return Err(Error::new(Code::UnknownEntry, format!("the game has no entry {id}")));
        }
        let bases = Bases::read(&row)?;
        let (states, carry) = (bases.states(&row)?, row.message("carry")?);
        Ok(Position {
            game: GameRow::read(key, &row)?,
            entry: Entry { id: found, lineage: lineage(&row)?, states, carry },
            bases,
            children: row.int("children")?,
            swipes: row.int("swipes")?,
            has_gathered: row.int::<u64>("gathered")? > 0,
        })
    }
}

pub(super) fn insert(writes: &mut Writes, key: &GameKey, new: &NewEntry<'_>) {
    let Entry { id, lineage, states, carry } = new.entry;
    let row = ArchivedEntry {
        id: *id,
        lineage: Some(*lineage),
        state_hashes: new.bases.hold(states, key, writes),
        carry: carry.encode_to_vec(),
        turn: new.turn.map(Message::encode_to_vec).unwrap_or_default(),
    };
    writes.write(insert_row(key, &row));
}

pub(super) fn insert_row(key: &GameKey, entry: &ArchivedEntry) -> Statement {
    let insert = key.sql(
        "INSERT INTO entries (tenant, game, id, parent, turn_count, previous_turn, latest_turn, latest_reply,
                              story_state, world_state, rules_state, carry, turn)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13)",
    );
    let lineage = entry.lineage.unwrap_or_default();
    let insert = insert.int(entry.id).int(lineage.parent).int(lineage.turn_count);
    let insert =
        insert.int(lineage.previous_turn).int(lineage.latest_turn).int(lineage.latest_reply);
    let insert = entry.state_hashes.iter().fold(insert, |insert, hash| insert.bytes(hash));
    insert.bytes(&entry.carry).bytes(&entry.turn)
}

/// Copies the entry `last` and its ancestors from `source`, with their states.
pub(super) fn copy_line(writes: &mut Writes, source: &GameKey, branch: &GameRow, last: u64) {
    let entries = source.sql(
        "WITH RECURSIVE line (id) AS (
             SELECT CAST($4 AS BIGINT)
             UNION ALL
             SELECT (SELECT parent FROM entries e WHERE e.tenant = $1 AND e.game = $2 AND e.id = line.id)
             FROM line WHERE line.id > 1
         )
         INSERT INTO entries (tenant, game, id, parent, turn_count, previous_turn, latest_turn, latest_reply,
                              story_state, world_state, rules_state, carry, turn)
         SELECT tenant, $3, id, parent, turn_count, previous_turn, latest_turn, latest_reply,
                story_state, world_state, rules_state, carry, turn
         FROM entries WHERE tenant = $1 AND game = $2 AND id IN (SELECT id FROM line)",
    );
    let states = source.sql(
        "INSERT INTO states (tenant, game, hash, content)
         SELECT tenant, $3, hash, content FROM states
         WHERE tenant = $1 AND game = $2 AND hash IN (
             SELECT substr(story_state, 1, 16) FROM entries WHERE tenant = $1 AND game = $3
             UNION SELECT substr(world_state, 1, 16) FROM entries WHERE tenant = $1 AND game = $3
             UNION SELECT substr(rules_state, 1, 16) FROM entries WHERE tenant = $1 AND game = $3
         )",
    );
    writes.write(entries.text(&branch.key.id).int(last));
    // Both copy nothing if the source has just been deleted.
    writes.require(states.text(&branch.key.id), Refusal::Worded(source.unknown()));
}
