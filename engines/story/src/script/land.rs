//! Exposures and Held Ground, bound to their places.

use std::sync::Arc;

use loremesh_diagnostics::Fault;
use loremesh_proto::turn::v1::{self as turn, ExposureSave, TrackMove};
use loremesh_text::one_line;

use super::compile::Names;
use super::{Condition, Flag, Place};
use crate::format::{self, Felled};

#[derive(Debug)]
pub(crate) struct Exposure {
    pub id: String,
    pub place: Arc<Place>,
    pub hours: u32,
    pub tell: Option<String>,
    pub spared_by_shade: bool,
    pub conditions: Vec<Condition>,
    /// What a bite does. `save` is empty if none is rolled.
    pub bite: ExposureSave,
}

#[derive(Debug)]
pub(crate) struct Ground {
    /// What the rules need of it.
    pub held: turn::HeldGround,
    /// `None` is the whole world.
    pub place: Option<Arc<Place>>,
    pub tell: Option<String>,
    pub conditions: Vec<Condition>,
    pub release: Option<Release>,
}

#[derive(Debug)]
pub(crate) struct Release {
    pub felled_die: bool,
    /// The track whose marks are rolled for, and what is added to each roll.
    pub owing: Option<(String, Bonus)>,
}

#[derive(Debug)]
pub(crate) enum Bonus {
    Fixed(i32),
    Flag(Arc<Flag>),
}

impl Names {
    pub fn exposure(&self, exposure: format::Exposure) -> Result<Exposure, Fault> {
        let place = self.place(&exposure.place)?;
        let mut bite = ExposureSave {
            label: exposure.label.unwrap_or_else(|| one_line(&place.name)),
            tracks: exposure.tracks.into_iter().flatten().map(TrackMove::from).collect(),
            applies: trimmed(exposure.applies),
            ..ExposureSave::default()
        };
        if let Some(format::Save { save, difficulty, against }) = exposure.save {
            (bite.save, bite.difficulty) = (save.trim().to_owned(), difficulty.cast_signed());
            if let Some(against) = against {
                bite.against_conditions = trimmed(against.conditions);
                bite.against_damage = trimmed(against.damage);
            }
        }
        Ok(Exposure {
            id: exposure.id,
            place,
            hours: exposure.hours,
            tell: exposure.tell,
            spared_by_shade: exposure.spared_by_shade,
            conditions: self.conditions(exposure.conditions)?,
            bite,
        })
    }

    pub fn ground(&self, ground: format::HeldGround) -> Result<Ground, Fault> {
        let marks = ground.marks.into_iter().flatten();
        let marks = marks.map(|it| format::TrackMove { track: it.track, by: it.by, up_to: None });
        let held = turn::HeldGround {
            id: ground.id,
            label: ground.label.unwrap_or_default(),
            condition: ground.condition.unwrap_or_default().trim().to_owned(),
            marks: marks.map(TrackMove::from).collect(),
        };
        Ok(Ground {
            place: ground.place.map(|id| self.place(&id)).transpose()?,
            tell: ground.tell,
            conditions: self.conditions(ground.conditions)?,
            release: ground.release.map(|it| self.release(it, &held.marks)).transpose()?,
            held,
        })
    }

    fn release(&self, release: format::Release, marks: &[TrackMove]) -> Result<Release, Fault> {
        let felled_die = release.felled == Felled::Die;
        let Some(owing) = release.owing else { return Ok(Release { felled_die, owing: None }) };
        let bonus = match owing.bonus {
            None => Bonus::Fixed(0),
            Some(format::Bonus::Fixed(bonus)) => Bonus::Fixed(bonus),
            Some(format::Bonus::Flag(id)) => Bonus::Flag(self.flag(&id)?),
        };
        let track = owing.track.as_ref().or(marks.first().map(|mark| &mark.track));
        Ok(Release { felled_die, owing: track.map(|track| (track.trim().to_owned(), bonus)) })
    }
}

fn trimmed(names: Option<Vec<String>>) -> Vec<String> {
    names.iter().flatten().map(|name| name.trim().to_owned()).collect()
}
