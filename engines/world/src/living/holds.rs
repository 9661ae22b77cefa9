//! Weather, season and light that hold at a place, whatever the clock and the dice say.

use std::str::FromStr;

use loremesh_proto::world::v1::Hold;
use strum::{Display, EnumString, VariantNames};

use crate::clock::TimeOfDay;
use crate::scene::Scene;
use crate::tags::word_id;
use crate::weather::Sky;

pub const MOST_HOLDS: usize = 64;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Display, EnumString, VariantNames)]
#[strum(serialize_all = "lowercase")]
pub enum Light {
    Dark,
    Dusk,
    Day,
}

impl Scene<'_> {
    /// Takes up the holds that the world's brief opens with.
    pub fn hold_as_briefed(&mut self) {
        let Some(world) = self.world else { return };
        for briefed in &world.snapshot.brief.environments {
            let place_id = match world.place_named(&briefed.place) {
                Some(at) => at.place.id.clone(),
                None if briefed.place.eq_ignore_ascii_case("world") => String::new(),
                None => continue,
            };
            let part =
                |written: &Option<String>| written.as_deref().map(word_id).unwrap_or_default();
            self.changes.holds.retain(|hold| hold.place_id != place_id);
            self.changes.holds.push(Hold {
                place_id,
                weather: part(&briefed.weather),
                season: part(&briefed.season),
                light: part(&briefed.light),
                note: briefed.note.clone().unwrap_or_default(),
            });
        }
    }

    /// The holds over the party, nearest first.
    pub fn holds(&self) -> impl Iterator<Item = &Hold> {
        let holds = &self.changes.holds;
        let ids = (!holds.is_empty()).then(|| self.outward_ids().chain([""]));
        ids.into_iter().flatten().filter_map(|id| holds.iter().find(|hold| hold.place_id == id))
    }

    pub(super) fn held<T: FromStr>(&self, part: impl Fn(&Hold) -> &String) -> Option<T> {
        self.holds().find_map(|hold| part(hold).parse().ok())
    }

    pub fn held_sky(&self) -> Option<Sky> {
        self.held(|hold| &hold.weather)
    }

    pub fn light(&self) -> Light {
        self.held(|hold| &hold.light).unwrap_or(match self.clock.time_of_day() {
            TimeOfDay::Morning | TimeOfDay::Afternoon => Light::Day,
            TimeOfDay::Dawn | TimeOfDay::Evening => Light::Dusk,
            TimeOfDay::Night | TimeOfDay::Midnight => Light::Dark,
        })
    }
}
