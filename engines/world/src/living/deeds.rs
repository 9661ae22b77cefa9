//! The party's deeds, what each does to the world, and the renown that they bring.

use loremesh_proto::world::v1::Happening;
use loremesh_tags::DeedKind;

use super::{Known, remember};
use crate::scene::Scene;

/// Older deeds live on in their count and their effects.
const DEEDS_REMEMBERED: usize = 24;
const TRUSTED: i32 = 50;
const FAMOUS: u32 = 20;

/// A deed with all that it needs. What it does not need may be empty.
pub struct Doing<'w> {
    pub deed: DeedKind,
    pub group: String,
    pub with: String,
    pub who: String,
    pub note: String,
    pub place: Option<Known<'w>>,
}

impl Doing<'_> {
    fn told(&self) -> String {
        let Self { deed, group, with, who, note, .. } = self;
        let place = self.place.as_ref().map_or("", |place| &place.name);
        let told = match deed {
            DeedKind::Help => format!("helped {group}"),
            DeedKind::Hinder => format!("hindered {group}"),
            DeedKind::Ally => format!("allied with {group}"),
            DeedKind::Betray => format!("betrayed {group}"),
            DeedKind::Befriend => format!("brought {group} and {with} together"),
            DeedKind::SetAgainst => format!("set {group} against {with}"),
            DeedKind::Improve => format!("improved {place}"),
            DeedKind::Damage => format!("damaged {place}"),
            DeedKind::Take => format!("took {place} for {group}"),
            DeedKind::Destroy => format!("destroyed {group}"),
            DeedKind::Crown => format!("put {who} at the head of {group}"),
            DeedKind::Fall => format!("left {place} in ruins"),
        };
        if note.is_empty() { told } else { format!("{told} ({note})") }
    }
}

impl Scene<'_> {
    /// A point for each deed, and three for each place taken for a group that still keeps it and
    /// trusts the party.
    pub fn renown(&self) -> u32 {
        let held = self.changes.taken.iter().filter(|(place, group)| {
            self.keeper(place) == Some(group) && self.standing(group) >= TRUSTED
        });
        held.fold(self.changes.deed_count, |renown, _| renown.saturating_add(3))
    }

    pub fn renown_word(&self) -> &'static str {
        match self.renown() {
            0..3 => "unknown",
            3..8 => "local",
            8..FAMOUS => "regional",
            _ => "famous",
        }
    }

    pub fn do_deed(&mut self, doing: &Doing) {
        // Reach runs from a half to two, which in fortieths is 20 to 80.
        let fortieths = 20 + 3 * self.renown().min(FAMOUS).cast_signed();
        let reached = |amount: i32| (amount * fortieths + 20) / 40;
        let Doing { deed, group, with, who, place, .. } = doing;
        match (deed, place) {
            (DeedKind::Help, _) => self.shift_standing(group, reached(15)),
            (DeedKind::Hinder, _) => self.shift_standing(group, -reached(15)),
            (DeedKind::Ally, _) => self.shift_standing(group, reached(50)),
            (DeedKind::Betray, _) => self.shift_standing(group, -reached(50)),
            (DeedKind::Befriend, _) => self.shift_relation(group, with, reached(25)),
            (DeedKind::SetAgainst, _) => self.shift_relation(group, with, -reached(25)),
            (DeedKind::Destroy, _) => self.destroy(group),
            (DeedKind::Crown, _) => drop(self.changes.leaders.insert(group.clone(), who.clone())),
            (DeedKind::Improve, Some(place)) => self.shift_fortune(place.base, 30),
            (DeedKind::Damage, Some(place)) => self.shift_fortune(place.base, -30),
            (DeedKind::Take, Some(place)) => {
                self.changes.keepers.insert(place.id.clone(), group.clone());
                self.changes.taken.insert(place.id.clone(), group.clone());
            }
            (DeedKind::Fall, Some(place)) if !self.is_ruined(&place.id) => {
                self.changes.ruined_places.push(place.id.clone());
            }
            (DeedKind::Improve | DeedKind::Damage | DeedKind::Take | DeedKind::Fall, _) => {}
        }
        self.changes.deed_count = self.changes.deed_count.saturating_add(1);
        let at = place.as_ref().map(|place| place.base).or(self.last_on_the_map());
        let place_id =
            at.map(|at| at.settlement().unwrap_or(at).place.id.clone()).unwrap_or_default();
        let done = Happening { text: doing.told(), minutes: self.clock.0, place_id };
        remember(&mut self.changes.deeds, done, DEEDS_REMEMBERED);
    }
}
