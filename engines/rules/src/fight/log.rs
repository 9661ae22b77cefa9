//! A fight's log. It keeps the parts of each line, so that each reader gets their own language.

use loremesh_proto::rules::v1::FightState;
use loremesh_proto::turn::v1::{FightEvent, FightLine, FightStepped, Record, segment};

use crate::party::Party;

const MOST_LINES: usize = 100;

pub(super) fn line(event: FightEvent) -> FightLine {
    FightLine { event: event.into(), ..FightLine::default() }
}

pub(super) fn write(fight: &mut FightState, line: FightLine) {
    fight.log.push(FightLine { round: fight.round, ..line });
    fight.log.drain(..fight.log.len().saturating_sub(MOST_LINES));
    fight.untold = fight.untold.saturating_add(1);
}

/// Where the running fight's log now ends, for [`shown`].
pub(super) fn mark(party: &Party) -> u32 {
    party.running_fight().map_or(0, |fight| fight.untold)
}

/// Has a client show, in the record's place, the lines that were written since `mark`.
pub(super) fn shown(record: Record, party: &Party, mark: u32) -> Record {
    let fights = party.state.fight.iter();
    let lines = fights.flat_map(|fight| last(fight, fight.untold.saturating_sub(mark))).collect();
    record.shown_as(segment::Kind::Fight(FightStepped { lines }))
}

/// The last `count` lines, in English.
pub(super) fn last(fight: &FightState, count: u32) -> impl Iterator<Item = FightLine> {
    let lines = fight.log.iter().skip(fight.log.len().saturating_sub(count as usize));
    lines.map(worded)
}

fn worded(line: &FightLine) -> FightLine {
    let pattern = match line.event() {
        FightEvent::Unspecified => "",
        FightEvent::Started => "The fight begins.",
        FightEvent::Joined => "{who} joins the fight.",
        FightEvent::LeftOut => "{who} is left out of the fight.",
        FightEvent::Round => "Round {amount} begins.",
        FightEvent::Turn => "{who} acts.",
        FightEvent::Damaged => "{who} takes {amount} damage.",
        FightEvent::Healed => "{who} is healed for {amount}.",
        FightEvent::Down => "{who} is down.",
        FightEvent::Stable => "{who} is stable.",
        FightEvent::Felled => "{who} is felled.",
        FightEvent::Died => "{who} dies.",
        FightEvent::Rose => "{who} is up again.",
        FightEvent::SaveMade => "{who} makes a death save with {amount}.",
        FightEvent::SaveFailed => "{who} fails a death save with {amount}.",
        FightEvent::Resisted => "{who} spends a Legendary Resistance, and has {amount} left.",
        FightEvent::ConditionOn => "{who} gains {what}.",
        FightEvent::ConditionOff => "{who} loses {what}.",
        FightEvent::Called | FightEvent::Used => "{who} uses {what}.",
        FightEvent::Broke => "{who} breaks.",
        FightEvent::Released => "{what} lets go.",
        FightEvent::Looted => "The party finds {what} x{amount}.",
        FightEvent::Won => "The party wins.",
        FightEvent::Lost => "The party is defeated.",
        FightEvent::Fled => "The party flees.",
    };
    let mut line = FightLine { pattern: pattern.into(), ..line.clone() };
    line.fill_blanks();
    line
}
