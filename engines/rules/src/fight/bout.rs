//! The running fight with all that a step needs, and its turn order.

use loremesh_diagnostics::did_you_mean;
use loremesh_dice::Roller;
use loremesh_proto::rules::v1::{FightState, FoeState, Seat};
use loremesh_proto::turn::v1::{FightEvent, FightLine};
use loremesh_text::fold;

use super::body::{Body, Status};
use super::log;
use crate::Rulebook;
use crate::format::{DiceSet, Tolerated};
use crate::party::{Member, matching};
use crate::refusal::Refusal;
use crate::sheet::Reading;
use crate::turn::Turn;

/// The block that holds the initiative dice is not checked at import.
const MOST_INITIATIVE_DICE: u32 = 100;

pub(super) struct Bout<'b> {
    pub book: Option<&'b Rulebook>,
    pub members: &'b mut [Member],
    pub fight: &'b mut FightState,
    pub roller: &'b mut Roller,
    seed: u64,
}

impl<'b> Bout<'b> {
    pub fn of(turn: &'b mut Turn<'_>) -> Result<Self, Refusal> {
        let fight = turn.party.state.fight.as_mut().filter(|fight| fight.outcome.is_empty());
        let fight = fight.ok_or_else(|| Refusal::new("no-fight", "No fight is running."))?;
        let (members, roller) = (turn.party.members.as_mut_slice(), &mut turn.roller);
        Ok(Self { book: turn.book, members, fight, roller, seed: turn.request.seed })
    }

    pub fn log(&mut self, line: FightLine) {
        log::write(self.fight, line);
    }

    /// Logs a line about the fighter at `seat`.
    pub fn log_of(&mut self, seat: usize, line: FightLine) {
        if let Some(Seat { name, foe, .. }) = self.fight.seats.get(seat) {
            self.log(FightLine { who: name.clone(), member: !foe, ..line });
        }
    }

    /// The seat of the fighter with this name, or of the only one whose name has all its words.
    pub fn find(&self, name: &str) -> Result<usize, Refusal> {
        let names = self.fight.seats.iter().map(|seat| seat.name.as_str());
        let folded = fold(name);
        if let Some(seat) = names.clone().position(|own| fold(own) == folded) {
            return Ok(seat);
        }
        match matching(names.clone(), name).as_slice() {
            [only] => Ok(*only),
            [] => {
                Err(Refusal::unknown("unknown-target", "fighter", name, &did_you_mean(name, names)))
            }
            several => {
                let fitting = several.iter().filter_map(|seat| names.clone().nth(*seat));
                let fitting = fitting.collect::<Vec<_>>().join(", ");
                Err(Refusal::new("ambiguous-target", format!("Name one of: {fitting}.")))
            }
        }
    }

    pub fn foe(&mut self, seat: usize) -> Option<(&mut Seat, &mut FoeState)> {
        let seat = self.fight.seats.get_mut(seat).filter(|seat| seat.foe)?;
        let foe = self.fight.foes.iter_mut().find(|foe| foe.name == seat.name)?;
        Some((seat, foe))
    }

    /// The foe with this name, who must be able to act.
    pub fn acting_foe(&mut self, name: &str) -> Result<(usize, &mut FoeState), Refusal> {
        let seat = self.find(name)?;
        match self.foe(seat) {
            Some((_, foe)) if !foe.defeated => Ok((seat, foe)),
            Some((_, foe)) => {
                Err(Refusal::new("defeated", format!("{} is out of the fight.", foe.name)))
            }
            None => Err(Refusal::new("not-a-foe", "Only a foe does that.")),
        }
    }

    pub fn status(&self, seat: usize) -> Status {
        let seat = self.fight.seats.get(seat);
        seat.map_or(Status::Up, |seat| Status::of(self.book, self.members, self.fight, seat))
    }

    /// Changes the sheet of the member at `seat`, and logs what becomes of them. `None` for a foe,
    /// and in a game with no sheets.
    pub fn treat<T>(
        &mut self,
        seat: usize,
        change: impl FnOnce(&mut Body, &mut Roller) -> T,
    ) -> Option<T> {
        let FightState { seats, held_ground, .. } = &mut *self.fight;
        let own = seats.get_mut(seat).filter(|seat| !seat.foe)?;
        let member = self.members.iter_mut().find(|member| member.name() == own.name)?;
        let reading = member.read(self.book?);
        let mut body = Body::in_fight(&reading, own, held_ground.as_ref());
        let before = body.status();
        let result = change(&mut body, self.roller);
        let after = body.status();
        let Body { live, down, felled, lines, .. } = body;
        (own.down, own.felled) = (down, felled);
        if live != *reading.live {
            member.set_live(live);
        }
        for line in lines.into_iter().chain((after != before).then(|| log::line(after.event()))) {
            self.log_of(seat, line);
        }
        Some(result)
    }

