//! What an op works on.

use loremesh_dice::Roller;
use loremesh_text::cut;

use super::op::Op;
use crate::party::Party;
use crate::refusal::LONGEST_VALUE;
use crate::sheet::{Live, PoolSlot, Reading, Sheet};

/// A change to one sheet, which is kept only if the op is accepted.
pub(super) struct Edit<'e, 'a> {
    /// The character as the op finds them.
    pub reading: &'e Reading<'a>,
    pub sheet: &'e Sheet,
    pub occasion: Occasion<'e>,
    pub roller: &'e mut Roller,
    pub live: Live,
    /// The sheet, if the op changes its build.
    pub edited: Option<Sheet>,
    /// The pools that a rest's dice have healed in this reply, until a `restore` repeats it.
    pub healed: Vec<String>,
}

/// What surrounds an op.
pub(super) struct Occasion<'e> {
    pub party: &'e Party,
    /// Every op of the reply that is for this character.
    pub peers: Vec<&'e Op<'e>>,
    pub recent_rests: &'e [String],
    /// The game's time.
    pub minute: Option<i64>,
    pub from_story: bool,
    /// Held Ground keeps them from dying.
    pub is_felled: bool,
}

impl<'e, 'a> Edit<'e, 'a> {
    pub fn new(
        reading: &'e Reading<'a>,
        sheet: &'e Sheet,
        occasion: Occasion<'e>,
        roller: &'e mut Roller,
    ) -> Self {
        Self {
            reading,
            sheet,
            occasion,
            roller,
            live: reading.live.clone(),
            edited: None,
            healed: Vec::new(),
        }
    }

    pub fn is_health(&self, slot: &PoolSlot) -> bool {
        self.reading.health_pool() == Some(&slot.key)
    }
}

/// An accepted op.
pub(super) struct Done {
    /// The label of what was changed.
    pub target: String,
    /// How it stands afterwards.
    pub now: String,
}

impl Done {
    pub fn new(target: &str, now: impl Into<String>) -> Self {
        Self { target: target.to_owned(), now: now.into() }
    }

    pub fn shortened(self) -> Self {
        Self { now: cut(&self.now, LONGEST_VALUE).to_owned(), ..self }
    }
}
