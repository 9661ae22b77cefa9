//! The saves that an exposure asks of each member, and what failing them costs.

use loremesh_proto::turn::v1::{Answer, Check, Command, ExposureSave, Record, segment};

use super::ask::Ask;
use super::subject::Subject;
use super::{Actor, roll};
use crate::refusal::Refusal;
use crate::sheet::LARGEST;
use crate::turn::Turn;
use crate::{Rulebook, commands};

/// Years may pass in a turn. Past this many rolls, the rest fail as often as these did.
const MOST_ROLLS: u32 = 500;
const MOST_TOLD: usize = 24;

pub(crate) fn answer_saves(turn: &mut Turn, commands: &[&Command]) -> Vec<Answer> {
    let answers = commands.iter().map(|command| match (command.save.as_deref(), turn.book) {
        (None, _) => Refusal::unsupported("This save").quoting(command).into(),
        (_, None) => Answer::default(),
        (Some(save), Some(book)) => {
            let command = (*command).clone().with("skill", &save.save);
            let places = 0..turn.party.members.len();
            places.flat_map(|place| expose(turn, book, &command, save, place)).collect()
        }
    });
    answers.collect()
}

/// The result is told to the GM and shown to the players, and only its cost stands in the reply.
fn expose(
    turn: &mut Turn,
    book: &Rulebook,
    command: &Command,
    save: &ExposureSave,
    place: usize,
) -> Vec<Record> {
    let member = turn.party.members.get(place).filter(|member| !member.is_dead(book));
    let Some(member) = member.filter(|_| save.bites > 0) else { return Vec::new() };
    let who = member.name().to_owned();
    let is_a_save = Subject::find(&member.read(book), &save.save, None).is_save();
    let unrolled = Check {
        who: who.clone(),
        skill: save.save.clone(),
        difficulty: save.difficulty,
        result: "failure".into(),
        ..Check::default()
    };
    let ask = Ask::new(command);
    let throw = |_| {
        let rolled =
            is_a_save.then(|| roll(turn, book, &ask, Actor::InGroup(place)).ok()).flatten();
        match rolled.and_then(|(record, success)| Some((record.segment?.kind?, success))) {
            Some((segment::Kind::Check(check), success)) => (check, success),
            _ => (unrolled.clone(), false),
        }
    };
    let rolls: Vec<_> = (0..save.bites.min(MOST_ROLLS)).map(throw).collect();
    let failed = rolls.iter().filter(|(_, success)| !success).count() as u64;
    let failures = failed * u64::from(save.bites) / rolls.len() as u64;

    let totals: Vec<_> = rolls.iter().take(MOST_TOLD).map(|(it, _)| it.total.to_string()).collect();
    let verdict = match (failures, save.bites) {
        (0, _) => "succeeded".to_owned(),
        (_, 1) => "failed".to_owned(),
        (failures, bites) => format!("failed {failures} of {bites}"),
    };
    let ExposureSave { label, difficulty, .. } = save;
    let note =
        format!("{label}: {who} rolled {} against {difficulty}, and {verdict}.", totals.join(", "));
    let worst = rolls.into_iter().min_by_key(|(_, success)| *success).map(|(check, _)| check);
    let told =
        Record::default().noting(note).shown_as(segment::Kind::Check(worst.unwrap_or(unrolled)));
    let costs = if failures > 0 { costs(command, save, &who, failures) } else { Vec::new() };
    [told].into_iter().chain(commands::carry_out(turn, &costs)).collect()
}

fn costs(command: &Command, save: &ExposureSave, who: &str, failures: u64) -> Vec<Command> {
    let change = |op| Command::new("sheet", command.origin()).with("who", who).with("op", op);
    let times = i32::try_from(failures).unwrap_or(i32::MAX);
    let tracks = save.tracks.iter().map(|cost| {
        let by = cost.by.saturating_mul(times).clamp(-LARGEST, LARGEST);
        let command = change("track").with("track", &cost.track).with("by", by);
        cost.up_to.into_iter().fold(command, |command, up_to| command.with("upto", up_to))
    });
    let conditions = save
        .applies
        .iter()
        .map(|name| change("condition").with("condition", name).with("state", "on"));
    tracks.chain(conditions).collect()
}
