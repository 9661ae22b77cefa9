//! The world's weekly step: what happens elsewhere while the party is busy.
//!
//! A week is seeded by the game and its number, so a regenerated reply changes nothing of it.

use loremesh_dice::Roller;
use loremesh_proto::world::v1::Feud;

use crate::World;
use crate::clock::{Clock, DAY};
use crate::file::kit::{ChangeKind, Pace};
use crate::scene::Scene;
use crate::world::Located;

const WEEK: u64 = 7 * DAY;
/// Of a longer leap of the clock, only the last ten years are played.
const MOST_WEEKS: u64 = 522;
/// A relation below this brews a war.
const HOSTILE: i32 = -60;
const WEEKS_OF_BREWING: u64 = 13;
const MOST_FEUDS: usize = 8;
/// How many groups take part in the step.
const ACTIVE_GROUPS: usize = 32;

/// How often each kind happens. Wars come of feuds, and a catastrophe only of the GM.
const KINDS: [(ChangeKind, u32); 6] = [
    (ChangeKind::Everyday, 25),
    (ChangeKind::Lives, 15),
    (ChangeKind::Fortunes, 28),
    (ChangeKind::Rivalry, 18),
    (ChangeKind::Crime, 12),
    (ChangeKind::Leadership, 2),
];
const EVERYDAY: [&str; 5] = [
    "A festival drew crowds to {}.",
    "Strangers have been asking questions in {}.",
    "The way into {} has been repaired.",
    "A quarrel over prices divides {}.",
    "A travelling show has stopped at {}.",
];
const LIVES: [&str; 4] = [
    "has married",
    "has taken on an apprentice",
    "has come into an inheritance",
    "is up again after a long illness",
];
const GOOD_TIMES: [&str; 3] =
    ["Trade is brisk in {}.", "Newcomers are settling in {}.", "The stores of {} are full."];
const HARD_TIMES: [&str; 3] =
    ["Work is scarce in {}.", "Supplies are running short in {}.", "Families are leaving {}."];
const CRIMES: [&str; 3] = [
    "Thieves emptied a storehouse in {}.",
    "Travellers were robbed on the way to {}.",
    "Smugglers are at work in {}.",
];

impl World {
    pub(crate) fn allows(&self, kind: ChangeKind) -> bool {
        self.kit().change.kinds.get(kind.into()).is_some_and(|switch| switch.on)
    }
}

fn pick<T: Copy>(roller: &mut Roller, list: &[T]) -> Option<T> {
    list.get(roller.die(u32::try_from(list.len()).ok()?) as usize - 1).copied()
}

impl<'a> Scene<'a> {
    /// Takes the step of each week that has begun. A clock set back takes the count back with it.
    pub fn catch_up(&mut self) {
        let now = self.clock.0 / WEEK;
        let last = std::mem::replace(&mut self.changes.week, now);
        let Some(world) = self.world.filter(|_| now > last) else { return };
        let happenings = match world.kit().change.pace {
            Pace::Still => return,
            Pace::Slow => 1,
            Pace::Steady => 2,
            Pace::Quick => 3,
        };
        let kinds: Vec<_> = KINDS.into_iter().filter(|(kind, _)| world.allows(*kind)).collect();
        let groups: Vec<_> = self.groups().take(ACTIVE_GROUPS).map(str::to_owned).collect();
        let groups: Vec<_> = groups.iter().map(String::as_str).collect();
        for week in last.max(now.saturating_sub(MOST_WEEKS)) + 1..=now {
            self.changes.week = week;
            let mut roller = Roller::new(self.seed, &format!("week {week}"));
            for _ in 0..happenings {
                let kind = roller.weighted(&kinds, |(_, weight)| *weight);
                kind.and_then(|(kind, _)| self.happen(*kind, &groups, &mut roller));
            }
            for Feud { one, other, since_week } in self.changes.feuds.clone() {
                if week >= since_week + WEEKS_OF_BREWING && roller.die(12) <= happenings {
                    self.go_to_war(&one, &other, &mut roller);
                }
            }
        }
    }

    /// Starts the feuds that the world's history leaves brewing.
    pub fn inherit_feuds(&mut self) {
        let relations = self.world.into_iter().flat_map(|world| &world.snapshot.history.relations);
        for (pair, _) in relations.filter(|(_, relation)| **relation < HOSTILE.into()) {
            let exists = |group| self.group_named(group) == Some(group);
            if let Some((one, other)) = pair.split_once('|').filter(|(a, b)| exists(a) && exists(b))
            {
                self.review_feud(one, other);
            }
        }
    }

