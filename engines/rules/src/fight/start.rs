//! Starting a fight: a story's encounter, or foes that the GM or a client names.

use loremesh_proto::limits::MOST_FOES;
use loremesh_proto::rules::v1::FightState;
use loremesh_proto::turn::v1::{
    Adjustment, Board, Command, Encounter, FightEvent, FightStarted, Foe, Origin, Record, Signal,
    signal,
};

use super::bestiary::{self, Beast};
use super::bout::Bout;
use super::log;
use super::roster::Wanted;
use super::step::Done;
use crate::Rulebook;
use crate::items::counted;
use crate::refusal::Refusal;
use crate::turn::Turn;

const MOST_HEALTH: u32 = 100_000;
/// The most creatures that a note names.
const MOST_LISTED: usize = 40;

/// A story's fight takes the place of one that is running, which ends with no outcome.
pub(super) fn encounter(turn: &mut Turn, command: &Command, encounter: &Encounter) -> Vec<Record> {
    if let Ok(mut bout) = Bout::of(turn) {
        bout.raise_the_felled();
    }
    let earlier = turn.party.state.fight.take().filter(|fight| fight.outcome.is_empty());
    let FightState { release, broken, .. } = earlier.unwrap_or_default();
    turn.due_release = release.or(turn.due_release.take());

    let level = turn.party.level(turn.book, turn.pack);
    let roster: Vec<_> = encounter.foes.iter().map(|it| Wanted::of(turn.book, it, level)).collect();
    let encounter = Some(Encounter { foes: Vec::new(), ..encounter.clone() });
    begin(turn, command, FightState { encounter, broken, ..FightState::default() }, &roster);
    let record = Record { text: "[state: combat]".into(), ..Record::default() };
    vec![log::shown(record, &turn.party, 0)]
}

/// A fight that a story began with nobody left takes its foes from this step.
pub(super) fn start(turn: &mut Turn, command: &Command, foes: &[Foe]) -> Result<Done, Refusal> {
    match turn.party.running_fight() {
        Some(fight) if fight.foes.is_empty() => return join(turn, foes),
        Some(_) => {
            let note = "A fight is running. More foes come with join=, and outcome= ends it.";
            return Err(Refusal::new("fight-running", note));
        }
        None => {}
    }
    if let Some(id) = command.text("battlefield").filter(|_| command.board.is_none()) {
        return Err(Refusal::unknown("unknown-battlefield", "battlefield", id, ""));
    }
    let roster = looked_up(turn.book, foes, 0)?;
    let names = begin(turn, command, FightState::default(), &roster);
    Ok(Done { note: strangers(turn.book, &roster), ..Done::now(names.join(", ")) })
}

pub(super) fn join(turn: &mut Turn, foes: &[Foe]) -> Result<Done, Refusal> {
    let mut bout = Bout::of(turn)?;
    let roster = looked_up(bout.book, foes, bout.fight.foes.len())?;
    let names = bout.muster(&roster);
    names.iter().for_each(|name| bout.log_arrival(name, ""));
    Ok(Done { note: strangers(bout.book, &roster), ..Done::now(names.join(", ")) })
}

fn begin(
    turn: &mut Turn,
    command: &Command,
    fight: FightState,
    roster: &[Result<Wanted, String>],
) -> Vec<String> {
    let id = fight.encounter.as_ref().map(|it| it.id.clone()).unwrap_or_default();
    turn.signals
        .push(Signal::new(command.origin(), signal::Kind::FightStarted(FightStarted { id })));
    let board = command.board.as_deref().cloned();
    let board =
        board.map(|Board { id, name, props, .. }| Board { id, name, props, ..Board::default() });
    let story = turn.request.story.as_ref().filter(|_| turn.book.is_some());
    let held_ground = story.and_then(|story| story.held_ground.clone());
    turn.party.state.fight = Some(FightState { round: 1, board, held_ground, ..fight });

    let Ok(mut bout) = Bout::of(turn) else { return Vec::new() };
    bout.log(log::line(FightEvent::Started));
    bout.seat_the_party();
    let names = bout.muster(roster);
    bout.pass_turn_to(0);
    names
}

fn looked_up<'b>(
    book: Option<&'b Rulebook>,
    foes: &[Foe],
    present: usize,
) -> Result<Vec<Result<Wanted<'b>, String>>, Refusal> {
    if foes.iter().fold(present, |sum, foe| sum.saturating_add(foe.count as usize)) > MOST_FOES {
        return Err(Refusal::new("limit", format!("A fight holds at most {MOST_FOES} foes.")));
    }
    let roster: Vec<_> = foes.iter().map(|foe| Wanted::of(book, foe, None)).collect();
    match roster.first() {
        Some(Err(name)) if roster.iter().all(Result::is_err) => {
            Err(Refusal::unknown("unknown-creature", "creature", name, ""))
        }
        _ => Ok(roster),
    }
}

/// Tells the GM of the foes that the bestiary lacks, and what it has.
fn strangers(book: Option<&Rulebook>, roster: &[Result<Wanted, String>]) -> String {
    let known = book.into_iter().flat_map(bestiary::entries).map(|(_, entry)| entry.label.as_str());
    let known: Vec<_> = known.take(MOST_LISTED).collect();
    match roster.iter().flatten().find(|wanted| wanted.beast.is_none()) {
        Some(Wanted { name, .. }) if !known.is_empty() => {
            format!("{name} is not among the ruleset's creatures, such as {}.", known.join(", "))
        }
        _ => String::new(),
    }
}

/// The foes that a step lists. A client gives each as a word of its own. The GM parts them with
/// commas, and may count them, as in "Wolf x3".
pub(super) fn listed(
    book: Option<&Rulebook>,
    command: &Command,
    list: &str,
) -> Result<Vec<Foe>, Refusal> {
    let health = command.text("health").map(|text| {
        text.parse().ok().filter(|health| (1..=MOST_HEALTH).contains(health)).ok_or_else(|| {
            Refusal::new("bad-amount", format!("health= is from 1 to {MOST_HEALTH}."))
        })
    });
    let health = health.transpose()?;
    let is_known = |name: &str| Beast::find(book, name).is_some();
    let foe = |name: &str, count| {
        let unknown = health.filter(|_| !is_known(name));
        let adjustments = vec![Adjustment { max_hp: unknown, ..Adjustment::default() }];
        Foe { creature: name.to_owned(), count, name: String::new(), adjustments }
    };
    let written = |text: &str| match counted(text).filter(|_| !is_known(text)) {
        Some((name, count)) => {
            foe(name.strip_suffix('s').filter(|it| is_known(it)).unwrap_or(name), count)
        }
        None => foe(text, 1),
    };
    let foes: Vec<_> = if command.origin() == Origin::Client {
        command.words.iter().take(MOST_FOES + 1).map(|name| foe(name, 1)).collect()
    } else if is_known(list) {
        vec![foe(list, 1)]
    } else {
        let names = list.split([',', ';']).map(str::trim).filter(|name| !name.is_empty());
        names.take(MOST_FOES + 1).map(written).collect()
    };
    if foes.is_empty() {
        return Err(Refusal::new("malformed", "Name at least one foe."));
    }
    Ok(foes)
}