    /// Seats the members who have joined, and drops those who have left.
    pub fn seat_the_party(&mut self) {
        let fighters = || self.members.iter().filter(|member| member.fights());
        let has_left = |seat: &Seat| !seat.foe && fighters().all(|it| it.name() != seat.name);
        let FightState { seats, acting, .. } = &mut *self.fight;
        *acting -= seats.iter().take(*acting as usize).filter(|it| has_left(it)).count() as u32;
        seats.retain(|seat| !has_left(seat));
        *acting = (*acting).min(seats.len().saturating_sub(1) as u32);

        for place in 0..self.members.len() {
            let Some(member) = self.members.get(place).filter(|it| it.fights()) else { continue };
            let name = member.name().to_owned();
            if self.fight.seats.iter().any(|seat| !seat.foe && seat.name == name) {
                continue;
            }
            let reading = self.book.map(|book| member.read(book));
            let down = reading.as_ref().is_some_and(|it| Body::new(it).has_no_health());
            let initiative =
                self.initiative(&name, reading.as_ref().map_or(0, initiative_modifier));
            self.seat(Seat { name, foe: false, initiative, down, felled: false }, None);
        }
    }

    /// The turn order is a stream of its own, and takes no scripted dice.
    pub fn initiative(&self, name: &str, modifier: i32) -> i32 {
        let Some(Tolerated::Read(rule)) =
            self.book.and_then(|it| it.rules.combat.initiative.as_ref())
        else {
            return modifier;
        };
        let mut roller = Roller::new(self.seed, &format!("initiative {name}"));
        let DiceSet { count, sides } = rule.dice;
        let faces = (0..count.min(MOST_INITIATIVE_DICE)).map(|_| roller.die(sides));
        faces.fold(modifier, i32::saturating_add_unsigned)
    }

    /// Puts a fighter in the turn order: at `place`, or else after all who are as quick.
    pub fn seat(&mut self, seat: Seat, place: Option<usize>) {
        let FightState { seats, acting, .. } = &mut *self.fight;
        let slower = || seats.iter().position(|other| other.initiative < seat.initiative);
        let place = place.or_else(slower).unwrap_or(usize::MAX).min(seats.len());
        *acting += u32::from(place <= *acting as usize && !seats.is_empty());
        seats.insert(place, seat);
    }

    /// Gives the turn to the first from `seat` on who is up. Returns whether there is one.
    pub fn pass_turn_to(&mut self, seat: usize) -> bool {
        let next = (seat..self.fight.seats.len()).find(|seat| self.status(*seat) == Status::Up);
        self.fight.acting = next.unwrap_or_default() as u32;
        next.is_some()
    }

    /// The dying roll as it begins, in party order.
    pub fn next_round(&mut self) {
        self.fight.round = self.fight.round.saturating_add(1);
        self.log(FightLine {
            amount: self.fight.round.cast_signed(),
            ..log::line(FightEvent::Round)
        });
        for seat in self.party_seats() {
            self.treat(seat, |body, roller| body.roll_if_dying(roller));
        }
        self.pass_turn_to(0);
    }

    /// The members' seats, in party order.
    pub fn party_seats(&self) -> Vec<usize> {
        party_seats(self.members, self.fight)
    }
}

pub(super) fn party_seats(members: &[Member], fight: &FightState) -> Vec<usize> {
    let mut seats = Vec::new();
    for member in members {
        let seat = fight.seats.iter().position(|seat| !seat.foe && seat.name == member.name());
        // Members who share a name share a seat, which is the first one's.
        seats.extend(seat.filter(|seat| !seats.contains(seat)));
    }
    seats
}

pub(super) fn initiative_modifier(reading: &Reading) -> i32 {
    match &reading.book.rules.combat.initiative {
        Some(Tolerated::Read(rule)) => rule.modifier.as_ref().map_or(0, |it| reading.whole(it)),
        _ => 0,
    }
}