    /// A feud lasts for as long as its two groups are hostile.
    pub(super) fn review_feud(&mut self, one: &str, other: &str) {
        let wars = self.world.is_some_and(|world| world.allows(ChangeKind::Conflict));
        let hostile = wars && self.relation(one, other) < HOSTILE;
        let (one, other, feuds) = (one.min(other), one.max(other), &mut self.changes.feuds);
        match feuds.iter().position(|feud| feud.one == one && feud.other == other) {
            Some(nth) if !hostile => drop(feuds.remove(nth)),
            None if hostile && feuds.len() < MOST_FEUDS => {
                let since_week = self.changes.week;
                feuds.push(Feud { one: one.to_owned(), other: other.to_owned(), since_week });
            }
            _ => {}
        }
    }

    /// Nothing is settled where the party is, and nothing happens in ruins.
    fn is_off_stage(&self, at: Located) -> bool {
        let party = self.last_on_the_map().and_then(Located::settlement);
        party.is_none_or(|party| party.index != at.gateway().index) && !self.is_ruined(&at.place.id)
    }

    /// `None` if the dice chose something that cannot happen, which makes for a quiet week.
    fn happen(&mut self, kind: ChangeKind, groups: &[&str], roller: &mut Roller) -> Option<()> {
        let world = self.world?;
        let anywhere = pick(roller, world.settlement_indexes()).and_then(|index| world.at(index));
        let group = pick(roller, groups);
        let seat = group.and_then(|group| self.seat(group));
        let at = match kind {
            ChangeKind::Rivalry | ChangeKind::Leadership => seat.or(anywhere),
            _ => anywhere,
        };
        let at = at.filter(|at| self.is_off_stage(*at))?;
        let place = &at.place.name;
        let named: Vec<_> = at.people().iter().take(64).filter(|person| person.named).collect();
        let person = pick(roller, &named).map(|person| &person.name);
        let good = roller.die(5) <= 3;
        let mut tell = |lines: &[&str]| pick(roller, lines).map(|line| line.replace("{}", place));
        let text = match kind {
            ChangeKind::Lives => format!("{} of {place} {}.", person?, tell(&LIVES)?),
            ChangeKind::Fortunes => {
                self.shift_fortune(at, if good { 10 } else { -10 });
                tell(if good { &GOOD_TIMES } else { &HARD_TIMES })?
            }
            ChangeKind::Crime => {
                self.shift_fortune(at, -8);
                tell(&CRIMES)?
            }
            ChangeKind::Rivalry => self.treat(group?, groups, roller)?,
            ChangeKind::Leadership => {
                let (group, heir) = (group?, person?);
                let already = groups.iter().any(|led| self.leader(led) == Some(heir));
                (!already).then(|| self.changes.leaders.insert(group.to_owned(), heir.clone()))?;
                format!("{heir} now leads {group}.")
            }
            _ => tell(&EVERYDAY)?,
        };
        self.report(text, Some(at), Clock(self.changes.week * WEEK));
        Some(())
    }

    /// Two groups have dealings, which tend to go the way that they have gone before.
    fn treat(&mut self, one: &str, groups: &[&str], roller: &mut Roller) -> Option<String> {
        let other = pick(roller, groups).filter(|other| *other != one)?;
        let well = roller.die(400).cast_signed() <= 190 + self.relation(one, other);
        self.shift_relation(one, other, if well { 15 } else { -15 });
        Some(format!(
            "{one} and {other} have {}.",
            if well { "struck a bargain" } else { "fallen out" }
        ))
    }

    /// The winner takes one of the loser's settlements, and the feud is spent. If the party is in
    /// the only one, the war waits.
    fn go_to_war(&mut self, one: &str, other: &str, roller: &mut Roller) {
        let (winner, loser) = if roller.die(2) == 1 { (one, other) } else { (other, one) };
        let settlements = self.world.into_iter().flat_map(World::settlements);
        let mut held: Vec<_> =
            settlements.filter(|at| self.keeper(&at.place.id) == Some(loser)).collect();
        let landless = held.is_empty();
        held.retain(|at| self.is_off_stage(*at));
        let prize = pick(roller, &held);
        let text = match prize {
            Some(at) => {
                self.changes.keepers.insert(at.place.id.clone(), winner.to_owned());
                self.shift_fortune(at, -25);
                format!("{winner} went to war with {loser}, and took {}.", at.place.name)
            }
            None if landless => format!("{winner} came to blows with {loser}, and won."),
            None => return,
        };
        self.shift_relation(one, other, -30 - self.relation(one, other));
        self.report(text, prize, Clock(self.changes.week * WEEK));
    }
}
