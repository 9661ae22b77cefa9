//! How an entry holds its three states.
//!
//! A turn changes a few bytes of a state that may be thousands long. So a state is seldom stored
//! whole. An entry names a whole one, its base, by hash, and adds a patch if it differs from that:
//! an LZ4 block with the base as its dictionary. When the patch has grown too long, the state
//! becomes a base itself. No patch is on another, so an entry of any age is read in one step.

use loremesh_diagnostics::Code;
use loremesh_proto::game::v1::States;
use loremesh_runtime::limits::MESSAGE_BYTES;
use loremesh_runtime::{Error, Result};
use loremesh_store::{Row, Statement};
use lz4_flex::block;
use sha2::{Digest, Sha256};

use super::{GameKey, Writes};

/// A hash has only to tell the states of one game apart. The SQL has this number too.
const HASH_BYTES: usize = 16;
/// About what a row and its place in an index take, beyond their content.
const ROW_BYTES: usize = 128;
/// An entry's column for each evaluator, and what [`bases_of_e`] calls its base.
const COLUMNS: [(&str, &str); 3] =
    [("story_state", "story"), ("world_state", "world"), ("rules_state", "rules")];

/// The columns that [`Bases`] reads, of an entry that is called `e`.
macro_rules! bases_of_e {
    () => {
        "e.story_state, e.world_state, e.rules_state,
         (SELECT content FROM states WHERE tenant = $1 AND game = $2 AND hash = substr(e.story_state, 1, 16)) AS story,
         (SELECT content FROM states WHERE tenant = $1 AND game = $2 AND hash = substr(e.world_state, 1, 16)) AS world,
         (SELECT content FROM states WHERE tenant = $1 AND game = $2 AND hash = substr(e.rules_state, 1, 16)) AS rules"
    };
}
pub(super) use bases_of_e;

/// The stored states that an entry's own are patches on, and its children's may be.
#[derive(Default)]
pub(crate) struct Bases([Option<Base>; 3]);

struct Base {
    hash: Vec<u8>,
    content: Vec<u8>,
}

impl Bases {
    /// For an entry that can count on no stored state.
    pub const NONE: &Self = &Self([None, None, None]);

    pub(super) fn read(row: &Row) -> Result<Self> {
        let mut bases = Self::default();
        for (base, (column, content)) in bases.0.iter_mut().zip(COLUMNS) {
            let hash = row.bytes(column)?.get(..HASH_BYTES).map(Vec::from);
            let content = row.bytes(content)?;
            *base = hash.map(|hash| Base { hash, content });
        }
        Ok(bases)
    }

    /// The states of the entry in `row`, whose bases these are.
    pub(super) fn states(&self, row: &Row) -> Result<States> {
        let mut states: [Vec<u8>; 3] = Default::default();
        for ((state, base), (column, _)) in states.iter_mut().zip(&self.0).zip(COLUMNS) {
            let held = row.bytes(column)?;
            *state = base.as_ref().and_then(|base| base.expand(&held)).ok_or_else(|| {
                Error::new(Code::DamagedData, format!("a stored {column} cannot be read"))
            })?;
        }
        let [story, world, rules] = states;
        Ok(States { story, world, rules })
    }

    /// What a new entry holds for each of `states`. Those that must be stored go into `writes`.
    pub(super) fn hold(&self, states: &States, key: &GameKey, writes: &mut Writes) -> Vec<Vec<u8>> {
        let hold = |(state, base): (&Vec<u8>, &Option<Base>)| {
            base.as_ref().and_then(|base| base.abridge(state)).unwrap_or_else(|| {
                let hash = state_hash(state);
                writes.write(insert(key, &hash, state));
                hash
            })
        };
        [&states.story, &states.world, &states.rules].into_iter().zip(&self.0).map(hold).collect()
    }
}

impl Base {
    /// Its hash and the patch that makes `state` of it, if that saves enough.
    fn abridge(&self, state: &[u8]) -> Option<Vec<u8>> {
        if state == self.content {
            return Some(self.hash.clone());
        }
        // Every later entry repeats the patch, and a new base is paid for once.
        let patch = block::compress_prepend_size_with_dict(state, &self.content);
        (patch.len() <= ROW_BYTES + state.len() / 16).then(|| [&*self.hash, &patch].concat())
    }

    fn expand(&self, held: &[u8]) -> Option<Vec<u8>> {
        let patch = held.get(HASH_BYTES..)?;
        if patch.is_empty() {
            return Some(self.content.clone());
        }
        let (size, patch) = block::uncompressed_size(patch).ok()?;
        let expand = || block::decompress_with_dict(patch, size, &self.content).ok();
        (size <= MESSAGE_BYTES).then(expand)?.filter(|state| state.len() == size)
    }
}

pub(crate) fn state_hash(state: &[u8]) -> Vec<u8> {
    Sha256::digest(state).into_iter().take(HASH_BYTES).collect()
}

pub(super) fn insert(key: &GameKey, hash: &[u8], state: &[u8]) -> Statement {
    let insert = key.sql(
        "INSERT INTO states (tenant, game, hash, content) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING",
    );
    insert.bytes(hash).bytes(state)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn base(content: &[u8]) -> Base {
        Base { hash: state_hash(content), content: content.into() }
    }

    fn noise(hashes: u32) -> Vec<u8> {
        (0..hashes).flat_map(|number| state_hash(&number.to_le_bytes())).collect()
    }

    #[test]
    fn a_small_change_is_a_short_patch_and_a_large_one_is_none() {
        for hashes in [0, 1, 4, 60, 1000] {
            let base = base(&noise(hashes));
            assert_eq!(base.abridge(&base.content), Some(base.hash.clone()));
            for place in [0, base.content.len() / 2, base.content.len()] {
                let mut state = base.content.clone();
                state.splice(place..place, *b"a wound");
                let held = base.abridge(&state).unwrap();
                assert!(held.len() < 100 + state.len() / 100, "{} for {hashes}", held.len());
                assert_eq!(base.expand(&held), Some(state));
            }
            assert_eq!(base.expand(&base.abridge(b"").unwrap()), Some(Vec::new()));
        }
        assert_eq!(base(b"a party").abridge(&noise(60)), None);
    }

    #[test]
    fn a_damaged_patch_is_refused() {
        let base = base(&noise(60));
        let held = base.abridge(&noise(61)).unwrap();
        assert_eq!(base.expand(&held[..held.len() - 1]), None);
        assert_eq!(base.expand(&[&*base.hash, &[0xff; 9]].concat()), None);
        assert_eq!(self::base(b"").expand(&held), None);
    }
}
