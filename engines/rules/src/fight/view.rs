//! A fight as clients read it.

use loremesh_diagnostics::Fault;
use loremesh_proto::rules::v1::{
    DeathSaves, DescribeFightRequest, DescribeFightResponse, Fight, FightState, Fighter, FoeAction,
    FoeState, Seat,
};

use super::bestiary::{self, Beast};
use super::body::{Gauge, Status};
use super::bout::party_seats;
use super::death_saves::Counts;
use super::log;
use crate::Rulebook;
use crate::party::Party;
use crate::sheet::Reading;

/// Shows the running fight, or one that has ended since the latest turn began.
pub fn describe_fight(
    book: Option<&Rulebook>,
    request: DescribeFightRequest,
) -> Result<DescribeFightResponse, Fault> {
    let party = Party::load(book, &request.state)?;
    let fight = party.state.fight.as_ref().map(|fight| Fight {
        log: log::last(fight, u32::MAX).collect(),
        ..view(book, &party, fight)
    });
    Ok(DescribeFightResponse { fight })
}

/// All but the log.
pub(super) fn view(book: Option<&Rulebook>, party: &Party, fight: &FightState) -> Fight {
    let seat_of = |foe: &FoeState| fight.seats.iter().position(|it| it.foe && it.name == foe.name);
    let mut seats = party_seats(&party.members, fight);
    seats.extend(fight.foes.iter().filter_map(seat_of));
    let place = |seat| seats.iter().position(|own| *own == seat).map(|place| place as u32);
    let fighters = seats.iter().filter_map(|seat| fight.seats.get(*seat));
    let (id, name) = fight.encounter.clone().map(|it| (it.id, it.name)).unwrap_or_default();
    let ground = fight.held_ground.as_ref();
    let ground = ground.map(|it| if it.label.is_empty() { &it.id } else { &it.label });
    Fight {
        id,
        name,
        round: fight.round,
        fighters: fighters.map(|seat| fighter(book, party, fight, seat)).collect(),
        turn_order: (0..fight.seats.len()).filter_map(place).collect(),
        acting: place(fight.acting as usize).unwrap_or_default(),
        board: fight.board.clone(),
        held_ground: ground.cloned().unwrap_or_default(),
        log: Vec::new(),
        outcome: fight.outcome.clone(),
    }
}

fn fighter(book: Option<&Rulebook>, party: &Party, fight: &FightState, seat: &Seat) -> Fighter {
    let status = Status::of(book, &party.members, fight, seat);
    let numbers = if seat.foe {
        fight.foes.iter().find(|foe| foe.name == seat.name).map(|it| foe(book, it))
    } else {
        let own = party.members.iter().find(|member| member.name() == seat.name);
        own.zip(book).map(|(own, book)| member(&own.read(book), status))
    };
    Fighter {
        name: seat.name.clone(),
        label: seat.name.clone(),
        foe: seat.foe,
        status: status.word().to_owned(),
        initiative: seat.initiative,
        ..numbers.unwrap_or_default()
    }
}

fn member(reading: &Reading, status: Status) -> Fighter {
    let (gauge, live) = (Gauge::of(reading), reading.live);
    let counts = Counts::of(reading).filter(|_| status == Status::Down);
    Fighter {
        health: gauge.as_ref().map(|gauge| natural(gauge.left(live))),
        max_health: gauge.map(|gauge| natural(gauge.max())),
        defense: bestiary::defense(reading).map(natural),
        conditions: labels(Some(reading.book), &live.conditions),
        death_saves: counts.map(|Counts { successes, failures, .. }| DeathSaves {
            successes: natural(successes.value(live)),
            successes_needed: natural(successes.max),
            failures: natural(failures.value(live)),
            failures_to_die: natural(failures.max),
        }),
        ..Fighter::default()
    }
}

fn foe(book: Option<&Rulebook>, foe: &FoeState) -> Fighter {
    let beast = Beast::at(book, &foe.creature);
    let actions = beast.iter().flat_map(|beast| &beast.creature.actions).map(|action| FoeAction {
        id: action.id.clone(),
        label: action.name.clone(),
        summons: action.calls.is_some(),
    });
    let is_known = foe.max_health > 0;
    Fighter {
        health: is_known.then_some(foe.health),
        max_health: is_known.then_some(foe.max_health),
        defense: beast.as_ref().and_then(Beast::defense).map(natural),
        conditions: labels(book, &foe.conditions),
        legendary_resistance: foe.legendary_resistance,
        max_legendary_resistance: foe.max_legendary_resistance,
        creature: foe.creature.clone(),
        actions: actions.collect(),
        ..Fighter::default()
    }
}

fn labels(book: Option<&Rulebook>, conditions: &[String]) -> Vec<String> {
    let label = |id: &String| Some(book?.rules.sheet.live.conditions.by_id(id)?.label.clone());
    conditions.iter().filter_map(label).collect()
}

fn natural(number: i32) -> u32 {
    number.max(0).unsigned_abs()
}
