//! Held Ground lets go: the felled are settled, and then the living roll their Owing.

use loremesh_proto::rules::v1::Phase;
use loremesh_proto::turn::v1::{
    Answer, Command, FightEvent, FightLine, Origin, Owing, Record, Release, Released, Signal,
    signal,
};

use super::body::Status;
use super::bout::Bout;
use super::death_saves::{Counts, Save, Verdict};
use super::log;
use crate::refusal::Refusal;
use crate::turn::Turn;
use crate::{Rulebook, commands};

/// As a turn begins, a release waits for the next step of a fight on that ground. One that comes
/// after a step happens at once, and the story must then hear that it has.
pub(crate) fn answer_release(turn: &mut Turn, commands: &[&Command]) -> Vec<Answer> {
    let answers = commands.iter().map(|command| {
        let Some(order) = command.release.as_deref() else {
            return Refusal::unsupported("This release").quoting(command).into();
        };
        if turn.request.phase() == Phase::Reply {
            let released = Released { held_ground: order.held_ground.clone() };
            turn.signals.push(Signal::new(command.origin(), signal::Kind::Released(released)));
        } else if let Some(bout) = fought_on(turn, order) {
            bout.fight.release = Some(order.clone());
            let note = format!("{} lets go at the fight's next step.", name(order));
            return Record::default().noting(note).into();
        }
        release(turn, order).into_iter().collect()
    });
    answers.collect()
}

pub(crate) fn release(turn: &mut Turn, order: &Release) -> Vec<Record> {
    let mark = log::mark(&turn.party);
    let mut told = Vec::from_iter(fought_on(turn, order).and_then(|mut it| it.let_go(order)));
    if let Some(fight) = &mut turn.party.state.fight {
        fight.held_ground.take_if(|ground| ground.id == order.held_ground);
    }
    let mut records = Vec::new();
    match (&order.owing, turn.book.filter(|book| book.rules.combat.dying.is_some())) {
        (Some(owing), Some(book)) => {
            for place in 0..turn.party.members.len() {
                let Some(paid) = roll_owing(turn, book, place, owing) else { continue };
                told.push(paid.note);
                records.extend(commands::carry_out(turn, &paid.changes));
            }
        }
        (Some(Owing { track, .. }), None) => told.push(format!(
            "The marks of {track} are now owed. This game has no roll for that: settle yourself \
             who lives and who dies."
        )),
        (None, _) => {}
    }
    if !told.is_empty() {
        told.insert(0, format!("{} has let go.", name(order)));
    }
    let record = Record::default().noting(told.join(" "));
    let is_fighting = turn.party.running_fight().is_some();
    records.insert(0, if is_fighting { log::shown(record, &turn.party, mark) } else { record });
    records
}

fn name(order: &Release) -> &str {
    if order.label.is_empty() { "The Held Ground" } else { &order.label }
}

fn fought_on<'b>(turn: &'b mut Turn<'_>, order: &Release) -> Option<Bout<'b>> {
    let bout = Bout::of(turn).ok()?;
    (bout.fight.held_ground.as_ref()?.id == order.held_ground).then_some(bout)
}

impl Bout<'_> {
    /// Says what became of the felled, if there were any.
    fn let_go(&mut self, order: &Release) -> Option<String> {
        self.log(FightLine { what: name(order).to_owned(), ..log::line(FightEvent::Released) });
        let mut felled = Vec::new();
        for seat in 0..self.fight.seats.len() {
            if self.status(seat) != Status::Felled {
                continue;
            }
            self.treat(seat, |body, _| {
                body.stop_being_felled();
                if order.felled_die { body.die() } else { body.start_dying() }
            });
            self.lay_low(seat, true);
            felled.extend(self.fight.seats.get(seat).map(|seat| seat.name.clone()));
        }
        let fate = if order.felled_die { "die" } else { "are dying, or if foes, dead" };
        (!felled.is_empty()).then(|| format!("The felled {fate}: {}.", felled.join(", ")))
    }
}

/// One member's Owing, rolled.
struct Paid {
    note: String,
    /// Spends the marks, and sets the two counts.
    changes: [Command; 3],
}

/// A death save for each mark, until the marks run out or a count is full.
fn roll_owing(turn: &mut Turn, book: &Rulebook, place: usize, owing: &Owing) -> Option<Paid> {
    let member = turn.party.members.get(place)?;
    let (who, reading) = (member.name().to_owned(), member.read(book));
    let (counts, track) = (Counts::of(&reading)?, reading.track_named(&owing.track)?);
    let mut live = reading.live.clone();
    let marks = Some(track.value(&live)).filter(|marks| *marks > 0 && !counts.is_dead(&live))?;

    let mut saves: Vec<Save> = Vec::new();
    while saves.len() < marks as usize
        && !counts.is_dead(&live)
        && !counts.is_saved(&live)
        && saves.last().is_none_or(|save| save.verdict != Verdict::Revived)
    {
        saves.push(counts.roll(&mut live, owing.bonus, None, &mut turn.roller));
    }
    let has_died = counts.is_dead(&live);
    if !has_died {
        counts.reset(&mut live);
    }

    let change = |track: &str| {
        let command = Command::new("sheet", Origin::StoryEvent);
        command.with("who", &who).with("op", "track").with("track", track)
    };
    let [failures, successes] = [&counts.failures, &counts.successes]
        .map(|slot| change(&slot.track.id).with("to", slot.value(&live)));
    let changes = [change(&track.track.id).with("by", -marks), failures, successes];
    let totals: Vec<_> = saves.iter().map(|save| save.total.to_string()).collect();
    let note = format!(
        "{who} owed {marks}, rolled {} against {}, and {}.",
        if totals.is_empty() { "nothing".into() } else { totals.join(", ") },
        counts.rule.succeed_at,
        if has_died { "died" } else { "lived" },
    );
    if let Ok(mut bout) = Bout::of(turn) {
        for line in
            saves.iter().map(Save::line).chain(has_died.then(|| log::line(FightEvent::Died)))
        {
            bout.log(FightLine { who: who.clone(), member: true, ..line });
        }
    }
    Some(Paid { note, changes })
}
